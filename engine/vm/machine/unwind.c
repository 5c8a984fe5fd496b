/* unwind.c: leaving frames without returning, by an exception or by longjmp. Either one stops at a
 * boundary, lets the library function there return, and goes on from that function's call. */
#include "engine/vm/machine/machine.h"
#include "engine/vm/observe/profile.h"

#define FILTER_SELECTOR UINT32_MAX

/* What setjmp leaves in a jmp_buf. The guest can forge it, so longjmp checks all of it. */
typedef struct {
    uint32_t frame, serial, statement, stack_top;
} JumpTarget;

static void set_jump(HostCall *call) {
    Vm *vm = call->vm;
    if (!vm->top->serial)
        vm->top->serial = ++vm->unwinding.last_serial;
    const JumpTarget target = {.frame = vm->top - vm->frames,
                               .serial = vm->top->serial,
                               .statement = frame_place(vm->top)->statement,
                               .stack_top = vm->memory.stack_top};
    memory_write(vm, call->words[0], &target, sizeof target);
}

/* The op of a call in frame's code, or NULL. */
static const Op *find_call(const Frame *frame, StatementId statement) {
    const VmCode *code = frame->code;
    if (!code || !code->function)
        return NULL;
    const LlvmFunction *body = code->function->function.body;
    if (statement >= body->instruction_count)
        return NULL;
    const uint32_t index = code->points[call_point(body, statement)];
    const Opcode opcode = code->places[index].opcode;
    if (opcode != OP_CALL && opcode != OP_CALL_INDIRECT)
        return NULL;
    return code->ops + index;
}

/* Whether the frame that called setjmp is still on the stack. */
static bool is_live_target(const Vm *vm, JumpTarget target) {
    if (target.frame > vm->top - vm->frames || !target.serial)
        return false;
    const Frame *frame = &vm->frames[target.frame];
    return frame->serial == target.serial && find_call(frame, target.statement);
}

static void long_jump(HostCall *call) {
    Vm *vm = call->vm;
    JumpTarget target;
    if (!memory_read(vm, call->words[0], &target, sizeof target))
        return;
    if (!is_live_target(vm, target)) {
        vm_stop(vm, OUTCOME_TRAPPED, "longjmp to a function that has returned, or without setjmp");
        return;
    }
    vm->unwinding.kind = UNWIND_JUMP;
    vm->unwinding.frame = target.frame;
    vm->unwinding.statement = target.statement;
    vm->unwinding.stack_top = target.stack_top;
    vm->unwinding.value = GREATER((uint32_t)call->words[1], 1); /* setjmp never returns 0 again */
}

const HostSymbol *unwind_find_builtin(Text name) {
    static const HostSymbol builtins[] = {
        {"setjmp", set_jump},      {"_setjmp", set_jump},        {"sigsetjmp", set_jump},
        {"__sigsetjmp", set_jump}, {"longjmp", long_jump},       {"_longjmp", long_jump},
        {"siglongjmp", long_jump}, {"__longjmp_chk", long_jump},
    };
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (text_is(name, builtins[i].name))
            return &builtins[i];
    return NULL;
}

/* Never 0. A catch-all clause has 1, and each type_info lies in a slot of its own. */
uint32_t unwind_selector(const VmProgram *program, VmAddress type_info) {
    if (!type_info)
        return 1;
    return (uint32_t)((type_info >> SLOT_BITS) - program->layout.first_slot) % SLOT_LIMIT + 2;
}

static bool type_catches(Vm *vm, const VmFunction *function, uint32_t constant, VmAddress *type) {
    if (!constant_word(vm->program, function->unit, constant, type) || !vm->unwinding.catches)
        return false;
    return vm->unwinding.catches(vm, vm->unwinding.exception, *type);
}

/* A filter lists the types that may pass, and takes every other exception. */
static bool filter_allows(Vm *vm, const VmFunction *function, const LlvmConstant *filter) {
    VmAddress type;
    for (uint32_t i = 0; i < filter->element_count; i++)
        if (type_catches(vm, function, filter->elements[i], &type))
            return true;
    return false;
}

/* The selector of the first clause that takes the exception, or 0. */
static uint32_t choose_clause(Vm *vm, const VmFunction *function, const LlvmInstruction *pad) {
    for (uint32_t i = 0; i < pad->operand_count; i++) {
        const LlvmValue value = llvm_operands(function->body, pad)[i].value;
        const LlvmConstant *clause = llvm_constant(function->module, value);
        VmAddress type;
        if (!clause)
            continue;
        const bool is_filter = function->module->types[clause->type].kind == LLVM_TYPE_ARRAY;
        if (is_filter) {
            if (!filter_allows(vm, function, clause))
                return FILTER_SELECTOR;
        } else if (type_catches(vm, function, llvm_value_index(value), &type)) {
            return unwind_selector(vm->program, type);
        }
    }
    return 0;
}

/* The landing pad of the invoke that frame is in, and the edge to it; or NULL. */
static const LlvmInstruction *find_pad(const Frame *frame, uint32_t *edge) {
    if (!frame->code->function)
        return NULL;
    const LlvmFunction *body = frame->code->function->function.body;
    const LlvmInstruction *call = &body->instructions[frame_place(frame)->statement];
    if (call->opcode != LLVM_INVOKE || body->blocks[call->block].edge_count != 2)
        return NULL;
    *edge = body->blocks[call->block].first_edge + 1;
    const LlvmBlock *block = &body->blocks[body->successors[*edge]];
    const LlvmInstruction *pad = &body->instructions[block->first_statement + block->phi_count];
    return pad->opcode == LLVM_LANDINGPAD ? pad : NULL;
}

bool host_throw(Vm *vm, VmAddress exception, HostCatches *catches) {
    vm->unwinding.exception = exception;
    vm->unwinding.catches = catches;
    for (size_t index = vm->top - vm->frames; index > 0 && !vm->stopped; index--) {
        uint32_t edge;
        const LlvmInstruction *pad = find_pad(&vm->frames[index], &edge);
        if (pad && choose_clause(vm, &vm->frames[index].code->function->function, pad)) {
            vm->unwinding.kind = UNWIND_EXCEPTION;
            return true;
        }
    }
    return false;
}

static bool catches_anything(Vm *vm, VmAddress exception, VmAddress type_info) {
    (void)vm;
    (void)exception;
    return type_info == 0;
}

int64_t host_find_handler(Vm *vm, bool *terminates) {
    vm->unwinding.catches = catches_anything;
    int64_t level = (int64_t)vm_depth(vm) - 1;
    for (const Frame *frame = vm->top; frame > vm->frames && level >= 0; frame--) {
        uint32_t edge;
        const LlvmInstruction *pad = find_pad(frame, &edge);
        const uint32_t selector =
            pad ? choose_clause(vm, &frame->code->function->function, pad) : 0;
        *terminates = selector == FILTER_SELECTOR;
        if (selector)
            return level;
        level -= frame->code->function != NULL;
    }
    return -1;
}

void host_throw_foreign(Vm *vm, VmAddress exception, const char *message, int64_t level) {
    Unwinding *unwinding = &vm->unwinding;
    unwinding->kind = UNWIND_EXCEPTION;
    unwinding->exception = exception;
    unwinding->catches = catches_anything;
    if (!message)
        return;
    unwinding->fatal.exception = exception;
    unwinding->fatal.level = level;
    unwinding->fatal.message = arena_copy_text(&vm->arena, text_of(message)).bytes;
    unwinding->fatal.stack = machine_stack(vm, &vm->arena, &unwinding->fatal.stack_depth);
}

static void trap_if_fatal(Vm *vm) {
    Unwinding *unwinding = &vm->unwinding;
    if (vm->stopped || !unwinding->fatal.message ||
        unwinding->fatal.exception != unwinding->exception)
        return;
    if (vm->top->code->function && vm_depth(vm) > unwinding->fatal.level + 1)
        return;
    unwinding->fatal.has_trapped = true;
    vm_stop(vm, OUTCOME_TRAPPED, "%s", unwinding->fatal.message);
}

/* These two send the innermost frame to where the unwinding ends, if it ends in that frame. */
static bool lands_exception(Vm *vm) {
    uint32_t edge;
    const LlvmInstruction *pad = find_pad(vm->top, &edge);
    if (!pad)
        return false;
    const VmCode *code = vm->top->code;
    vm->unwinding.selector = choose_clause(vm, &code->function->function, pad);
    if (vm->stopped)
        return false;
    if (!vm->unwinding.selector && !llvm_has_flag(pad->flags, LLVM_FLAG_CLEANUP))
        return false;
    vm->top->op = code->ops + code->points[edge_point(code->function->function.body, edge)];
    return true;
}

static bool lands_jump(Vm *vm) {
    Frame *frame = vm->top;
    const Unwinding *jump = &vm->unwinding;
    if (frame - vm->frames != jump->frame)
        return false;
    const Op *call = find_call(frame, jump->statement);
    if (!call)
        return false;
    stack_pop_to(vm, GREATER(jump->stack_top, frame->stack_mark));
    word_store(frame->registers + call->a, jump->value);
    frame->op = call + 1;
    return true;
}

static void abandon_frame(Vm *vm) {
    const VmObserver *observer = vm->options.observer;
    if (vm->top->code->watch >= VM_WATCH_CALLS && observer->leave)
        observer->leave(observer->context, vm, &vm->top->code->function->function, NULL);
    if (vm->stopped)
        return;
    if (vm->options.profile)
        profile_leave(vm, machine_charged(vm));
    stack_pop_to(vm, vm->top->stack_mark);
    vm->top--;
}

bool unwind_continue(Vm *vm) {
    /* vm_stopped is true while `kind` is set. Clear it meanwhile, or `catches` and the observer
     * would think that their own accesses had failed. */
    const UnwindKind kind = vm->unwinding.kind;
    vm->unwinding.kind = UNWIND_NONE;
    while (!vm->stopped && vm->top->code->function) {
        const bool landed = kind == UNWIND_JUMP ? lands_jump(vm) : lands_exception(vm);
        if (landed)
            return true;
        if (!vm->stopped)
            abandon_frame(vm);
        if (kind == UNWIND_EXCEPTION)
            trap_if_fatal(vm);
    }
    vm->unwinding.kind = kind;
    return false;
}
