/* liveness.h: which results and arguments are still needed where. A phi uses an operand at the
 * end of the predecessor that it comes from. False means that memory ran out. */
#pragma once

#include "engine/ssa/uses.h"

/* For each block, the values that are live on entry to it, in ascending order; the block's own
 * phis are not among them. The cost is the total length of the lists. */
bool liveness_compute(Arena *arena, const Graph *graph, const Uses *uses, Lists *live_in);
/* The most values that are live at once in a reachable block. Each block is visited once for every
 * 64 values that are live in it. */
bool liveness_peak(Arena *arena, const Graph *graph, const Uses *uses, uint32_t *peak);
