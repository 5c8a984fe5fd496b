/* rules_test.c: for each rule, an edit that sets it off and one that must not. Each row names all
 * the warnings and errors that it gives, so it is also a row in which every other rule is silent.
 */
#include "tests/support/nights.h"

#define TIMES_4(text) text text text text
#define IDLE "call void @free(ptr null), !dbg !6\n"
#define BIG_BODY TIMES_4(TIMES_4(TIMES_4("alloca i64\n"))) "ret void\n}\n"
#define IN_BODY(code)                                                                              \
    { "sum.ll", "; BODY", code }
#define AT_EXIT(code)                                                                              \
    { "sum.ll", "; EXIT", code }
#define OTHER_RESULT                                                                               \
    { "sum.ll", "udiv i32 %i, 1", "udiv i32 %i, 2" }
/* The same steps, in a loop of 20,000 iterations. */
#define LONG_LOOP                                                                                  \
    { "sum.ll", "icmp eq i32 %next, %count", "icmp eq i32 %next, 20000" }
#define PLAIN_STORE IN_BODY("store i32 0, ptr %scratch, !dbg !6")
#define ATOMIC_STORE IN_BODY("store atomic i32 0, ptr %scratch seq_cst, align 4, !dbg !6")
#define OF_ATOMICS                                                                                 \
    "sum", { LONG_LOOP, ATOMIC_STORE }
#define FROM_PLAIN .before = {LONG_LOOP, PLAIN_STORE}
#define OTHER_VERSION                                                                              \
    { "sum.ll", "[12 x i8] c\"version 1.2", "[13 x i8] c\"version 1.10" }
#define OTHER_COMPILER                                                                             \
    { "sum.ll", "19.1.7", "22.1.8" }
#define EXPECTING(value)                                                                           \
    { "sum.inputs.json", "[200]", "[200], \"expect\": {\"return\": " value "}" }
#define SCALAR                                                                                     \
    { "scale.ll", "<4 x i32>", "i32" }
#define NO_LOOP_PLACE                                                                              \
    { "scale.ll", "!{!14, !12}", "!{!14}" }
#define MARKED                                                                                     \
    {                                                                                              \
        "scale.ll", "!7 = distinct !{!7, !5}",                                                     \
            "!7 = distinct !{!7, !5, !20}\n!20 = !{!\"llvm.loop.isvectorized\", i32 1}"            \
    }
/* The loop of `caller` is followed by its remainder, which states the loop's place. */
#define REMAINDER                                                                                  \
    {                                                                                              \
        "scale.ll", "label %exit, label %loop, !dbg !12, !llvm.loop !14\n",                        \
            "label %rest, label %loop, !dbg !13\nrest:\n  store i32 0, ptr %values, !dbg !13\n  "  \
            "br i1 %done, label %exit, label %rest, !dbg !12, !llvm.loop !14\n"                    \
    }
#define OTHER_MODULE                                                                               \
    { "other.ll", NULL, "define i32 @other() {\n  ret i32 1\n}\n" }
#define STAGE(name, value)                                                                         \
    { name, NULL, "define i32 @f() {\n  ret i32 " value "\n}\n" }
#define STAGE_CASE                                                                                 \
    { "x.inputs.json", NULL, "{\"cases\": [{\"name\": \"c\", \"function\": \"f\", \"args\": []}]}" }
#define ID_FROM(source)                                                                            \
    {                                                                                              \
        "kernel.ll", "call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x",                                  \
            "call i32 @llvm.nvvm.read.ptx.sreg." source                                            \
    }

typedef struct {
    const char *name, *module;
    Edit after[MOST_EDITS];
    const char *alarms;      /* as alarms_of gives them */
    const char *rule, *says; /* a finding that there must be, and part of its message */
    int status;
    Edit before[MOST_EDITS];
    const char *settings;
} RuleCase;

static const RuleCase cases[] = {
    {"a comment", "sum", {{"sum.ll", "line: 1", "line: 2"}}, ""},
    {"result-changed",
     "sum",
     {OTHER_RESULT},
     "result-changed ",
     "result-changed",
     "sum returns 9900, and on the base it returns 19900",
     1},
    {"other code with the same result", "sum", {{"sum.ll", "udiv i32 %i, 1", "or i32 %i, 0"}}, ""},
    {"other inputs are another case", "sum", {{"sum.inputs.json", "[200]", "[900]"}}, ""},
    {"other output",
     "sum",
     {OTHER_VERSION},
     "result-changed ",
     "result-changed",
     "prints \"version 1.10\", and on the base it prints \"version 1.2\"",
     1},
    {"masked output", "sum", {OTHER_VERSION}, "", .settings = "mask: ['version [0-9.]+']"},
    {"an entry that may be fitted",
     "sum",
     {OTHER_RESULT, {"sum.ll", "define i32", "define internal i32"}},
     "result-changed ",
     "result-changed",
     "fitted to its callers",
     .before = {{"sum.ll", "define i32", "define internal i32"}}},
    {"new-trap",
     "sum",
     {{"sum.ll", "udiv i32 %i, 1", "udiv i32 %i, %i"}},
     "new-trap ",
     "new-trap",
     "sum.c:12: Case direct now traps",
     1},
    {"a new limit",
     "sum",
     {{"sum.ll", "add i32 %i, 1", "add i32 %i, 0"}},
     "new-trap ",
     "new-trap",
     "now hits a limit",
     1,
     .settings = "limits: {max_steps: 10k}"},
    {"a trap that is gone",
     "sum",
     {{0}},
     "",
     "improved",
     "now returns 19900",
     .before = {{"sum.ll", "udiv i32 %i, 1", "udiv i32 %i, %i"}}},
    {"expectation-failed",
     "sum",
     {EXPECTING("7")},
     "expectation-failed ",
     "expectation-failed",
     "19900",
     1},
    {"an expectation that is met", "sum", {EXPECTING("19900")}, ""},
    {"stages-disagree",
     "sum",
     {STAGE("x.O0.ll", "1"), STAGE("x.O2.ll", "2"), STAGE_CASE},
     "stages-disagree ",
     "stages-disagree",
     "returns 2 at O2.ll, but returns 1 at O0.ll"},
    {"stages that agree", "sum", {STAGE("x.O0.ll", "1"), STAGE("x.O2.ll", "1"), STAGE_CASE}, ""},
    {"steps-up",
     "sum",
     {IN_BODY(IDLE)},
     "steps-up ",
     "steps-up",
     "sum.c:12: Case direct takes 1,205 steps, was 1,005 (+20%). It takes 3,761 cycles, was 361 "
     "(10.4 times as many). "
     "`sum` takes 10.4 times the cycles, and the part that grew is library: `free` at sum.c:12 is "
     "called 200 times, for 16 cycles each. The difference is in sum (+200). Likewise case "
     "through.",
     1},
    {"cycles-up", OF_ATOMICS, "cycles-up ", "cycles-up",
     "the part that grew is atomics: the atomic operation or fence at sum.c:12 runs 20,000 times",
     1, FROM_PLAIN},
    {"cycles-up follows the severity of steps-up", OF_ATOMICS, "cycles-up ", FROM_PLAIN,
     .settings = "rules: {steps-up: warning}"},
    {"cycles-up follows the percentage of steps-up", OF_ATOMICS, "", "cycles-up", "sum", FROM_PLAIN,
     .settings = "rules: {steps-up: {percent: 5000}}"},
    {"cycles-up is ignored with steps-up", OF_ATOMICS, "", FROM_PLAIN,
     .settings = "ignore: [{rule: steps-up}]"},
    {"cycles-up has settings of its own", OF_ATOMICS, "cycles-up ", .status = 1, FROM_PLAIN,
     .settings = "rules: {steps-up: off, cycles-up: error}"},
    {"fewer cycles",
     "sum",
     {LONG_LOOP, PLAIN_STORE},
     "",
     "improved",
     "cycles, was",
     .before = {LONG_LOOP, ATOMIC_STORE}},
    {"a small slowdown is a note",
     "sum",
     {LONG_LOOP,
      AT_EXIT(TIMES_4("call i32 @getpid(), !dbg !7\n")),
      {"sum.ll", "declare i32 @puts", "declare i32 @getpid()\ndeclare i32 @puts"}},
     "",
     "cycles-up",
     "`sum` takes",
     .before = {LONG_LOOP},
     .settings = "rules: {steps-up: {percent: 15}}"},
    {"steps that hide behind a chain",
     "sum",
     {{"sum.ll", "udiv i32 %i, 1", "udiv i32 %sum, %count"},
      IN_BODY("xor i32 %i, 5\nxor i32 %i, 6")},
     "",
     "steps-up",
     "so that is no error",
     .before = {{"sum.ll", "udiv i32 %i, 1", "udiv i32 %sum, %count"}}},
    {"unknown-calls-up",
     "sum",
     {IN_BODY("call i32 @strverscmp(ptr @banner, ptr @banner), !dbg !6"),
      {"sum.ll", "declare i32 @puts", "declare i32 @strverscmp(ptr, ptr)\ndeclare i32 @puts"}},
     "unknown-calls-up ",
     "unknown-calls-up",
     "The new calls are of `strverscmp` (+200)",
     .before = {IN_BODY(IDLE IDLE IDLE)}},
    {"a few more steps", "sum", {AT_EXIT(TIMES_4(IDLE))}, ""},
    {"a wider threshold",
     "sum",
     {IN_BODY(IDLE)},
     "",
     .settings = "rules: {steps-up: {percent: 25}}"},
    {"a milder severity",
     "sum",
     {IN_BODY(IDLE)},
     "steps-up ",
     .settings = "rules: {steps-up: warning}"},
    {"a rule that is off", "sum", {IN_BODY(IDLE)}, "", .settings = "rules: {steps-up: off}"},
    {"an ignored function", "sum", {IN_BODY(IDLE)}, "", .settings = "ignore: [{function: 's*'}]"},
    {"another ignored function",
     "sum",
     {IN_BODY(IDLE)},
     "steps-up ",
     .status = 1,
     .settings = "ignore: [{function: spare}]"},
    {"fewer steps",
     "sum",
     {{0}},
     "",
     "improved",
     "takes 1,005 steps, was 1,205",
     .before = {IN_BODY(IDLE)}},
    {"allocations-up",
     "sum",
     {AT_EXIT(TIMES_4("call ptr @malloc(i64 1), !dbg !7\n"))},
     "allocations-up ",
     "allocations-up",
     "sum.c:13: Case direct makes 5 allocations, was 1"},
    {"one more allocation", "sum", {AT_EXIT("call ptr @malloc(i64 1)")}, ""},
    {"bytes-up",
     "sum",
     {{"sum.ll", "i64 64", "i64 6400"}},
     "bytes-up ",
     "bytes-up",
     "allocates 6,400 bytes, was 64"},
    {"a few more bytes", "sum", {{"sum.ll", "i64 64", "i64 128"}}, ""},
    {"size-up",
     "sum",
     {AT_EXIT(TIMES_4(TIMES_4(IDLE IDLE)))},
     "size-up ",
     "size-up",
     "sum has 44 instructions, was 12"},
    {"a callee that was absorbed",
     "sum",
     {{"x.ll", NULL, "define void @f() {\n" BIG_BODY}},
     "",
     .before = {{"x.ll", NULL,
                 "define void @f() {\ncall void @g()\nret void\n}\ndefine internal void @g() "
                 "{\n" BIG_BODY}}},
    {"stack-up",
     "sum",
     {{"sum.ll", "[16 x i8]", "[4096 x i8]"}},
     "stack-up ",
     "stack-up",
     "sum takes 4,096 bytes of stack, was 16"},
    {"a little more stack", "sum", {{"sum.ll", "[16 x i8]", "[64 x i8]"}}, ""},
    {"an upgrade does not excuse a result",
     "sum",
     {OTHER_RESULT, OTHER_COMPILER},
     "result-changed ",
     .status = 1},
    {"not-reached",
     "sum",
     {{"sum.ll", "%x, 7", "%x, 8"}},
     "",
     "not-reached",
     "spare changed, and no case reaches it"},
    {"case-lost",
     "sum",
     {{"sum.inputs.json"}},
     "case-lost case-lost ",
     "case-lost",
     "Case direct ran on the base"},
    {"a case that can no longer run",
     "sum",
     {AT_EXIT("call i32 @unknown_to_the_interpreter()")},
     "not-compared ",
     "not-compared",
     "unknown_to_the_interpreter",
     1},
    {"module-lost",
     "sum",
     {{0}},
     "module-lost ",
     "module-lost",
     "other.ll is gone; on the base it had 1 function.",
     .before = {OTHER_MODULE}},
    {"a renamed module",
     "sum",
     {{"renamed.ll", NULL, "define i32 @other() {\n  ret i32 1\n}\n"}},
     "",
     .before = {OTHER_MODULE}},
    {"unreadable",
     "sum",
     {{"other.ll", NULL, "define i32 @other( {\n"}},
     "unreadable ",
     "unreadable",
     "other.ll:",
     .before = {OTHER_MODULE}},
    {"unreadable cases",
     "scale",
     {{"scale.inputs.json", NULL, "{"}},
     "unreadable ",
     "unreadable",
     "scale.inputs.json"},
    {"vectorization-lost",
     "scale",
     {SCALAR},
     "vectorization-lost ",
     "vectorization-lost",
     "scale.c:11: A loop in scale is no longer vectorized: it has no vector instruction, and had "
     "3. "
     "The compiler says: \"unsafe dependent memory operations in loop\" (line 12). Likewise "
     "caller."},
    {"a vector body that states no place", "scale", {REMAINDER}, ""},
    {"an inlined loop that states no place",
     "scale",
     {SCALAR},
     "vectorization-lost ",
     "vectorization-lost",
     "Likewise caller.",
     .before = {NO_LOOP_PLACE}},
    {"a remainder whose vector body never ran",
     "scale",
     {SCALAR, MARKED},
     "vectorization-lost ",
     "vectorization-lost",
     "A loop in caller is"},
    {"a narrower vector", "scale", {{"scale.ll", "<4 x i32>", "<2 x i32>"}}, ""},
    {"a loop that is gone",
     "scale",
     {SCALAR, {"scale.ll", "label %exit, label %loop", "label %exit, label %exit"}},
     ""},
    {"a new vector loop",
     "scale",
     {{0}},
     "",
     "improved",
     "A loop in scale is now vectorized",
     .before = {SCALAR}},
    {"inlining-lost",
     "scale",
     {{"scale.ll", "add i64 %i, 4, !dbg !9", "call i64 @step(i64 %i), !dbg !5"}},
     "inlining-lost ",
     "inlining-lost",
     "step is no longer inlined into scale, which calls it in 1 place, was 0. The compiler says: "
     "\"too costly to inline (cost=300, threshold=225)\""},
    {"a new call beside an inlined one",
     "scale",
     {{"scale.ll", "  ret void", "  call i64 @step(i64 1)\n  ret void"}},
     ""},
    {"barrier-divergent, with its branch folded",
     "kernel",
     {ID_FROM("tid.x")},
     "barrier-divergent ",
     "barrier-divergent",
     "depends on `%"},
    {"another uniform condition", "kernel", {ID_FROM("ctaid.y")}, ""},
    {"a barrier after the paths have met",
     "kernel",
     {ID_FROM("tid.x"),
      {"kernel.ll", "  call void @llvm.nvvm.barrier0()\n  br label %exit\nexit:",
       "  br label %exit\nexit:\n  call void @llvm.nvvm.barrier0()"}},
     "divergence-up "},
};

static void test_rule(void **state) {
    const RuleCase *row = *state;
    Nights nights = {.module = row->module, .settings = row->settings};
    int status;
    assert_status(nights_add(&nights, row->before), 0);
    assert_status(nights_add(&nights, row->after), strstr(row->alarms, "unreadable") ? 2 : 0);
    const json_t *report = nights_check(&nights, &status);
    assert_string_equal(alarms_of(report, "findings"), row->alarms);
    assert_int_equal(status, row->status);
    if (row->rule)
        assert_contains(test_json_at(finding_of(report, "findings", row->rule), "message"),
                        row->says);
    else if (!*row->alarms && strcmp(row->module, "sum") == 0)
        assert_lacks(test_json_at(finding_of(report, "findings", "not-reached"), "function"),
                     "sum");
}

/* Real output of compilers, in which one function changed. */
typedef struct {
    const char *name, *before, *after, *alarms;
} SampleCase;

#define SAMPLE(path, extension)                                                                    \
    "tests/data/samples/" path ".a." extension, "tests/data/samples/" path ".b." extension

static const SampleCase samples[] = {
    {"spills-up, with its registers folded", SAMPLE("gcn/changed/spill", "gcn"), "spills-up "},
    {"a loop variable that is split", SAMPLE("julia/changed/unstable-opt-1.12", "jlir"),
     "type-unstable "},
    {"an unstable slot", SAMPLE("julia/changed/unstable-typed-1.10", "jlir"), "type-unstable "},
    {"other stable code", SAMPLE("julia/changed/compare-opt-1.12", "jlir"), ""},
    {"the same figures", SAMPLE("gcn/changed/constant", "gcn"), ""},
};

static void test_sample(void **state) {
    const SampleCase *row = *state;
    const char *file = test_format("x%s", strrchr(row->before, '.'));
    Nights nights = {0};
    int status;
    assert_status(NIGHT(&nights, {file, NULL, test_read(row->before)}), 0);
    assert_status(NIGHT(&nights, {file, NULL, test_read(row->after)}), 0);
    assert_string_equal(alarms_of(nights_check(&nights, &status), "findings"), row->alarms);
}

static void test_case_stale(void **state) {
    (void)state;
    static const char program[] = "%struct.Pair = type { i32, i32 }\n"
                                  "define i32 @second(ptr %pair) {\n"
                                  "  %at = getelementptr %struct.Pair, ptr %pair, i64 0, i32 1\n"
                                  "  %value = load i32, ptr %at\n  ret i32 %value\n}\n"
                                  "define i32 @main() {\n  %pair = alloca %struct.Pair\n"
                                  "  store %struct.Pair zeroinitializer, ptr %pair\n"
                                  "  %value = call i32 @second(ptr %pair)\n  ret i32 0\n}\n";
    const char *folder = test_folder();
    test_write(folder, "x.ll", program);
    assert_status(IRLENS_IN(folder, "record", "x.ll", "--function", "second", "-o", "x.json"), 0);
    const Edit recorded = {"x.inputs.json", NULL, test_read(test_format("%s/x.json", folder))};
    Nights nights = {0};
    int status;
    assert_status(NIGHT(&nights, {"x.ll", NULL, program}, recorded), 0);
    assert_status(
        NIGHT(&nights, {"x.ll", NULL, program}, recorded, {"x.ll", "ret i32 0", "ret i32 1"}), 0);
    assert_string_equal(alarms_of(nights_check(&nights, &status), "findings"), "");
    NIGHT(&nights, {"x.ll", NULL, program}, recorded,
          {"x.ll", "{ i32, i32 }", "{ i64, i32, i32 }"});
    const json_t *report = nights_check(&nights, &status);
    assert_string_equal(alarms_of(report, "findings"), "not-compared ");
    assert_contains(test_json_at(report, "findings.0.message"), "irlens record");
    assert_string_equal(test_json_at(report, "findings.0.folded.0.rule"), "case-stale");
    assert_int_equal(status, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_case_stale)};
    return RUN_ROWS(test_rule, cases) + RUN_ROWS(test_sample, samples) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
