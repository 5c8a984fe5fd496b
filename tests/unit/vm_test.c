/* vm_test.c: the interpreter through its interface. Whatever runs here runs in every way of
 * lowering, and all of them must agree to the step. */
#include <stdlib.h>

#include "engine/vm/machine/memory.h"
#include "tests/support/support.h"

#define DATA "tests/data/vm/"

static const VmLimits small_limits = {100000, 16 << 20, 1000, 100};

typedef struct {
    VmWatch level;
    uint64_t period; /* of the alarm that moves on to the next level; 0 to stay */
    uint64_t statements, blocks, accesses;
    int64_t depth;
} Watcher;

static VmWatch on_watch(void *context, const VmFunction *function) {
    (void)function;
    return ((Watcher *)context)->level;
}

static void on_enter(void *context, Vm *vm, const VmFunction *function) {
    Watcher *watcher = context;
    StatementId statement;
    assert_ptr_equal(vm_frame(vm, vm_depth(vm) - 1, &statement), function);
    assert_true(watcher->period || ++watcher->depth == vm_depth(vm));
}

static void on_leave(void *context, Vm *vm, const VmFunction *function, const uint64_t *result) {
    Watcher *watcher = context;
    (void)function, (void)result;
    assert_true(watcher->period || watcher->depth-- == vm_depth(vm));
}

static void on_block(void *context, Vm *vm, const VmFunction *function, BlockId block) {
    (void)vm, (void)function, (void)block;
    ((Watcher *)context)->blocks++;
}

static void on_statement(void *context, Vm *vm, const VmFunction *function, StatementId statement,
                         const uint64_t *value) {
    const LlvmInstruction *instruction = &function->body->instructions[statement];
    assert_int_equal(value != NULL, instruction->type != LLVM_VOID);
    if (instruction->opcode == LLVM_STORE)
        assert_non_null(vm_value(vm, llvm_operands(function->body, instruction)->value));
    ((Watcher *)context)->statements += instruction->opcode != LLVM_PHI;
}

static void on_access(void *context, Vm *vm, VmAddress address, uint64_t size, bool stored) {
    (void)vm, (void)address, (void)size, (void)stored;
    ((Watcher *)context)->accesses++;
}

static void on_alarm(void *context, Vm *vm) {
    Watcher *watcher = context;
    watcher->level = (watcher->level + 3) % VM_WATCH_COUNT;
    vm_rewatch(vm);
    vm_set_alarm(vm, vm_steps(vm) + watcher->period);
}

typedef struct {
    VmResult result;
    RunProfile profile;
    uint64_t returned;
} Run;

static Run run_once(VmProgram *program, const VmFunction *function, bool profiled,
                    Watcher *watcher) {
    const VmObserver observer = {watcher,  on_watch,     on_enter,  on_leave,
                                 on_block, on_statement, on_access, .alarm = on_alarm};
    const bool is_main = text_is(function->name.symbol, "main");
    const VmOptions options = {is_main ? vm_case_limits : small_limits, &TEXT("main"), 1,
                               .profile = profiled, .observer = &observer};
    Vm *vm = vm_create(program, &options);
    Run run = {0};
    if (watcher->period)
        vm_set_alarm(vm, 0);
    if (is_main)
        vm_run_main(vm, function);
    else
        vm_call(vm, function, (uint64_t[2]){0}, &run.returned);
    vm_result(vm, test_arena(), &run.result);
    vm_profile(vm, test_arena(), &run.profile);
    vm_destroy(vm);
    return run;
}

static void expect_same_profile(const RunProfile *left, const RunProfile *right) {
    Buffer packed[2] = {0};
    run_profile_pack(left, &packed[0]);
    run_profile_pack(right, &packed[1]);
    assert_true(text_equal(buffer_text(&packed[0]), buffer_text(&packed[1])));
    buffer_release(&packed[0]);
    buffer_release(&packed[1]);
}

static Run run_every_way(VmProgram *program, const VmFunction *function) {
    const Run first = run_once(program, function, true, &(Watcher){0});
    for (int way = 0; way < 6; way++) {
        Watcher watcher = {way < 2 ? VM_WATCH_NOTHING : VM_WATCH_STATEMENTS, way < 4 ? 0 : 7};
        const Run run = run_once(program, function, way % 2, &watcher);
        assert_string_equal(run.result.message.bytes, first.result.message.bytes);
        assert_string_equal(run.result.output.bytes, first.result.output.bytes);
        assert_int_equal(run.returned, first.returned);
        assert_memory_equal(&run.result.costs, &first.result.costs, sizeof(RunCosts));
        if (way % 2)
            expect_same_profile(&run.profile, &first.profile);
    }
    return first;
}

static VmUnit unit_of(const char *name, const char *text, bool optional) {
    Error error;
    const Source source = test_source(name, text);
    const LlvmModule *module = llvm_parse(test_arena(), &source, &error);
    assert_succeeds(module != NULL, &error);
    return (VmUnit){module, text_of(name), TEXT("ll"), optional};
}

static VmProgram *link_units(const VmUnit *units, uint32_t count) {
    return vm_link(test_arena(), units, count);
}

static VmProgram *load(const char *path) {
    Error error;
    const VmUnit unit = {llvm_load_file(test_arena(), path, &error)};
    assert_succeeds(unit.module != NULL, &error);
    return link_units(&unit, 1);
}

static void test_operations(void **state) {
    (void)state;
    VmProgram *program = load(DATA "operations.ll");
    for (uint32_t i = 0; i < vm_function_count(program); i++) {
        const char *name = test_string(vm_function(program, i)->name.symbol),
                   *rest = strchr(name, ' ');
        if (!rest)
            continue;
        const Run run = run_every_way(program, vm_function(program, i));
        if (run.result.outcome == OUTCOME_RETURNED)
            assert_contains(name, test_format("gives %llu:", (unsigned long long)run.returned));
        else
            assert_contains(
                test_format("%s %s", outcome_names[run.result.outcome], run.result.message.bytes),
                name);
    }
}

static const struct Program {
    const char *name;
} programs[] = {{"numbers"}, {"sse"}, {"control"}, {"exceptions"}, {"processor"}};

static void test_program(void **state) {
    const char *name = ((const struct Program *)*state)->name;
    VmProgram *program = load(test_format(DATA "%s.ll.gz", name));
    const Run run = run_every_way(program, vm_find_function(program, 0, TEXT("main")));
    assert_string_equal(run.result.message.bytes, "");
    assert_string_equal(run.result.output.bytes, test_read(test_format(DATA "%s.out", name)));
    uint64_t steps = 0;
    for (uint32_t i = 0; i < run.profile.function_count; i++)
        steps += run.profile.functions[i].steps;
    assert_int_equal(steps, run.result.costs.steps);
}

static const char counting[] = "define i32 @share(i32 %i) {\n"
                               "  %less = sub i32 %i, 2\n"
                               "  %half = sitofp i32 %less to float\n"
                               "  %divisor = sub i32 %i, 4\n"
                               "  %share = sdiv i32 12, %divisor\n"
                               "  ret i32 %share\n"
                               "}\n"
                               "define void @count() {\n"
                               "entry:\n  br label %loop\n"
                               "loop:\n"
                               "  %i = phi i32 [ 0, %entry ], [ %next, %loop ]\n"
                               "  %share = call i32 @share(i32 %i)\n"
                               "  %next = add i32 %i, 1\n"
                               "  br label %loop\n"
                               "}\n";

static void test_profile_up_to_a_trap(void **state) {
    (void)state;
    const VmUnit unit = unit_of("counting", counting, false);
    VmProgram *program = link_units(&unit, 1);
    const Run run = run_every_way(program, vm_function(program, 1));
    const FunctionProfile *count = &run.profile.functions[0], *share = &run.profile.functions[1];
    assert_int_equal(run.result.costs.steps, 1 + 4 * (3 + 5) + 1 + 4);
    assert_int_equal(run.result.stack_depth, 2);
    assert_int_equal(run.result.stack[0].statement, 3);
    assert_int_equal(count->block_counts[1], 5);
    assert_int_equal(count->edge_counts[1], 4);
    assert_int_equal(share->calls, 5);
    assert_int_equal(share->steps, 4 * 5 + 4);
    assert_int_equal(run.profile.calls[1].parent, 0);
    assert_int_equal(count->observations[1].last, 4);
    assert_int_equal(share->observations[0].least, -2);
    assert_int_equal(share->observations[0].greatest, 2);
    assert_int_equal(share->observations[1].least, 0xc000000000000000);
    assert_int_equal(share->observations[3].first, -3);
    assert_int_equal(share->observations[3].last, -12);
    assert_false(share->observations[3].constant);
    Watcher watcher = {VM_WATCH_STATEMENTS};
    run_once(program, vm_function(program, 1), false, &watcher);
    assert_int_equal(watcher.blocks, 1 + 5 + 5);
    assert_int_equal(watcher.statements, run.result.costs.steps - 2);
}

#define CALLER "declare i32 @f()\ndefine i32 @test() {\n %r = call i32 @f()\n ret i32 %r\n}\n"
#define F(linkage, value) "define " linkage " i32 @f() {\n ret i32 " value "\n}\n"
#define SHARED "@g = linkonce_odr global i32 0\n"

static const struct Linking {
    const char *name, *modules[3];
    bool optional[3];
    const char *expected;
} linkings[] = {
    {"strong before linkonce", {CALLER, F("linkonce_odr", "1"), F("", "2")}, {0}, "2"},
    {"internal is not seen", {CALLER, F("internal", "1"), F("weak", "3")}, {0}, "3"},
    {"two strong ones", {CALLER, F("", "1"), F("", "2")}, {0}, "'f' is defined in several modules"},
    {"a chosen unit settles it", {CALLER, F("", "1"), F("", "2")}, {false, true, false}, "2"},
    {"an optional unit joins", {CALLER, "", F("", "4")}, {false, true, true}, "4"},
    {"a linkonce variable is one",
     {SHARED "declare void @f()\ndefine i32 @test() {\n call void @f()\n %r = load i32, ptr @g\n "
             "ret i32 %r\n}\n",
      SHARED "define void @f() {\n store i32 5, ptr @g\n ret void\n}\n", SHARED},
     {0},
     "5"},
};

static void test_linking(void **state) {
    const struct Linking *row = *state;
    VmUnit units[3];
    for (size_t i = 0; i < COUNT_OF(units); i++)
        units[i] = unit_of("module", row->modules[i], row->optional[i]);
    VmProgram *program = link_units(units, COUNT_OF(units));
    const Run run = run_every_way(program, vm_find_function(program, 0, TEXT("test")));
    assert_contains(run.result.outcome ? run.result.message.bytes
                                       : test_format("%d", (int)run.returned),
                    row->expected);
}

static void test_dead_objects_cost_nothing(void **state) {
    (void)state;
    Vm *vm = vm_create(load(DATA "operations.ll"), &(VmOptions){small_limits});
    const VmAddress first = memory_allocate(vm, OBJECT_HEAP, 100, 0);
    VmAddress highest = 0;
    assert_true(memory_free(vm, OBJECT_HEAP, first));
    for (int i = 0; i < 50000; i++) {
        const VmAddress address = memory_allocate(vm, OBJECT_HEAP, i % 500 ? 100 : 5000000, 0);
        assert_int_equal(memory_rest(vm, first).length, 0);
        assert_true(address && memory_free(vm, OBJECT_HEAP, address));
        highest = address > highest ? address : highest;
    }
    assert_in_range((highest - first) >> 24, 1, 2000);
    assert_int_equal(highest >> 47, 0);
    vm_destroy(vm);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_operations),
                                       cmocka_unit_test(test_profile_up_to_a_trap),
                                       cmocka_unit_test(test_dead_objects_cost_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL) + RUN_ROWS(test_program, programs) +
           RUN_ROWS(test_linking, linkings);
}
