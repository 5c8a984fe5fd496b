/* joins.c: each successor of the branch sends its own label forwards; where two labels meet,
 * disjoint paths do. */
#include "engine/ssa/divergence/joins.h"

#include "engine/ssa/queue.h"

enum { FRONTIER_LIMIT = 7, NO_FRONTIER = FRONTIER_LIMIT + 1 };

/* Where a label leaves the blocks that one block dominates. No other label can get in among them,
 * so it may skip them all; otherwise a long run of early returns would take quadratic time. */
typedef struct {
    uint32_t count; /* or NO_FRONTIER */
    BlockId ids[FRONTIER_LIMIT];
} Frontier;

typedef struct {
    BlockId label; /* or NO_BLOCK */
    uint32_t rank; /* the nest's order, but with each header after the rest of its cycle */
    bool join, divergent_exit;
} Visit;

struct JoinFinder {
    const Flow *flow;
    const Nest *nest;
    Lists exits;
    Frontier *frontiers; /* NULL if control flow is irreducible */
    Visit *visits;
    BlockId *by_rank;
    Queue pending;
    BlockId *labelled, *joins, *divergent_exits;
    uint32_t labelled_count, join_count, divergent_exit_count;
    uint64_t work;
};

BlockSpan join_finder_exits(const JoinFinder *finder, CycleId cycle) {
    return lists_get(&finder->exits, cycle);
}

static void find_exits(Arena *arena, JoinFinder *finder) {
    const Nest *nest = finder->nest;
    BlockId *last_exit = arena_handle_array(arena, nest->count);
    PairVector exits = {0};
    for (uint32_t i = 0; i < nest->order.count; i++) {
        const BlockId block = nest->order.ids[i];
        const BlockSpan predecessors = graph_predecessors(&finder->flow->graph, block);
        for (uint32_t k = 0; k < predecessors.count; k++) {
            CycleId cycle = nest->innermost[predecessors.ids[k]];
            for (; !nest_contains(nest, cycle, block) && last_exit[cycle] != block;
                 cycle = nest->cycles[cycle].parent) {
                last_exit[cycle] = block;
                VECTOR_PUSH(arena, &exits, (Pair){cycle, block});
            }
        }
    }
    lists_group(arena, &exits, nest->count, &finder->exits);
}

static bool is_reducible(const Nest *nest, CycleId cycle) {
    return nest->cycles[cycle].entries.count == 1;
}

/* The header of a reducible cycle stands for all of it. */
static CycleId stands_for(const Nest *nest, BlockId block) {
    const CycleId cycle = nest_headed_by(nest, block);
    return cycle != NO_CYCLE && is_reducible(nest, cycle) ? cycle : NO_CYCLE;
}

static BlockSpan targets_of(const JoinFinder *finder, BlockId block) {
    const CycleId cycle = stands_for(finder->nest, block);
    return cycle == NO_CYCLE ? graph_successors(&finder->flow->graph, block)
                             : join_finder_exits(finder, cycle);
}

static CycleId level_of(const Nest *nest, BlockId block) {
    const CycleId cycle = stands_for(nest, block);
    return cycle == NO_CYCLE ? nest->innermost[block] : nest->cycles[cycle].parent;
}

/* False if they do not fit. */
static bool frontier_add(Frontier *frontier, BlockSpan blocks) {
    for (uint32_t i = 0; i < blocks.count; i++) {
        uint32_t place = 0;
        while (place < frontier->count && frontier->ids[place] != blocks.ids[i])
            place++;
        if (place == FRONTIER_LIMIT)
            return false;
        frontier->ids[place] = blocks.ids[i];
        frontier->count += place == frontier->count;
    }
    return true;
}

/* The place of the earliest member that block dominates and that has a frontier of its own. */
static uint32_t next_to_expand(const JoinFinder *finder, BlockId block, const Frontier *frontier) {
    uint32_t best = NO_FRONTIER;
    for (uint32_t i = 0; i < frontier->count; i++) {
        const BlockId member = frontier->ids[i];
        if (!strictly_dominates(&finder->flow->dominators, block, member))
            continue;
        if (level_of(finder->nest, member) != level_of(finder->nest, block))
            continue;
        if (finder->frontiers[member].count == NO_FRONTIER)
            continue;
        if (best == NO_FRONTIER ||
            finder->visits[member].rank < finder->visits[frontier->ids[best]].rank)
            best = i;
    }
    return best;
}

static Frontier find_frontier(const JoinFinder *finder, BlockId block) {
    Frontier frontier = {0};
    BlockSpan added = targets_of(finder, block);
    while (frontier_add(&frontier, added)) {
        const uint32_t place = next_to_expand(finder, block, &frontier);
        if (place == NO_FRONTIER)
            return frontier;
        /* Replace that member by its own frontier. */
        const Frontier *inner = &finder->frontiers[frontier.ids[place]];
        frontier.ids[place] = frontier.ids[--frontier.count];
        added = (BlockSpan){inner->ids, inner->count};
    }
    return (Frontier){.count = NO_FRONTIER};
}

static void rank_blocks(JoinFinder *finder) {
    const Nest *nest = finder->nest;
    for (uint32_t position = 0; position < nest->order.count; position++) {
        const BlockId block = nest->order.ids[position];
        const CycleId headed = nest_headed_by(nest, block);
        const uint32_t rank = position - nest_depth(nest, nest->innermost[block]) +
                              (headed == NO_CYCLE ? 0 : nest->cycles[headed].blocks.count);
        finder->visits[block] = (Visit){.label = NO_BLOCK, .rank = rank};
        finder->by_rank[rank] = block;
    }
}

JoinFinder *join_finder_create(Arena *arena, const Flow *flow) {
    const uint32_t count = flow->graph.block_count;
    JoinFinder *finder = ARENA_NEW(arena, JoinFinder);
    *finder = (JoinFinder){.flow = flow,
                           .nest = &flow->cycles,
                           .visits = ARENA_ARRAY(arena, Visit, count),
                           .by_rank = arena_handle_array(arena, count),
                           .labelled = arena_handle_array(arena, count),
                           .joins = arena_handle_array(arena, count),
                           .divergent_exits = arena_handle_array(arena, count)};
    queue_create(arena, count, &finder->pending);
    find_exits(arena, finder);
    rank_blocks(finder);
    if (flow->cycles.irreducible)
        return finder;
    finder->frontiers = ARENA_ARRAY(arena, Frontier, count);
    for (uint32_t rank = flow->graph.reached_count; rank-- > 0;)
        finder->frontiers[finder->by_rank[rank]] = find_frontier(finder, finder->by_rank[rank]);
    return finder;
}

static void note_divergent_exit(JoinFinder *finder, BlockId block) {
    if (!finder->visits[block].divergent_exit)
        finder->divergent_exits[finder->divergent_exit_count++] = block;
    finder->visits[block].divergent_exit = true;
}

/* leaving: the label comes from the header of a cycle that holds the branch. */
static void push_label(JoinFinder *finder, BlockId block, BlockId label, bool leaving) {
    Visit *visit = &finder->visits[block];
    if (visit->label == label)
        return;
    if (visit->label != block)
        queue_add(&finder->pending, visit->rank);
    if (visit->label == NO_BLOCK) {
        finder->labelled[finder->labelled_count++] = block;
        visit->label = label;
        return;
    }
    visit->label = block;
    if (leaving) {
        note_divergent_exit(finder, block);
    } else if (!visit->join) {
        visit->join = true;
        finder->joins[finder->join_count++] = block;
    }
}

static void pass_label_on(JoinFinder *finder, BlockId branch, BlockId block) {
    BlockSpan targets = targets_of(finder, block);
    if (finder->frontiers && finder->frontiers[block].count != NO_FRONTIER &&
        !dominates(&finder->flow->dominators, block, branch))
        targets = (BlockSpan){finder->frontiers[block].ids, finder->frontiers[block].count};
    const CycleId cycle = stands_for(finder->nest, block);
    const bool leaving = cycle != NO_CYCLE && nest_contains(finder->nest, cycle, branch);
    const BlockId label = finder->visits[block].label;
    finder->work += targets.count + 1;
    for (uint32_t i = 0; i < targets.count; i++)
        push_label(finder, targets.ids[i], label, leaving);
}

/* The outermost of the unbroken chain of irreducible cycles that starts at cycle, or NO_CYCLE. */
static CycleId irreducible_around(const Nest *nest, CycleId cycle) {
    CycleId found = NO_CYCLE;
    for (; cycle != NO_CYCLE && !is_reducible(nest, cycle); cycle = nest->cycles[cycle].parent)
        found = cycle;
    return found;
}

static void check_irreducible_exits(JoinFinder *finder, CycleId cycle) {
    const Nest *nest = finder->nest;
    for (; cycle != NO_CYCLE; cycle = nest->cycles[cycle].parent) {
        if (is_reducible(nest, cycle))
            continue;
        const BlockSpan exits = join_finder_exits(finder, cycle);
        finder->work += exits.count;
        for (uint32_t i = 0; i < exits.count; i++)
            if (finder->visits[exits.ids[i]].label !=
                finder->visits[nest->cycles[cycle].header].label)
                note_divergent_exit(finder, exits.ids[i]);
    }
}

static void forget_search(JoinFinder *finder) {
    while (finder->labelled_count > 0)
        finder->visits[finder->labelled[--finder->labelled_count]].label = NO_BLOCK;
    while (finder->join_count > 0)
        finder->visits[finder->joins[--finder->join_count]].join = false;
    while (finder->divergent_exit_count > 0)
        finder->visits[finder->divergent_exits[--finder->divergent_exit_count]].divergent_exit =
            false;
}

Joins join_finder_search(JoinFinder *finder, BlockId branch) {
    const Nest *nest = finder->nest;
    const CycleId cycle = nest->innermost[branch];
    const CycleId irreducible = irreducible_around(nest, cycle);
    forget_search(finder);
    finder->work = nest->irreducible ? nest_depth(nest, cycle) : 0;
    const BlockSpan successors = graph_successors(&finder->flow->graph, branch);
    for (uint32_t i = 0; i < successors.count; i++) {
        if (!nest_contains(nest, cycle, successors.ids[i]))
            note_divergent_exit(finder, successors.ids[i]);
        push_label(finder, successors.ids[i], successors.ids[i], false);
    }
    for (uint32_t rank; (rank = queue_take(&finder->pending, 0)) != QUEUE_END;) {
        const BlockId block = finder->by_rank[rank];
        /* The last label has none to meet, unless an irreducible cycle can bring it round again. */
        const bool may_return = irreducible != NO_CYCLE && nest_contains(nest, irreducible, block);
        if (finder->pending.count == 0 && !may_return)
            break;
        if (block != branch)
            pass_label_on(finder, branch, block);
    }
    if (nest->irreducible)
        check_irreducible_exits(finder, cycle);
    return (Joins){.joins = {finder->joins, finder->join_count},
                   .divergent_exits = {finder->divergent_exits, finder->divergent_exit_count},
                   .work = finder->work};
}
