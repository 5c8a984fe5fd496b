/* watch.c: what an observer is told and may ask, and changing the code of running frames when it
 * asks to watch more or less. */
#include <assert.h>

#include "engine/vm/machine/machine.h"

uint64_t vm_steps(const Vm *vm) {
    if (vm->stopped)
        return vm->final_steps;
    if (!vm->top->code || vm->between_ops)
        return machine_charged(vm);
    return machine_charged(vm) + frame_place(vm->top)->pending;
}

uint32_t vm_depth(const Vm *vm) { return (uint32_t)(vm->top - vm->frames) - vm->boundary_count; }

/* Levels count only the frames of functions, and skip the base and the boundaries. */
static const Frame *frame_at(const Vm *vm, uint32_t level) {
    assert(level < vm_depth(vm));
    uint32_t index = level + 1;
    for (uint32_t i = 0; i < vm->boundary_count && vm->boundaries[i]->frame <= index; i++)
        index++;
    return &vm->frames[index];
}

const VmFunction *vm_frame(const Vm *vm, uint32_t level, StatementId *statement) {
    const Frame *frame = frame_at(vm, level);
    *statement = frame_place(frame)->statement;
    return &frame->code->function->function;
}

VmHistory vm_history(const Vm *vm, uint32_t level) {
    const Frame *frame = frame_at(vm, level);
    const Function *function = frame->code->function;
    const OpPlace *place = frame_place(frame);
    /* During an alarm, the innermost frame may stand at a point whose event is yet to come. */
    const bool waiting = frame == vm->top && vm->between_ops;
    const uint32_t point = waiting ? place->point : NO_POINT;
    if (point == ENTRY_POINT)
        return (VmHistory){.function = &function->function};
    const BlockId block = function->function.body->instructions[place->statement].block;
    return (VmHistory){
        .function = &function->function,
        .entered = true,
        .marked = frame->marked,
        .block = point == block_point(block) ? NO_BLOCK : block,
        .arguments = (const uint64_t *)(frame->registers + function->registers->arguments),
        .coordinates = (const uint64_t *)(frame->registers + function->registers->coordinates)};
}

void vm_mark_frames(Vm *vm) {
    for (Frame *frame = vm->top; frame->code; frame--)
        frame->marked = true;
}

static const uint64_t *scratch_word(Vm *vm, uint64_t word) {
    uint64_t *slot = &vm->scratch[vm->scratch_next++ % COUNT_OF(vm->scratch)];
    *slot = word;
    return slot;
}

static const uint64_t *constant_value(Vm *vm, const VmFunction *function, uint32_t constant) {
    uint64_t word;
    if (constant_word(vm->program, function->unit, constant, &word))
        return scratch_word(vm, word);
    const uint64_t key = (uint64_t)function->unit << 32 | constant;
    const uint32_t known = handle_map_get(&vm->constant_numbers, key);
    if (known != TABLE_NONE)
        return vm->constants.items[known];
    const Shape shape = shape_of(function->module, function->module->constants[constant].type);
    const uint64_t *value =
        constant_registers(vm->program, function->unit, constant, shape, &vm->arena);
    VECTOR_PUSH(&vm->arena, &vm->constants, value);
    handle_map_set(&vm->arena, &vm->constant_numbers, key, vm->constants.count - 1);
    return value;
}

/* A cell lies in a register, so it has no address. This makes one up, for observers alone. */
static VmAddress cell_address(const Vm *vm, uint32_t cell) {
    return CELL_ADDRESSES + ((uint64_t)vm_depth(vm) << 20) + cell;
}

const uint64_t *vm_value(Vm *vm, LlvmValue value) {
    const Frame *frame = vm->top;
    while (frame->code && !frame->code->function)
        frame--;
    if (!frame->code || llvm_value_kind(value) == LLVM_BLOCK)
        return NULL;
    const Function *function = frame->code->function;
    if (llvm_value_kind(value) == LLVM_CONSTANT)
        return constant_value(vm, &function->function, llvm_value_index(value));
    const uint32_t offset =
        function->registers->offsets[value_number(function->function.body, value)];
    if (offset != NO_REGISTER) {
        if (!function->registers->room) /* the frame was too large to be made */
            return NULL;
        return (const uint64_t *)(frame->registers + offset);
    }
    const uint32_t cell = registers_cell(function->registers, value);
    if (cell == NO_REGISTER)
        return NULL;
    return scratch_word(vm, cell_address(vm, cell));
}

static void tell_access(Vm *vm, const Op *op) {
    const VmObserver *observer = vm->options.observer;
    const uint8_t *registers = vm->top->registers;
    const VmAddress address =
        op->b == NO_REGISTER ? cell_address(vm, op->d) : word_load(registers + op->b);
    if (observer->access)
        observer->access(observer->context, vm, address, word_load(registers + op->c),
                         op->a == EVENT_STORE);
}

bool watch_event(Vm *vm) {
    const VmObserver *observer = vm->options.observer;
    const Op *op = vm->top->op;
    const VmFunction *function = &vm->top->code->function->function;
    switch ((Event)op->a) {
    case EVENT_ENTER:
        if (observer->enter)
            observer->enter(observer->context, vm, function);
        break;
    case EVENT_LEAVE:
        if (observer->leave)
            observer->leave(observer->context, vm, function,
                            (const uint64_t *)(vm->top->registers + op->b));
        break;
    case EVENT_BLOCK:
        if (observer->block)
            observer->block(observer->context, vm, function, op->b);
        break;
    case EVENT_STATEMENT:
        if (observer->statement)
            observer->statement(observer->context, vm, function, op->b,
                                op->c ? vm_value(vm, llvm_value(LLVM_RESULT, op->b)) : NULL);
        break;
    case EVENT_LOAD:
    case EVENT_STORE: tell_access(vm, op); break;
    }
    return !vm->stopped;
}

void watch_update_horizon(Vm *vm) {
    const int64_t steps = (int64_t)machine_charged(vm);
    const uint64_t due = LESSER(vm->alarm, vm->options.limits.steps);
    if (vm->rewatching)
        vm->horizon = steps - 1; /* the fuel is negative at once */
    else
        vm->horizon = (int64_t)LESSER(due, INT64_MAX / 2);
    vm->fuel = vm->horizon - steps;
}

void vm_set_alarm(Vm *vm, uint64_t steps) {
    vm->alarm = steps;
    watch_update_horizon(vm);
}

void vm_rewatch(Vm *vm) {
    memset(vm->watches, 0, vm->program->function_count);
    memset(vm->ready, 0, vm->program->callees.count * sizeof *vm->ready);
    vm->rewatching = true;
    watch_update_horizon(vm);
}

/* The op of `code` at which a frame goes on, that has run other code of its function so far. */
static const Op *matching_op(const Vm *vm, const Frame *frame, const VmCode *code) {
    const LlvmFunction *body = code->function->function.body;
    const OpPlace *place = frame_place(frame);
    if (frame != vm->top) /* it is in a call */
        return code->ops + code->points[call_point(body, place->statement)];
    if (place->point != NO_POINT)
        return code->ops + code->points[place->point];
    /* A call has just returned to it. */
    return code->ops + code->points[call_point(body, place[-1].statement)] + 1;
}

static void change_code(Vm *vm, Frame *frame) {
    Function *function = &vm->program->functions[frame->code->function->function.index];
    const VmCode *code = calls_code(vm, function);
    if (code == frame->code)
        return;
    frame->op = matching_op(vm, frame, code);
    frame->code = code;
}

static void ring_alarm(Vm *vm) {
    const VmObserver *observer = vm->options.observer;
    vm->alarm = UINT64_MAX;
    if (observer && observer->alarm)
        observer->alarm(observer->context, vm);
}

bool machine_poll(Vm *vm) {
    vm->between_ops = true;
    if (machine_check_steps(vm) && machine_charged(vm) > vm->alarm)
        ring_alarm(vm);
    if (vm->rewatching)
        for (Frame *frame = vm->top; frame->code && !vm->stopped; frame--)
            if (frame->code->function)
                change_code(vm, frame);
    vm->rewatching = false;
    vm->between_ops = false;
    watch_update_horizon(vm);
    return !vm->stopped;
}
