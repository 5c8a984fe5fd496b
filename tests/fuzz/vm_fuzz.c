/* vm_fuzz.c: any module that parses can be run, however ill-formed, in any way of lowering it. */
#include "engine/vm/vm.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define FUNCTIONS_RUN 6

static VmWatch watch_all(void *context, const VmFunction *function) {
    (void)context;
    return function->index % 2 ? VM_WATCH_BLOCKS : VM_WATCH_STATEMENTS;
}

static void run(Arena *arena, VmProgram *program, const VmFunction *function, bool watched) {
    static const VmObserver observer = {.watch = watch_all};
    const VmOptions options = {.limits = {5000, 4 << 20, 200, 4096},
                               .profile = watched,
                               .observer = watched ? &observer : NULL};
    const LlvmModule *module = function->module;
    size_t words =
        vm_value_words(module, module->types[module->globals[function->body->global].type].element);
    for (uint32_t i = 0; i < function->body->parameter_count; i++)
        words += vm_value_words(module, function->body->parameters[i].type);
    uint64_t *values = ARENA_ARRAY(arena, uint64_t, words);
    Vm *vm = values ? vm_create(program, &options) : NULL;
    if (!vm)
        return;
    VmResult result;
    RunProfile profile;
    Error error;
    if (vm_run_constructors(vm))
        vm_call(vm, function, values, values);
    vm_result(vm, arena, &result, &error);
    vm_profile(vm, arena, &profile, &error);
    vm_destroy(vm);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Error error;
    Source source;
    VmUnit unit = {0};
    const Text text = arena_copy_text(&arena, (Text){(const char *)data, size});
    if (source_decode(&arena, "input.ll", text, &source, &error))
        unit.module = llvm_parse(&arena, &source, &error);
    VmProgram *program = unit.module ? vm_link(&arena, &unit, 1, &error) : NULL;
    for (uint32_t i = 0; program && i < vm_function_count(program) && i < FUNCTIONS_RUN; i++) {
        run(&arena, program, vm_function(program, i), false);
        run(&arena, program, vm_function(program, i), true);
    }
    arena_release(&arena);
    return 0;
}
