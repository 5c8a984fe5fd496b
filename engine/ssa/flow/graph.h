/* graph.h: a directed graph in flat arrays, with its edges both ways and a depth-first search.
 * Every analysis of control flow starts from one. Everything here is O(nodes + edges), and lives in
 * the arena it is given. */
#pragma once

#include <assert.h>

#include "engine/base/vector.h"
#include "engine/ssa/cfg.h"

/* A list of handles for each key: ids[starts[key]] .. ids[starts[key + 1] - 1]. */
typedef struct {
    uint32_t *starts, *ids;
} Lists;

typedef struct {
    uint32_t key, id;
} Pair;

typedef VECTOR(Pair) PairVector;

static inline BlockSpan lists_get(const Lists *lists, uint32_t key) {
    return (BlockSpan){lists->ids + lists->starts[key],
                       lists->starts[key + 1] - lists->starts[key]};
}

/* Each list keeps the order of its pairs. */
void lists_group(Arena *arena, const PairVector *pairs, uint32_t key_count, Lists *lists);
/* For each id, the keys whose lists hold it, in order and as often as they do. */
void lists_invert(Arena *arena, const Lists *lists, uint32_t key_count, uint32_t id_count,
                  Lists *inverse);

typedef struct {
    uint32_t block_count;
    Lists successors, predecessors; /* duplicates stay */
    /* The search from the root, which takes successors last to first, as LLVM's cycles do. */
    uint32_t reached_count;
    BlockId *preorder, *postorder; /* the blocks that it reached */
    uint32_t *number;              /* each block's place in preorder; NO_BLOCK if unreachable */
    uint32_t *last_descendant;     /* the highest number in each block's subtree */
    BlockId *parent;
} Graph;

void graph_from_cfg(Arena *arena, Cfg cfg, Graph *graph);
/* Borrows successors. */
void graph_from_lists(Arena *arena, uint32_t count, Lists successors, BlockId root, Graph *graph);

static inline BlockSpan graph_successors(const Graph *graph, BlockId block) {
    return lists_get(&graph->successors, block);
}
static inline BlockSpan graph_predecessors(const Graph *graph, BlockId block) {
    return lists_get(&graph->predecessors, block);
}
static inline bool graph_reaches(const Graph *graph, BlockId block) {
    assert(block < graph->block_count);
    return graph->number[block] != NO_BLOCK;
}
/* Whether the block has at least two different successors. */
bool graph_branches(const Graph *graph, BlockId block);
