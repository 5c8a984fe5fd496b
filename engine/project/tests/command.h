/* command.h: how a test is started and judged, and what a lister needs to add tests to a suite.
 *
 * A lister asks one kind of runner for its tests. To add one, declare it at the end of this file
 * and call it from tests_list, in list.c. */
#pragma once

#include "engine/base/json_reader.h"
#include "engine/base/process.h"
#include "engine/base/table.h"
#include "engine/project/tests/tests.h"

typedef struct TestCommand TestCommand;

/* Called when the process has ended, unless that was for its time limit. `ended->output` holds both
 * of its streams; of more than a few MB, the start and the end. `result` comes filled in from the
 * exit status, with that whole output, and the judge changes its outcome, message or output. */
typedef void TestJudge(Arena *arena, const NativeTest *test, const ProcessResult *ended,
                       TestResult *result);

struct TestCommand {
    TextVector arguments;   /* each ends with a zero byte, as do the next two */
    Text folder;            /* where it runs */
    TextVector environment; /* "NAME=value" sets and "NAME" unsets; the last for a name holds */
    unsigned seconds;       /* the runner's time limit, or 0 if it has none */
    Text skip_reason;       /* if not empty, the test is skipped and nothing is started */

    TestJudge *judge;  /* NULL if the test passes by exiting with 0 */
    const void *rules; /* for the judge */

    /* For a test that was split from a program: that program with all its tests. A test that fails
     * alone passes if that does. If that fails too, its own judge is called with the split test,
     * and may find in the output that this one passed. */
    const TestCommand *whole;
    /* Several tests have this very command, as doc tests do. It runs once for all of them, and the
     * judge is called for each. They are not counted. */
    bool is_shared;

    bool runs_alone;               /* no other test may run meanwhile */
    const struct TestOrder *order; /* NULL, or its fixtures and locks: see order.h */
};

/* Start with the first four members. */
typedef struct {
    Arena *arena; /* all that the suite refers to must live here */
    const Workspace *workspace;
    const Build *build;
    unsigned threads;
    TestSuite suite;
    Interner names;
    HandleVector uses; /* for each name, how many tests have wanted it */
} TestLister;

/* A name that is taken gets a number after it. */
void lister_add_test(TestLister *lister, NativeTest test);
/* Returns what to put in NativeTest.startup. How the command ends does not matter. */
uint32_t lister_add_startup(TestLister *lister, const TestCommand *command);
/* An empty command, with the environment of the build. */
TestCommand *lister_new_command(const TestLister *lister);
/* The JSON object that a runner prints in the build folder, or NULL. */
const json_t *lister_ask(Arena *arena, const TestLister *lister, const char *const *arguments,
                         Error *error);
/* A regular expression, of CMake or POSIX, that matches only that name. */
Text pattern_for_exactly(Arena *arena, Text name);

/* A copy, whose arguments and environment can grow without changing those of the original. */
TestCommand *test_command_copy(Arena *arena, const TestCommand *command);
/* Runs it under its time limit, with empty input, and ends all that it leaves behind. `counts` is
 * the folder for its counts, or NULL. With `merges`, output also holds its standard error. */
bool test_command_run(Arena *arena, const TestCommand *command, const char *counts, bool merges,
                      ProcessResult *result, Error *error);

/* The same for a test, whose streams are merged. keeper is as for process_watch. */
bool test_command_run_kept(Arena *arena, const TestCommand *command, const char *counts,
                           ProcessKeeper *keeper, ProcessResult *result, Error *error);
/* What the way that it ended says of a test, and then its command's judge. */
TestResult test_command_judge(Arena *arena, const TestCommand *command, const NativeTest *test,
                              const ProcessResult *ended);
/* The value that the command would see; bytes is NULL if the variable is unset. */
Text test_command_variable(const TestCommand *command, Text name);

/* For judges. */
static inline void test_result_set(TestResult *result, Outcome outcome, Text message) {
    result->outcome = outcome;
    result->message = message;
}

/* For a test that is meant to fail. */
static inline void test_result_invert(TestResult *result) {
    if (result->outcome == OUTCOME_PASSED)
        test_result_set(result, OUTCOME_FAILED, TEXT("passes, but is meant to fail"));
    else if (result->outcome == OUTCOME_FAILED)
        test_result_set(result, OUTCOME_PASSED, TEXT(""));
}

/* The listers. Finding no test is no error here. */
bool ctest_list_tests(TestLister *lister, Error *error);
bool meson_list_tests(TestLister *lister, Error *error);
bool cargo_list_tests(TestLister *lister, Error *error); /* doc tests too */
