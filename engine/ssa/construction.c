/* construction.c: pruned SSA form, after Cytron, Ferrante, Rosen, Wegman and Zadeck. */
#include "engine/ssa/construction.h"

typedef struct {
    Arena *arena;
    const Graph *graph;
    const Dominators *dominators;
    const Mention *mentions;
    uint32_t mention_count;
    Lists frontiers, of_variable, of_block;
    /* By block: the latest variable for which this holds there. */
    uint32_t *assigned, *live, *placed;
    HandleVector pending;
    VECTOR(PlacedPhi) phis;
    PairVector phi_blocks;
} Builder;

static void find_frontiers(Builder *builder) {
    const Graph *graph = builder->graph;
    const BlockId *parent = builder->dominators->parent;
    uint32_t *latest = arena_handle_array(builder->arena, graph->block_count);
    PairVector pairs = {0};
    for (BlockId join = 0; join < graph->block_count; join++) {
        const BlockSpan sources = graph_predecessors(graph, join);
        for (uint32_t i = 0; i < sources.count; i++) {
            if (!graph_reaches(graph, sources.ids[i]))
                continue;
            for (BlockId block = sources.ids[i]; block != parent[join] && latest[block] != join;
                 block = parent[block]) {
                latest[block] = join;
                VECTOR_PUSH(builder->arena, &pairs, (Pair){block, join});
            }
        }
    }
    lists_group(builder->arena, &pairs, graph->block_count, &builder->frontiers);
}

static void mark_live(Builder *builder, uint32_t variable, BlockId block) {
    if (builder->live[block] == variable)
        return;
    builder->live[block] = variable;
    VECTOR_PUSH(builder->arena, &builder->pending, block);
}

/* Marks the blocks at whose start it is live, and those that assign it. */
static void find_live_blocks(Builder *builder, uint32_t variable, BlockSpan mentions) {
    for (uint32_t i = 0; i < mentions.count; i++) {
        const Mention *mention = &builder->mentions[mentions.ids[i]];
        if (mention->assigns)
            builder->assigned[mention->block] = variable;
        else if (builder->assigned[mention->block] != variable)
            mark_live(builder, variable, mention->block);
    }
    while (builder->pending.count) {
        const BlockId block = builder->pending.items[--builder->pending.count];
        const BlockSpan sources = graph_predecessors(builder->graph, block);
        for (uint32_t i = 0; i < sources.count; i++)
            if (builder->assigned[sources.ids[i]] != variable)
                mark_live(builder, variable, sources.ids[i]);
    }
}

static void add_phi(Builder *builder, uint32_t variable, BlockId block) {
    const uint32_t count = graph_predecessors(builder->graph, block).count;
    VECTOR_PUSH(builder->arena, &builder->phi_blocks, (Pair){block, builder->phis.count});
    VECTOR_PUSH(builder->arena, &builder->phis,
                (PlacedPhi){variable, arena_handle_array(builder->arena, count)});
}

static void place_phis(Builder *builder, uint32_t variable, BlockSpan mentions) {
    find_live_blocks(builder, variable, mentions);
    for (uint32_t i = 0; i < mentions.count; i++)
        if (builder->mentions[mentions.ids[i]].assigns)
            VECTOR_PUSH(builder->arena, &builder->pending,
                        builder->mentions[mentions.ids[i]].block);
    while (builder->pending.count) {
        const BlockId block = builder->pending.items[--builder->pending.count];
        const BlockSpan frontier = lists_get(&builder->frontiers, block);
        for (uint32_t i = 0; i < frontier.count; i++) {
            const BlockId join = frontier.ids[i];
            if (builder->placed[join] == variable || builder->live[join] != variable)
                continue;
            builder->placed[join] = variable;
            add_phi(builder, variable, join);
            VECTOR_PUSH(builder->arena, &builder->pending, join);
        }
    }
}

/* Most variables have one assignment, which dominates their reads, and so need no phi. */
static bool needs_phis(const Builder *builder, BlockSpan mentions) {
    if (!mentions.count)
        return false;
    const Mention *first = &builder->mentions[mentions.ids[0]];
    for (uint32_t i = 1; i < mentions.count; i++) {
        const Mention *later = &builder->mentions[mentions.ids[i]];
        if (later->assigns || !dominates(builder->dominators, first->block, later->block))
            return true;
    }
    return false;
}

/* A definition, which holds in the blocks that `block` dominates, and the one that it hides. */
typedef struct Binding {
    uint32_t definition;
    BlockId block;
    const struct Binding *hidden;
} Binding;

static void bind(Builder *builder, const Binding **top, uint32_t definition, BlockId block) {
    Binding *binding = ARENA_NEW(builder->arena, Binding);
    *binding = (Binding){definition, block, *top};
    *top = binding;
}

/* The blocks come in preorder, so a binding that does not hold here holds nowhere later. */
static uint32_t look_up(const Builder *builder, const Binding **top, BlockId block) {
    while (*top && !dominates(builder->dominators, (*top)->block, block))
        *top = (*top)->hidden;
    return *top ? (*top)->definition : NO_DEFINITION;
}

static void fill_phis(Builder *builder, const Construction *result, const Binding **tops,
                      BlockId block, BlockId successor) {
    const BlockSpan phis = lists_get(&result->phis_of_block, successor);
    const BlockSpan sources = graph_predecessors(builder->graph, successor);
    for (uint32_t edge = 0; phis.count && edge < sources.count; edge++) {
        for (uint32_t i = 0; sources.ids[edge] == block && i < phis.count; i++) {
            const PlacedPhi *phi = &result->phis[phis.ids[i]];
            phi->definitions[edge] = look_up(builder, &tops[phi->variable], block);
        }
    }
}

static void rename_block(Builder *builder, Construction *result, const Binding **tops,
                         BlockId block) {
    const BlockSpan phis = lists_get(&result->phis_of_block, block);
    for (uint32_t i = 0; i < phis.count; i++)
        bind(builder, &tops[result->phis[phis.ids[i]].variable],
             builder->mention_count + phis.ids[i], block);
    const BlockSpan mentions = lists_get(&builder->of_block, block);
    for (uint32_t i = 0; i < mentions.count; i++) {
        const uint32_t index = mentions.ids[i];
        const Binding **top = &tops[builder->mentions[index].variable];
        if (builder->mentions[index].assigns)
            bind(builder, top, index, block);
        else
            result->definitions[index] = look_up(builder, top, block);
    }
    const BlockSpan successors = graph_successors(builder->graph, block);
    for (uint32_t i = 0; i < successors.count; i++)
        fill_phis(builder, result, tops, block, successors.ids[i]);
}

static void group_mentions(Builder *builder, uint32_t variable_count) {
    PairVector by_variable = {0}, by_block = {0};
    for (uint32_t i = 0; i < builder->mention_count; i++) {
        VECTOR_PUSH(builder->arena, &by_variable, (Pair){builder->mentions[i].variable, i});
        VECTOR_PUSH(builder->arena, &by_block, (Pair){builder->mentions[i].block, i});
    }
    lists_group(builder->arena, &by_variable, variable_count, &builder->of_variable);
    lists_group(builder->arena, &by_block, builder->graph->block_count, &builder->of_block);
}

void construction_compute(Arena *arena, const Graph *graph, const Dominators *dominators,
                          const Mention *mentions, uint32_t mention_count, uint32_t variable_count,
                          Construction *construction) {
    Builder builder = {.arena = arena,
                       .graph = graph,
                       .dominators = dominators,
                       .mentions = mentions,
                       .mention_count = mention_count,
                       .assigned = arena_handle_array(arena, graph->block_count),
                       .live = arena_handle_array(arena, graph->block_count),
                       .placed = arena_handle_array(arena, graph->block_count)};
    find_frontiers(&builder);
    group_mentions(&builder, variable_count);
    for (uint32_t variable = 0; variable < variable_count; variable++)
        if (needs_phis(&builder, lists_get(&builder.of_variable, variable)))
            place_phis(&builder, variable, lists_get(&builder.of_variable, variable));

    *construction = (Construction){.definitions = arena_handle_array(arena, mention_count),
                                   .phis = builder.phis.items,
                                   .phi_count = builder.phis.count};
    lists_group(arena, &builder.phi_blocks, graph->block_count, &construction->phis_of_block);
    BlockId *preorder = arena_handle_array(arena, graph->block_count);
    for (BlockId block = 0; block < graph->block_count; block++)
        if (dominators->number[block] != NO_BLOCK)
            preorder[dominators->number[block]] = block;
    const Binding **tops = ARENA_ARRAY(arena, const Binding *, variable_count);
    for (uint32_t i = 0; i < graph->block_count; i++)
        if (preorder[i] != NO_BLOCK)
            rename_block(&builder, construction, tops, preorder[i]);
}
