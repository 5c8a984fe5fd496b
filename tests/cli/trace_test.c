/* trace_test.c: `irlens trace`. */
#include "tests/support/support.h"

#define NEST "tests/data/trace/nest.ll"

static const char *tangle_inputs(void) {
    return test_write(test_folder(), "nest.inputs.json",
                      "{\"cases\": [{\"name\": \"left\", \"function\": \"tangle\", \"args\": [1]},"
                      "{\"name\": \"right\", \"function\": \"tangle\", \"args\": [0]}]}");
}

static void test_lines_and_output_interleave(void **state) {
    (void)state;
    const Ran ran = IRLENS("trace", NEST, "--scalars");
    assert_status(ran, 3);
    assert_string_equal(ran.output, "Stmt_entry()\n"
                                    "Stmt_outer(0) %i=0 %sum=0\n"
                                    "Stmt_inner_body(0,0) %j=0 %partial=0 %i=0\n"
                                    "  Stmt_entry()\n"
                                    "Stmt_latch(0) %i=0 %added=0\n"
                                    "Stmt_outer(1) %i=1 %sum=0\n"
                                    "Stmt_inner_body(1,0) %j=0 %partial=0 %i=1\n"
                                    "  Stmt_entry()\n"
                                    "Stmt_inner_body(1,1) %j=1 %partial=0 %i=1\n"
                                    "  Stmt_entry()\n"
                                    "Stmt_latch(1) %i=1 %added=-2\n"
                                    "Stmt_exit() %added=-2\n"
                                    "-2\n");
}

static void test_an_irreducible_cycle_counts_at_its_header(void **state) {
    (void)state;
    const Ran ran =
        IRLENS("trace", NEST, "--inputs", tangle_inputs(), "--case", "left", "--scalars");
    assert_status(ran, 0);
    assert_string_equal(ran.output, "Stmt_entry()\n"
                                    "Stmt_left(0) %a=0.5\n"
                                    "Stmt_right(1) %b=0.5\n"
                                    "Stmt_left(1) %a=1.5\n"
                                    "Stmt_right(2) %b=1.5\n"
                                    "Stmt_left(2) %a=2.5\n"
                                    "Stmt_exit() %done=1 %a=2.5\n");
}

static void test_functions_memory_and_bound(void **state) {
    (void)state;
    const Ran ran = IRLENS("trace", NEST, "--function", "tw*", "--memory", "--max-lines", "4");
    assert_status(ran, 0);
    assert_contains(ran.output, "  Stmt_entry()\n   store 0 to @cell=0x");
    assert_contains(ran.output, "\n   load 0 from @cell=0x");
    assert_lacks(ran.output, "outer");
    assert_lacks(ran.output, "store 2");
    assert_contains(ran.messages, "--max-lines");
}

static void test_json_lines(void **state) {
    (void)state;
    const Ran ran = IRLENS("trace", NEST, "--json", "--scalars", "--memory");
    const json_t *lines = test_json(test_format("[%s0]", test_replace(ran.output, "}\n", "},")));
    assert_string_equal(test_json_at(lines, "2.block"), "inner.body");
    assert_string_equal(test_json_at(lines, "2.coordinates"), "[0,0]");
    assert_string_equal(test_json_at(lines, "2.scalars.partial"), "0");
    assert_string_equal(test_json_at(lines, "3.depth"), "1");
    assert_string_equal(test_json_at(lines, "4.store"), "0");
    assert_string_equal(test_json_at(lines, "18.stdout"), "-2\n");
}

static void test_a_closed_pipe_ends_an_endless_run(void **state) {
    (void)state;
    const char *path = test_write(test_folder(), "spin.ll",
                                  "define i32 @main() {\n  br label %a\na:\n  br label %a\n}\n");
    const Ran ran = RUN("sh", "-c", "\"$0\" trace \"$1\" | head -n 2", test_irlens(), path);
    assert_string_equal(ran.output, "Stmt_0()\nStmt_a(0)\n");
}

static void test_a_stored_case_needs_no_files(void **state) {
    (void)state;
    const char *folder = test_folder(), *inputs = tangle_inputs();
    test_write(folder, "ir/nest.ll", test_read(NEST));
    test_write(folder, "ir/nest.inputs.json", test_read(inputs));
    assert_status(IRLENS_IN(folder, "ingest", "ir", "--commit", "one"), 0);
    assert_status(RUN_IN(folder, "rm", "-r", "ir"), 0);
    const Ran ran = IRLENS_IN(folder, "trace", "--db", "irlens.db", "--commit", "one", "--case",
                              "right", "--scalars");
    assert_status(ran, 0);
    assert_string_equal(
        ran.output,
        IRLENS("trace", NEST, "--inputs", inputs, "--case", "right", "--scalars").output);
    assert_status(IRLENS_IN(folder, "trace", "ir/nest.ll", "--db", "irlens.db", "--case", "left"),
                  0);
    assert_status(IRLENS_IN(folder, "trace", "other.ll", "--db", "irlens.db", "--case", "left"), 2);
    assert_contains(IRLENS_IN(folder, "trace", "--case", "rihgt").messages,
                    "the nearest is 'right'");
}

static void test_mistakes(void **state) {
    (void)state;
    assert_status(IRLENS("trace"), 2);
    assert_status(IRLENS("trace", NEST, "--case", "left"), 2);
    const Ran ran = IRLENS("trace", NEST, "--function", "twize");
    assert_status(ran, 2);
    assert_contains(ran.messages, "the nearest is 'twice'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_lines_and_output_interleave),
        cmocka_unit_test(test_an_irreducible_cycle_counts_at_its_header),
        cmocka_unit_test(test_functions_memory_and_bound),
        cmocka_unit_test(test_json_lines),
        cmocka_unit_test(test_a_closed_pipe_ends_an_endless_run),
        cmocka_unit_test(test_a_stored_case_needs_no_files),
        cmocka_unit_test(test_mistakes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
