/* machine.c: a machine's life, how a run ends, and what the library may ask of it. */
#include "engine/vm/machine/machine.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/listing/names.h"
#include "engine/llvm/metadata.h"
#include "engine/vm/observe/profile.h"

const VmLimits vm_exec_limits = {100000000000, (uint64_t)2 << 30, 500000, (uint64_t)4 << 30};
const VmLimits vm_case_limits = {2000000000, 1 << 30, 500000, 16 << 20};

/* One step can move any number of bytes, so those have a limit too: this many for each step of
 * the step limit, or of a case's if that is more. */
#define BYTES_PER_STEP 32

Vm *vm_create(VmProgram *program, const VmOptions *options) {
    Vm *vm = calloc(1, sizeof *vm);
    if (!vm)
        return NULL;
    vm->program = program;
    vm->options = *options;
    vm->ready = ARENA_ARRAY(&vm->arena, const VmCode *, program->callees.count);
    vm->watches = ARENA_ARRAY(&vm->arena, uint8_t, program->function_count);
    vm_set_alarm(vm, UINT64_MAX);
    if (!vm->ready || !vm->watches || !calls_start(vm) || !memory_start(vm) ||
        (options->profile && !profile_start(vm)) || !(vm->library = library_create(vm))) {
        vm_destroy(vm);
        return NULL;
    }
    return vm;
}

void vm_destroy(Vm *vm) {
    if (!vm)
        return;
    checkpoint_end(vm);
    profile_end(vm);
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
    if (vm->stopped || (vm->inspecting && !vm->out_of_memory))
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(vm->message, sizeof vm->message, format, arguments);
    va_end(arguments);
    vm->final_steps = vm_steps(vm);
    vm->outcome = outcome;
    vm->stopped = true;
    if (vm->profiler && !vm->out_of_memory)
        profile_settle(vm);
    return false;
}

bool vm_stopped(const Vm *vm) { return vm->stopped || vm->unwinding.kind != UNWIND_NONE; }

bool host_out_of_memory(Vm *vm) {
    vm->out_of_memory = true;
    return vm_stop(vm, OUTCOME_LIMIT, "out of memory");
}

bool machine_check_steps(Vm *vm) {
    return machine_charged(vm) <= vm->options.limits.steps ||
           vm_stop(vm, OUTCOME_LIMIT, "step limit of %" PRIu64 " reached; see --max-steps",
                   vm->options.limits.steps);
}

bool machine_refuse_symbol(Vm *vm, Text name, const char *problem) {
    const Text shown = name_display(&vm->arena, name);
    if (!shown.bytes || vm->program->arena->failed)
        return host_out_of_memory(vm);
    return vm_stop(vm, OUTCOME_UNSUPPORTED, "'%.*s' %s", TEXT_FORMAT(text_slice(shown, 0, 300)),
                   problem ? problem : "is defined neither by a linked module nor by irlens");
}

bool fault_division(Vm *vm, bool by_zero) {
    return vm_stop(vm, OUTCOME_TRAPPED, "%s",
                   by_zero ? "division by zero" : "division overflow: the least integer by -1");
}

static RunPlace place_of(const Vm *vm, uint32_t level, Arena *arena) {
    RunPlace place = {0};
    const VmFunction *function = vm_frame(vm, level, &place.statement);
    LlvmLocation location;
    LlvmScope scope;
    place.function = function->name;
    if (llvm_read_location(function->module, function->body->instructions[place.statement].location,
                           &location) &&
        llvm_read_scope(function->module, location.scope, &scope))
        place.source_line = location.line;
    else if (llvm_read_scope(function->module, function->body->subprogram, &scope))
        place.source_line = scope.line;
    else
        return place;
    place.source_file = arena_copy_text(arena, llvm_unescape(arena, scope.file));
    return place;
}

bool vm_result(Vm *vm, Arena *arena, VmResult *result, Error *error) {
    const uint32_t depth = vm->stopped && vm->outcome != OUTCOME_EXITED ? vm_depth(vm) : 0;
    const uint32_t shown = depth < VM_STACK_SHOWN ? depth : VM_STACK_SHOWN;
    RunPlace *stack = ARENA_ARRAY(arena, RunPlace, shown);
    for (uint32_t i = 0; stack && i < shown; i++)
        stack[i] = place_of(vm, depth - 1 - i, arena);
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
    /* The limit is only noticed at the end of a block. */
    const uint64_t steps = vm_steps(vm), most = vm->options.limits.steps;
    result->costs.steps = vm->outcome == OUTCOME_LIMIT && steps > most ? most : steps;
    return (!vm->out_of_memory && !arena->failed) || error_memory(error);
}

Library *host_library(Vm *vm) { return vm->library; }
Arena *host_arena(Vm *vm) { return &vm->arena; }
const VmOptions *host_options(const Vm *vm) { return &vm->options; }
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

bool host_write(Vm *vm, int stream, Text bytes) {
    const uint64_t most = vm->options.limits.output;
    const Text allowed = text_slice(bytes, 0, most - vm->output_size);
    Buffer *captured = &vm->streams[stream == VM_STDERR];
    if (vm->stopped)
        return false;
    vm->output_size += allowed.length;
    if (!vm->options.write)
        buffer_add_text(captured, allowed);
    else if (!vm->options.write(vm->options.context, stream, allowed))
        return vm_stop(vm, OUTCOME_LIMIT, "the output could not be written");
    if (captured->failed)
        return host_out_of_memory(vm);
    return allowed.length == bytes.length ||
           vm_stop(vm, OUTCOME_LIMIT, "output limit of %" PRIu64 " bytes reached; see --max-output",
                   most);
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
    const uint64_t extra = callee_number(address) - vm->program->callees.count;
    if (callee || extra >= vm->extras.count || vm->extras.items[extra].address != address)
        return callee;
    return &vm->extras.items[extra];
}

VmAddress host_symbol_address(Vm *vm, const char *name) {
    const uint32_t known = interner_find(&vm->extra_names, text_of(name));
    if (known != TABLE_NONE)
        return vm->extras.items[known].address;
    VmAddress address = program_address_by_name(vm->program, text_of(name));
    if (address)
        return address;
    const Text kept = arena_copy_text(&vm->arena, text_of(name));
    const HostSymbol *host = library_find(&vm->arena, kept);
    if (!host)
        return machine_refuse_symbol(vm, text_of(name), NULL);
    const uint64_t number = vm->program->callees.count + vm->extras.count;
    address = host->function ? FUNCTION_ADDRESSES + number * FUNCTION_SPACING
                             : memory_allocate(vm, OBJECT_LIBRARY, host->size, 16);
    const VmSymbol extra = {.name = kept, .address = address, .host = host, .asked_library = true};
    if (address && (!VECTOR_PUSH(&vm->arena, &vm->extras, extra) ||
                    interner_add(&vm->arena, &vm->extra_names, kept) == TABLE_NONE))
        return host_out_of_memory(vm);
    if (address && !host->function && host->initialize)
        host->initialize(vm, host, address);
    return address;
}
