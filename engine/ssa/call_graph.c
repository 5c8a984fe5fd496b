/* call_graph.c: gathers the calls, and orders them by a search from a root that calls all. */
#include "engine/ssa/call_graph.h"

typedef struct {
    VECTOR(CallSite) sites;
    PairVector by_callee, edges;
    FunctionId *last_caller;
} Calls;

static void gather(Arena *arena, FunctionId caller, const Uses *uses, Calls *calls) {
    for (StatementId id = 0; id < uses->statement_count; id++) {
        const SsaStatement statement = uses_statement(uses, id);
        if (!statement.calls)
            continue;
        VECTOR_PUSH(arena, &calls->by_callee, (Pair){statement.callee, calls->sites.count});
        VECTOR_PUSH(arena, &calls->sites, (CallSite){caller, id});
        if (calls->last_caller[statement.callee] != caller)
            VECTOR_PUSH(arena, &calls->edges, (Pair){caller, statement.callee});
        calls->last_caller[statement.callee] = caller;
    }
}

void call_graph_compute(Arena *arena, const SsaFunction *functions, uint32_t count,
                        CallGraph *graph) {
    const FunctionId root = count;
    Calls calls = {.last_caller = arena_handle_array(arena, count)};
    graph->order = arena_handle_array(arena, count);
    for (FunctionId function = 0; function < count; function++) {
        gather(arena, function, &functions[function].uses, &calls);
        VECTOR_PUSH(arena, &calls.edges, (Pair){root, function});
    }
    Graph rooted;
    lists_group(arena, &calls.edges, count + 1, &graph->callees);
    lists_invert(arena, &graph->callees, count, count, &graph->callers);
    lists_group(arena, &calls.by_callee, count, &graph->sites_by_callee);
    graph_from_lists(arena, count + 1, graph->callees, root, &rooted);
    graph->sites = calls.sites.items;
    for (uint32_t i = 0; i < count; i++)
        graph->order[i] = rooted.postorder[count - 1 - i];
}
