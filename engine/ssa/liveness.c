/* liveness.c: walks backwards from uses to definitions, for 64 values at a time. */
#include "engine/ssa/liveness.h"

#include "engine/ssa/queue.h"

enum { BATCH = 64 };

typedef struct {
    uint64_t in, out, defined; /* one bit for each value of the batch */
    uint32_t rank;             /* its place in postorder */
    int32_t live_in_count;     /* over all batches */
    bool touched;
} BlockState;

typedef struct {
    Arena *arena;
    const Graph *graph;
    const Uses *uses;
    bool *is_phi;
    Lists phi_sources; /* for each value, the blocks at whose end a phi takes it */
    BlockState *blocks;
    BlockId *touched;
    uint32_t touched_count;
    Queue pending;
    ValueId batch[BATCH];
    uint32_t batch_count;
    int32_t *change; /* for each statement, how many more values are live after than before */
} Walk;

static BlockState *touch(Walk *walk, BlockId block) {
    BlockState *state = &walk->blocks[block];
    if (!state->touched)
        walk->touched[walk->touched_count++] = block;
    state->touched = true;
    return state;
}

static void need_in(Walk *walk, BlockId block, uint64_t values, bool at_end) {
    if (!graph_reaches(walk->graph, block))
        return;
    BlockState *state = touch(walk, block);
    if (at_end)
        state->out |= values;
    if (values & ~state->defined & ~state->in) {
        state->in |= values & ~state->defined;
        queue_add(&walk->pending, state->rank);
    }
}

static void seed(Walk *walk, ValueId value, uint64_t bit) {
    const Uses *uses = walk->uses;
    if (uses->definition[value] != NO_STATEMENT)
        touch(walk, uses->block[uses->definition[value]])->defined |= bit;
    const BlockSpan users = lists_get(&uses->users, value);
    for (uint32_t i = 0; i < users.count; i++)
        if (!walk->is_phi[users.ids[i]])
            need_in(walk, uses->block[users.ids[i]], bit, false);
    const BlockSpan sources = lists_get(&walk->phi_sources, value);
    for (uint32_t i = 0; i < sources.count; i++)
        need_in(walk, sources.ids[i], bit, true);
}

/* A value starts at its definition, and ends at its last use in each block that it does not
 * outlive. */
static void note_ends(Walk *walk, ValueId value, uint64_t bit) {
    const Uses *uses = walk->uses;
    const StatementId definition = uses->definition[value];
    bool needed = definition != NO_STATEMENT && walk->blocks[uses->block[definition]].out & bit;
    const BlockSpan users = lists_get(&uses->users, value);
    BlockId previous = NO_BLOCK;
    for (uint32_t i = users.count; i-- > 0;) {
        const BlockId block = uses->block[users.ids[i]];
        if (walk->is_phi[users.ids[i]] || block == previous)
            continue;
        previous = block;
        if (!(walk->blocks[block].out & bit))
            walk->change[users.ids[i]]--;
        needed |= definition != NO_STATEMENT && block == uses->block[definition];
    }
    if (needed)
        walk->change[definition]++;
}

static void finish_batch(Walk *walk) {
    for (uint32_t i = 0; i < walk->batch_count; i++)
        seed(walk, walk->batch[i], UINT64_C(1) << i);
    /* In sweeps, so that a loop is walked again only when all that it needs is known. */
    while (walk->pending.count > 0) {
        for (uint32_t rank = 0; (rank = queue_take(&walk->pending, rank)) != QUEUE_END;) {
            const BlockId block = walk->graph->postorder[rank];
            const BlockSpan predecessors = graph_predecessors(walk->graph, block);
            for (uint32_t i = 0; i < predecessors.count; i++)
                need_in(walk, predecessors.ids[i], walk->blocks[block].in, true);
        }
    }
    for (uint32_t i = 0; i < walk->batch_count; i++)
        note_ends(walk, walk->batch[i], UINT64_C(1) << i);
    while (walk->touched_count > 0) {
        BlockState *state = &walk->blocks[walk->touched[--walk->touched_count]];
        state->live_in_count += __builtin_popcountll(state->in);
        *state = (BlockState){.rank = state->rank, .live_in_count = state->live_in_count};
    }
    walk->batch_count = 0;
}

static void find_phis(Walk *walk) {
    const Uses *uses = walk->uses;
    PairVector sources = {0};
    for (StatementId id = 0; id < uses->statement_count; id++) {
        const SsaStatement statement = uses_statement(uses, id);
        walk->is_phi[id] = statement.incoming != NULL;
        for (uint32_t i = 0; statement.incoming && i < statement.operands.count; i++)
            VECTOR_PUSH(walk->arena, &sources,
                        (Pair){statement.operands.ids[i], statement.incoming[i]});
    }
    lists_group(walk->arena, &sources, uses->value_count, &walk->phi_sources);
}

/* Most values never leave their block, and need no walk. */
static bool leaves_block(const Walk *walk, ValueId value, BlockSpan users) {
    const Uses *uses = walk->uses;
    const StatementId definition = uses->definition[value];
    if (definition == NO_STATEMENT || lists_get(&walk->phi_sources, value).count > 0)
        return true;
    /* The users are in order, so the first and the last tell. */
    return uses->block[users.ids[0]] != uses->block[definition] ||
           uses->block[users.ids[users.count - 1]] != uses->block[definition];
}

static void walk_all(Walk *walk) {
    const Graph *graph = walk->graph;
    const Uses *uses = walk->uses;
    walk->is_phi = ARENA_ARRAY(walk->arena, bool, uses->statement_count);
    walk->change = ARENA_ARRAY(walk->arena, int32_t, uses->statement_count);
    walk->blocks = ARENA_ARRAY(walk->arena, BlockState, graph->block_count);
    walk->touched = arena_handle_array(walk->arena, graph->block_count);
    queue_create(walk->arena, graph->block_count, &walk->pending);
    find_phis(walk);
    for (uint32_t rank = 0; rank < graph->reached_count; rank++)
        walk->blocks[graph->postorder[rank]].rank = rank;
    for (ValueId value = 0; value < uses->value_count; value++) {
        const BlockSpan users = lists_get(&uses->users, value);
        if (!uses_is_local(uses, value) || users.count == 0)
            continue;
        if (!leaves_block(walk, value, users)) {
            note_ends(walk, value, 0);
            continue;
        }
        walk->batch[walk->batch_count++] = value;
        if (walk->batch_count == BATCH)
            finish_batch(walk);
    }
    finish_batch(walk);
}

uint32_t liveness_peak(Arena *arena, const Graph *graph, const Uses *uses) {
    Walk walk = {.arena = arena, .graph = graph, .uses = uses};
    walk_all(&walk);
    int32_t most = 0;
    for (uint32_t i = 0; i < graph->reached_count; i++) {
        const BlockId block = graph->preorder[i];
        int32_t live = walk.blocks[block].live_in_count;
        if (live > most)
            most = live;
        for (StatementId id = uses->first_statement[block]; id < uses->first_statement[block + 1];
             id++) {
            live += walk.change[id];
            if (live > most)
                most = live;
        }
    }
    return (uint32_t)most;
}
