/* lanes.h: an integer or an address, in all lanes of a warp at once. In lane i it is
 *
 *     U + constant + offsets[i] + R * scaled[i]
 *
 * where U and R are not known, but are the same in all lanes. U is a multiple of 2^alignment.
 * The index of a thread is {alignment 5, offsets 0, 1, 2 ...}. Times a row's length, which is a
 * parameter, it becomes {alignment 5, scaled 0, 1, 2 ...}. */
#pragma once

#include "engine/ssa/gpu/accesses.h"

enum { LANE_COUNT = 32, LANE_BITS = 5, EXACTLY = 64 /* the alignment of a U that is 0 */ };

typedef struct {
    uint64_t of[LANE_COUNT]; /* the first is 0 */
} LaneVector;

typedef struct {
    enum { LANES_UNSET, LANES_KNOWN, LANES_UNKNOWN } state;
    unsigned alignment;
    uint64_t constant;
    const LaneVector *offsets, *scaled; /* NULL for all zeros */
} Lanes;

static inline bool lanes_are_uniform(const Lanes *lanes) {
    return lanes->state == LANES_KNOWN && !lanes->offsets && !lanes->scaled;
}

static inline bool lanes_are_exact(const Lanes *lanes) {
    return lanes->state == LANES_KNOWN && lanes->alignment == EXACTLY && !lanes->scaled;
}

static inline uint64_t lane_of(const LaneVector *vector, unsigned lane) {
    return vector ? vector->of[lane] : 0;
}

/* Its known part in that lane. */
static inline uint64_t lanes_at(const Lanes *lanes, unsigned lane) {
    return lanes->constant + lane_of(lanes->offsets, lane);
}

/* ---- lane_arithmetic.c. Numbers are kept sign-extended from their width. */

static inline Lanes lanes_unknown(void) { return (Lanes){.state = LANES_UNKNOWN}; }
static inline Lanes lanes_uniform(unsigned alignment, uint64_t constant) {
    return (Lanes){.state = LANES_KNOWN, .alignment = alignment, .constant = constant};
}
Lanes lanes_from(Arena *arena, unsigned alignment, const uint64_t values[LANE_COUNT]);
Lanes lanes_join(const Lanes *left, const Lanes *right);
bool lanes_equal(const Lanes *left, const Lanes *right);
/* These take known operands. A signed division or remainder is followed only if it is exact. */
Lanes lanes_binary(Arena *arena, IntegerOperation operation, unsigned width, const Lanes *left,
                   const Lanes *right);
Lanes lanes_compare(Arena *arena, uint32_t relation, unsigned width, const Lanes *left,
                    const Lanes *right);
Lanes lanes_resize(Arena *arena, unsigned from, unsigned to, bool is_signed, const Lanes *lanes);

/* ---- lanes.c */

/* By value, for any warp or only for the first warp of the first block. */
Lanes *lanes_compute(Arena *arena, const Kernel *kernel, bool of_first_warp);
/* Unknown where lanes may have left the loop that defines it at different times. */
Lanes lanes_seen_from(const Kernel *kernel, const Lanes *all, ValueId value, BlockId block);
/* The bits of an integer, 64 for a pointer, and 0 for anything else. */
unsigned kernel_width(const Kernel *kernel, ValueId value);

/* ---- branches.c */

typedef struct {
    const Kernel *kernel;
    const Lanes *any, *first; /* by value: in any warp, and in the first */
} WarpValues;

BranchSplit branch_split(const WarpValues *values, StatementId branch);
/* By block, a bit for each lane that may run it in the first warp. */
uint32_t *branches_find_active_lanes(Arena *arena, const WarpValues *values);

/* ---- places.c */

/* Where a value points. Equal signatures mean equal values within a thread, and their difference is
 * that of the values if that is a small constant. */
typedef struct {
    GpuPointer pointer;
    uint32_t signature;
} GpuPlace;

GpuPlace *places_compute(Arena *arena, const Kernel *kernel); /* by value */

/* ---- races.c: sets is_unordered. addresses has the address of each statement that accesses. */
void races_find(Arena *arena, const Kernel *kernel, const GpuPlace *places,
                const ValueId *addresses, GpuFacts *facts);
