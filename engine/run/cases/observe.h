/* observe.h: a case's run with all that the store keeps of it. */
#pragma once

#include "engine/model/trace.h"
#include "engine/run/cases/run_case.h"

/* As case_run and then case_trace, but a long run is not repeated whole. A case that does not fit
 * gets only its summary. */
void case_observe(Arena *arena, const BoundCase *bound, RunSummary *summary, RunProfile *profile,
                  Trace *trace);
