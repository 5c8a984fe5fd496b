/* vm_exec_test.c: `irlens exec`. */
#include "engine/base/files.h"
#include "tests/support/support.h"

#define DEMO "corpus/commits/0-base/"

static const char *program(const char *body) {
    return test_write(
        test_folder(), "program.ll",
        test_format("@command = constant [11 x i8] c\"touch made\\00\"\n"
                    "@name = constant [5 x i8] c\"made\\00\"\n"
                    "@mode = constant [2 x i8] c\"w\\00\"\n"
                    "declare i32 @getchar()\ndeclare i32 @putchar(i32)\n"
                    "declare ptr @malloc(i64)\ndeclare void @free(ptr)\n"
                    "declare void @abort()\ndeclare void @exit(i32)\n"
                    "declare i32 @system(ptr)\ndeclare ptr @fopen(ptr, ptr)\n"
                    "define i32 @main(i32 %%count, ptr %%words) {\n%s\nret i32 %%count\n}\n",
                    body));
}

#define FOREVER(body) "br label %loop\nloop:\n" body "\nbr label %loop\nnever:"

static const struct Stop {
    const char *name, *body, *message, *option;
} stops[] = {
    {"past the end", "%p = call ptr @malloc(i64 3)\nstore i32 0, ptr %p", "trapped: out of bounds"},
    {"after free", "%p = call ptr @malloc(i64 3)\ncall void @free(ptr %p)\nstore i8 0, ptr %p",
     "use after free"},
    {"null", "store i8 0, ptr null", "null pointer"},
    {"division", "%q = sdiv i32 %count, 0", "division by zero"},
    {"wild call", "call void %words()", "wild call"},
    {"unreachable", "unreachable\nnever:", "unreachable"},
    {"abort", "call void @abort()", "abort"},
    {"steps", FOREVER(""), "limit: step limit of 1000 ", "--max-steps=1k"},
    {"memory", FOREVER("call ptr @malloc(i64 100)"), "memory limit of 1048576 ", "--max-memory=1M"},
    {"depth", "call i32 @main(i32 0, ptr null)", "call depth limit of 500000"},
    {"output", FOREVER("call i32 @putchar(i32 33)"), "output limit of 10 ", "--max-output=10"},
};

static void test_stop(void **state) {
    const struct Stop *row = *state;
    const Ran ran = IRLENS("exec", program(row->body), row->option);
    assert_status(ran, 125);
    assert_contains(ran.messages, row->message);
    assert_contains(ran.messages, "  in main");
}

static void test_streams_and_status(void **state) {
    (void)state;
    const char *path = program("%c = call i32 @getchar()\ncall i32 @putchar(i32 %c)");
    const Ran ran = test_run(
        NULL, "xy", (const char *const[]){test_irlens(), "exec", path, "--", "a", "-b", NULL});
    assert_status(ran, 3);
    assert_string_equal(ran.output, "x");
    assert_status(IRLENS("exec", path, "--max-steps", "3"), 1);
    assert_status(IRLENS("exec", path, "--max-steps", "2"), 125);
}

static void test_json_of_main(void **state) {
    (void)state;
    const Ran ran =
        IRLENS("exec", program("call i32 @putchar(i32 33)\ncall void @exit(i32 7)"), "--json");
    const json_t *json = test_json(ran.output);
    assert_status(ran, 7);
    assert_string_equal(test_json_at(json, "cases.0.outcome"), "exited");
    assert_string_equal(test_json_at(json, "cases.0.stdout"), "!");
    assert_string_equal(test_json_at(json, "cases.0.steps"), "2");
}

static void test_host_is_out_of_reach(void **state) {
    (void)state;
    const char *folder = test_folder();
    const Ran shell = IRLENS_IN(folder, "exec", program("call i32 @system(ptr @command)"));
    assert_status(shell, 125);
    assert_contains(shell.messages, "unsupported: 'system'");
    /* The file opens, but only in the guest. */
    const Ran opened = IRLENS_IN(folder, "exec",
                                 program("%file = call ptr @fopen(ptr @name, ptr @mode)\n"
                                         "%opened = icmp ne ptr %file, null\n"
                                         "%status = select i1 %opened, i32 7, i32 8\n"
                                         "call void @exit(i32 %status)"));
    assert_status(opened, 7);
    assert_false(file_exists(test_format("%s/made", folder)));
}

static void test_linking(void **state) {
    (void)state;
    const Ran alone = IRLENS("exec", DEMO "selftest.O2.ll");
    assert_status(alone, 125);
    assert_contains(alone.messages, "unsupported: '");
    assert_contains(alone.messages, "selftest.c:");
    assert_status(IRLENS("exec", DEMO "selftest.O2.ll", "--link", DEMO, "--check-lattice"), 0);
    assert_contains(IRLENS("exec", DEMO "selftest.O2.ll", "--link", test_folder()).messages,
                    "no .ll or .bc file");
    assert_contains(IRLENS("exec", DEMO "mix.O2.ll").messages, "there is no 'main'");
}

static void test_cases(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_write(folder, "f.ll", "define i32 @f(i32 %x) {\n%y = mul i32 %x, -2\nret i32 %y\n}\n");
    test_write(
        folder, "f.json",
        "{\"cases\": [{\"name\": \"right\", \"function\": \"f\", \"args\": [4], \"expect\": "
        "{\"return\": -8}},"
        "{\"name\": \"wrong\", \"function\": \"f\", \"args\": [1], \"expect\": {\"return\": 0}}]}");
    const Ran one = IRLENS_IN(folder, "exec", "f.ll", "--inputs", "f.json", "--case", "right");
    assert_status(one, 0);
    assert_string_equal(one.output, "right: returned -8, 2 steps\n");
    const Ran both =
        IRLENS_IN(folder, "exec", "f.ll", "--inputs", "f.json", "--json", "--check-lattice");
    assert_status(both, 1);
    assert_string_equal(test_json_at(test_json(both.output), "cases.1.return"), "-2");
    assert_string_equal(test_json_at(test_json(both.output), "cases.1.lattice_violations"), "0");
    assert_status(IRLENS_IN(folder, "exec", "f.ll", "--case", "right"), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_streams_and_status), cmocka_unit_test(test_json_of_main),
        cmocka_unit_test(test_host_is_out_of_reach), cmocka_unit_test(test_linking),
        cmocka_unit_test(test_cases)};
    return cmocka_run_group_tests(tests, NULL, NULL) + RUN_ROWS(test_stop, stops);
}
