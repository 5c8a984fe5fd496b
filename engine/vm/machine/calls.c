/* calls.c: the calls that dispatch cannot make by itself: first ones, variadic ones, those that
 * need more room, those of the library, and those that the host makes. */
#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

#include "engine/vm/machine/machine.h"
#include "engine/vm/observe/profile.h"

#define FIRST_CHUNK_SIZE (256u << 10)
#define LARGEST_CHUNK_SIZE (8u << 20)
#define FIRST_FRAME_COUNT 64

/* A boundary's frame holds the callee's address, then the arguments, where the result goes too. */
#define BOUNDARY_ARGUMENTS 8

static StackChunk *new_chunk(uint64_t size) {
    uint8_t *start = heap_zeroed_array(1, size + sizeof(StackChunk));
    StackChunk *chunk = (StackChunk *)(start + size);
    chunk->start = start;
    return chunk;
}

/* Dispatch pushes frames freely up to frames_end, which is never beyond the depth limit. */
void calls_set_frames_end(Vm *vm) {
    const uint64_t depth = vm->options.limits.call_depth;
    const uint64_t allowed = depth < UINT32_MAX ? depth + vm->boundary_count + 1 : UINT32_MAX;
    vm->frames_end = vm->frames + LESSER(allowed, vm->frame_capacity);
}

void calls_start(Vm *vm) {
    vm->frames = heap_zeroed_array(FIRST_FRAME_COUNT, sizeof(Frame));
    vm->frame_capacity = FIRST_FRAME_COUNT;
    vm->first_chunk = new_chunk(FIRST_CHUNK_SIZE);
    vm->top = vm->frames;
    *vm->top = (Frame){.registers = vm->first_chunk->start, .chunk = vm->first_chunk};

    /* Every boundary runs the same code: call the address in register 0, then halt. */
    vm->boundary_ops[0] = (Op){.handler = dispatch_handler(OP_CALL_INDIRECT, false),
                               .a = BOUNDARY_ARGUMENTS,
                               .b = BOUNDARY_ARGUMENTS,
                               .e = BOUNDARY_ARGUMENTS,
                               .f = BOUNDARY_ARGUMENTS + 8};
    vm->boundary_ops[1] = (Op){.handler = dispatch_handler(OP_HALT, false)};
}

void calls_end(Vm *vm) {
    for (StackChunk *chunk = vm->first_chunk, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk->start);
    }
    free(vm->frames);
}

static VmWatch watch_of(Vm *vm, const VmFunction *function) {
    const VmObserver *observer = vm->options.observer;
    if (!observer)
        return VM_WATCH_NOTHING;
    uint8_t *known = &vm->watches[function->index];
    if (!*known)
        *known = 1 + observer->watch(observer->context, function);
    assert(*known <= VM_WATCH_COUNT);
    return *known - 1;
}

const VmCode *calls_code(Vm *vm, Function *function) {
    const VmWatch watch = watch_of(vm, &function->function);
    const VmCode **code = &function->codes[vm->options.profile][watch];
    if (!*code)
        *code = lower_function(vm->program, function, vm->options.profile, watch);
    return *code;
}

/* The chunk after this one, with at least that room; NULL if the run stopped. */
static StackChunk *next_chunk(Vm *vm, StackChunk *chunk, uint64_t room) {
    if (chunk->next && chunk_size(chunk->next) >= room)
        return chunk->next;
    uint64_t size = LESSER(2 * chunk_size(chunk), LARGEST_CHUNK_SIZE);
    if (size <= room)
        size = align_up(room, 16);
    if (!memory_charge(vm, size))
        return NULL;
    StackChunk *added = new_chunk(size);
    added->next = chunk->next;
    chunk->next = added;
    return added;
}

/* Pushes a frame whose registers begin at start. If they do not fit that chunk, the frame goes to
 * the next one, and its first `kept` bytes, the arguments, are copied there. */
static bool push_frame(Vm *vm, const VmCode *code, uint8_t *start, uint64_t kept) {
    const size_t index = vm->top - vm->frames;
    if (index + 1 == vm->frame_capacity) {
        if (!memory_charge(vm, vm->frame_capacity * sizeof(Frame)))
            return false;
        vm->frames = heap_resize(vm->frames, sizeof(Frame) * 2 * vm->frame_capacity);
        vm->top = vm->frames + index;
        vm->frame_capacity *= 2;
    }
    StackChunk *chunk = vm->top->chunk;
    if (code->frame_room > (uint64_t)((uint8_t *)chunk - start)) {
        chunk = next_chunk(vm, chunk, GREATER(code->frame_room, kept));
        if (!chunk)
            return false;
        start = memcpy(chunk->start, start, kept);
    }
    vm->top = frame_push(vm->top, code, start, chunk, vm->memory.stack_top);
    vm->top->op = code->ops;
    calls_set_frames_end(vm);
    return true;
}

VmAddress variadic_take(VmAddress *cursor, uint64_t size, uint64_t alignment) {
    const VmAddress address = align_up(*cursor, GREATER(alignment, 8));
    *cursor = address + align_up(size, 8);
    return address;
}

VmAddress variadic_cursor_address(const Vm *vm, VmAddress list) {
    return vm->program->aarch64 ? list : list + 8;
}

enum { VARIADIC_ALIGNMENT = 4096 }; /* of the area, and so the most of any argument */

/* How one variadic argument lies on the processor's stack. */
typedef struct {
    uint64_t size, alignment;
    bool by_value; /* the argument is a pointer, and what it points to is copied */
} StackArgument;

static uint64_t stated_alignment(const LlvmModule *module, const LlvmOperand *operand,
                                 uint64_t otherwise) {
    Text written;
    int64_t alignment;
    if (!llvm_find_attribute(module, llvm_argument_attributes(operand), "align", &written) ||
        !text_to_signed(written, &alignment))
        return otherwise;
    return LESSER((uint64_t)(alignment & -alignment), VARIADIC_ALIGNMENT);
}

static StackArgument stack_argument(const VmFunction *caller, const LlvmOperand *operand,
                                    Shape shape) {
    const LlvmModule *module = caller->module;
    if (operand->type == LLVM_PTR) {
        const LlvmTypeId copied =
            llvm_attribute_type(module, caller->body, llvm_argument_attributes(operand), "byval");
        if (copied != LLVM_NONE)
            return (StackArgument){
                .size = module->types[copied].size,
                .alignment = stated_alignment(module, operand, module->types[copied].alignment),
                .by_value = true};
    }
    return (StackArgument){.size = shape_is_word(shape) ? 8 : shape.stored_size,
                           .alignment = module->types[operand->type].alignment};
}

/* Lays out the arguments of the current call, from `first` on, as the processor's stack would hold
 * them. Given no area, it only measures, and cannot fail. */
static bool spill_arguments(Vm *vm, uint32_t first, VmAddress area, uint64_t *size) {
    const Frame *caller = vm->top;
    *size = 0;
    if (!caller->code->function) /* the host passes no variadic arguments */
        return true;
    const VmFunction *function = &caller->code->function->function;
    const LlvmInstruction *call = &function->body->instructions[frame_place(caller)->statement];
    const uint8_t *next = caller->registers + caller->op->b;
    VmAddress cursor = area;
    for (uint32_t i = 0; i < call->argument_count; i++) {
        const LlvmOperand *operand = &llvm_operands(function->body, call)[1 + i];
        const Shape shape = shape_of(function->module, operand->type);
        const uint8_t *bytes = next;
        next += shape.size;
        if (i < first)
            continue;
        const StackArgument argument = stack_argument(function, operand, shape);
        const VmAddress address = variadic_take(&cursor, argument.size, argument.alignment);
        if (!area)
            continue;
        if (argument.by_value)
            bytes = memory_readable(vm, word_load(bytes), argument.size);
        if (!bytes || !memory_write(vm, address, bytes, argument.size))
            return false;
    }
    *size = cursor - area;
    return true;
}

/* A stack object that holds the arguments from `first` on; 0 if the run stopped. */
static VmAddress push_variadic_area(Vm *vm, uint32_t first) {
    uint64_t size;
    spill_arguments(vm, first, 0, &size);
    const VmAddress area = stack_push(vm, size, VARIADIC_ALIGNMENT);
    if (!area || !spill_arguments(vm, first, area, &size))
        return 0;
    return area;
}

static bool call_guest(Vm *vm, VmSymbol *callee) {
    const VmFunction *function = &callee->function->function;
    const VmCode *code = calls_code(vm, callee->function);
    if (vm_depth(vm) >= vm->options.limits.call_depth)
        return vm_stop(vm, OUTCOME_LIMIT,
                       "call depth limit of %" PRIu64 " reached; see --max-depth",
                       vm->options.limits.call_depth);
    const uint32_t stack_mark = vm->memory.stack_top;
    VmAddress area = 0;
    if (function_type(function)->variadic) {
        area = push_variadic_area(vm, function->body->parameter_count);
        if (!area)
            return false;
    } else {
        /* From now on, dispatch makes this call by itself. */
        vm->ready[callee_number(&vm->program->layout, callee->address)] = code;
    }
    const uint64_t argument_size = 8 * (uint64_t)frame_place(vm->top)->argument_words;
    if (!push_frame(vm, code, vm->top->registers + vm->top->op->b, argument_size))
        return false;
    vm->top->stack_mark = stack_mark;
    vm->top->variadic = area;
    return true;
}

static bool call_host(Vm *vm, VmSymbol *callee, const HostSymbol *host) {
    const OpPlace *place = frame_place(vm->top);
    uint64_t *words = (uint64_t *)(vm->top->registers + vm->top->op->b);
    clear_few(words + place->argument_words, HOST_LEAST_WORDS * sizeof *words);
    HostCall call = {.vm = vm, .symbol = host, .words = words, .word_count = place->argument_words};
    if (vm->profiler)
        profile_host_call(callee, &call);
    else
        host->function(&call);
    if (vm_stopped(vm))
        return unwind_continue(vm);
    uint8_t *result = vm->top->registers + vm->top->op->a;
    word_store(result, call.result[0] & integer_mask(place->result_bits));
    for (uint32_t i = 1; i < place->result_words; i++)
        word_store(result + 8 * (size_t)i, i < HOST_RESULT_WORDS ? call.result[i] : 0);
    vm->top->op++;
    return true;
}

bool calls_make(Vm *vm, VmAddress target) {
    VmSymbol *callee = machine_callee(vm, target);
    if (vm->fuel < 0 && !machine_check_steps(vm))
        return false;
    if (!callee)
        return vm_stop(vm, OUTCOME_TRAPPED, "wild call through %s",
                       target ? "a pointer that is no function's address" : "a null pointer");
    const HostSymbol *host =
        callee->asked_library ? callee->host : symbol_host(vm->program, callee);
    if (host && host->function)
        return call_host(vm, callee, host);
    if (!callee->function)
        return machine_refuse_symbol(vm, callee->name, callee->problem);
    return call_guest(vm, callee);
}

static bool push_boundary(Vm *vm, uint32_t word_count, uint32_t result_words) {
    if (vm->boundary_count == BOUNDARY_LIMIT)
        return vm_stop(vm, OUTCOME_LIMIT,
                       "call depth limit: %d calls back from the library are nested",
                       BOUNDARY_LIMIT);
    if (!vm->boundaries[vm->boundary_count])
        vm->boundaries[vm->boundary_count] = ARENA_NEW(&vm->arena, Boundary);
    Boundary *boundary = vm->boundaries[vm->boundary_count];
    const uint64_t room =
        BOUNDARY_ARGUMENTS + 8 * ((uint64_t)word_count + result_words + HOST_LEAST_WORDS);
    boundary->code =
        (VmCode){.ops = vm->boundary_ops, .frame_room = room, .places = boundary->places};
    boundary->places[0] =
        (OpPlace){.argument_words = word_count, .result_words = result_words, .result_bits = 64};
    boundary->frame = vm->top - vm->frames + 1;

    /* It starts past all of the caller's frame, since a library function's arguments lie there. */
    uint8_t *start = vm->top->registers;
    if (vm->top->code)
        start += vm->top->code->frame_room;
    if (!push_frame(vm, &boundary->code, start, 0))
        return false;
    vm->boundary_count++;
    calls_set_frames_end(vm);
    return true;
}

bool calls_from_host(Vm *vm, VmAddress target, const uint64_t *words, uint32_t word_count,
                     uint64_t *result, uint32_t result_words) {
    if (vm_stopped(vm) || !push_boundary(vm, word_count, result_words))
        return false;
    uint8_t *registers = vm->top->registers;
    word_store(registers, target);
    memset(registers + BOUNDARY_ARGUMENTS, 0, vm->top->code->frame_room - BOUNDARY_ARGUMENTS);
    if (word_count)
        memcpy(registers + BOUNDARY_ARGUMENTS, words, word_count * sizeof *words);
    return calls_run_to_boundary(vm, result, result_words);
}

bool calls_run_to_boundary(Vm *vm, uint64_t *result, uint32_t result_words) {
    dispatch(vm);
    /* The frames stay, to show where it stopped. */
    if (vm->stopped)
        return false;
    assert(vm->top == vm->frames + vm->boundaries[vm->boundary_count - 1]->frame);
    if (result_words)
        memcpy(result, vm->top->registers + BOUNDARY_ARGUMENTS, result_words * sizeof *result);
    vm->top--;
    vm->boundary_count--;
    calls_set_frames_end(vm);
    if (vm->unwinding.kind != UNWIND_NONE && !vm->top->code)
        vm_stop(vm, OUTCOME_TRAPPED, "abort: an exception was not caught");
    return !vm_stopped(vm);
}

bool host_call_back(Vm *vm, VmAddress function, const uint64_t *words, uint32_t word_count,
                    uint64_t *result) {
    return calls_from_host(vm, function, words, word_count, result, result ? 1 : 0);
}

HostVariadic host_variadic(const HostCall *call, uint32_t first_word) {
    const uint32_t skipped = LESSER(first_word, call->word_count);
    return (HostVariadic){
        .vm = call->vm, .words = call->words + skipped, .word_count = call->word_count - skipped};
}

HostVariadic host_va_list(Vm *vm, VmAddress list) {
    return (HostVariadic){.vm = vm, .next = memory_load(vm, variadic_cursor_address(vm, list), 8)};
}

static FloatBits next_argument(HostVariadic *variadic, uint32_t words) {
    FloatBits value = 0;
    const uint32_t size = 8 * words;
    if (!variadic->words) {
        const uint32_t stored = words == 1 ? size : float_width(host_long_double(variadic->vm)) / 8;
        memory_read(variadic->vm, variadic_take(&variadic->next, size, size), &value, stored);
    } else if (variadic->word_count < words) {
        vm_stop(variadic->vm, OUTCOME_TRAPPED, "out of bounds: too few variadic arguments");
    } else {
        memcpy(&value, variadic->words, size);
        variadic->words += words;
        variadic->word_count -= words;
    }
    return value;
}

uint64_t host_next_word(HostVariadic *variadic) { return (uint64_t)next_argument(variadic, 1); }

FloatBits host_next_long_double(HostVariadic *variadic) { return next_argument(variadic, 2); }
