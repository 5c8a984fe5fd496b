/* plugins_test.c: records and plugins from ingest to the pages, and the rules on Julia code. */
#include "tests/support/nights.h"
#include "tests/support/site.h"

#define DATA "tests/data/records/"
#define JULIA "tests/data/samples/julia/"

static const char module[] = "define i32 @mean(i32 %sum, i32 %count) {\n"
                             "  %half = sdiv i32 %sum, 2\n"
                             "  %mean = udiv i32 %half, %count\n"
                             "  ret i32 %mean\n}\n";

static const char *query(const char *folder, const char *sql) {
    const Ran ran = IRLENS_IN(folder, "query", sql, "--format", "csv");
    assert_status(ran, 0);
    return ran.output;
}

static void test_records_reach_the_pages(void **state) {
    (void)state;
    const Edit code = {"x.typed.jlir", NULL, test_read(DATA "x.typed.jlir")};
    const Edit records = {"x.records.jsonl", NULL, test_read(DATA "x.records.jsonl")};
    Nights nights = {0};
    int status;
    assert_status(NIGHT(&nights, code, records), 0);
    assert_contains(
        query(nights.folder,
              "SELECT function, value FROM function_metrics WHERE metric = 'allocations'"),
        "twice(::Bag),7");
    assert_contains(query(nights.folder, "SELECT case_name, outcome, steps FROM runs"),
                    "twice(bag),returned,20");
    assert_string_equal(
        test_json_at(finding_of(nights_check(&nights, &status), "findings", "heavy"), "message"),
        "x.jl:4: It is <heavy>.");
    assert_status(IRLENS_IN(nights.folder, "report", "--out", "site"), 0);
    const char *page =
        site_read(test_format("%s/site", nights.folder), "x-*/twice_bag-??????????.html");
    assert_contains(page, "was Float64 all 2 times: 1.0");
    assert_contains(page, "⚑ starts");
    assert_lacks(page, "<heavy>");

    NIGHT(&nights, code, records, {records.file, "\"return\": \"2.0\"", "\"return\": \"2.5\""});
    assert_string_equal(alarms_of(nights_check(&nights, &status), "findings"), "result-changed ");

    /* The second time, the module is one that was derived before. */
    for (int i = 0; i < 2; i++) {
        const Ran ran = NIGHT(&nights, code, records, {records.file, "\"abstract\"", "\"vague\""});
        assert_status(ran, 2);
        assert_contains(ran.messages, "x.records.jsonl:2: 'class' is 'vague'");
    }
    assert_contains(query(nights.folder, "SELECT count(*) FROM runs"), "4");
    assert_contains(NIGHT(&nights, code, {"y.records.jsonl", NULL, records.replacement}).messages,
                    "y.records.jsonl: no stage of a module 'y'");
}

static const char *project(const char *plugins) {
    const char *folder = test_folder();
    test_write(folder, "in/irlens.yaml", test_format("plugins:\n%s", plugins));
    test_write(folder, "in/divisions.sh", test_read("docs/plugins/divisions.sh"));
    test_write(folder, "in/lib/x.ll", module);
    return folder;
}

#define EXAMPLE "  - {command: [sh, divisions.sh], match: '*.ll'}\n"
#define DIVISIONS "SELECT function, value FROM function_metrics WHERE metric = 'divisions'"

static void test_example(void **state) {
    (void)state;
    const char *folder = project(EXAMPLE);
    assert_status(IRLENS_IN(folder, "ingest", "in", "--commit", "a"), 0);
    assert_contains(query(folder, DIVISIONS), "mean,2");
    assert_contains(query(folder, "SELECT rule, message FROM findings"),
                    "slow-division,mean divides by a variable.");
    /* The archive holds the records, and they count again without the plugin. */
    assert_status(IRLENS_IN(folder, "export", "--commit", "a", "--out", "again"), 0);
    assert_contains(test_read(test_format("%s/again/lib/x.ll.plugin-1-sh.records.jsonl", folder)),
                    "\"statement\": 2");
    test_write(folder, "again/irlens.yaml", "");
    assert_status(IRLENS_IN(folder, "ingest", "again", "--commit", "a"), 0);
    assert_contains(query(folder, DIVISIONS), "mean,2");
}

static void test_plugin_that_writes_code(void **state) {
    (void)state;
    const char *folder = project("  - {command: [sh, -c, 'cp \"$0\" \"$IRLENS_OUT/y.ll\"; echo "
                                 "done'], match: '*.source'}\n");
    test_write(folder, "in/lib/y.source", module);
    assert_status(IRLENS_IN(folder, "ingest", "in"), 0);
    assert_contains(query(folder, "SELECT module, function FROM function_metrics"), "lib/y,mean");
    test_write(folder, "in/lib/z.source", module);
    assert_contains(IRLENS_IN(folder, "ingest", "in").messages,
                    "lib/y.ll: two runs of plugins wrote");
}

typedef struct {
    const char *message, *command;
} Failure;

static const Failure failures[] = {
    {"lib/x.ll: the plugin 'bad' failed with status 3: sorry",
     "[sh, -c, 'echo sorry >&2; exit 3']"},
    {"lib/x.ll: the plugin 'bad' was stopped after 1 s", "[sh, -c, 'sleep 60'], seconds: 1"},
    {"lib/x.ll: the plugin 'bad' did not run", "[./absent]"},
    {"lib/x.ll.plugin-1-bad.records.jsonl:1: expected", "[echo]"},
};

static void test_failure(void **state) {
    const Failure *row = *state;
    const char *folder =
        project(test_format("  - {name: bad, match: '*.ll', command: %s}\n" EXAMPLE, row->command));
    const Ran ran = IRLENS_IN(folder, "ingest", "in");
    assert_status(ran, 2);
    assert_contains(ran.messages, row->message);
    assert_contains(query(folder, DIVISIONS), "mean,2");
    assert_contains(query(folder, "SELECT rule FROM findings"), "unreadable");
}

typedef struct {
    const char *name, *before, *after, *rule, *cause;
} RuleCase;

static const RuleCase rules[] = {
    {"a slot's second type", "changed/unstable-typed-1.10.a", "changed/unstable-typed-1.10.b",
     "type-unstable", "The assignment `(s = 0)::Core.Const(0)`"},
    {"the same in code_warntype", "changed/unstable-warntype-1.12.a",
     "changed/unstable-warntype-1.12.b", "type-unstable", "The assignment `(s = 0)`"},
    {"dispatch on 1.10", "llvmadd-opt-1.10", "anyfield-opt-1.10", "dispatch-up",
     "`%3 = (%2 * 2)::Any`"},
    {"dispatch on 1.12", "llvmadd-opt-1.12", "anyfield-opt-1.12", "dispatch-up",
     "`%3 = dynamic (%2 * 2)::Any`"},
    {"a box", "llvmadd-opt-1.12", "boxed-opt-1.12", "box-new", "%new(Core.Box)"},
};

static void test_rule(void **state) {
    const RuleCase *row = *state;
    Nights nights = {0};
    assert_status(
        NIGHT(&nights, {"x.jlir", NULL, test_read(test_format(JULIA "%s.jlir", row->before))}), 0);
    assert_status(
        NIGHT(&nights, {"x.jlir", NULL, test_read(test_format(JULIA "%s.jlir", row->after))}), 0);
    const char *said = IRLENS_IN(nights.folder, "check", "--all").output;
    assert_contains(said, test_format("warning: %s ", row->rule));
    assert_contains(strstr(said, test_format("warning: %s ", row->rule)), row->cause);
}

typedef struct {
    const char *name, *costs, *alarms;
    bool code_is_same, is_improved;
} CostCase;

#define COSTS(steps, cycles, timed)                                                                \
    "\"steps\": " #steps ", \"cycles\": " #cycles ", \"timed_cycles\": " #timed                    \
    ", \"allocations\": 0"

/* Each is held against COSTS(50000, 50000, 50000). */
static const CostCase costs[] = {
    {"a rise that timing confirms", COSTS(100000, 100000, 80000), "steps-up "},
    {"a rise that it does not", COSTS(100000, 100000, 58000), ""},
    {"a small rise that it confirms", COSTS(58000, 58000, 57000), "steps-up "},
    {"timing alone, within noise", COSTS(50000, 50000, 100000), ""},
    {"timing alone, beyond it", COSTS(50000, 50000, 200000), "cycles-up "},
    {"the same with no change of code", COSTS(50000, 50000, 200000), "", .code_is_same = true},
    {"the same on another processor", COSTS(50000, 50000, 200000) ", \"processor\": \"other\"", ""},
    {"another way of counting", COSTS(900000, 900000, 70000) ", \"method\": \"new\"", ""},
    {"a fall that timing confirms", COSTS(20000, 20000, 20000), "", .is_improved = true},
    {"a fall that it does not", COSTS(20000, 20000, 60000), ""},
    {"costs that were not measured", "\"stepped\": 900000", ""},
    {"bytes that the base did not measure",
     COSTS(50000, 50000, 50000) ", \"bytes_allocated\": 9000", ""},
};

static Edit run_with(const char *figures) {
    return (Edit){
        "x.records.jsonl", NULL,
        test_format(
            "{\"record\": \"header\", \"version\": 1}\n{\"record\": \"run\", \"case\": \"c\", "
            "\"function\": \"mean\", \"outcome\": \"returned\", %s}\n",
            figures)};
}

static void test_costs(void **state) {
    const CostCase *row = *state;
    const Edit code = {"x.ll", NULL, module};
    Nights nights = {0};
    int status;
    assert_status(NIGHT(&nights, code, run_with(COSTS(50000, 50000, 50000))), 0);
    assert_status(NIGHT(&nights, code, run_with(row->costs),
                        {"x.ll", "udiv", row->code_is_same ? "udiv" : "sdiv"}),
                  0);
    const json_t *report = nights_check(&nights, &status);
    assert_string_equal(alarms_of(report, "findings"), row->alarms);
    assert_int_equal(finding_of(report, "findings", "improved") != NULL, row->is_improved);
    assert_contains(query(nights.folder, "SELECT max(peak_heap) IS NULL AS absent FROM run_costs"),
                    "1");
}

static void test_nameless_files_pair(void **state) {
    (void)state;
    const Ran ran = IRLENS("diff", JULIA "changed/compare-opt-1.12.a.jlir",
                           JULIA "changed/compare-opt-1.12.b.jlir", "--json");
    assert_status(ran, 1);
    assert_string_equal(test_json_at(test_json(ran.output), "summary.changed"), "1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_records_reach_the_pages), cmocka_unit_test(test_example),
        cmocka_unit_test(test_plugin_that_writes_code), cmocka_unit_test(test_nameless_files_pair)};
    return cmocka_run_group_tests(tests, NULL, NULL) + RUN_ROWS(test_failure, failures) +
           RUN_ROWS(test_rule, rules) + RUN_ROWS(test_costs, costs);
}
