/* first_difference.h: where two runs of one case, on the base's code and on the commit's, first
 * differ. The code is not the same, so the runs cannot be compared step by step.
 *
 * A *site* is a branch, store or return, named by its place in the source (sites.h). A *path* is
 * the chain of source functions that led there, whether they were called or inlined. A *stream* is
 * the sequence of values that one site gave on one path (streams.h). Both runs are first reduced to
 * a hash for each *chunk* of each stream, and their streams are paired. A pair with a chunk that
 * differs is a *suspect*. The runs are then repeated to keep those chunks' values, the *samples*.
 * The first difference is the differing sample with the lowest step in the commit's run.
 *
 * Invariant: a difference that an optimizer's choices or an object's address could explain is
 * passed over, never reported. So the search may find nothing, as when a store was added or a
 * library call got another string. The difference is then the statement that last wrote the spot in
 * which the results differ (last_writer.h). Without one, it tells how far the runs agree.
 *
 * Example: line 7 of scale.c is `out[i] = in[i] * 2`, and the commit changes the 2 to 3. On the
 * input 0, 0, 5 the store's stream was 0, 0, 10 and is 0, 0, 15, which reads:
 *
 *     first differs at scale.c:7, iteration (2): 15, was 10 */
#pragma once

#include "engine/model/contrast.h"
#include "engine/model/trace.h"
#include "engine/run/cases/run_case.h"

typedef struct {
    const BoundCase *bound;
    uint64_t step_count;
    ResultSpot spot; /* from the RunContrast, like the deed; or zero */
    Text deed;
    Trace trace; /* set if a difference is found; it keeps the steps around it */
} ComparedRun;

/* Both cases must fit. The difference borrows names from the program of `after`. */
void first_difference_find(Arena *arena, ComparedRun *before, ComparedRun *after,
                           RunDifference *difference);
