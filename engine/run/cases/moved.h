/* moved.h: a case under other address layouts, and how many of those are worth trying. */
#pragma once

#include "engine/run/cases/run_case.h"

/* The result borrows from arena and from bound. Layout 0 gives bound itself. */
BoundCase case_moved(Arena *arena, const BoundCase *bound, uint32_t layout);

/* Start with {0}. Before each layout after the first, add what the one before it has shown. */
typedef struct {
    uint32_t layout; /* the latest that was tried */
    uint64_t steps;  /* of all runs so far */
    bool varies;     /* something has differed between two layouts */
} LayoutTrial;

/* Moves on to the next layout; false once enough have been tried. A few are enough for a case in
 * which nothing varies, and fewer for a long case than for a short one. */
bool layout_trial_next(LayoutTrial *trial);
