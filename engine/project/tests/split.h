/* split.h: makes tests of a runner's entries, one for each test of a framework that irlens knows.
 */
#pragma once

#include "engine/project/tests/order.h"

/* One test as CTest or Meson sees it. */
typedef struct {
    Text name;
    TestCommand *command;
    bool stays_whole; /* its rules speak of the whole program, as that it must fail */
    bool is_optional; /* no test of the runner's, so it is left out unless it holds benchmarks */
} RunnerEntry;

typedef VECTOR(RunnerEntry) RunnerEntryList;

bool lister_add_entries(TestLister *lister, const RunnerEntryList *entries, Error *error);
