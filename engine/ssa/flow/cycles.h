/* cycles.h: the nest of a function's cycles, irreducible ones too, or of its natural loops; both
 * as LLVM defines them. Nearly linear in blocks, edges and entries. A nest lives in the arena it
 * is given. */
#pragma once

#include "engine/ssa/flow/dominators.h"

typedef struct {
    BlockId header;
    CycleId parent;    /* or NO_CYCLE */
    CycleId end;       /* its descendants are the cycles after it and before this one */
    uint32_t depth;    /* the outermost is 1 */
    BlockSpan blocks;  /* part of the nest's order: the header first, children's blocks included */
    BlockSpan entries; /* the header first; one means reducible */
} Cycle;

typedef struct {
    Cycle *cycles; /* in the order of their headers */
    uint32_t count;
    CycleId *innermost; /* for each block, or NO_CYCLE */
    bool irreducible;   /* some cycle is */
    /* The reachable blocks, with each cycle's together. In a nest of cycles, every edge goes
     * forwards unless it returns to the header of a cycle that holds its source. */
    BlockSpan order;
    uint32_t *position; /* each block's place in that order; NO_BLOCK if unreachable */
} Nest;

void cycles_compute(Arena *arena, const Graph *graph, Nest *nest);
void loops_compute(Arena *arena, const Graph *graph, const Dominators *dominators, Nest *nest);

/* NO_CYCLE stands for the whole function, which contains every block. */
static inline bool nest_contains(const Nest *nest, CycleId cycle, BlockId block) {
    return cycle == NO_CYCLE ||
           (nest->innermost[block] >= cycle && nest->innermost[block] < nest->cycles[cycle].end);
}
static inline uint32_t nest_depth(const Nest *nest, CycleId cycle) {
    return cycle == NO_CYCLE ? 0 : nest->cycles[cycle].depth;
}
/* The cycle whose header is block, or NO_CYCLE. */
static inline CycleId nest_headed_by(const Nest *nest, BlockId block) {
    const CycleId cycle = nest->innermost[block];
    return cycle != NO_CYCLE && nest->cycles[cycle].header == block ? cycle : NO_CYCLE;
}
