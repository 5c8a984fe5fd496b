/* construction.h: SSA form for code whose variables are assigned more than once.
 *
 * Phis go to the iterated dominance frontier of a variable's assignments, where it is live. Then a
 * walk of the dominator tree gives each read its definition. Everything lives in the given arena.
 */
#pragma once

#include "engine/ssa/flow/dominators.h"

#define NO_DEFINITION UINT32_MAX

/* One read or assignment of a variable. */
typedef struct {
    uint32_t variable;
    BlockId block;
    bool assigns;
} Mention;

typedef struct {
    uint32_t variable;
    uint32_t *definitions; /* for each predecessor of its block, in the graph's order */
} PlacedPhi;

/* A *definition* is the index of a mention that assigns, or mention_count plus that of a phi. */
typedef struct {
    uint32_t *definitions; /* by mention that reads; NO_DEFINITION if none reaches it */
    PlacedPhi *phis;
    uint32_t phi_count;
    Lists phis_of_block;
} Construction;

/* The mentions of one block stand together, in the order in which they happen. */
void construction_compute(Arena *arena, const Graph *graph, const Dominators *dominators,
                          const Mention *mentions, uint32_t mention_count, uint32_t variable_count,
                          Construction *construction);
