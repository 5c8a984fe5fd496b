/* divergence.h: which values and branches can differ between the threads of a warp, and why.
 * Results live in the arena that is given. */
#pragma once

#include "engine/model/annotations.h"
#include "engine/ssa/divergence/adapter.h"
#include "engine/ssa/flow/flow.h"
#include "engine/ssa/uses.h"

typedef struct {
    DivergenceReason reason;
    StatementId cause; /* NO_STATEMENT for a source, or for a use of a divergent argument */
    ValueId operand;   /* for DIVERGENCE_OPERAND */
} DivergenceCause;

typedef struct {
    bool *values;
    bool *branches; /* for each block; never one with fewer than two different successors */
    DivergenceCause *statements; /* of those with a divergent result or branch */
    uint32_t branch_count;
    bool *joins;      /* for each block: threads that took different ways may meet there */
    bool *left_apart; /* for each cycle: threads may leave it at different times */
} Divergence;

/* For a function that has threads. Unless precise, the result is the same as LLVM's. */
void divergence_compute(Arena *arena, const Flow *flow, const Uses *uses,
                        const DivergenceAdapter *adapter, bool precise, Divergence *divergence);

/* For each block, one whose divergent branch decides whether it runs, directly or not; or
 * NO_BLOCK. */
BlockId *divergence_control(Arena *arena, const Graph *graph, const Dominators *post_dominators,
                            const Divergence *divergence);
