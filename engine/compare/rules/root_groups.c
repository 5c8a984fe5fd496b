/* root_groups.c: one instability shows in callers, in callees that get other arguments, and as
 * larger code and more allocations. This gives all those drafts the one at the root as their
 * leader.
 *
 * A *node* is a function at all its stages. Each root, the strongest first, claims the nodes that
 * calls connect with it through changed code. A root in a node that a stronger one has claimed is
 * only a consequence of that. */
#include "engine/compare/rules/roots.h"

typedef struct {
    HandleVector neighbours;
    uint32_t leader; /* a draft, or TABLE_NONE */
} Node;

typedef struct {
    Judge *judge;
    Arena *arena;
    HandleMap numbers; /* from a module and a function's key */
    VECTOR(Node) nodes;
    HandleMap leaders; /* from a root's key to a draft */
} Graph;

static uint32_t node_of(Graph *graph, Text module, Text key) {
    const uint64_t hash = hash_of(key, hash_of(module, 0));
    if (handle_map_get(&graph->numbers, hash) == TABLE_NONE) {
        handle_map_set(graph->arena, &graph->numbers, hash, graph->nodes.count);
        VECTOR_PUSH(graph->arena, &graph->nodes, (Node){.leader = TABLE_NONE});
    }
    return handle_map_get(&graph->numbers, hash);
}

static Node *node_of_draft(Graph *graph, const Draft *draft) {
    const uint32_t number = node_of(graph, draft->finding.function.module, draft->key);
    return &graph->nodes.items[number];
}

static void connect_callees(Graph *graph, const ItemPair *pair) {
    const ItemRef caller = pair->after;
    for (uint32_t i = 0; i < caller.item->callee_count; i++) {
        const ItemPair *callee = comparison_resolve(graph->judge->comparison, SIDE_AFTER, caller,
                                                    caller.item->callees[i]);
        if (!callee || !status_changes_code_or_facts(callee->status))
            continue;
        const uint32_t from = node_of(graph, caller.file->module, caller.item->key);
        const uint32_t to = node_of(graph, callee->after.file->module, callee->after.item->key);
        VECTOR_PUSH(graph->arena, &graph->nodes.items[from].neighbours, to);
        VECTOR_PUSH(graph->arena, &graph->nodes.items[to].neighbours, from);
    }
}

/* Lower leads: a box is a cause of an unstable type, and that a cause of a dynamic call. */
static int rank_of(const Draft *draft) {
    const bool is_at_root = text_equal(draft->key, draft->root->pair->after.item->key);
    const int by_rule = draft->rule == RULE_BOX_NEW ? 0 : draft->rule == RULE_TYPE_UNSTABLE ? 1 : 4;
    return by_rule + (is_at_root ? 0 : 2);
}

/* Of one function, the earliest stage is closest to the source. */
static int compare_drafts(const void *left, const void *right) {
    const Draft *a = *(const Draft *const *)left, *b = *(const Draft *const *)right;
    if (a->root->strength != b->root->strength)
        return a->root->strength > b->root->strength ? -1 : 1;
    if (rank_of(a) != rank_of(b))
        return rank_of(a) - rank_of(b);
    const int order =
        stage_compare(&a->root->pair->after.file->stage, &b->root->pair->after.file->stage);
    return order ? order : (a > b) - (a < b);
}

static void lead(Judge *judge, Draft *draft) {
    const Root *root = draft->root;
    Finding *finding = &draft->finding;
    if (text_equal(finding->function.symbol, root->pair->after.item->symbol))
        finding->statement = root->statement;
    finding->source_file = root->file;
    finding->source_line = root->line;
    if (draft->rule == RULE_TYPE_UNSTABLE || root->declared.length)
        finding->cause =
            arena_format(judge->arena, "%s%s%.*s", root->explanation.bytes,
                         finding->cause.length ? " " : "", TEXT_FORMAT(finding->cause));
    draft_quote_edit(judge, draft, &root->edit);
    if (root->declared.length)
        draft->edit = arena_format(judge->arena, "%.*s:%u", TEXT_FORMAT(root->file), root->line);
}

static void choose_leader(Graph *graph, Draft *draft, HandleVector *claimed) {
    Judge *judge = graph->judge;
    const uint32_t number = node_of(graph, draft->finding.function.module, draft->key);
    const uint32_t of_node = graph->nodes.items[number].leader;
    uint32_t leader = handle_map_get(&graph->leaders, root_key(draft->root));
    if (leader == TABLE_NONE)
        leader = of_node;
    if (leader == TABLE_NONE) {
        leader = (uint32_t)(draft - judge->drafts.items);
        lead(judge, draft);
    }
    handle_map_set(graph->arena, &graph->leaders, root_key(draft->root), leader);
    draft->leader = leader + 1;
    if (of_node != TABLE_NONE)
        return;
    graph->nodes.items[number].leader = leader;
    VECTOR_PUSH(graph->arena, claimed, number);
}

/* Breadth first, so that each node goes to the nearest root. */
static void claim_neighbours(Graph *graph, HandleVector *claimed) {
    for (uint32_t i = 0; i < claimed->count; i++) {
        const Node *node = &graph->nodes.items[claimed->items[i]];
        for (uint32_t j = 0; j < node->neighbours.count; j++) {
            Node *neighbour = &graph->nodes.items[node->neighbours.items[j]];
            if (neighbour->leader != TABLE_NONE)
                continue;
            neighbour->leader = node->leader;
            VECTOR_PUSH(graph->arena, claimed, node->neighbours.items[j]);
        }
    }
    claimed->count = 0;
}

/* An error cannot be folded under a warning, so a slowdown only points at its root. */
static void attach_consequence(Graph *graph, Draft *draft) {
    Judge *judge = graph->judge;
    if (draft->root || draft->rule == RULE_COUNT || rule_defaults[draft->rule].topic != TOPIC_COST)
        return;
    const uint32_t number = node_of_draft(graph, draft)->leader;
    const Draft *leader = number == TABLE_NONE ? NULL : &judge->drafts.items[number];
    if (!leader || (draft->edit.length && !text_equal(draft->edit, leader->edit)))
        return;
    /* Code often shrinks when a dynamic call takes the place of what was inlined. */
    draft->is_withdrawn = draft->rule == RULE_IMPROVED && !draft->finding.case_name.length;
    if (draft->rule == RULE_IMPROVED)
        return;
    if (!severity_is_worse(draft->finding.severity, leader->finding.severity)) {
        draft->leader = number + 1;
        return;
    }
    draft->finding.source_file = leader->finding.source_file;
    draft->finding.source_line = leader->finding.source_line;
    draft->edit = leader->edit;
    draft_explain(judge, draft, "See the %.*s in %s.", TEXT_FORMAT(leader->finding.rule),
                  BRIEF(judge, leader->finding.display));
}

void roots_group(Judge *judge) {
    SCOPED(arena_release) Arena arena = {0};
    Graph graph = {.judge = judge, .arena = &arena};
    VECTOR(Draft *) traced = {0};
    for (uint32_t i = 0; i < judge->drafts.count; i++) {
        Draft *draft = &judge->drafts.items[i];
        if (draft->root && !finding_is_ignored(judge->settings, &draft->finding))
            VECTOR_PUSH(&arena, &traced, draft);
    }
    if (!traced.count)
        return;
    VECTOR_SORT(&traced, compare_drafts);
    for (uint32_t i = 0; i < judge->comparison->pairs.count; i++)
        if (judge->comparison->pairs.items[i].after.item)
            connect_callees(&graph, &judge->comparison->pairs.items[i]);
    HandleVector claimed = {0};
    for (uint32_t i = 0; i < traced.count; i++) {
        choose_leader(&graph, traced.items[i], &claimed);
        if (i + 1 == traced.count ||
            traced.items[i + 1]->root->strength != traced.items[i]->root->strength)
            claim_neighbours(&graph, &claimed);
    }
    for (uint32_t i = 0; i < judge->drafts.count; i++)
        attach_consequence(&graph, &judge->drafts.items[i]);
}
