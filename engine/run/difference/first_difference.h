/* first_difference.h: where two runs of one case first differ in a branch, a stored value or a
 * return. */
#pragma once

#include "engine/model/trace.h"
#include "engine/run/cases/run_case.h"

typedef struct {
    const BoundCase *bound;
    uint64_t step_count;
    Trace trace; /* set if the parting is found; it keeps the surroundings */
} ComparedRun;

/* Both cases must fit. The parting borrows names from the program after. */
bool first_difference_find(Arena *arena, ComparedRun *before, ComparedRun *after,
                           RunDifference *difference, Error *error);
