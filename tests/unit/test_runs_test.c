/* test_runs_test.c: how native tests are started, repeated and checked, with shell commands for
 * tests. */
#include "engine/project/capture/words.h"
#include "engine/project/tests/frameworks/framework.h"
#include "tests/support/support.h"

enum { MOST_RUNS = 8 };

typedef struct {
    Workspace workspace;
    TestSuite suite;
    TestResult results[MOST_RUNS]; /* their texts and folders are gone */
} Bench;

static Bench bench_create(void) { return (Bench){.workspace.folder = text_of(test_folder())}; }

static TestCommand *shell(const Bench *bench, const char *script) {
    TestCommand *command = ARENA_NEW(test_arena(), TestCommand);
    WORDS_ADD(test_arena(), &command->arguments, "sh", "-c", script);
    command->folder = bench->workspace.folder;
    return command;
}

static void add(Bench *bench, const char *name, const TestCommand *command) {
    const NativeTest test = {
        .own_name = text_of(name), .is_counted = true, .startup = NO_TEST, .command = command};
    VECTOR_PUSH(test_arena(), &bench->suite.tests, test);
}

static bool take(void *context, uint32_t position, const TestResult *result, Error *error) {
    (void)error;
    ((Bench *)context)->results[position] = *result;
    return true;
}

/* chosen has a digit for each run. Returns the first letter of each outcome. */
static const char *run(Bench *bench, const char *chosen) {
    TestRequest request = {.threads = 4, .take = take, .context = bench};
    for (const char *digit = chosen; *digit; digit++)
        VECTOR_PUSH(test_arena(), &request.chosen, (uint32_t)(*digit - '0'));
    Error error;
    assert_succeeds(tests_run(&bench->workspace, &bench->suite, &request, &error), &error);
    char *letters = ARENA_ARRAY(test_arena(), char, MOST_RUNS + 1);
    for (uint32_t i = 0; i < request.chosen.count; i++)
        letters[i] = outcome_names[bench->results[i].outcome][0];
    return letters;
}

static const char *log_of(const Bench *bench) {
    return test_read(test_format("%s/log", bench->workspace.folder.bytes));
}

static void test_each_repeat_runs_apart_with_an_empty_folder(void **state) {
    (void)state;
    Bench bench = bench_create();
    add(&bench, "",
        shell(
            &bench,
            "mkdir \"$IRLENS_COUNTS/new\" && printf '(' >>log && sleep 0.05 && printf ')' >>log"));
    assert_string_equal(run(&bench, "000"), "ppp");
    assert_string_equal(log_of(&bench), "()()()");
}

static void pass_if_named(Arena *arena, const NativeTest *test, const ProcessResult *ended,
                          TestResult *result) {
    (void)arena;
    if (text_contains(ended->output, test->own_name.bytes))
        result->outcome = OUTCOME_PASSED;
}

static void test_a_shared_command_runs_once_for_each_repeat(void **state) {
    (void)state;
    Bench bench = bench_create();
    TestCommand *command = shell(&bench, "printf x >>log; echo good; exit 1");
    command->is_shared = true;
    command->judge = pass_if_named;
    add(&bench, "bad", command);
    add(&bench, "good", command);
    assert_string_equal(run(&bench, "011"), "fpp");
    assert_string_equal(log_of(&bench), "xx");
}

static void test_a_whole_program_runs_once_for_its_failures(void **state) {
    (void)state;
    Bench bench = bench_create();
    TestCommand *whole = shell(&bench, "printf x >>log; echo relies; exit 1");
    whole->judge = pass_if_named;
    TestCommand *part = shell(&bench, "false");
    part->whole = whole;
    add(&bench, "relies", part);
    add(&bench, "broken", part);
    assert_string_equal(run(&bench, "01"), "pf");
    assert_true(bench.results[0].has_partial_counts);
    assert_string_equal(log_of(&bench), "x");
}

static void test_a_missing_program_or_folder_fails_only_its_test(void **state) {
    (void)state;
    Bench bench = bench_create();
    TestCommand *homeless = shell(&bench, "true");
    homeless->folder = text_of(test_format("%s/absent", test_folder()));
    TestCommand *missing = shell(&bench, "true");
    missing->arguments.items[0] = TEXT("./absent");
    add(&bench, "", homeless);
    add(&bench, "", missing);
    add(&bench, "", shell(&bench, "true"));
    assert_string_equal(run(&bench, "012"), "ffp");
}

static void test_long_output_keeps_its_start_and_end(void **state) {
    (void)state;
    const char *const arguments[] = {"sh", "-c", "echo start; yes | head -c 1000000; echo end",
                                     NULL};
    const ProcessWatch watch = {.output_limit = 3000};
    ProcessResult result;
    Error error;
    assert_succeeds(process_watch(test_arena(), &(ProcessRequest){.arguments = arguments}, &watch,
                                  &result, &error),
                    &error);
    assert_true(result.output.length <= watch.output_limit);
    assert_true(text_starts_with(result.output, "start\n"));
    assert_true(text_ends_with(result.output, "y\nend\n"));
}

static bool times_out(const char *script, unsigned slowdown) {
    const char *const arguments[] = {"bash", "-c", script, NULL};
    const ProcessRequest request = {.arguments = arguments, .seconds = 1};
    ProcessResult result;
    Error error;
    assert_succeeds(process_watch(test_arena(), &request, &(ProcessWatch){.slowdown = slowdown},
                                  &result, &error),
                    &error);
    return result.timed_out;
}

static void test_a_slowdown_excuses_computing_and_no_waiting(void **state) {
    (void)state;
    assert_true(times_out("sleep 30", 100));
    const char *computing = "end=$((${EPOCHREALTIME/./} + 1200000)); "
                            "while ((${EPOCHREALTIME/./} < end)); do :; done";
    assert_true(times_out(computing, 0));
    assert_false(times_out(computing, 100));
}

static void test_naming_a_framework_is_not_using_it(void **state) {
    (void)state;
    assert_null(framework_recognize(test_irlens()));
    assert_null(framework_recognize(test_write(test_folder(), "script", "_ZN5Catch7AutoReg")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_repeat_runs_apart_with_an_empty_folder),
        cmocka_unit_test(test_a_shared_command_runs_once_for_each_repeat),
        cmocka_unit_test(test_a_whole_program_runs_once_for_its_failures),
        cmocka_unit_test(test_a_missing_program_or_folder_fails_only_its_test),
        cmocka_unit_test(test_long_output_keeps_its_start_and_end),
        cmocka_unit_test(test_a_slowdown_excuses_computing_and_no_waiting),
        cmocka_unit_test(test_naming_a_framework_is_not_using_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
