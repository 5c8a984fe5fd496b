/* measure.h: runs tests, and sums their results and counts up as runs. */
#pragma once

#include "engine/ingest/testing/testing.h"
#include "engine/model/test_runs.h"

/* How a test's first run came out decides whether it is worth another. */
typedef bool SuspicionTest(void *context, const RunSummary *run);

typedef struct {
    const Workspace *workspace;
    Build *build;
    const BuildOptions *options;
    const TestSuite *suite;
    Text config;
    const Manifest *manifest; /* of the build's output; or NULL */
    HandleVector chosen;      /* indices into the suite's tests */
    bool checks_programs;     /* also runs each program whose tests all pass alone as a whole */
    SuspicionTest *is_suspect;
    void *context;
} Measurement;

/* A run for each chosen test, in arena. A suspect is repeated until it has passed or failed three
 * times, and more often if its cost varies. */
bool tests_measure(Arena *arena, const Measurement *measurement, TestRunList *runs, Error *error);

/* What identifies a test from commit to commit, as a run's `input`. */
Digest test_identity(Text config, Text name);
