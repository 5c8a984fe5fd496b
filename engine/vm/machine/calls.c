/* calls.c: the calls that dispatch cannot make by itself: first ones, variadic ones, those that
 * need more room, those of the library, and those that the host makes. */
#include <inttypes.h>
#include <stdlib.h>

#include "engine/vm/machine/machine.h"

#define FIRST_CHUNK_SIZE (256u << 10)
#define LARGEST_CHUNK_SIZE (8u << 20)
#define FIRST_FRAME_COUNT 64

/* A boundary's frame holds the callee's address, then the arguments, where the result goes too. */
#define BOUNDARY_ARGUMENTS 8

static StackChunk *new_chunk(Vm *vm, uint64_t size) {
    uint8_t *start = calloc(1, size + sizeof(StackChunk));
    if (!start) {
        host_out_of_memory(vm);
        return NULL;
    }
    StackChunk *chunk = (StackChunk *)(start + size);
    chunk->start = start;
    return chunk;
}

/* Dispatch pushes frames freely up to frames_end, which is never beyond the depth limit. */
void calls_set_frames_end(Vm *vm) {
    const uint64_t depth = vm->options.limits.call_depth;
    const uint64_t allowed = depth < UINT32_MAX ? depth + vm->boundary_count + 1 : UINT32_MAX;
    vm->frames_end = vm->frames + (allowed < vm->frame_capacity ? allowed : vm->frame_capacity);
}

bool calls_start(Vm *vm) {
    vm->top = vm->frames = calloc(FIRST_FRAME_COUNT, sizeof(Frame));
    if (!vm->frames)
        return false;
    vm->first_chunk = new_chunk(vm, FIRST_CHUNK_SIZE);
    if (!vm->first_chunk)
        return false;
    vm->frame_capacity = FIRST_FRAME_COUNT;
    *vm->top = (Frame){.registers = vm->first_chunk->start, .chunk = vm->first_chunk};

    vm->boundary_ops[0] =
        (Op){dispatch_handler(OP_CALL_INDIRECT, false), BOUNDARY_ARGUMENTS, BOUNDARY_ARGUMENTS,
             .e = BOUNDARY_ARGUMENTS, .f = BOUNDARY_ARGUMENTS + 8};
    vm->boundary_ops[1] = (Op){dispatch_handler(OP_HALT, false)};
    return true;
}

void calls_end(Vm *vm) {
    for (StackChunk *chunk = vm->first_chunk, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk->start);
    }
    free(vm->frames);
}

const VmCode *calls_code(Vm *vm, Function *function) {
    const VmObserver *observer = vm->options.observer;
    uint8_t *watch = &vm->watches[function->function.index];
    if (!*watch)
        *watch = 1 + (observer ? observer->watch(observer->context, &function->function) : 0);
    const VmCode **code = &function->codes[vm->options.profile][*watch - 1];
    if (!*code)
        *code = lower_function(vm->program, function, vm->options.profile, *watch - 1);
    if (!*code)
        host_out_of_memory(vm);
    return *code;
}

static StackChunk *next_chunk(Vm *vm, StackChunk *chunk, uint64_t room) {
    if (chunk->next && chunk_size(chunk->next) >= room)
        return chunk->next;
    uint64_t size = 2 * chunk_size(chunk);
    size = size < LARGEST_CHUNK_SIZE ? size : LARGEST_CHUNK_SIZE;
    size = size > room ? size : align_up(room, 16);
    StackChunk *added = memory_charge(vm, size) ? new_chunk(vm, size) : NULL;
    if (added) {
        added->next = chunk->next;
        chunk->next = added;
    }
    return added;
}

/* Pushes a frame at start if it fits there, or else in the next chunk with its first `kept` bytes.
 */
static bool push_frame(Vm *vm, const VmCode *code, uint8_t *start, uint64_t kept) {
    const size_t index = vm->top - vm->frames;
    if (index + 1 == vm->frame_capacity) {
        if (!memory_charge(vm, vm->frame_capacity * sizeof(Frame)))
            return false;
        Frame *frames = realloc(vm->frames, sizeof(Frame) * 2 * vm->frame_capacity);
        if (!frames)
            return host_out_of_memory(vm);
        vm->frames = frames;
        vm->top = frames + index;
        vm->frame_capacity *= 2;
    }
    StackChunk *chunk = vm->top->chunk;
    if (code->frame_room > (uint64_t)((uint8_t *)chunk - start)) {
        chunk = next_chunk(vm, chunk, code->frame_room > kept ? code->frame_room : kept);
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
    const VmAddress address = align_up(*cursor, alignment > 8 ? alignment : 8);
    *cursor = address + align_up(size, 8);
    return address;
}

VmAddress variadic_cursor_address(const Vm *vm, VmAddress list) {
    return vm->program->aarch64 ? list : list + 8;
}

/* Lays out the arguments from `first` on as the processor's stack would hold them. Given no area,
 * it only measures. */
static bool spill_arguments(Vm *vm, uint32_t first, VmAddress area, uint64_t *size) {
    const Frame *caller = vm->top;
    VmAddress cursor = area;
    const VmFunction *function = caller->code->function ? &caller->code->function->function : NULL;
    const LlvmInstruction *call =
        function ? &function->body->instructions[frame_place(caller)->statement] : NULL;
    const uint8_t *argument = caller->registers + caller->op->b;
    for (uint32_t i = 0; call && i < call->argument_count; i++) {
        const LlvmOperand *operand = &llvm_operands(function->body, call)[1 + i];
        const Shape shape = shape_of(function->module, operand->type);
        argument += shape.size;
        if (i < first)
            continue;
        const LlvmTypeId copied =
            operand->type == LLVM_PTR
                ? llvm_attribute_type(function->module, function->body,
                                      llvm_argument_attributes(operand), "byval")
                : LLVM_NONE;
        const LlvmType *type =
            &function->module->types[copied == LLVM_NONE ? operand->type : copied];
        const uint64_t length = copied != LLVM_NONE    ? type->size
                                : shape_is_word(shape) ? 8
                                                       : shape.stored_size;
        const VmAddress address = variadic_take(&cursor, length, type->alignment);
        if (!area)
            continue;
        const uint8_t *bytes = argument - shape.size;
        if (copied != LLVM_NONE)
            bytes = memory_readable(vm, word_load(bytes), length);
        if (!bytes || !memory_write(vm, address, bytes, length))
            return false;
    }
    *size = cursor - area;
    return true;
}

static bool call_guest(Vm *vm, VmSymbol *callee) {
    const VmFunction *function = &callee->function->function;
    const LlvmModule *module = function->module;
    const VmCode *code = calls_code(vm, callee->function);
    if (!code)
        return false;
    if (vm_depth(vm) >= vm->options.limits.call_depth)
        return vm_stop(vm, OUTCOME_LIMIT,
                       "call depth limit of %" PRIu64 " reached; see --max-depth",
                       vm->options.limits.call_depth);
    const uint32_t stack_mark = vm->memory.stack_top, fixed = function->body->parameter_count;
    VmAddress area = 0;
    uint64_t size;
    if (!module->types[module->globals[function->body->global].type].variadic)
        vm->ready[callee_number(callee->address)] = code;
    else if (!spill_arguments(vm, fixed, 0, &size) || !(area = stack_push(vm, size, 64)) ||
             !spill_arguments(vm, fixed, area, &size))
        return false;
    if (!push_frame(vm, code, vm->top->registers + vm->top->op->b,
                    8 * (uint64_t)frame_place(vm->top)->argument_words))
        return false;
    vm->top->stack_mark = stack_mark;
    vm->top->variadic = area;
    return true;
}

static bool call_host(Vm *vm, const HostSymbol *host) {
    const OpPlace *place = frame_place(vm->top);
    uint64_t *words = (uint64_t *)(vm->top->registers + vm->top->op->b);
    clear_few(words + place->argument_words, HOST_LEAST_WORDS * sizeof *words);
    HostCall call = {vm, host, words, place->argument_words};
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
        return call_host(vm, host);
    if (vm->program->arena->failed)
        return host_out_of_memory(vm);
    return callee->function ? call_guest(vm, callee)
                            : machine_refuse_symbol(vm, callee->name, callee->problem);
}

static bool push_boundary(Vm *vm, uint32_t word_count, uint32_t result_words) {
    if (vm->boundary_count == BOUNDARY_LIMIT)
        return vm_stop(vm, OUTCOME_LIMIT,
                       "call depth limit: %d calls back from the library are nested",
                       BOUNDARY_LIMIT);
    Boundary **boundary = &vm->boundaries[vm->boundary_count];
    if (!*boundary && !(*boundary = ARENA_NEW(&vm->arena, Boundary)))
        return host_out_of_memory(vm);
    const uint64_t room =
        BOUNDARY_ARGUMENTS + 8 * ((uint64_t)word_count + result_words + HOST_LEAST_WORDS);
    (*boundary)->code = (VmCode){vm->boundary_ops, room, .places = (*boundary)->places};
    (*boundary)->places[0] =
        (OpPlace){.argument_words = word_count, .result_words = result_words, .result_bits = 64};
    (*boundary)->frame = vm->top - vm->frames + 1;
    const Frame *caller = vm->top;
    uint8_t *start = caller->registers + (caller->code ? caller->code->frame_room : 0);
    if (!push_frame(vm, &(*boundary)->code, start, 0))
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
    return calls_from_host(vm, function, words, word_count, result, result != NULL);
}

HostVariadic host_variadic(const HostCall *call, uint32_t first_word) {
    const uint32_t skipped = first_word < call->word_count ? first_word : call->word_count;
    return (HostVariadic){call->vm, call->words + skipped, call->word_count - skipped};
}

HostVariadic host_va_list(Vm *vm, VmAddress list) {
    return (HostVariadic){vm, .next = memory_load(vm, variadic_cursor_address(vm, list), 8)};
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

long double host_next_long_double(HostVariadic *variadic) {
    return float_to_host(host_long_double(variadic->vm), next_argument(variadic, 2));
}
