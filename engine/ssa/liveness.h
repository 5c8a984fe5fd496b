/* liveness.h: which results and arguments are still needed where. A phi uses an operand at the
 * end of the predecessor that it comes from. */
#pragma once

#include "engine/ssa/uses.h"

/* The most values that are live at once in a reachable block. Each block is visited once for every
 * 64 values that are live in it. */
uint32_t liveness_peak(Arena *arena, const Graph *graph, const Uses *uses);
