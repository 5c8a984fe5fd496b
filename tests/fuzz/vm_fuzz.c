/* vm_fuzz.c: any module that parses can be run, however ill-formed, and a run ends the same way
 * whether it is lowered plainly or with a profile and an observer. */
#include <stdio.h>
#include <stdlib.h>

#include "engine/vm/vm.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define FUNCTIONS_RUN 6

static VmWatch watch_all(void *context, const VmFunction *function) {
    (void)context;
    return function->index % 2 ? VM_WATCH_BLOCKS : VM_WATCH_STATEMENTS;
}

typedef struct {
    VmResult result;
    uint64_t returned; /* 0 unless it is a number or a pointer: an aggregate has padding */
} Ending;

static Ending run(Arena *arena, VmProgram *program, const VmFunction *function, bool watched) {
    static const VmObserver observer = {.watch = watch_all};
    const VmOptions options = {
        .limits = {.steps = 5000, .memory = 4 << 20, .call_depth = 200, .output = 4096},
        .profile = watched,
        .observer = watched ? &observer : NULL};
    const LlvmModule *module = function->module;
    const LlvmTypeId type = module->types[module->globals[function->body->global].type].element;
    size_t words = vm_value_words(module, type);
    for (uint32_t i = 0; i < function->body->parameter_count; i++)
        words += vm_value_words(module, function->body->parameters[i].type);
    uint64_t *values = ARENA_ARRAY(arena, uint64_t, words);

    SCOPED(vm_release) Vm *vm = vm_create(program, &options);
    Ending ending = {0};
    if (vm_run_constructors(vm) && vm_call(vm, function, values, values))
        vm_value_shown(module, type, values, &ending.returned);
    vm_result(vm, arena, &ending.result);
    vm_profile(vm, arena, &(RunProfile){0});
    return ending;
}

/* What differs between two runs, or NULL. */
static const char *find_difference(const Ending *plain, const Ending *watched) {
    const VmResult *left = &plain->result, *right = &watched->result;
    if (left->outcome != right->outcome || left->exit_status != right->exit_status)
        return "outcome";
    if (!text_equal(left->message, right->message))
        return "message";
    if (!text_equal(left->output, right->output) || !text_equal(left->errors, right->errors))
        return "output";
    if (memcmp(&left->costs, &right->costs, sizeof left->costs) != 0)
        return "costs";
    if (plain->returned != watched->returned)
        return "result";
    return NULL;
}

static void compare_runs(Arena *arena, VmProgram *program, const VmFunction *function) {
    const Ending plain = run(arena, program, function, false);
    const Ending watched = run(arena, program, function, true);
    /* Plain code refuses a fused statement only at its user, so it may have run a little further.
     */
    if (watched.result.outcome == OUTCOME_UNSUPPORTED)
        return;
    const char *difference = find_difference(&plain, &watched);
    if (!difference)
        return;
    fprintf(stderr, "watching %.*s changes its %s\nplain: %.*s\nwatched: %.*s\n",
            TEXT_FORMAT(function->name.symbol), difference, TEXT_FORMAT(plain.result.message),
            TEXT_FORMAT(watched.result.message));
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SCOPED(arena_release) Arena arena = {0};
    Error error;
    Source source;
    const Text text = arena_copy_text(&arena, (Text){(const char *)data, size});
    if (!source_decode(&arena, "input.ll", text, &source, &error))
        return 0;
    const VmUnit unit = {.module = llvm_parse(&arena, &source, &error)};
    if (!unit.module)
        return 0;
    VmProgram *program = vm_link(&arena, &unit, 1);
    for (uint32_t i = 0; i < vm_function_count(program) && i < FUNCTIONS_RUN; i++)
        compare_runs(&arena, program, vm_function(program, i));
    return 0;
}
