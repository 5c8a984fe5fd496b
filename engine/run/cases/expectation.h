/* expectation.h: whether a run did what its case expects. An expectation that is missed only in
 * what varies with the address layout is not missed. */
#pragma once

#include "engine/run/cases/pieces.h"
#include "engine/run/cases/result.h"

typedef enum { MISS_OUTCOME, MISS_RETURN, MISS_OUTPUT, MISS_MEMORY, MISS_KIND_COUNT } MissKind;

/* For each key of `expect`, the pieces in which one run misses it. */
typedef struct {
    PieceList pieces[MISS_KIND_COUNT];
} Misses;

Misses expectation_check(Arena *arena, const FinishedRun *run);
/* Tries other layouts if the run has misses, and words those that remain: "return: expected 3, got
 * 4". Empty if none does. */
Text expectation_confirm(Arena *arena, const BoundCase *bound, const RunSummary *summary,
                         Misses *misses);

/* Runs the case, and gives all that it does under every layout as an expectation. */
CaseExpectation expectation_make(Arena *arena, const BoundCase *bound, RunSummary *summary);
