/* test_runs.h: the runs of a project's own tests, on their way into the store.
 *
 * Editing a test must neither fail the gate nor hide a slowdown. So when a commit changes test
 * files, its library is also built with the tests as an earlier commit had them. Those are its
 * *earlier tests*. They are no cases of the commit, and are archived together as one file. */
#pragma once

#include "engine/base/vector.h"
#include "engine/model/manifest.h"
#include "engine/model/run.h"

typedef struct {
    RunSummary summary;
    Text profile; /* packed; empty if the test was not counted */
    /* How badly it differs from the base's: the factor of its rise in cost, infinity for a new
     * failure, or 0. The VM tries the worst. This is not stored. */
    double suspicion;
} TestRun;

typedef VECTOR(TestRun) TestRunList;

typedef struct {
    Text commit;  /* whose tests they are; empty if there are none */
    Text failure; /* why they do not build; else empty */
    TestRunList runs;
} EarlierTests;

typedef VECTOR(EarlierTests) EarlierTestsList;

void earlier_tests_pack(const EarlierTests *tests, Buffer *out);
bool earlier_tests_unpack(Arena *arena, Text blob, EarlierTests *tests,
                          Error *error); /* borrows from blob */

/* By its name alone: below a folder such as tests/ or bench/, or called like x_test.c. */
bool path_is_of_tests(Text path);
/* It lies outside the project, as the toolchain's headers and libraries do. */
bool source_is_foreign(Text source);
/* Of a source that a module was compiled from: by its name, or because the manifest says so.
 * captured describes the module, and may be NULL. */
bool source_is_of_tests(const ManifestFile *captured, Text source);
/* The same for a function, also by its demangled name: Rust keeps tests in a module. */
bool function_is_of_tests(const ManifestFile *captured, Text source_file, Text display);
