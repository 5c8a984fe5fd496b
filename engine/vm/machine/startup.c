/* startup.c: what runs around a program's own code: constructors, main's arguments, and exit. */
#include "engine/vm/machine/machine.h"

#define DEFAULT_PRIORITY 65535

/* A constructor or a destructor. */
typedef struct {
    uint64_t priority;
    uint32_t order; /* of its arrival, which breaks ties */
    VmAddress function;
} Hook;

typedef VECTOR(Hook) HookVector;

static int compare_hooks(const void *left, const void *right) {
    const Hook *a = left, *b = right;
    if (a->priority != b->priority)
        return a->priority < b->priority ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void add_hook(Vm *vm, HookVector *hooks, uint32_t unit, uint64_t priority,
                     uint32_t constant) {
    Hook hook = {.priority = priority, .order = hooks->count};
    if (constant_word(vm->program, unit, constant, &hook.function) && hook.function)
        VECTOR_PUSH(&vm->arena, hooks, hook);
}

/* From llvm.global_ctors or llvm.global_dtors, whose entries are a priority and a function. */
static void add_listed(Vm *vm, HookVector *hooks, uint32_t unit, const char *name) {
    const LlvmModule *module = vm->program->units[unit].given.module;
    const LlvmGlobal *list = llvm_find_global(module, text_of(name));
    if (!list || list->initializer == LLVM_NONE)
        return;
    const LlvmConstant *entries = &module->constants[list->initializer];
    for (uint32_t i = 0; i < entries->element_count; i++) {
        const LlvmConstant *entry = &module->constants[entries->elements[i]];
        if (entry->element_count >= 2)
            add_hook(vm, hooks, unit, module->constants[entry->elements[0]].bits,
                     entry->elements[1]);
    }
}

/* From pointers in sections such as .init_array.00099, which is how Rust gets its arguments. */
static void add_placed(Vm *vm, HookVector *hooks, uint32_t unit, const char *section) {
    const LlvmModule *module = vm->program->units[unit].given.module;
    for (uint32_t i = 0; i < module->global_count; i++) {
        const LlvmGlobal *global = &module->globals[i];
        Text rest = global->section;
        uint64_t priority;
        if (global->initializer == LLVM_NONE || !text_skip(&rest, section))
            continue;
        if (!text_skip(&rest, ".") || !text_to_unsigned(rest, &priority))
            priority = DEFAULT_PRIORITY;
        const LlvmConstant *value = &module->constants[global->initializer];
        if (value->kind != LLVM_CONSTANT_AGGREGATE) {
            add_hook(vm, hooks, unit, priority, global->initializer);
            continue;
        }
        for (uint32_t j = 0; j < value->element_count; j++)
            add_hook(vm, hooks, unit, priority, value->elements[j]);
    }
}

static bool run_hooks(Vm *vm, const char *list, const char *section, bool backwards) {
    HookVector hooks = {0};
    for (uint32_t unit = 0; unit < vm->program->unit_count; unit++) {
        if (!vm->program->units[unit].joined)
            continue;
        add_listed(vm, &hooks, unit, list);
        add_placed(vm, &hooks, unit, section);
    }
    VECTOR_SORT(&hooks, compare_hooks);
    for (uint32_t i = 0; i < hooks.count; i++) {
        const Hook *hook = &hooks.items[backwards ? hooks.count - 1 - i : i];
        if (!host_call_back(vm, hook->function, vm->start_arguments, COUNT_OF(vm->start_arguments),
                            NULL))
            return false;
    }
    return true;
}

static void store_strings(Vm *vm, VmAddress list, const Text *strings, uint64_t count) {
    for (uint64_t i = 0; list && i < count; i++)
        memory_store(vm, list + 8 * i, 8, memory_copy_string(vm, strings[i]));
}

/* argv is followed by a null pointer, the environment and another. */
static bool make_arguments(Vm *vm) {
    const VmOptions *options = &vm->options;
    const uint64_t count = options->argument_count;
    const VmAddress list =
        memory_allocate(vm, OBJECT_LIBRARY, 8 * (count + options->variable_count + 2), 8);
    store_strings(vm, list, options->arguments, count);
    store_strings(vm, list + 8 * (count + 1), options->variables, options->variable_count);
    vm->start_arguments[0] = count;
    vm->start_arguments[1] = list;
    vm->start_arguments[2] = list + 8 * (count + 1);
    return !vm->stopped;
}

VmAddress host_first_environment(const Vm *vm) { return vm->start_arguments[2]; }

bool vm_run_constructors(Vm *vm) {
    const bool ran_before = vm->start_arguments[1] != 0;
    if (ran_before)
        return !vm->stopped;
    if (!make_arguments(vm))
        return false;
    return run_hooks(vm, "llvm.global_ctors", ".init_array", false);
}

static bool clean_up_at_exit(Vm *vm) {
    library_run_exit_handlers(vm);
    if (vm_stopped(vm))
        return false;
    if (vm->exiting) /* a destructor has called exit */
        return true;
    vm->exiting = true;
    return run_hooks(vm, "llvm.global_dtors", ".fini_array", true);
}

void host_exit(Vm *vm, int status, bool clean_up) {
    if (vm_stopped(vm))
        return;
    if (clean_up && !clean_up_at_exit(vm))
        return;
    vm->exit_status = status;
    vm_stop(vm, OUTCOME_EXITED, "%s", "");
}

static VmAddress address_of(const Vm *vm, const VmFunction *function) {
    return vm->program->functions[function->index].address;
}

/* status is what main returned, if the entry was that. */
static bool end_entry(Vm *vm, uint64_t status) {
    const bool was_main = vm->entry == ENTRY_MAIN;
    vm->entry = ENTRY_NONE;
    if (vm_stopped(vm))
        return false;
    if (was_main) {
        vm->exit_status = (int32_t)status;
        clean_up_at_exit(vm);
    }
    library_flush(vm);
    return !vm_stopped(vm);
}

bool vm_call(Vm *vm, const VmFunction *function, const uint64_t *arguments, uint64_t *result) {
    const LlvmModule *module = function->module;
    const LlvmTypeId returned = function_type(function)->element;
    uint32_t word_count = 0;
    for (uint32_t i = 0; i < function->body->parameter_count; i++)
        word_count += vm_value_words(module, function->body->parameters[i].type);
    vm->entry = ENTRY_FUNCTION;
    calls_from_host(vm, address_of(vm, function), arguments, word_count, result,
                    vm_value_words(module, returned));
    return end_entry(vm, 0);
}

bool vm_run_main(Vm *vm, const VmFunction *main) {
    uint64_t status = 0;
    if (!vm_run_constructors(vm))
        return false;
    vm->entry = ENTRY_MAIN;
    host_call_back(vm, address_of(vm, main), vm->start_arguments, COUNT_OF(vm->start_arguments),
                   &status);
    return end_entry(vm, status);
}

bool startup_finish_entry(Vm *vm) {
    uint64_t status = 0;
    const uint32_t result_words = vm->entry == ENTRY_MAIN ? 1 : 0;
    calls_run_to_boundary(vm, &status, result_words);
    return end_entry(vm, status);
}
