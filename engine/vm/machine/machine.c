/* machine.c: a machine's life, how a run ends, and what the library may ask of it. */
#include "engine/vm/machine/machine.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/listing/names.h"
#include "engine/llvm/metadata.h"
#include "engine/vm/observe/meter.h"
#include "engine/vm/observe/profile.h"

const VmLimits vm_exec_limits = {.steps = 100000000000,
                                 .memory = (uint64_t)2 << 30,
                                 .call_depth = 500000,
                                 .output = (uint64_t)4 << 30};
const VmLimits vm_case_limits = {
    .steps = 2000000000, .memory = 1 << 30, .call_depth = 500000, .output = 16 << 20};

/* One step can move any number of bytes, so those have a limit too: this many for each step of
 * the step limit, or of a case's if that is more. */
#define BYTES_PER_STEP 32

Vm *vm_create(VmProgram *program, const VmOptions *options) {
    SCOPED(vm_release) Vm *unfinished = heap_zeroed_array(1, sizeof(Vm));
    Vm *vm = unfinished;
    vm->program = program;
    vm->options = *options;
    vm->ready = ARENA_ARRAY(&vm->arena, const VmCode *, program->callees.count);
    vm->watches = ARENA_ARRAY(&vm->arena, uint8_t, program->function_count);
    vm_set_alarm(vm, UINT64_MAX);
    calls_start(vm);
    memory_start(vm);
    if (options->profile) {
        meter_start(vm);
        profile_start(vm);
    }
    vm->library = library_create(vm);
    unfinished = NULL; /* it is the caller's now */
    return vm;
}

void vm_destroy(Vm *vm) {
    if (!vm)
        return;
    checkpoint_end(vm);
    profile_end(vm);
    meter_end(vm);
    memory_end(vm);
    calls_end(vm);
    buffer_release(&vm->streams[0]);
    buffer_release(&vm->streams[1]);
    arena_release(&vm->arena);
    free(vm);
}

void vm_reset_costs(Vm *vm) {
    if (vm->stopped)
        return;
    vm->costs = (RunCosts){0};
    vm->memory.heap_before = vm->memory.heap;
    vm->fuel = vm->horizon;
    watch_update_horizon(vm);
    if (vm->options.profile)
        profile_start(vm);
}

bool vm_stop(Vm *vm, Outcome outcome, const char *format, ...) {
    if (vm->stopped || vm->inspecting)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(vm->message, sizeof vm->message, format, arguments);
    va_end(arguments);
    if (outcome == OUTCOME_EXITED || outcome == OUTCOME_TRAPPED)
        library_flush(vm);
    if (vm->stopped)
        return false;
    vm->final_steps = vm_steps(vm);
    vm->outcome = outcome;
    vm->stopped = true;
    if (vm->profiler)
        profile_settle(vm);
    return false;
}

bool vm_stopped(const Vm *vm) { return vm->stopped || vm->unwinding.kind != UNWIND_NONE; }

bool machine_check_steps(Vm *vm) {
    const uint64_t limit = vm->options.limits.steps;
    if (machine_charged(vm) > limit)
        return vm_stop(vm, OUTCOME_LIMIT, "step limit of %" PRIu64 " reached; see --max-steps",
                       limit);
    return true;
}

bool machine_refuse_symbol(Vm *vm, Text name, const char *problem) {
    const Text shown = text_slice(name_display(&vm->arena, name), 0, 300);
    if (!problem)
        problem = "is defined neither by a linked module nor by irlens";
    return vm_stop(vm, OUTCOME_UNSUPPORTED, "'%.*s' %s", TEXT_FORMAT(shown), problem);
}

bool fault_alignment(Vm *vm, VmAddress address, uint32_t alignment) {
    if (vm->options.has_moved_objects && address % 16 == 0)
        return true;
    return vm_stop(vm, OUTCOME_TRAPPED,
                   "misaligned: a vector that must be aligned to %u bytes lies %u past that",
                   alignment, (unsigned)(address % alignment));
}

bool fault_division(Vm *vm, bool by_zero) {
    if (by_zero)
        return vm_stop(vm, OUTCOME_TRAPPED, "division by zero");
    return vm_stop(vm, OUTCOME_TRAPPED, "division overflow: the least integer by -1");
}

static RunPlace place_of(const Vm *vm, uint32_t level, Arena *arena) {
    RunPlace place = {0};
    const VmFunction *function = vm_frame(vm, level, &place.statement);
    const LlvmModule *module = function->module;
    const LlvmInstruction *instruction = &function->body->instructions[place.statement];
    place.function = function->name;

    /* A statement without a line of its own gets its function's. */
    LlvmLocation location;
    LlvmScope scope;
    if (llvm_read_location(module, instruction->location, &location) &&
        llvm_read_scope(module, location.scope, &scope))
        place.source_line = location.line;
    else if (llvm_read_scope(module, function->body->subprogram, &scope))
        place.source_line = scope.line;
    else
        return place;
    place.source_file = arena_copy_text(arena, llvm_unescape(arena, scope.file));
    return place;
}

const RunPlace *machine_stack(const Vm *vm, Arena *arena, uint32_t *shown) {
    const uint32_t depth = vm_depth(vm);
    *shown = LESSER(depth, VM_STACK_SHOWN);
    RunPlace *stack = ARENA_ARRAY(arena, RunPlace, *shown);
    for (uint32_t i = 0; i < *shown; i++)
        stack[i] = place_of(vm, depth - 1 - i, arena);
    return stack;
}

static const RunPlace *stack_at_stop(const Vm *vm, Arena *arena, uint32_t *shown) {
    if (!vm->stopped || vm->outcome == OUTCOME_EXITED)
        return NULL;
    if (!vm->unwinding.fatal.has_trapped)
        return machine_stack(vm, arena, shown);
    *shown = vm->unwinding.fatal.stack_depth;
    RunPlace *stack = ARENA_ARRAY(arena, RunPlace, *shown);
    for (uint32_t i = 0; i < *shown; i++) {
        stack[i] = vm->unwinding.fatal.stack[i];
        stack[i].source_file = arena_copy_text(arena, stack[i].source_file);
    }
    return stack;
}

void vm_result(Vm *vm, Arena *arena, VmResult *result) {
    uint32_t shown = 0;
    const RunPlace *stack = stack_at_stop(vm, arena, &shown);
    *result = (VmResult){
        .outcome = vm->outcome,
        .exit_status = vm->exit_status,
        .message = arena_copy_text(arena, text_of(vm->message)),
        .output = arena_copy_text(arena, buffer_text(&vm->streams[0])),
        .errors = arena_copy_text(arena, buffer_text(&vm->streams[1])),
        .stack = stack,
        .stack_depth = shown,
        .costs = vm->costs,
    };
    result->costs.steps = vm_steps(vm);
    /* The step limit is only noticed at the end of a block, so the run may have gone past it. */
    if (vm->outcome == OUTCOME_LIMIT)
        result->costs.steps = LESSER(result->costs.steps, vm->options.limits.steps);
}

Library *host_library(Vm *vm) { return vm->library; }
Arena *host_arena(Vm *vm) { return &vm->arena; }
const VmOptions *host_options(const Vm *vm) { return &vm->options; }
FloatEnvironment *host_floats(Vm *vm) { return &vm->floats; }

bool host_uses_float_environment(const Vm *vm) { return vm->program->uses_float_environment; }

bool host_is_aarch64(const Vm *vm) { return vm->program->aarch64; }

FloatFormat host_long_double(const Vm *vm) {
    return vm->program->aarch64 ? FLOAT_QUAD : FLOAT_EXTENDED;
}

void host_count_bytes(Vm *vm, uint64_t bytes) {
    vm->costs.library_bytes += bytes;
    const uint64_t work = vm->costs.library_bytes / BYTES_PER_STEP;
    if (work > vm_case_limits.steps && work > vm->options.limits.steps)
        vm_stop(vm, OUTCOME_LIMIT,
                "step limit: library calls handled %" PRIu64 " bytes; see --max-steps",
                vm->costs.library_bytes);
}

void host_count_transfer(Vm *vm) { vm->transfers++; }

bool host_write(Vm *vm, int stream, Text bytes) {
    assert(stream == VM_STDOUT || stream == VM_STDERR);
    if (vm->stopped)
        return false;
    /* What fits below the limit is still written. */
    const uint64_t limit = vm->options.limits.output;
    const Text allowed = text_slice(bytes, 0, limit - vm->output_size);
    vm->output_size += allowed.length;
    if (!vm->options.write)
        buffer_add_text(&vm->streams[stream - VM_STDOUT], allowed);
    else if (!vm->options.write(vm->options.context, stream, allowed))
        return vm_stop(vm, OUTCOME_LIMIT, "the output could not be written");
    if (allowed.length < bytes.length)
        return vm_stop(vm, OUTCOME_LIMIT,
                       "output limit of %" PRIu64 " bytes reached; see --max-output", limit);
    return true;
}

size_t host_read(Vm *vm, char *bytes, size_t capacity) {
    if (vm->options.read)
        return vm->options.read(vm->options.context, bytes, capacity);
    const Text part = text_slice(text_from(vm->options.input, vm->input_position), 0, capacity);
    if (part.length)
        memcpy(bytes, part.bytes, part.length);
    vm->input_position += part.length;
    return part.length;
}

VmSymbol *machine_callee(const Vm *vm, VmAddress address) {
    VmSymbol *callee = program_callee(vm->program, address);
    if (callee)
        return callee;
    /* The extras are numbered after the program's callees. */
    const uint64_t extra =
        callee_number(&vm->program->layout, address) - vm->program->callees.count;
    if (extra >= vm->extras.count || vm->extras.items[extra].address != address)
        return NULL;
    return &vm->extras.items[extra];
}

/* Gives an address to a symbol of the library that no module mentions; 0 if the run stopped. */
static VmAddress add_extra(Vm *vm, Text name) {
    const HostSymbol *host = library_find(&vm->arena, name);
    if (!host) {
        machine_refuse_symbol(vm, name, NULL);
        return 0;
    }
    VmSymbol extra = {.name = name, .host = host, .asked_library = true};
    if (host->function)
        extra.address = callee_address(&vm->program->layout,
                                       (uint64_t)vm->program->callees.count + vm->extras.count);
    else
        extra.address = memory_allocate(vm, OBJECT_LIBRARY, host->size, 16);
    if (!extra.address)
        return 0;
    /* It is listed first, since its initializer may ask for its address. */
    VECTOR_PUSH(&vm->arena, &vm->extras, extra);
    interner_add(&vm->arena, &vm->extra_names, name);
    if (!host->function && host->initialize)
        host->initialize(vm, host, extra.address);
    return extra.address;
}

VmAddress host_symbol_address(Vm *vm, const char *name) {
    const uint32_t known = interner_find(&vm->extra_names, text_of(name));
    if (known != TABLE_NONE)
        return vm->extras.items[known].address;
    const VmAddress address = program_address_by_name(vm->program, text_of(name));
    if (address)
        return address;
    return add_extra(vm, arena_copy_text(&vm->arena, text_of(name)));
}
