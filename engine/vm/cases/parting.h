/* parting.h: where two runs of one case first differ in a branch, a stored value or a return. */
#pragma once

#include "engine/facts/trace.h"
#include "engine/vm/cases/run_case.h"

typedef struct {
    const BoundCase *bound;
    uint64_t step_count;
    Trace trace; /* set if the parting is found; it keeps the surroundings */
} PartingRun;

/* Both cases must fit. The parting borrows names from the program after. */
bool parting_find(Arena *arena, PartingRun *before, PartingRun *after, RunParting *parting,
                  Error *error);
