/* graph.c: lists of handles, and the depth-first search. */
#include "engine/ssa/flow/graph.h"

/* Lists are filled by counting into starts[key + 2], summing, then writing through
 * starts[key + 1], which leaves every start in its place. */
static void lists_allocate(Arena *arena, uint32_t key_count, uint32_t total, Lists *lists) {
    lists->starts = ARENA_ARRAY(arena, uint32_t, (size_t)key_count + 2);
    lists->ids = arena_allocate(arena, (size_t)total * sizeof *lists->ids);
}

static void lists_sum(Lists *lists, uint32_t key_count) {
    for (uint32_t key = 0; key < key_count; key++)
        lists->starts[key + 2] += lists->starts[key + 1];
}

void lists_group(Arena *arena, const PairVector *pairs, uint32_t key_count, Lists *lists) {
    lists_allocate(arena, key_count, pairs->count, lists);
    for (uint32_t i = 0; i < pairs->count; i++) {
        assert(pairs->items[i].key < key_count);
        lists->starts[pairs->items[i].key + 2]++;
    }
    lists_sum(lists, key_count);
    for (uint32_t i = 0; i < pairs->count; i++)
        lists->ids[lists->starts[pairs->items[i].key + 1]++] = pairs->items[i].id;
}

void lists_invert(Arena *arena, const Lists *lists, uint32_t key_count, uint32_t id_count,
                  Lists *inverse) {
    const uint32_t total = lists->starts[key_count];
    lists_allocate(arena, id_count, total, inverse);
    for (uint32_t i = 0; i < total; i++) {
        assert(lists->ids[i] < id_count);
        inverse->starts[lists->ids[i] + 2]++;
    }
    lists_sum(inverse, id_count);
    for (uint32_t key = 0; key < key_count; key++)
        for (uint32_t i = lists->starts[key]; i < lists->starts[key + 1]; i++)
            inverse->ids[inverse->starts[lists->ids[i] + 1]++] = key;
}

/* The parents serve as the stack, and last_descendant counts an open block's untried edges. */
static void search(Graph *graph, BlockId root) {
    uint32_t finished = 0;
    BlockId current = NO_BLOCK, found = root;
    do {
        if (found != NO_BLOCK && !graph_reaches(graph, found)) {
            graph->parent[found] = current;
            graph->number[found] = graph->reached_count;
            graph->preorder[graph->reached_count++] = found;
            graph->last_descendant[found] = graph_successors(graph, found).count;
            current = found;
        }
        if (graph->last_descendant[current] > 0) {
            found = graph_successors(graph, current).ids[--graph->last_descendant[current]];
        } else {
            graph->last_descendant[current] = graph->reached_count - 1;
            graph->postorder[finished++] = current;
            current = graph->parent[current];
            found = NO_BLOCK;
        }
    } while (current != NO_BLOCK);
}

void graph_from_lists(Arena *arena, uint32_t count, Lists successors, BlockId root, Graph *graph) {
    *graph = (Graph){.block_count = count,
                     .successors = successors,
                     .preorder = arena_handle_array(arena, count),
                     .postorder = arena_handle_array(arena, count),
                     .number = arena_handle_array(arena, count),
                     .last_descendant = arena_handle_array(arena, count),
                     .parent = arena_handle_array(arena, count)};
    lists_invert(arena, &successors, count, count, &graph->predecessors);
    if (count)
        search(graph, root);
}

void graph_from_cfg(Arena *arena, Cfg cfg, Graph *graph) {
    const uint32_t count = cfg.ops->block_count(cfg.function);
    uint32_t total = 0;
    for (BlockId block = 0; block < count; block++)
        total += cfg.ops->successors(cfg.function, block).count;
    Lists lists;
    lists_allocate(arena, count, total, &lists);
    for (BlockId block = 0; block < count; block++) {
        const BlockSpan successors = cfg.ops->successors(cfg.function, block);
        for (uint32_t i = 0; i < successors.count; i++)
            lists.ids[lists.starts[block] + i] = successors.ids[i];
        lists.starts[block + 1] = lists.starts[block] + successors.count;
    }
    graph_from_lists(arena, count, lists, 0, graph);
}

bool graph_branches(const Graph *graph, BlockId block) {
    const BlockSpan successors = graph_successors(graph, block);
    for (uint32_t i = 1; i < successors.count; i++)
        if (successors.ids[i] != successors.ids[0])
            return true;
    return false;
}
