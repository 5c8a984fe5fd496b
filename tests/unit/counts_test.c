/* counts_test.c: counters, written by hand as a program would leave them, become a profile.
 * tests/peers/count_test.sh runs counted programs. */
#include "engine/base/files.h"
#include "engine/model/count_plan.h"
#include "engine/rewrite/count.h"
#include "engine/run/native/counts.h"
#include "tests/support/support.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct {
    CountPlans *plans;
    CountPlan plan;
    const char *text; /* the counted module */
} Counted;

static Counted count_text(CountPlans *plans, const char *name, const char *code) {
    Error error;
    const Source source = test_source(name, code);
    const LlvmModule *module = llvm_parse(test_arena(), &source, &error);
    assert_succeeds(module, &error);
    Buffer text = {0}, packed = {0};
    assert_succeeds(count_module(module, &text, &packed, &error), &error);
    Counted counted = {.plans = plans ? plans : count_plans_create(test_arena()),
                       .text = buffer_finish(&text, test_arena()).bytes};
    const Text blob = buffer_finish(&packed, test_arena());
    const char *path = test_format("%s/plan", test_folder());
    assert_succeeds(file_write(path, blob, &error), &error);
    assert_succeeds(count_plan_unpack(test_arena(), blob, &counted.plan, &error), &error);
    assert_succeeds(count_plans_add(counted.plans, text_of(name), TEXT("ll"), path, &error),
                    &error);
    return counted;
}

/* values is like "1 0 5": the module's first counters. */
static const char *write_counts(const char *folder, const char *name, const Counted *counted,
                                const char *values) {
    const CountsHeader header = {COUNTS_MAGIC, 1};
    CountsModule row = {.start = sizeof header + sizeof row,
                        .counter_count = counted->plan.counter_count};
    memcpy(row.digest, counted->plan.digest.bytes, sizeof row.digest);
    SCOPED(buffer_release) Buffer file = {0};
    buffer_add(&file, &header, sizeof header);
    buffer_add(&file, &row, sizeof row);
    for (Text rest = text_of(values), word; text_split(&rest, ' ', &word);) {
        uint64_t value;
        assert_true(text_to_unsigned(word, &value));
        buffer_add(&file, &value, sizeof value);
    }
    Error error;
    const char *path = test_format("%s/%s", folder, name);
    assert_succeeds(file_write(path, buffer_text(&file), &error), &error);
    assert_int_equal(truncate(path, (off_t)(row.start + row.counter_count * sizeof(uint64_t))), 0);
    return path;
}

static RunProfile load(const Counted *counted, const char *folder, const char *startup,
                       RunCosts *costs) {
    Error error;
    RunProfile profile;
    assert_succeeds(
        counts_load(test_arena(), counted->plans, folder, startup, &profile, costs, &error),
        &error);
    return profile;
}

static void add_path(const RunProfile *profile, uint32_t node, Buffer *out) {
    const CallNode *call = &profile->calls[node];
    if (call->parent != UINT32_MAX) {
        add_path(profile, call->parent, out);
        buffer_add_byte(out, '>');
    }
    buffer_add_text(out, profile->functions[call->function].function.symbol);
}

/* As "main=3 main>f=4 ". */
static const char *spell_tree(const RunProfile *profile) {
    Buffer out = {0};
    for (uint32_t i = 0; i < profile->call_count; i++) {
        add_path(profile, i, &out);
        buffer_format(&out, "=%" PRIu64 " ", profile->calls[i].steps);
    }
    return buffer_finish(&out, test_arena()).bytes;
}

static const char loop[] = "define void @f(i64 %n) {\n"
                           "  br label %again\n"
                           "again:\n"
                           "  %i = phi i64 [ 0, %0 ], [ %next, %again ]\n"
                           "  %fixed = call ptr @malloc(i64 8)\n"
                           "  call void @llvm.memset.p0.i64(ptr %fixed, i8 0, i64 %i, i1 false)\n"
                           "  %next = add i64 %i, 1\n"
                           "  %more = icmp ult i64 %next, %n\n"
                           "  br i1 %more, label %again, label %done\n"
                           "done:\n"
                           "  ret void\n"
                           "}\n";

#define SITES " 0 0 0 0 0 0 0" /* of the memset and of the branch */

static void sums_files_less_the_startup(void **state) {
    (void)state;
    const Counted counted = count_text(NULL, "m", loop);
    const char *folder = test_folder(), *startup = test_folder();
    write_counts(folder, "one", &counted, "1 1 4 1" SITES " 10");
    write_counts(folder, "two", &counted, "2 2 3 2" SITES " 4");
    test_write(folder, "killed while starting", "");
    write_counts(startup, "one", &counted, "1 1 1 1" SITES " 99");
    RunCosts costs;
    const RunProfile profile = load(&counted, folder, startup, &costs);
    assert_int_equal(profile.function_count, 1);
    const FunctionProfile *function = profile.functions;
    assert_int_equal(function->calls, 2);
    assert_memory_equal(function->block_counts, ((uint64_t[]){2, 8, 2}), 3 * sizeof(uint64_t));
    assert_memory_equal(function->edge_counts, ((uint64_t[]){2, 6, 2}), 3 * sizeof(uint64_t));
    assert_int_equal(costs.steps, 2 + 8 * 5 + 2);
    assert_int_equal(costs.allocations, 8);
    assert_int_equal(costs.bytes_allocated, 64);
    assert_int_equal(costs.library_bytes, 0);
    load(&counted, folder, NULL, &costs);
    assert_int_equal(costs.library_bytes, 14);
    assert_int_equal(load(&counted, startup, startup, &costs).function_count, 0);
}

static void refuses_damaged_counts(void **state) {
    (void)state;
    const Counted counted = count_text(NULL, "m", loop);
    const char *folder = test_folder();
    const char *path = write_counts(folder, "one", &counted, "1 1 4 1" SITES " 10");
    for (off_t size = sizeof(CountsHeader) + sizeof(CountsModule) + 39; size > 0; size--) {
        assert_int_equal(truncate(path, size), 0);
        Error error;
        RunProfile profile;
        RunCosts costs;
        assert_false(
            counts_load(test_arena(), counted.plans, folder, NULL, &profile, &costs, &error));
        assert_contains(error.message, "damaged");
    }
}

static void shares_steps_among_callers(void **state) {
    (void)state;
    const Counted tests = count_text(NULL, "tests",
                                     "define void @main() {\n"
                                     "  call void @often()\n  call void @alias()\n  ret void\n}\n"
                                     "define internal void @often() {\n"
                                     "  call void @leaf()\n  call void @leaf()\n"
                                     "  call void @leaf()\n  ret void\n}\n");
    const Counted library =
        count_text(tests.plans, "library",
                   "@alias = alias void (), ptr @once\n"
                   "define void @once() {\n  call void @leaf()\n  ret void\n}\n"
                   "define void @leaf() {\n  br i1 poison, label %deeper, label %done\n"
                   "deeper:\n  call void @leaf()\n  br label %done\n"
                   "done:\n  ret void\n}\n");
    const char *folder = test_folder();
    write_counts(folder, "a", &tests, "1 1");
    write_counts(folder, "b", &library, "1 8 4 4 4");
    RunCosts costs;
    const RunProfile profile = load(&tests, folder, NULL, &costs);
    assert_string_equal(spell_tree(&profile),
                        "main=3 main>once=2 main>often=4 main>often>leaf=18 main>once>leaf=6 ");
}

/* The test's instructions come from: itself; the standard library, inlined into it; the framework;
 * the standard library, inlined into that; and the project, inlined into that. */
static const char inlined[] =
    "define void @test() !dbg !1 {\n"
    "  fence seq_cst, !dbg !11\n"
    "  call void @for_project(), !dbg !12\n"
    "  call ptr @malloc(i64 8), !dbg !13\n"
    "  call void @for_framework(), !dbg !14\n"
    "    #dbg_value(i32 0, !20, !DIExpression(), !15)\n"
    "  ret void, !dbg !15, !llvm.loop !21\n"
    "}\n"
    "define void @for_project() !dbg !2 {\n  ret void\n}\n"
    "define void @for_framework() !dbg !2 {\n  ret void\n}\n"
    "define void @_ZN7testing4Test3RunEv() {\n  ret void\n}\n"
    "define void @_ZNSt3setIN5Catch3TagEED2Ev() !dbg !2 {\n  ret void, !dbg !16\n}\n"
    "!llvm.dbg.cu = !{!0}\n"
    "!0 = distinct !DICompileUnit(file: !4)\n"
    "!1 = distinct !DISubprogram(file: !4)\n"
    "!2 = distinct !DISubprogram(file: !5)\n"
    "!3 = distinct !DISubprogram(file: !6)\n"
    "!4 = !DIFile(filename: \"gtest/sum_test.cc\", directory: \"/project\")\n"
    "!5 = !DIFile(filename: \"/usr/include/c++/12/vector\", directory: \"/project\")\n"
    "!6 = !DIFile(filename: \"gtest-printers.h\", directory: \"/usr/include/gtest\")\n"
    "!11 = !DILocation(line: 1, scope: !1)\n"
    "!12 = !DILocation(line: 1, scope: !2, inlinedAt: !11)\n"
    "!13 = !DILocation(line: 1, scope: !3, inlinedAt: !11)\n"
    "!14 = !DILocation(line: 1, scope: !2, inlinedAt: !13)\n"
    "!15 = !DILocation(line: 1, scope: !1, inlinedAt: !14)\n"
    "!16 = !DILocation(line: 1, scope: !2)\n"
    "!20 = !DILocalVariable(scope: !1)\n"
    "!21 = distinct !{!21, !11, !22}\n"
    "!22 = !{!\"llvm.loop.mustprogress\"}\n";

static void leaves_out_the_framework(void **state) {
    (void)state;
    const Counted counted = count_text(NULL, "m", inlined);
    const char *folder = test_folder();
    write_counts(folder, "one", &counted, "1 1 1 1 1");
    RunCosts costs;
    const RunProfile profile = load(&counted, folder, NULL, &costs);
    assert_string_equal(spell_tree(&profile), "test=3 test>for_project=1 ");
    assert_int_equal(costs.allocations, 0);
}

typedef struct {
    const char *path;
    WorkOwner owner;
} OwnedFile;

static const OwnedFile owned_files[] = {
    {"/p/test/gtest/gmock-gtest-all.cc", WORK_OF_FRAMEWORK},
    {"/p/_deps/googletest-src/googletest/src/gtest-port.cc", WORK_OF_FRAMEWORK},
    {"/p/gtest/gtest_parser.cc", WORK_OF_PROJECT},
    {"/p/test/gtest-extra.cc", WORK_OF_PROJECT},
    {"/usr/include/catch2/internal/catch_decomposer.hpp", WORK_OF_FRAMEWORK},
    {"/p/catch.hpp", WORK_OF_FRAMEWORK},
    {"/p/tests/unity/src/unity.c", WORK_OF_FRAMEWORK},
    {"/p/src/unity.cpp", WORK_OF_PROJECT},
    {"/p/_deps/googlebenchmark-src/src/json_reporter.cc", WORK_OF_FRAMEWORK},
    {"/p/benchmark/src/parse.cc", WORK_OF_PROJECT},
    {"/c/registry/src/index/criterion-0.5.1/src/stats/mod.rs", WORK_OF_FRAMEWORK},
    {"/c/registry/src/index/serde-1.0.1/src/lib.rs", WORK_OF_CALLER},
    {"/rustc/5980/library/test/src/lib.rs", WORK_OF_FRAMEWORK},
    {"/rustc/5980/library/core/src/cmp.rs", WORK_OF_CALLER},
    {"/usr/bin/../lib/gcc/x86_64-linux-gnu/12/../../../../include/c++/12/map", WORK_OF_CALLER},
    {"/usr/src/app/main.c", WORK_OF_PROJECT},
};

static void knows_whose_file_it_is(void **state) {
    const OwnedFile *row = *state;
    const char *code = test_format("define void @f() !dbg !0 {\n  ret void\n}\n"
                                   "!0 = distinct !DISubprogram(file: !1)\n"
                                   "!1 = !DIFile(filename: \"%s\", directory: \"/build\")\n",
                                   row->path);
    const CountPlan plan = count_text(NULL, "m", code).plan;
    assert_int_equal(plan.functions.items->blocks.items->steps[row->owner], 1);
}

static void drops_only_debug_info(void **state) {
    (void)state;
    const char *text = count_text(NULL, "m", inlined).text;
    assert_lacks(text, "dbg");
    assert_lacks(text, "!DI");
    assert_contains(text, "ret void, !llvm.loop !21\n");
    assert_contains(text, "!21 = distinct !{!21, !22}\n!22 = !{!\"llvm.loop.mustprogress\"}\n");
}

/* Each function is called by the two before it, so there are 2^100 paths. */
static void keeps_the_tree_small(void **state) {
    (void)state;
    enum { FUNCTIONS = 150 };
    SCOPED(buffer_release) Buffer code = {0};
    SCOPED(buffer_release) Buffer values = {0};
    for (int i = 0; i < FUNCTIONS; i++) {
        buffer_format(&code,
                      "define void @f%d() {\n  call void @f%d()\n  call void @f%d()\n"
                      "  ret void\n}\n",
                      i, i + 1, i + 2);
        buffer_add_string(&values, "1001 ");
    }
    const Counted counted = count_text(NULL, "m", buffer_string(&code));
    const char *folder = test_folder();
    write_counts(folder, "one", &counted, buffer_string(&values));
    RunCosts costs;
    const RunProfile profile = load(&counted, folder, NULL, &costs);
    assert_in_range(profile.call_count, FUNCTIONS, 8 * FUNCTIONS);
    uint64_t steps = 0;
    for (uint32_t i = 0; i < profile.call_count; i++)
        steps += profile.calls[i].steps;
    assert_int_equal(steps, FUNCTIONS * 3 * 1001);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_files_less_the_startup), cmocka_unit_test(refuses_damaged_counts),
        cmocka_unit_test(shares_steps_among_callers),  cmocka_unit_test(leaves_out_the_framework),
        cmocka_unit_test(drops_only_debug_info),       cmocka_unit_test(keeps_the_tree_small),
    };
    return RUN_ROWS(knows_whose_file_it_is, owned_files) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
