/* residual_stage_test.c: the stage that an ingest makes by specializing a case's function. */
#include <sqlite3.h>

#include "tests/support/support.h"

#define HINT "define weak i64 @irlens_concrete(i64 %x) {\n  ret i64 %x\n}\n"
#define POWER                                                                                      \
    "define i64 @power(i64 %count, i64 %base) {\n"                                                 \
    "entry:\n"                                                                                     \
    "  br label %loop\n"                                                                           \
    "loop:\n"                                                                                      \
    "  %left = phi i64 [ %count, %entry ], [ %less, %loop ]\n"                                     \
    "  %product = phi i64 [ 1, %entry ], [ %next, %loop ]\n"                                       \
    "  %known = call i64 @irlens_concrete(i64 %left)\n"                                            \
    "  %next = mul i64 %product, %base\n"                                                          \
    "  %less = sub i64 %left, 1\n"                                                                 \
    "  %more = icmp sgt i64 %known, 1\n"                                                           \
    "  br i1 %more, label %loop, label %done\n"                                                    \
    "done:\n"                                                                                      \
    "  ret i64 %next\n"                                                                            \
    "}\n"
#define SQUARE                                                                                     \
    "define i64 @square(i64 %base) {\n"                                                            \
    "  %result = call i64 @power(i64 2, i64 %base)\n"                                              \
    "  ret i64 %result\n"                                                                          \
    "}\n"
#define MODULE HINT POWER SQUARE
#define CUBE "{\"name\": \"cube\", \"function\": \"power\", \"args\": [3, 5], \"known\": [0]}"
#define DYNAMIC "{\"name\": \"any\", \"function\": \"power\", \"args\": [3, 5]}"
#define SQUARED "{\"name\": \"a/<b>\", \"function\": \"square\", \"args\": [7]}"

static Ran ingest(const char *folder, const char *commit, const char *module, const char *cases) {
    test_write(folder, "in/m.ll", module);
    test_write(folder, "in/m.inputs.json", test_format("{\"cases\": [%s]}", cases));
    return IRLENS_IN(folder, "ingest", "in", "--commit", commit);
}

static const char *query(const char *folder, const char *expression, const char *rows) {
    const Ran ran = IRLENS_IN(
        folder, "query", "--format", "json",
        test_format("SELECT coalesce(group_concat(x, '; '), '') AS x FROM (SELECT %s AS x FROM %s)",
                    expression, rows));
    assert_status(ran, 0);
    return test_json_at(test_json(ran.output), "0.x");
}

static const char *residual_runs(const char *folder, const char *commit) {
    return query(folder, "stage || ' ' || case_name || ' ' || steps",
                 test_format("runs WHERE commit_id = '%s' AND stage != 'll' ORDER BY 1", commit));
}

static const char *rules(const char *folder, const char *commit) {
    return query(
        folder, "DISTINCT rule",
        test_format("findings WHERE commit_id = '%s' AND severity != 'note' ORDER BY 1", commit));
}

static void each_case_gets_its_own_stage(void **state) {
    (void)state;
    const char *folder = test_folder();
    const Ran ran = ingest(folder, "one", MODULE, CUBE "," SQUARED);
    assert_status(ran, 0);
    assert_lacks(ran.messages, "warning");
    assert_string_equal(residual_runs(folder, "one"),
                        "ll.residual.a/<b> a/<b> 3; ll.residual.cube cube 4");
    assert_string_equal(rules(folder, "one"), "");
    assert_status(IRLENS_IN(folder, "verify"), 0);
    assert_status(IRLENS_IN(folder, "export", "--commit", "one", "--out", "out"), 0);
    assert_string_equal(RUN_IN(folder, "ls", "out").output, "m.inputs.json\nm.ll\n");
    const Ran traced = IRLENS_IN(folder, "trace", "--commit", "one", "--case", "cube", "--stage",
                                 "ll.residual.cube");
    assert_status(traced, 0);
    assert_contains(traced.output, "Stmt_");
    assert_lacks(traced.output, "Stmt_loop");
}

static void the_function_may_be_in_another_module(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_write(folder, "in/library.ll", MODULE);
    assert_status(ingest(folder, "one", "define void @own() {\n  ret void\n}\n", SQUARED), 0);
    assert_string_equal(residual_runs(folder, "one"), "ll.residual.a/<b> a/<b> 3");
}

static void it_is_derived_again_from_the_archive(void **state) {
    (void)state;
    const char *folder = test_folder();
    sqlite3 *database;
    assert_status(ingest(folder, "one", MODULE, CUBE), 0);
    assert_int_equal(sqlite3_open(test_format("%s/irlens.db", folder), &database), SQLITE_OK);
    assert_int_equal(sqlite3_exec(database,
                                  "UPDATE stored_derivation SET version = 0, seal = NULL,"
                                  " key = randomblob(length(key));"
                                  "UPDATE stored_commit SET seal = NULL",
                                  NULL, NULL, NULL),
                     SQLITE_OK);
    sqlite3_close(database);
    assert_status(ingest(folder, "two", MODULE, CUBE), 0);
    assert_contains(IRLENS_IN(folder, "check").output, "Functions: 6 same.");
    assert_string_equal(rules(folder, "two"), "");
    assert_status(IRLENS_IN(folder, "report", "--commit", "one", "--out", "site"), 0);
    assert_status(
        RUN_IN(folder, "grep", "-rq", "--include=*.html", "How it was specialized", "site"), 0);
}

static void the_page_explains_it(void **state) {
    (void)state;
    const char *folder = test_folder();
    assert_status(ingest(folder, "one", MODULE, CUBE), 0);
    assert_status(IRLENS_IN(folder, "report", "--out", "site"), 0);
    const char *pages =
        RUN_IN(folder, "grep", "-rl", "--include=*.html", "How it was specialized", "site").output;
    assert_contains(pages, "/power-");
    const char *page = test_read(test_format("%s/%s", folder, test_replace(pages, "\n", "")));
    assert_contains(page, "<b>4 steps</b>, where the original takes 20: <b>16 saved</b>");
    assert_contains(page, "<p id=\"o0s1\"><span><span class=\"is-little\">");
    assert_contains(page, "<p id=\"o0s3\"><span><span class=\"is-concrete\">");
    assert_contains(page, "<p id=\"o0s4\"><span><span class=\"is-variable\">");
    assert_contains(page, "stays constant because the hint");
    assert_contains(page, "<a href=\"#o0s0\">");
}

typedef struct {
    const char *name;
    const char *edited, *replacement, *cases; /* of the second commit */
    const char *message;                      /* NULL if there is to be no warning */
    const char *rules, *runs;
} Night;

static const Night nights[] = {
    {"nothing changes", "ret", "ret", CUBE, NULL, "", "ll.residual.cube cube 4"},
    {"the case is no longer known", "ret", "ret",
     "{\"name\": \"cube\", \"function\": \"power\", \"args\": [3, 5]}",
     "case 'cube': no residual could be made at stage ll", "unreadable", ""},
    {"a new case runs an unknown program", "ret", "ret", CUBE "," DYNAMIC,
     "case 'any': no residual could be made", "", "ll.residual.cube cube 4"},
    {"the hint and the known argument go", "call i64 @irlens_concrete(i64 %left)",
     "add i64 %left, 0", "{\"name\": \"cube\", \"function\": \"power\", \"args\": [3, 5]}", NULL,
     "", ""},
    {"the case goes", "ret", "ret", "", NULL, "case-lost", ""},
    {"the result changes", "mul i64", "add i64", CUBE, NULL, "result-changed",
     "ll.residual.cube cube 4"},
    {"the hint is no identity", "ret i64 %x", "ret i64 0", CUBE,
     "disagrees with the original at stage ll: it returns 125, not 5",
     "result-changed; stages-disagree", "ll.residual.cube cube 4"},
    {"the original traps", "ret i64 %next", "unreachable", CUBE, NULL, "new-trap", ""},
};

static void next_night(void **state) {
    const Night *row = *state;
    const char *folder = test_folder();
    assert_status(ingest(folder, "one", MODULE, CUBE), 0);
    const Ran ran =
        ingest(folder, "two", test_replace(MODULE, row->edited, row->replacement), row->cases);
    assert_status(ran, 0);
    test_expect_part(ran.messages, row->message ? row->message : "warning", row->message, __FILE__,
                     __LINE__);
    assert_string_equal(rules(folder, "two"), row->rules);
    assert_string_equal(residual_runs(folder, "two"), row->runs);
    assert_status(IRLENS_IN(folder, "report", "--out", "site"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_case_gets_its_own_stage),
                                       cmocka_unit_test(the_function_may_be_in_another_module),
                                       cmocka_unit_test(it_is_derived_again_from_the_archive),
                                       cmocka_unit_test(the_page_explains_it)};
    return cmocka_run_group_tests(tests, NULL, NULL) + RUN_ROWS(next_night, nights);
}
