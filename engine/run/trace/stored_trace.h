/* stored_trace.h: the part of a case's trace that is kept. */
#pragma once

#include "engine/model/trace.h"
#include "engine/run/cases/run_case.h"

/* Runs a case that takes step_count steps, and keeps its start, its end and, unless focus is
 * NO_STEP, the surroundings of that step. Memory is bounded by what is kept and the call depth. */
void case_trace(Arena *arena, const BoundCase *bound, uint64_t step_count, uint64_t focus,
                Trace *trace);

/* The same without a focus, for a machine that has run the case and has a checkpoint before the
 * last TRACE_WINDOW_STEPS. It must have watched every frame's history, and marked its frames at an
 * alarm of TRACE_WINDOW_STEPS. Only the start is run afresh, and the end from the checkpoint. */
void case_trace_from_checkpoint(Arena *arena, const BoundCase *bound, Vm *vm,
                                const RunSummary *summary, Trace *trace);
