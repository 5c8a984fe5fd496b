/* call_tree.c: a function's steps are shared among its callers in proportion to their calls, as in
 * gprof. A call that closes a circle is left out, so recursion counts in the first frame. Calls
 * that no arc explains, which came through a pointer or from uncounted code, start a path.
 *
 * A function keeps only its few heaviest paths, so the tree is linear in the functions and arcs. */
#include "engine/run/native/native.h"

enum { MOST_PATHS = 8 };
static const double least_share = 0.01;

/* A way to reach a function. */
typedef struct {
    uint32_t parent; /* a node, or UINT32_MAX */
    double weight;
} CallPath;

typedef struct {
    uint32_t first_arc, next_arc, end_arc; /* those that it is the caller of */
    uint64_t explained_calls;
    bool is_visited, is_placed;
    CallPath paths[MOST_PATHS]; /* heaviest first */
    uint32_t path_count;
} TreeFunction;

typedef struct {
    Arena *scratch;
    const CallArc *arcs;
    TreeFunction *functions;
    HandleVector postorder;
} TreeBuilder;

static void visit_from(TreeBuilder *builder, uint32_t root, uint32_t *stack) {
    if (builder->functions[root].is_visited)
        return;
    builder->functions[root].is_visited = true;
    uint32_t depth = 0;
    stack[depth++] = root;
    while (depth > 0) {
        TreeFunction *top = &builder->functions[stack[depth - 1]];
        if (top->next_arc == top->end_arc) {
            const uint32_t finished = stack[--depth];
            VECTOR_PUSH(builder->scratch, &builder->postorder, finished);
            continue;
        }
        const uint32_t callee = builder->arcs[top->next_arc++].callee;
        if (!builder->functions[callee].is_visited)
            stack[depth++] = callee;
        builder->functions[callee].is_visited = true;
    }
}

static void offer_path(TreeFunction *function, CallPath path) {
    uint32_t at = function->path_count;
    if (at < MOST_PATHS)
        function->path_count++;
    for (; at > 0 && function->paths[at - 1].weight < path.weight; at--)
        if (at < MOST_PATHS)
            function->paths[at] = function->paths[at - 1];
    if (at < MOST_PATHS)
        function->paths[at] = path;
}

/* Drops the paths that are too light to see, and makes the weights of the rest add up to 1. */
static void settle_paths(TreeFunction *function) {
    if (!function->path_count)
        offer_path(function, (CallPath){UINT32_MAX, 1});
    while (function->paths[function->path_count - 1].weight <
           least_share * function->paths[0].weight)
        function->path_count--;
    double total = 0;
    for (uint32_t i = 0; i < function->path_count; i++)
        total += function->paths[i].weight;
    for (uint32_t i = 0; i < function->path_count; i++)
        function->paths[i].weight /= total;
}

/* Adds the function's nodes, and offers each to its callees. */
static void place_function(TreeBuilder *builder, uint32_t index, RunProfile *profile) {
    TreeFunction *function = &builder->functions[index];
    const uint64_t steps = profile->functions[index].steps;
    function->is_placed = true;
    settle_paths(function);
    CallNode *heaviest = &profile->calls[profile->call_count];
    for (uint32_t i = 0; i < function->path_count; i++) {
        const CallPath *path = &function->paths[i];
        const uint32_t node = profile->call_count++;
        const uint64_t share = i == 0 ? steps : (uint64_t)((double)steps * path->weight);
        profile->calls[node] = (CallNode){path->parent, index, share};
        if (i > 0)
            heaviest->steps -= share;
        for (uint32_t j = function->first_arc; j < function->end_arc; j++) {
            const CallArc *arc = &builder->arcs[j];
            if (!builder->functions[arc->callee].is_placed)
                offer_path(&builder->functions[arc->callee],
                           (CallPath){node, path->weight * (double)arc->count});
        }
    }
}

void call_tree_estimate(Arena *arena, const CallArcList *arcs, RunProfile *profile) {
    SCOPED(arena_release) Arena scratch = {0};
    const uint32_t count = profile->function_count;
    TreeBuilder builder = {&scratch, arcs->items, ARENA_ARRAY(&scratch, TreeFunction, count)};
    for (uint32_t i = 0; i < arcs->count; i++) {
        TreeFunction *caller = &builder.functions[arcs->items[i].caller];
        if (!caller->end_arc)
            caller->first_arc = caller->next_arc = i;
        caller->end_arc = i + 1;
        builder.functions[arcs->items[i].callee].explained_calls += arcs->items[i].count;
    }

    /* A circle is entered where the program entered it: from the start of a path. */
    uint32_t *stack = arena_handle_array(&scratch, count);
    for (uint32_t i = 0; i < count; i++) {
        TreeFunction *function = &builder.functions[i];
        const uint64_t calls = profile->functions[i].calls;
        if (calls > function->explained_calls)
            offer_path(function,
                       (CallPath){UINT32_MAX, (double)(calls - function->explained_calls)});
        if (!function->explained_calls)
            visit_from(&builder, i, stack);
    }
    for (uint32_t i = 0; i < count; i++)
        if (builder.functions[i].path_count)
            visit_from(&builder, i, stack);
    for (uint32_t i = 0; i < count; i++)
        visit_from(&builder, i, stack);

    profile->calls = ARENA_ARRAY(arena, CallNode, (size_t)count * MOST_PATHS);
    for (uint32_t i = count; i-- > 0;)
        place_function(&builder, builder.postorder.items[i], profile);
}
