/* testing.h: builds a project, runs its tests natively, and stores all that as a commit.
 *
 * A native run cannot be repeated from the store, so what judging would confirm is confirmed here:
 * each test runs once, and those that fail or cost more than on the base run again. If test files
 * have changed, the base's tests also run on the new library (engine/model/test_runs.h). */
#pragma once

#include "engine/ingest/ingest.h"
#include "engine/project/tests/tests.h"

typedef struct {
    const char *project;
    const char *test_command; /* for a shell; NULL to ask the build system */
    const char *filter;       /* a shell pattern for the names of tests; or NULL */
    const char *settings;     /* NULL for the project's own irlens.yaml, if it has one */
    BuildOptions build;
    IngestRequest ingest;
} TestingRequest;

/* Start with `SCOPED(testing_release) Testing testing = {.request = ...}`. It serves one commit
 * after another, and all that it holds of one lasts until the next is built. */
typedef struct {
    const TestingRequest *request;
    Arena arena;        /* of the workspace */
    Arena commit_arena; /* of the rest */
    Workspace workspace;
    const char *commit; /* that is built; NULL for the working tree */
    Build build;
    TestSuite suite;
    FileSet files;
} Testing;

void testing_release(Testing *testing);

/* commit is a hash, or NULL for the working tree. If it does not build, that is no error: the
 * build's `failure` says so. */
bool testing_build(Testing *testing, const char *commit, Error *error);

/* After a build: runs the tests, and ingests them with the compiler's output. name and base may be
 * NULL, as in an IngestRequest. */
bool testing_store(Testing *testing, Store *store, const char *name, const char *base,
                   IngestResult *result, Error *error);

/* After a build: runs one test until its outcome and cost are certain, and stores nothing. *run has
 * no case_name if there is no such test. */
bool testing_measure(Testing *testing, Text name, RunSummary *run, Error *error);
