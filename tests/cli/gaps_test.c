/* gaps_test.c: a regression is found whatever lies between it and the last good state, and what
 * could not be checked is said. Each row is a few nights of tests/data/rules/sum.ll. */
#include "tests/support/nights.h"

#define WRONG                                                                                      \
    { "sum.ll", "udiv i32 %i, 1", "udiv i32 %i, 2" }
#define WRONGER                                                                                    \
    { "sum.ll", "udiv i32 %i, 1", "udiv i32 %i, 3" }
#define SLOWER                                                                                     \
    { "sum.ll", "; BODY", "call void @free(ptr null)" }
#define HARMLESS                                                                                   \
    { "sum.ll", "; EXIT", "%unused = add i32 %more, 1" }
#define TRAPS                                                                                      \
    { "sum.ll", "; EXIT", "store i32 1, ptr null" }
#define UNSUPPORTED                                                                                \
    { "sum.ll", "; EXIT", "call i32 @unknown_to_the_interpreter()" }
#define CUT_SHORT                                                                                  \
    { "sum.ll", "ret i32 %more", "ret (" }
#define BIG_STACK                                                                                  \
    { "sum.ll", "[16 x i8]", "[4096 x i8]" }
#define NO_CASES                                                                                   \
    { "sum.inputs.json" }
#define OTHER                                                                                      \
    { "x.ll", NULL, "define void @x() {\nret void\n}\n" }
#define NO_MODULE {"sum.ll"}, NO_CASES, OTHER
#define CASES(cases)                                                                               \
    { "sum.inputs.json", NULL, "{\"cases\": [" cases "]}" }
#define ONLY(name, function, argument)                                                             \
    CASES("{\"name\": \"" name "\", \"function\": \"" function "\", \"args\": [" argument "]}")
#define EXPECTING                                                                                  \
    { "sum.inputs.json", "[200]", "[200], \"expect\": {\"return\": 19900}" }
#define TEST_PROGRAM                                                                               \
    {"t.ll", NULL,                                                                                 \
     "declare i32 @sum(i32)\ndefine i32 @main() {\n%r = call i32 @sum(i32 9)\nret i32 %r\n}\n"},   \
        {"t.inputs.json", NULL,                                                                    \
         "{\"cases\": [{\"name\": \"a\", \"function\": \"sum\", \"args\": [9]}]}"},                \
        NO_CASES
#define AREA(symbol, parameters)                                                                   \
    { "x.ll", NULL, "define i32 @" symbol "(" parameters ") {\nret i32 %w\n}\n" }
#define CASE_OF_X(function, arguments)                                                             \
    {                                                                                              \
        "x.inputs.json", NULL,                                                                     \
            "{\"cases\": [{\"name\": \"a\", \"function\": \"" function "\", \"args\": [" arguments \
            "]}]}"                                                                                 \
    }
#define CALLS_HELPER                                                                               \
    {                                                                                              \
        "x.ll", NULL,                                                                              \
            "define internal i32 @helper(i32 %w) {\nret i32 %w\n}\n"                               \
            "define i32 @f() {\n%r = call i32 @helper(i32 1)\nret i32 %r\n}\n"                     \
    }
#define RECORDED_HELPER                                                                            \
    {                                                                                              \
        "x.inputs.json", NULL,                                                                     \
            "{\"cases\": [{\"name\": \"a\", \"function\": \"helper\", \"args\": [1], "             \
            "\"signature\": \"i32 (i32)\"}]}"                                                      \
    }

enum { MOST_NIGHTS = 4 };

typedef struct {
    Edit edits[MOST_EDITS];
    const char *alarms; /* the new ones; NULL ends the row */
    const char *open;   /* or NULL, if it does not matter */
} Night;

typedef struct {
    const char *name;
    Night nights[MOST_NIGHTS];
    const char *says; /* part of the last night's first finding, or NULL */
    Edit first[MOST_EDITS];
    const char *severity; /* of that finding, or NULL */
} Story;

static const Story stories[] = {
    {"an unreadable night",
     {{{CUT_SHORT}, "unreadable case-lost "}, {{WRONG}, "result-changed ", ""}},
     "on its last good run, in n0, it returns 19900"},
    {"a half built night, and a night more",
     {{{NO_MODULE}, "module-lost case-lost "},
      {{NO_MODULE}, ""},
      {{SLOWER, OTHER}, "steps-up ", ""}},
     "Its last good run was in n0"},
    {"a module's own figures after a gap",
     {{{NO_MODULE}, "module-lost case-lost "}, {{BIG_STACK, OTHER}, "stack-up "}},
     "Its module was last read in n0"},
    {"a gap that hides nothing",
     {{{NO_MODULE}, "module-lost case-lost "}, {{HARMLESS, OTHER}, "", ""}}},
    {"a trap that is repaired wrongly",
     {{{TRAPS}, "new-trap "}, {{TRAPS}, "", "new-trap "}, {{WRONG}, "result-changed ", ""}}},
    {"a trap that is repaired", {{{TRAPS}, "new-trap "}, {{HARMLESS}, "", ""}}},
    {"an unsupported night",
     {{{UNSUPPORTED}, "not-compared "},
      {{UNSUPPORTED, WRONG}, "", "not-compared "},
      {{WRONG}, "result-changed ", ""}}},
    {"a fix while the case is away",
     {{{WRONG}, "result-changed "},
      {{NO_CASES}, "case-lost case-lost "},
      {{NO_CASES, HARMLESS}, ""},
      {{{0}}, "", ""}}},
    {"a fault that was fixed while its case was away, and returns with it",
     {{{WRONG}, "result-changed "},
      {{NO_CASES}, "case-lost case-lost "},
      {{WRONG}, "result-changed ", ""}}},
    {"a slowdown that returns likewise",
     {{{SLOWER}, "steps-up "}, {{NO_CASES}, "case-lost case-lost "}, {{SLOWER}, "steps-up ", ""}}},
    {"an open finding without its case",
     {{{WRONG}, "result-changed "},
      {{WRONG, NO_CASES}, "case-lost case-lost "},
      {{WRONG}, "", "result-changed "},
      {{{0}}, "", ""}}},
    {"an open finding without its module",
     {{{BIG_STACK}, "stack-up "},
      {{NO_MODULE}, "module-lost case-lost "},
      {{BIG_STACK, OTHER}, "", "stack-up "}}},
    {"cases that are deleted with a regression",
     {{{WRONG, NO_CASES}, "result-changed case-lost case-lost "}},
     "its old inputs were run"},
    {"cases that are deleted with a harmless edit",
     {{{HARMLESS, NO_CASES}, "case-lost case-lost "},
      {{WRONG, NO_CASES}, "result-changed "},
      {{WRONG, NO_CASES}, ""},
      {{WRONG}, "result-changed ", ""}}},
    {"a function that is deleted with its case",
     {{{{"sum.ll", "define i32 @spare(i32 %x) {\n  %y = mul i32 %x, 7\n  ret i32 %y\n}", ""},
        NO_CASES},
       "",
       ""}},
     "is no longer defined",
     {ONLY("c", "spare", "1")}},
    {"a renamed case",
     {{{WRONG, ONLY("b", "sum", "9")}, "result-changed "},
      {{WRONG, ONLY("c", "sum", "9")}, "", "result-changed "},
      {{ONLY("d", "sum", "9")}, "", ""}},
     NULL,
     {ONLY("a", "sum", "9")}},
    {"other inputs with a regression",
     {{{WRONG, ONLY("a", "sum", "8")}, "result-changed "},
      {{WRONG, ONLY("a", "sum", "8")}, "", "result-changed "}},
     NULL,
     {ONLY("a", "sum", "9")}},
    {"other inputs with a harmless edit",
     {{{HARMLESS, ONLY("a", "sum", "800")}, "", ""}},
     NULL,
     {ONLY("a", "sum", "9")}},
    {"a case that comes back with other inputs",
     {{{NO_CASES}, "case-lost "}, {{WRONG, ONLY("b", "sum", "8")}, "result-changed "}},
     NULL,
     {ONLY("a", "sum", "9")}},
    {"a function that is renamed and edited",
     {{{{"sum.ll", "@spare", "@seven"}, {"sum.ll", "%x, 7", "%x, 8"}, ONLY("c", "seven", "1")},
       "result-changed "}},
     "returns 8",
     {ONLY("c", "spare", "1")}},
    {"a function that gets another parameter",
     {{{{"sum.ll", "@spare(i32 %x", "@spare(i32 %x, i32 %z"}, ONLY("c", "spare", "1, 2")},
       "not-compared "}},
     "its old inputs cannot be run",
     {ONLY("c", "spare", "1")}},
    {"a C++ function that gets another parameter",
     {{{AREA("_Z4areaii", "i32 %h, i32 %w"), CASE_OF_X("area", "1, 2")}, "not-compared "}},
     "its old inputs cannot be run",
     {AREA("_Z4areai", "i32 %w"), CASE_OF_X("area", "1")}},
    {"an internal function that is inlined away",
     {{{{"x.ll", NULL, "define i32 @f() {\nret i32 1\n}\n"}, RECORDED_HELPER}, "not-compared "}},
     "has been removed",
     {CALLS_HELPER, RECORDED_HELPER},
     "warning"},
    {"a test program that is deleted with a regression",
     {{{WRONG, NO_CASES}, "result-changed module-lost case-lost "},
      {{WRONG, NO_CASES}, "", "result-changed module-lost case-lost "},
      {{NO_CASES}, "", "module-lost case-lost "}},
     NULL,
     {TEST_PROGRAM}},
    {"a test program that is deleted before a regression",
     {{{HARMLESS, NO_CASES}, "module-lost case-lost "},
      {{NO_CASES}, ""},
      {{WRONG, NO_CASES}, "result-changed "},
      {{TEST_PROGRAM}, "", ""}},
     NULL,
     {TEST_PROGRAM}},
    {"a new case that traps",
     {{{{"sum.ll", "mul i32 %x, 7", "udiv i32 7, %x"},
        {"sum.inputs.json", "[\n",
         "[{\"name\": \"z\", \"function\": \"spare\", \"args\": [0]},\n"}},
       "new-case-traps "}}},
    {"one open finding for a case and a rule",
     {{{WRONG}, "result-changed "},
      {{WRONGER}, "result-changed ", ""},
      {{WRONGER}, "", "result-changed "},
      {{{0}}, "", ""}}},
    {"an expectation goes with its result",
     {{{WRONG, EXPECTING}, "result-changed "}, {{WRONG, EXPECTING}, "", "result-changed "}},
     NULL,
     {EXPECTING}},
};

static void test_story(void **state) {
    const Story *row = *state;
    Nights nights = {.module = "sum"};
    assert_status(nights_add(&nights, row->first), 0);
    const json_t *report = NULL;
    for (size_t i = 0; i < MOST_NIGHTS && row->nights[i].alarms; i++) {
        int status;
        nights_add(&nights, row->nights[i].edits);
        report = nights_check(&nights, &status);
        assert_string_equal(alarms_of(report, "findings"), row->nights[i].alarms);
        if (row->nights[i].open)
            assert_string_equal(alarms_of(report, "open"), row->nights[i].open);
    }
    if (row->says)
        assert_contains(test_json_at(report, "findings.0.message"), row->says);
    if (row->severity)
        assert_string_equal(test_json_at(report, "findings.0.severity"), row->severity);
}

typedef struct {
    const char *name, *before, *after; /* the paths of the module, less ".ll" */
    const char *code_before, *code_after;
    const char *alarms;
} Renaming;

#define FUNCTION(name, value)                                                                      \
    "define internal i32 @" name "() noinline optnone {\n  ret i32 " value "\n}\n"
#define MAIN(callee) "define i32 @main() {\n  %r = call i32 @" callee "()\n  ret i32 %r\n}\n"

static const Renaming renamings[] = {
    {"a renamed module", "a", "b", FUNCTION("f", "1") MAIN("f"), FUNCTION("f", "1") MAIN("f"), ""},
    {"a renamed module that changed", "a", "b", FUNCTION("f", "1") MAIN("f"),
     FUNCTION("f", "2") MAIN("f"), "result-changed "},
    {"a program that moved to another folder", "a/t", "b/t",
     "define i32 @main() {\n  ret i32 1\n}\n", "define i32 @main() {\n  ret i32 2\n}\n",
     "result-changed "},
    {"one program goes and another comes", "a", "b", FUNCTION("f", "1") MAIN("f"),
     FUNCTION("g", "2") MAIN("g"), "module-lost case-lost "},
    {"a stage that gets a label", "a", "a.O2", FUNCTION("f", "1") MAIN("f"),
     FUNCTION("f", "2") MAIN("f"), "result-changed module-lost "},
};

static void add_program(Nights *nights, const char *path, const char *code) {
    assert_status(NIGHT(nights, {test_format("%s.ll", path), NULL, code},
                        {test_format("%s.inputs.json", path), NULL,
                         "{\"cases\": [{\"name\": \"main\", \"argv\": [\"t\"]}]}"}),
                  0);
}

static void test_renaming(void **state) {
    const Renaming *row = *state;
    Nights nights = {0};
    int status;
    add_program(&nights, row->before, row->code_before);
    add_program(&nights, row->after, row->code_after);
    assert_string_equal(alarms_of(nights_check(&nights, &status), "findings"), row->alarms);
}

static void test_one_acceptance_settles_an_edit(void **state) {
    (void)state;
    Nights nights = {.module = "sum"};
    int status;
    NIGHT(&nights, EXPECTING);
    NIGHT(&nights, WRONG, EXPECTING);
    const char *id = test_json_at(nights_check(&nights, &status), "findings.0.id");
    assert_status(IRLENS_IN(nights.folder, "accept", id, "--reason", "halved"), 0);
    assert_status(IRLENS_IN(nights.folder, "check", "--fail-open"), 0);
    NIGHT(&nights, WRONG, EXPECTING, HARMLESS);
    assert_status(IRLENS_IN(nights.folder, "check", "--fail-open"), 0);
}

static void test_an_accepted_loss_stays_quiet(void **state) {
    (void)state;
    Nights nights = {.module = "sum"};
    nights_add(&nights, NULL);
    NIGHT(&nights, UNSUPPORTED);
    assert_status(IRLENS_IN(nights.folder, "accept", "not-compared", "--reason", "threads"), 0);
    NIGHT(&nights, UNSUPPORTED, SLOWER);
    assert_status(IRLENS_IN(nights.folder, "check", "--fail-open"), 0);
    NIGHT(&nights, NO_CASES);
    nights_add(&nights, NULL);
    NIGHT(&nights, NO_CASES);
    assert_status(IRLENS_IN(nights.folder, "accept", "case-lost", "--reason", "obsolete"), 0);
    NIGHT(&nights, NO_CASES, WRONG);
    assert_status(IRLENS_IN(nights.folder, "check", "--fail-open"), 0);
}

static void test_prune_keeps_the_last_good_run(void **state) {
    (void)state;
    Nights nights = {.module = "sum"};
    int status;
    nights_add(&nights, NULL);
    NIGHT(&nights, TRAPS);
    NIGHT(&nights, TRAPS);
    NIGHT(&nights, TRAPS);
    assert_status(IRLENS_IN(nights.folder, "prune", "--keep", "1", "--thin", "none"), 0);
    NIGHT(&nights, WRONG);
    assert_string_equal(alarms_of(nights_check(&nights, &status), "findings"), "result-changed ");
}

static void test_what_was_checked_is_said(void **state) {
    (void)state;
    Nights nights = {.module = "sum"};
    int status;
    nights_add(&nights, NULL);
    NIGHT(&nights, HARMLESS, {"sum.ll", "%x, 7", "%x, 8"}, {"sum.inputs.json", "[200]", "[100]"});
    const json_t *report = nights_check(&nights, &status);
    assert_string_equal(test_json_at(report, "checked.changed_functions_reached.0.function"),
                        "sum");
    assert_string_equal(test_json_at(report, "checked.changed_functions_not_reached.0.function"),
                        "spare");
    assert_string_equal(test_json_at(report, "checked.cases_not_compared.0.case"), "direct");
    assert_string_equal(test_json_at(report, "checked.cases_not_compared.0.reason"),
                        "its inputs have changed");
    assert_string_equal(test_json_at(report, "checked.cases_compared"), "1");
    assert_contains(IRLENS_IN(nights.folder, "check").output, "Cases reached 1 of 2 changed");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_one_acceptance_settles_an_edit),
                                       cmocka_unit_test(test_an_accepted_loss_stays_quiet),
                                       cmocka_unit_test(test_prune_keeps_the_last_good_run),
                                       cmocka_unit_test(test_what_was_checked_is_said)};
    return RUN_ROWS(test_story, stories) + RUN_ROWS(test_renaming, renamings) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
