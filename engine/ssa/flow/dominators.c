/* dominators.c: Lengauer and Tarjan's algorithm with path compression. It works on preorder
 * numbers, in which an ancestor is always less than its descendants. */
#include "engine/ssa/flow/dominators.h"

#define NONE UINT32_MAX

typedef struct {
    uint32_t semi, idom;
    uint32_t ancestor, best; /* the forest of nodes already visited */
    uint32_t bucket, next;   /* the nodes whose semidominator this is */
    uint32_t below;          /* the way back down a path that is being compressed */
} Node;

/* The node of least semidominator between start and the root of its tree, the root aside. */
static uint32_t evaluate(Node *nodes, uint32_t start) {
    if (nodes[start].ancestor == NONE)
        return start;
    uint32_t top = start;
    for (; nodes[nodes[top].ancestor].ancestor != NONE; top = nodes[top].ancestor)
        nodes[nodes[top].ancestor].below = top;
    for (; top != start; top = nodes[top].below) {
        Node *child = &nodes[nodes[top].below];
        if (nodes[nodes[top].best].semi < nodes[child->best].semi)
            child->best = nodes[top].best;
        child->ancestor = nodes[top].ancestor;
    }
    return nodes[start].best;
}

static void find_immediate_dominators(const Graph *graph, Node *nodes) {
    for (uint32_t i = 0; i < graph->reached_count; i++)
        nodes[i] = (Node){.semi = i, .ancestor = NONE, .best = i, .bucket = NONE};
    for (uint32_t i = graph->reached_count; i-- > 1;) {
        const BlockSpan predecessors = graph_predecessors(graph, graph->preorder[i]);
        for (uint32_t k = 0; k < predecessors.count; k++) {
            if (!graph_reaches(graph, predecessors.ids[k]))
                continue;
            const uint32_t semi = nodes[evaluate(nodes, graph->number[predecessors.ids[k]])].semi;
            if (semi < nodes[i].semi)
                nodes[i].semi = semi;
        }
        nodes[i].next = nodes[nodes[i].semi].bucket;
        nodes[nodes[i].semi].bucket = i;
        const uint32_t parent = graph->number[graph->parent[graph->preorder[i]]];
        nodes[i].ancestor = parent;
        for (uint32_t node = nodes[parent].bucket; node != NONE; node = nodes[node].next) {
            const uint32_t best = evaluate(nodes, node);
            nodes[node].idom = nodes[best].semi < nodes[node].semi ? best : parent;
        }
        nodes[parent].bucket = NONE;
    }
    for (uint32_t i = 1; i < graph->reached_count; i++)
        if (nodes[i].idom != nodes[i].semi)
            nodes[i].idom = nodes[nodes[i].idom].idom;
}

void dominators_compute(Arena *arena, const Graph *graph, Dominators *tree) {
    Node *nodes = ARENA_ARRAY(arena, Node, graph->reached_count);
    *tree = (Dominators){.parent = arena_handle_array(arena, graph->block_count),
                         .number = arena_handle_array(arena, graph->block_count),
                         .size = ARENA_ARRAY(arena, uint32_t, graph->block_count)};
    find_immediate_dominators(graph, nodes);
    for (uint32_t i = graph->reached_count; i-- > 0;) {
        const BlockId block = graph->preorder[i];
        tree->size[block]++;
        if (i > 0) {
            tree->parent[block] = graph->preorder[nodes[i].idom];
            tree->size[tree->parent[block]] += tree->size[block];
        }
    }
    /* From here on, `next` holds the first number that is free below each node. */
    for (uint32_t i = 0; i < graph->reached_count; i++) {
        const BlockId block = graph->preorder[i];
        tree->number[block] = i > 0 ? nodes[nodes[i].idom].next : 0;
        if (i > 0)
            nodes[nodes[i].idom].next += tree->size[block];
        nodes[i].next = tree->number[block] + 1;
    }
}

typedef struct {
    const Graph *graph;
    uint8_t *marks; /* the last round in which each block was found */
    BlockId *stack;
} Flood;

/* Marks the blocks that lead to start and were not found in this round or a later one. */
static bool flood_backwards(Flood *flood, BlockId start, uint8_t round) {
    if (flood->marks[start] >= round)
        return false;
    uint32_t count = 0;
    flood->marks[start] = round;
    flood->stack[count++] = start;
    while (count > 0) {
        const BlockSpan predecessors = graph_predecessors(flood->graph, flood->stack[--count]);
        for (uint32_t i = 0; i < predecessors.count; i++) {
            if (flood->marks[predecessors.ids[i]] < round) {
                flood->marks[predecessors.ids[i]] = round;
                flood->stack[count++] = predecessors.ids[i];
            }
        }
    }
    return true;
}

/* Writes the blocks that lead to the virtual exit, and returns how many. Of the candidates that
 * cover the rest of the graph, those that lead to a later one are in no final loop. */
static uint32_t find_exits(Flood *flood, BlockId *candidates, BlockId *exits) {
    enum { CANDIDATE = 1, SETTLED };
    const uint32_t block_count = flood->graph->block_count;
    uint32_t count = 0, candidate_count = 0;
    for (BlockId block = 0; block < block_count; block++)
        if (!graph_successors(flood->graph, block).count && flood_backwards(flood, block, SETTLED))
            exits[count++] = block;
    for (BlockId block = block_count; block-- > 0;)
        if (flood_backwards(flood, block, CANDIDATE))
            candidates[candidate_count++] = block;
    while (candidate_count-- > 0)
        if (flood_backwards(flood, candidates[candidate_count], SETTLED))
            exits[count++] = candidates[candidate_count];
    return count;
}

void post_dominators_compute(Arena *arena, const Graph *graph, Dominators *tree) {
    const uint32_t count = graph->block_count, edges = graph->predecessors.starts[count];
    const BlockId virtual_exit = count;
    Flood flood = {.graph = graph,
                   .marks = ARENA_ARRAY(arena, uint8_t, count),
                   .stack = arena_handle_array(arena, count)};
    BlockId *candidates = arena_handle_array(arena, count);
    const Lists backwards = {arena_handle_array(arena, (size_t)count + 2),
                             arena_handle_array(arena, (size_t)edges + count)};
    memcpy(backwards.starts, graph->predecessors.starts, ((size_t)count + 1) * sizeof(uint32_t));
    memcpy(backwards.ids, graph->predecessors.ids, edges * sizeof(BlockId));
    backwards.starts[count + 1] = edges + find_exits(&flood, candidates, backwards.ids + edges);
    Graph reversed;
    graph_from_lists(arena, count + 1, backwards, virtual_exit, &reversed);
    dominators_compute(arena, &reversed, tree);
    for (BlockId block = 0; block < count; block++)
        if (tree->parent[block] == virtual_exit)
            tree->parent[block] = NO_BLOCK;
}
