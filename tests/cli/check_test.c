/* check_test.c: the gate over several nights: its formats, open findings, acceptance and drift. */
#include "tests/support/nights.h"

#include <libxml/parser.h>

#define IDLE "call void @free(ptr null)\n"
#define SLOWER                                                                                     \
    { "sum.ll", "; BODY", IDLE }
#define OTHER_RESULT                                                                               \
    { "sum.ll", "udiv i32 %i, 1", "udiv i32 %i, 2" }
#define CHECK(nights, ...) IRLENS_IN((nights).folder, "check", __VA_ARGS__)
#define ACCEPT(nights, ...) IRLENS_IN((nights).folder, "accept", __VA_ARGS__)

static Nights two_nights(const char *module, const Edit *edits) {
    Nights nights = {.module = module};
    assert_status(nights_add(&nights, NULL), 0);
    nights_add(&nights, edits);
    return nights;
}

static void test_with_no_base(void **state) {
    (void)state;
    Nights nights = {.module = "sum"};
    int status;
    nights_add(&nights, NULL);
    const json_t *report = nights_check(&nights, &status);
    assert_int_equal(status, 0);
    assert_string_equal(test_json_at(report, "base"), "null");
    assert_string_equal(test_json_at(report, "summary.added"), "0");
    assert_contains(CHECK(nights, "--format", "text").output, "Nothing was compared");
    assert_contains(CHECK(nights, "--format", "junit").output, "<skipped");
}

static void test_formats(void **state) {
    (void)state;
    const Nights nights = two_nights("sum", (const Edit[MOST_EDITS]){SLOWER});
    const Ran text = CHECK(nights, "--all");
    assert_status(text, 1);
    assert_contains(text.output, "`sum` does 20% more work, because it spends more time in library "
                                 "calls (1 error).\nCommit n1 against n0");
    assert_contains(text.output, "\n    error: steps-up");
    assert_lacks(text.output, "\033");
    const Ran markdown =
        CHECK(nights, "--format", "markdown", "--report-url", "https://example.org/a b");
    assert_status(markdown, 1);
    assert_contains(markdown.output, "### irlens: failed");
    assert_contains(markdown.output, "[Full report](<https://example.org/a%20b/index.html>)");
    assert_contains(CHECK(nights, "--format", "junit").output, "failures=\"1\"");
    int status;
    const json_t *report = nights_check(&nights, &status);
    assert_string_equal(test_json_at(report, "findings.0.folded.0.case"), "through");
    assert_string_equal(test_json_at(report, "functions.0.base_metrics.instructions"), "12");
    assert_string_equal(test_json_at(report, "runs.0.base.steps"), "1005");
    assert_status(CHECK(nights, "--format", "yaml"), 2);
    assert_status(CHECK(nights, "--commit", "n0", "--base", "n1"), 0);
}

static void test_names_stay_text(void **state) {
    (void)state;
    const Edit name = {"sum.ll", "@spare", "@\"<b>@team *x* [a](b)\\1B[2J\\EF\\BF\\BE\\0A\""};
    Nights nights = {.module = "sum"};
    NIGHT(&nights, name);
    NIGHT(&nights, name, {"sum.ll", "%x, 7", "%x, 8"});
    assert_lacks(CHECK(nights, "--all").output, "\033");
    assert_contains(CHECK(nights, "--format", "markdown").output,
                    "&lt;b>@&#8203;team \\*x\\* \\[a\\](b)");
    const char *junit = CHECK(nights, "--format", "junit").output;
    xmlDocPtr document = xmlReadMemory(junit, (int)strlen(junit), NULL, NULL, 0);
    assert_non_null(document);
    xmlFreeDoc(document);
}

typedef struct {
    const char *name, *module;
    Edit edits[MOST_EDITS];
    const char *alarms;
} OpenCase;

static const OpenCase open_cases[] = {
    {"a cost", "sum", {SLOWER}, "steps-up "},
    {"a result", "sum", {OTHER_RESULT}, "result-changed "},
    {"a trap", "sum", {{"sum.ll", "udiv i32 %i, 1", "udiv i32 %i, %i"}}, "new-trap "},
    {"an expectation",
     "sum",
     {{"sum.inputs.json", "[200]", "[200], \"expect\": {\"return\": 7}"}},
     "expectation-failed "},
    {"a metric", "sum", {{"sum.ll", "[16 x i8]", "[4096 x i8]"}}, "stack-up "},
    {"a module and its cases",
     "sum",
     {{"sum.ll"}, {"sum.inputs.json"}, {"x.ll", NULL, "define void @x() {\nret void\n}\n"}},
     "module-lost case-lost "},
    {"a vector loop", "scale", {{"scale.ll", "<4 x i32>", "i32"}}, "vectorization-lost "},
    {"an inlined call",
     "scale",
     {{"scale.ll", "add i64 %i, 4, !dbg !9", "call i64 @step(i64 %i), !dbg !5"}},
     "inlining-lost "},
    {"a branch",
     "kernel",
     {{"kernel.ll", "= call i32 @llvm.nvvm.read.ptx.sreg.ctaid",
       "= call i32 @llvm.nvvm.read.ptx.sreg.tid"}},
     "barrier-divergent "},
};

static void test_open_until_fixed(void **state) {
    const OpenCase *row = *state;
    Nights nights = two_nights(row->module, row->edits);
    int status;
    nights_add(&nights, row->edits);
    const json_t *report = nights_check(&nights, &status);
    assert_int_equal(status, 0);
    assert_string_equal(alarms_of(report, "findings"), "");
    assert_string_equal(alarms_of(report, "open"), row->alarms);
    assert_string_equal(test_json_at(report, "open.0.since"), "n1");
    NIGHT(&nights, {"x.ll", NULL, "define void @x() {\nret void\n}\n"});
    report = nights_check(&nights, &status);
    assert_string_equal(alarms_of(report, "findings"), "");
    assert_string_equal(alarms_of(report, "open"), "");
}

static void test_an_unreadable_night_fixes_nothing(void **state) {
    (void)state;
    const Edit scalar = {"scale.ll", "<4 x i32>", "i32"};
    Nights nights = two_nights("scale", (const Edit[MOST_EDITS]){scalar});
    int status;
    NIGHT(&nights, {"scale.ll", "ret void", "ret ("});
    NIGHT(&nights, scalar);
    const json_t *report = nights_check(&nights, &status);
    assert_string_equal(alarms_of(report, "open"), "vectorization-lost ");
    assert_string_equal(test_json_at(report, "open.0.since"), "n1");
}

static void test_accept(void **state) {
    (void)state;
    Nights nights = two_nights("sum", (const Edit[MOST_EDITS]){SLOWER});
    int status;
    const char *id = test_json_at(nights_check(&nights, &status), "findings.0.id");
    assert_status(ACCEPT(nights, id), 2);
    assert_status(ACCEPT(nights, "--reason", "why"), 2);
    assert_status(ACCEPT(nights, id, "size-up", "--reason", "why"), 2);
    NIGHT(&nights, SLOWER);
    assert_status(CHECK(nights, "--fail-open"), 1);
    assert_contains(ACCEPT(nights, id, "--reason", "worth it").output, "Accepted");
    assert_status(CHECK(nights, "--fail-open"), 0);
    assert_contains(CHECK(nights, "--commit", "n1", "--all").output, "Accepted because: worth it");
    assert_status(ACCEPT(nights, id, "--withdraw"), 0);
    assert_status(CHECK(nights, "--commit", "n1"), 1);
    assert_status(ACCEPT(nights, "steps-up", "--function", "sum", "-m", "again"), 0);
    NIGHT(&nights, {"sum.ll", "; BODY", IDLE IDLE IDLE});
    const json_t *report = nights_check(&nights, &status);
    assert_int_equal(status, 1);
    assert_string_equal(alarms_of(report, "open"), "");
    assert_string_equal(test_json_at(report, "accepted.0.reason"), "again");
}

static void test_leaving_an_accepted_result_is_an_error(void **state) {
    (void)state;
    Nights nights = two_nights("sum", (const Edit[MOST_EDITS]){OTHER_RESULT});
    assert_status(ACCEPT(nights, "--all", "--reason", "halved"), 0);
    nights_add(&nights, NULL);
    assert_status(CHECK(nights, "--all"), 1);
}

static void test_the_edit_is_named(void **state) {
    (void)state;
    static const char source[] = "\n\n\n\n\n\n\n\n\nint sum(int count) {\n  for (...)\n    sum += "
                                 "i / 1;\n  return sum;\n}\n";
    Nights nights = {.module = "sum"};
    int status;
    NIGHT(&nights, {"sum.c", NULL, source});
    NIGHT(&nights, {"sum.c", NULL, test_replace(source, "/ 1", "/ 2")}, OTHER_RESULT);
    assert_contains(test_json_at(nights_check(&nights, &status), "findings.0.cause"),
                    "The edit is at sum.c:12: `sum += i / 2;`.");
}

static void test_one_function_in_two_modules(void **state) {
    (void)state;
    const Edit copy = {"twin.ll", NULL, test_read("tests/data/rules/scale.ll")};
    Nights nights = {.module = "scale"};
    int status;
    NIGHT(&nights, copy);
    NIGHT(&nights, copy, {"scale.ll", "<4 x i32>", "i32"}, {"twin.ll", "<4 x i32>", "i32"});
    const json_t *report = nights_check(&nights, &status);
    assert_string_equal(alarms_of(report, "findings"), "vectorization-lost ");
    assert_contains(test_json_at(report, "findings.0.cause"), "Likewise module twin and caller.");
}

static void test_drift(void **state) {
    (void)state;
    Nights nights = {.module = "sum",
                     .settings = "pinned_base: n0\nrules: {steps-up: {percent: 20}}\n"};
    int status;
    nights_add(&nights, NULL);
    NIGHT(&nights, SLOWER);
    assert_string_equal(alarms_of(nights_check(&nights, &status), "findings"), "");
    NIGHT(&nights, {"sum.ll", "; BODY", IDLE IDLE});
    assert_contains(
        test_json_at(nights_check(&nights, &status), "findings.0.message"),
        "Case direct has drifted to 1,405 steps, from 1,005 at the pinned base n0 (+40%)");
    NIGHT(&nights, {"sum.ll", "; BODY", IDLE IDLE IDLE});
    const json_t *report = nights_check(&nights, &status);
    assert_string_equal(alarms_of(report, "findings"), "");
    assert_string_equal(test_json_at(report, "open.0.after"), "1605");
    nights.settings = "pinned_base: v9\n";
    nights_add(&nights, NULL);
    assert_contains(CHECK(nights, "--all").output, "the pinned base v9 is not in the store");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_with_no_base),
        cmocka_unit_test(test_formats),
        cmocka_unit_test(test_names_stay_text),
        cmocka_unit_test(test_an_unreadable_night_fixes_nothing),
        cmocka_unit_test(test_accept),
        cmocka_unit_test(test_leaving_an_accepted_result_is_an_error),
        cmocka_unit_test(test_the_edit_is_named),
        cmocka_unit_test(test_one_function_in_two_modules),
        cmocka_unit_test(test_drift),
    };
    return RUN_ROWS(test_open_until_fixed, open_cases) + cmocka_run_group_tests(tests, NULL, NULL);
}
