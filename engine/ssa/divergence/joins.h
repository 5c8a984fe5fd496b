/* joins.h: where threads that split at a branch can meet again, and by which exits they can leave a
 * cycle at different iterations. The rules are those of LLVM 22's uniformity analysis. */
#pragma once

#include "engine/ssa/flow/flow.h"

typedef struct JoinFinder JoinFinder;

typedef struct {
    BlockSpan joins, divergent_exits;
    uint64_t work; /* how many edges and cycles the search looked at */
} Joins;

JoinFinder *join_finder_create(Arena *arena, const Flow *flow);
/* For a reachable block. The result lasts until the next call. */
Joins join_finder_search(JoinFinder *finder, BlockId branch);
/* The blocks outside a cycle that have a predecessor in it. */
BlockSpan join_finder_exits(const JoinFinder *finder, CycleId cycle);
