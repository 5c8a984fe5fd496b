/* test_runs.h: the runs of a project's own tests, on their way into the store.
 *
 * Editing a test must neither fail the gate nor hide a slowdown. So when a commit changes test
 * files, its library is also built with the tests as an earlier commit had them. Those are its
 * *earlier tests*. They are no cases of the commit, and are archived together as one file. */
#pragma once

#include "engine/base/vector.h"
#include "engine/model/run.h"

typedef struct {
    RunSummary summary;
    Text profile; /* packed; empty if the test was not counted */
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
/* The same for a function, by its source file and its demangled name. Rust keeps tests in a module.
 */
bool function_is_of_tests(Text source_file, Text display);
