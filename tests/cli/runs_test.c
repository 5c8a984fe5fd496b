/* runs_test.c: cases under `irlens ingest`: linking, mistakes, files and replays. */
#include "tests/support/support.h"

#include <stdlib.h>

#define CALLER "declare i32 @g()\ndefine i32 @f() {\n  %r = call i32 @g()\n  ret i32 %r\n}\n"
#define CALL_F "\"cases\": [{\"name\": \"a\", \"function\": \"f\", \"expect\": {\"return\": 1}}]"

static const char *callee(int result) {
    return test_format("define i32 @g() {\n  ret i32 %d\n}\n", result);
}

static const char *runs_of(const char *folder) {
    return IRLENS_IN(
               folder, "query",
               "SELECT group_concat(stage || ' ' || case_name || ' ' || outcome, ', ') FROM runs",
               "--format", "csv")
        .output;
}

static const char *linked_folder(void) {
    const char *folder = test_folder();
    test_write(folder, "ir/app/f.ll", CALLER);
    test_write(folder, "ir/app/f.inputs.json", "{" CALL_F "}");
    test_write(folder, "ir/lib/g.ll", callee(1));
    test_write(folder, "ir/lib/g.O2.ll", callee(2)); /* another stage is no rival */
    return folder;
}

static void test_ambiguity_needs_a_link_list(void **state) {
    (void)state;
    const char *folder = linked_folder();
    assert_status(IRLENS_IN(folder, "ingest", "ir", "--commit", "one"), 0);
    assert_contains(runs_of(folder), "ll a returned");
    test_write(folder, "ir/app/mock.ll", callee(3));
    assert_status(IRLENS_IN(folder, "ingest", "ir", "--commit", "one"), 0);
    assert_contains(runs_of(folder), "ll a unsupported");
    test_write(folder, "ir/app/f.inputs.json", "{\"link\": [\"lib/g\"], " CALL_F "}");
    assert_status(IRLENS_IN(folder, "ingest", "ir", "--commit", "one"), 0);
    assert_contains(runs_of(folder), "ll a returned");
    assert_status(IRLENS_IN(folder, "check"), 0);
    assert_status(IRLENS_IN(folder, "exec", "ir/app/f.ll", "--link", "ir", "--inputs",
                            "ir/app/f.inputs.json"),
                  0);
    test_write(folder, "ir/app/f.inputs.json", "{\"link\": [\"mock\"], " CALL_F "}");
    assert_contains(
        IRLENS_IN(folder, "exec", "ir/app/f.ll", "--inputs", "ir/app/f.inputs.json").messages,
        "expected 1, got 3");
    test_write(folder, "ir/app/f.inputs.json", "{\"link\": [\"none\"], " CALL_F "}");
    const Ran ran = IRLENS_IN(folder, "ingest", "ir", "--commit", "one");
    assert_status(ran, 2);
    assert_contains(ran.messages, "link: there is no module 'none'");
}

static void test_a_shard_links_with_the_others(void **state) {
    (void)state;
    const char *folder = linked_folder();
    for (int shard = 1; shard <= 3; shard++)
        assert_status(IRLENS_IN(folder, "ingest", "ir", "--commit", "one", "--shard",
                                test_format("%d/3", shard)),
                      0);
    assert_contains(runs_of(folder), "\nll a returned");
}

static void test_a_change_in_a_linked_module_is_found(void **state) {
    (void)state;
    const char *folder = linked_folder();
    assert_status(IRLENS_IN(folder, "ingest", "ir", "--commit", "one"), 0);
    assert_status(IRLENS_IN(folder, "ingest", "ir", "--commit", "same"), 0);
    assert_contains(runs_of(folder), "ll a returned, ll a returned");
    test_write(folder, "ir/lib/g.ll", callee(5));
    assert_status(IRLENS_IN(folder, "ingest", "ir", "--commit", "two"), 0);
    const Ran ran = IRLENS_IN(folder, "check", "--format", "json");
    assert_status(ran, 1);
    assert_contains(ran.output, "first differs at block 0 of g: returns 5, was 1");
}

static void test_mistakes_spare_the_other_cases(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_write(folder, "ir/values.ll", test_read("tests/data/cases/values.ll"));
    test_write(folder, "ir/data/in.txt", "Z");
    test_write(folder, "ir/lonely.inputs.json", "{\"cases\": []}");
    test_write(
        folder, "ir/values.inputs.json",
        "{\"cases\": [{\"name\": \"typo\", \"function\": \"ad\"},"
        "{\"name\": \"lost\", \"argv\": [], \"files\": {\"in\": \"gone.txt\"}},"
        "{\"name\": \"fine\", \"function\": \"first_byte\", \"args\": [{\"string\": \"in\"}],"
        "\"files\": {\"in\": \"data/in.txt\"}, \"expect\": {\"return\": 90}}]}");
    const Ran runs[] = {
        IRLENS_IN(folder, "ingest", "ir"),
        IRLENS_IN(folder, "exec", "ir/values.ll", "--inputs", "ir/values.inputs.json")};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_status(runs[i], 2);
        assert_contains(
            runs[i].messages,
            "values.inputs.json: case 'typo': function: there is no 'ad'; the nearest is 'add'");
        assert_contains(runs[i].messages, "case 'lost': files.in: ");
    }
    assert_contains(runs[0].messages, "no LLVM IR of a module 'lonely'");
    assert_contains(runs[1].output, "fine");
    assert_status(RUN_IN(folder, "rm", "-r", "ir"), 0);
    assert_status(IRLENS_IN(folder, "trace", "--case", "fine"), 0); /* its file is archived */
}

/* `ingest` of the folder and `exec` in it must give the only case one outcome. */
static void expect_outcome(const char *folder, const char *module, const char *inputs,
                           const char *outcome) {
    assert_status(IRLENS_IN(folder, "ingest", ".", "--commit", "one"), 0);
    assert_contains(runs_of(folder), test_format(" a %s", outcome));
    const Ran ran = IRLENS_IN(folder, "exec", module, "--inputs", inputs, "--json");
    assert_string_equal(test_json_at(test_json(ran.output), "cases.0.outcome"), outcome);
}

static void test_exec_finds_a_link_list_below_the_top_folder(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_write(folder, "app/f.ll", CALLER);
    test_write(folder, "app/f.inputs.json", "{\"link\": [\"lib/g\"], " CALL_F "}");
    test_write(folder, "lib/g.ll", callee(1));
    expect_outcome(folder, "app/f.ll", "app/f.inputs.json", "returned");
}

static void test_exec_has_the_limits_of_the_settings(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_write(folder, "app/f.ll", "define i32 @f() {\n  br label %l\nl:\n  br label %l\n}\n");
    test_write(folder, "app/f.inputs.json", "{" CALL_F "}");
    test_write(folder, "irlens.yaml", "limits: {max_steps: 100}\n");
    expect_outcome(folder, "app/f.ll", "app/f.inputs.json", "limit");
    const Ran ran =
        IRLENS_IN(folder, "exec", "app/f.ll", "--inputs", "app/f.inputs.json", "--json");
    assert_true(atoi(test_json_at(test_json(ran.output), "cases.0.steps")) < 200);
}

static void test_ir_runs_whatever_its_file_is_called(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_write(folder, "f.s", "define i32 @f() {\n  ret i32 1\n}\n");
    test_write(folder, "f.inputs.json", "{" CALL_F "}");
    expect_outcome(folder, "f.s", "f.inputs.json", "returned");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_ambiguity_needs_a_link_list),
        cmocka_unit_test(test_exec_finds_a_link_list_below_the_top_folder),
        cmocka_unit_test(test_exec_has_the_limits_of_the_settings),
        cmocka_unit_test(test_ir_runs_whatever_its_file_is_called),
        cmocka_unit_test(test_a_shard_links_with_the_others),
        cmocka_unit_test(test_a_change_in_a_linked_module_is_found),
        cmocka_unit_test(test_mistakes_spare_the_other_cases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
