/* stored_trace.h: the part of a case's trace that is kept. */
#pragma once

#include "engine/facts/trace.h"
#include "engine/vm/cases/run_case.h"

/* Runs a case that takes step_count steps, and keeps its start, its end and, unless focus is
 * NO_STEP, the surroundings of that step. Memory is bounded by what is kept and the call depth. */
bool case_trace(Arena *arena, const BoundCase *bound, uint64_t step_count, uint64_t focus,
                Trace *trace, Error *error);
