/* dominators.h: dominator and post-dominator trees, in O(edges log blocks). They live in the arena
 * they are given. */
#pragma once

#include "engine/ssa/flow/graph.h"

typedef struct {
    /* NO_BLOCK for the entry and for an unreachable block; in a post-dominator tree, for a block
     * that only the virtual exit post-dominates. */
    BlockId *parent;
    /* Each block's place in a preorder of the tree, or NO_BLOCK if it is not in the tree; and how
     * many blocks its subtree has. */
    uint32_t *number, *size;
} Dominators;

void dominators_compute(Arena *arena, const Graph *graph, Dominators *tree);
/* Every block without successors, and one of each infinite loop, leads to a virtual exit. */
void post_dominators_compute(Arena *arena, const Graph *graph, Dominators *tree);

/* A block of the tree dominates itself. False if either is not in the tree. */
static inline bool dominates(const Dominators *tree, BlockId above, BlockId below) {
    return tree->number[below] - tree->number[above] < tree->size[above];
}
static inline bool strictly_dominates(const Dominators *tree, BlockId above, BlockId below) {
    return above != below && dominates(tree, above, below);
}
