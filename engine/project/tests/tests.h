/* tests.h: lists a built project's tests, and runs each in a process of its own. */
#pragma once

#include "engine/model/run.h"
#include "engine/project/build/build.h"
#include "engine/project/capture/test_programs.h"

#define NO_TEST UINT32_MAX

typedef struct {
    Text name;       /* unique, the same from commit to commit, and holding the test's own name */
    Text own_name;   /* as its framework calls it: "Parser.Empty"; empty for a whole program */
    bool is_counted; /* else it only passes or fails, like a doc test */
    bool is_benchmark;
    /* The same program with no test chosen, which counts only its start-up: an index into the
     * suite's `startups`, or NO_TEST. */
    uint32_t startup;
    const struct TestCommand *command;
} NativeTest;

typedef VECTOR(NativeTest) NativeTestList;

typedef struct {
    NativeTestList tests; /* in the runner's order */
    NativeTestList startups;
    const struct TestRunner *runner;
} TestSuite;

/* command is for a shell, or NULL to ask the build system. Fails if there is no test at all. */
bool tests_list(Arena *arena, const Workspace *workspace, const Build *build, const char *command,
                TestSuite *suite, Error *error);

/* The same tests, uncounted, each with the command of the program that it was split from. A test
 * has no command there unless all tests of that program are sound. is_sound is by test. */
TestSuite tests_join(Arena *arena, const TestSuite *suite, const bool *is_sound);
/* The programs that the tests start. */
TestProgramList tests_list_programs(Arena *arena, const TestSuite *suite);

typedef struct {
    Outcome outcome; /* OUTCOME_PASSED, OUTCOME_FAILED or OUTCOME_SKIPPED */
    Text message;    /* why it failed or was skipped: "exits with 1", "is killed by SIGSEGV" */
    Text output;     /* the last few KB of what a failed test printed */
    /* The folders of counts, for counts_load. startup_counts is NULL if the test has no start-up.
     */
    const char *counts, *startup_counts;
    /* It passes only among the other tests of its program. The counts are those of a run alone,
     * which failed, so they tell what it reaches but not what it costs. */
    bool has_partial_counts;
} TestResult;

/* Called for each of a request's `chosen`, by its position there, on any thread and for several at
 * once. The result and its folders last for the call. */
typedef bool TestTaker(void *context, uint32_t position, const TestResult *result, Error *error);

typedef struct {
    HandleVector chosen; /* indices into the suite's tests; one may come several times */
    unsigned threads;
    const Progress *progress;
    TestTaker *take;
    void *context;
} TestRequest;

/* Also runs the fixtures and start-ups that the chosen tests need. */
bool tests_run(const Workspace *workspace, const TestSuite *suite, const TestRequest *request,
               Error *error);
