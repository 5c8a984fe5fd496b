/* divergence.c: everything starts uniform, and marks spread from the sources: to users, to the
 * phis where divergent paths join, and out of cycles that threads leave at different times. */
#include "engine/ssa/divergence/divergence.h"

#include "engine/ssa/divergence/joins.h"
#include "engine/ssa/queue.h"

/* Some shapes make the search for joins quadratic, in LLVM too. Beyond this much work, which takes
 * thousands of divergent branches in one function, every join is taken to be divergent. */
enum { WORK_ALLOWED = 30 * 1000 * 1000, WORK_ALLOWED_PER_BLOCK = 100 };

typedef struct {
    const Flow *flow;
    const Nest *nest;
    const Uses *uses;
    const DivergenceAdapter *adapter;
    bool precise;
    Divergence *result;
    JoinFinder *finder;
    bool *settled;       /* for each statement: it is marked, or always uniform */
    StatementId *branch; /* for each block, its divergent terminator or NO_STATEMENT */
    bool *entered_apart; /* for each cycle: threads enter it at different times */
    ValueId *values; /* divergent ones in order of marking, which keeps chains of causes short */
    uint32_t value_count, values_done;
    /* Branches by the deepest cycle first, so that an outer cycle can skip what is done. */
    Queue branches;
    BlockId *by_rank;
    uint32_t *rank;
    uint64_t work;
    bool gave_up;
} Marker;

static Uniformity value_uniformity(const Marker *marker, ValueId value) {
    if (!marker->adapter->value)
        return UNIFORMITY_INHERITED;
    return marker->adapter->value(marker->uses->ssa.function, value, marker->precise);
}

static void mark_value(Marker *marker, ValueId value) {
    if (!marker->result->values[value])
        marker->values[marker->value_count++] = value;
    marker->result->values[value] = true;
}

static bool mark_branch(Marker *marker, StatementId terminator) {
    const Graph *graph = &marker->flow->graph;
    const BlockId block = marker->uses->block[terminator];
    if (marker->branch[block] == NO_STATEMENT && graph_successors(graph, block).count > 1) {
        marker->branch[block] = terminator;
        marker->result->branches[block] = graph_branches(graph, block);
        marker->result->branch_count += marker->result->branches[block];
        if (graph_reaches(graph, block))
            queue_add(&marker->branches, marker->rank[block]);
    }
    return marker->result->branches[block];
}

static void mark(Marker *marker, StatementId id, DivergenceCause why) {
    if (marker->settled[id])
        return;
    marker->settled[id] = true;
    const SsaStatement statement = uses_statement(marker->uses, id);
    bool matters = false;
    if (statement.terminator)
        matters = mark_branch(marker, id);
    /* LLVM overlooks the results of terminators. */
    const uint32_t count = statement.terminator && !marker->precise ? 0 : statement.results.count;
    for (uint32_t i = 0; i < count; i++) {
        if (value_uniformity(marker, statement.results.ids[i]) != UNIFORMITY_ALWAYS) {
            mark_value(marker, statement.results.ids[i]);
            matters = true;
        }
    }
    if (matters)
        marker->result->statements[id] = why;
}

static bool is_undefined(const Marker *marker, ValueId value) {
    const Uses *uses = marker->uses;
    if (uses->kind[value] == VALUE_UNDEFINED)
        return true;
    if (!marker->adapter->is_undefined || uses->definition[value] == NO_STATEMENT)
        return false;
    return marker->adapter->is_undefined(uses->ssa.function, uses->definition[value]);
}

static bool chooses_between_values(const Marker *marker, StatementId id, const SsaStatement *phi) {
    ValueId only = NO_VALUE;
    for (uint32_t i = 0; i < phi->operands.count; i++) {
        const ValueId value = phi->operands.ids[i];
        if (marker->uses->definition[value] == id || is_undefined(marker, value))
            continue;
        if (only != NO_VALUE && only != value)
            return true;
        only = value;
    }
    return false;
}

static void mark_phis(Marker *marker, BlockId join, StatementId cause) {
    if (marker->result->joins[join])
        return;
    marker->result->joins[join] = true;
    const Uses *uses = marker->uses;
    for (StatementId id = uses->first_statement[join]; id < uses->first_statement[join + 1]; id++) {
        const SsaStatement statement = uses_statement(uses, id);
        if (statement.incoming && chooses_between_values(marker, id, &statement))
            mark(marker, id, (DivergenceCause){DIVERGENCE_JOIN, cause});
    }
}

static bool is_irreducible(const Nest *nest, CycleId cycle) {
    return cycle != NO_CYCLE && nest->cycles[cycle].entries.count > 1;
}

/* The irreducible cycle that threads enter at different times because they join there; or NO_CYCLE.
 */
static CycleId entered_divergently(Marker *marker, BlockId branch, BlockId join) {
    const Nest *nest = marker->nest;
    const Dominators *dominators = &marker->flow->dominators;
    CycleId apart = NO_CYCLE, common = nest->innermost[join];
    marker->work += nest_depth(nest, common);
    for (; !nest_contains(nest, common, branch); common = nest->cycles[common].parent)
        apart = common;
    /* Threads that split within an irreducible cycle may come back by different entries. That holds
     * for each cycle around it whose header they can get round. */
    CycleId found = NO_CYCLE;
    if (is_irreducible(nest, common) && !strictly_dominates(dominators, branch, join)) {
        for (; common != NO_CYCLE; common = nest->cycles[common].parent) {
            if (strictly_dominates(dominators, nest->cycles[common].header, join))
                break;
            found = common;
        }
    }
    /* So may threads that split before they reach it. */
    if (found == NO_CYCLE && is_irreducible(nest, apart))
        return apart;
    return found;
}

static void mark_whole_cycle(Marker *marker, CycleId cycle, StatementId cause) {
    if (marker->entered_apart[cycle])
        return;
    const Uses *uses = marker->uses;
    const Cycle *whole = &marker->nest->cycles[cycle];
    marker->work += whole->blocks.count;
    for (CycleId inner = cycle; inner < whole->end; inner++)
        marker->entered_apart[inner] = true;
    for (uint32_t i = 0; i < whole->blocks.count; i++) {
        const StatementId *bounds = &uses->first_statement[whole->blocks.ids[i]];
        for (StatementId id = bounds[0]; id < bounds[1]; id++)
            if (!uses_statement(uses, id).terminator)
                mark(marker, id, (DivergenceCause){DIVERGENCE_IRREDUCIBLE, cause});
    }
}

static bool dominates_an_exit(const Marker *marker, CycleId cycle, BlockId block) {
    const BlockSpan exits = join_finder_exits(marker->finder, cycle);
    for (uint32_t i = 0; i < exits.count; i++)
        if (dominates(&marker->flow->dominators, block, exits.ids[i]))
            return true;
    return false;
}

/* A reachable user outside is a phi of an exit, or else the definition dominates an exit. */
static void mark_users_outside(Marker *marker, CycleId cycle, StatementId id, StatementId cause) {
    const Uses *uses = marker->uses;
    const ValueSpan results = uses_statement(uses, id).results;
    for (uint32_t i = 0; i < results.count; i++) {
        const BlockSpan users = lists_get(&uses->users, results.ids[i]);
        for (uint32_t k = 0; k < users.count; k++) {
            const BlockId block = uses->block[users.ids[k]];
            if (nest_contains(marker->nest, cycle, block))
                continue;
            if (graph_reaches(&marker->flow->graph, block) ||
                dominates_an_exit(marker, cycle, uses->block[id]))
                mark(marker, users.ids[k], (DivergenceCause){DIVERGENCE_TEMPORAL, cause});
        }
    }
}

/* The outermost cycle that threads leave on their way from the branch to that exit. */
static CycleId cycle_left(Marker *marker, BlockId branch, BlockId exit) {
    const Nest *nest = marker->nest;
    const uint32_t exit_depth = nest_depth(nest, nest->innermost[exit]);
    CycleId cycle = nest->innermost[branch];
    for (; nest->cycles[cycle].depth > exit_depth + 1; marker->work++)
        cycle = nest->cycles[cycle].parent;
    return cycle;
}

static void mark_escapes(Marker *marker, CycleId cycle, StatementId cause) {
    const Nest *nest = marker->nest;
    if (marker->result->left_apart[cycle] || marker->entered_apart[cycle])
        return;
    const BlockSpan blocks = nest->cycles[cycle].blocks;
    for (uint32_t i = 0; i < blocks.count; i++, marker->work++) {
        const CycleId inner = nest_headed_by(nest, blocks.ids[i]);
        if (inner != NO_CYCLE && marker->result->left_apart[inner]) {
            i += nest->cycles[inner].blocks.count - 1;
            continue;
        }
        const StatementId *bounds = &marker->uses->first_statement[blocks.ids[i]];
        for (StatementId id = bounds[0]; id < bounds[1]; id++)
            mark_users_outside(marker, cycle, id, cause);
    }
    marker->result->left_apart[cycle] = true;
}

static void give_up(Marker *marker, StatementId cause) {
    const Nest *nest = marker->nest;
    marker->gave_up = true;
    for (uint32_t i = 0; i < nest->order.count; i++)
        mark_phis(marker, nest->order.ids[i], cause);
    for (CycleId cycle = 0; cycle < nest->count; cycle++)
        if (is_irreducible(nest, cycle))
            mark_whole_cycle(marker, cycle, cause);
    for (CycleId cycle = nest->count; cycle-- > 0;)
        mark_escapes(marker, cycle, cause);
}

static void spread_from_branch(Marker *marker, BlockId branch) {
    if (marker->gave_up)
        return;
    const Joins found = join_finder_search(marker->finder, branch);
    for (uint32_t i = 0; i < found.joins.count; i++) {
        const BlockId join = found.joins.ids[i];
        const CycleId cycle =
            marker->nest->irreducible ? entered_divergently(marker, branch, join) : NO_CYCLE;
        if (cycle == NO_CYCLE)
            mark_phis(marker, join, marker->branch[branch]);
        else
            mark_whole_cycle(marker, cycle, marker->branch[branch]);
    }
    for (uint32_t i = 0; i < found.divergent_exits.count; i++)
        mark_escapes(marker, cycle_left(marker, branch, found.divergent_exits.ids[i]),
                     marker->branch[branch]);
    marker->work += found.work;
    if (marker->work > WORK_ALLOWED + (uint64_t)WORK_ALLOWED_PER_BLOCK * marker->nest->order.count)
        give_up(marker, marker->branch[branch]);
}

static void spread(Marker *marker) {
    const Uses *uses = marker->uses;
    while (marker->values_done < marker->value_count || marker->branches.count > 0) {
        if (marker->values_done == marker->value_count) {
            spread_from_branch(marker, marker->by_rank[queue_take(&marker->branches, 0)]);
            continue;
        }
        const ValueId value = marker->values[marker->values_done++];
        const BlockSpan users = lists_get(&uses->users, value);
        for (uint32_t i = 0; i < users.count; i++)
            mark(marker, users.ids[i],
                 (DivergenceCause){.reason = DIVERGENCE_OPERAND,
                                   .cause = uses->definition[value],
                                   .operand = value});
    }
}

static void mark_sources(Marker *marker) {
    const Uses *uses = marker->uses;
    for (StatementId id = 0; id < uses->statement_count; id++) {
        marker->result->statements[id].cause = NO_STATEMENT;
        const Uniformity uniformity =
            marker->adapter->statement(uses->ssa.function, id, marker->precise);
        if (uniformity == UNIFORMITY_NEVER)
            mark(marker, id, (DivergenceCause){DIVERGENCE_SOURCE, NO_STATEMENT});
        marker->settled[id] = uniformity != UNIFORMITY_INHERITED;
    }
    for (ValueId value = 0; value < uses->value_count; value++)
        if (uses->kind[value] == VALUE_ARGUMENT &&
            value_uniformity(marker, value) == UNIFORMITY_NEVER)
            mark_value(marker, value);
}

static void rank_branches(Arena *arena, Marker *marker) {
    const Nest *nest = marker->nest;
    PairVector pairs = {0};
    for (uint32_t i = 0; i < nest->order.count; i++) {
        const BlockId block = nest->order.ids[i];
        const uint32_t key = nest->count - nest_depth(nest, nest->innermost[block]);
        VECTOR_PUSH(arena, &pairs, (Pair){key, block});
    }
    Lists by_depth;
    lists_group(arena, &pairs, nest->count + 1, &by_depth);
    marker->by_rank = by_depth.ids;
    for (uint32_t rank = 0; rank < pairs.count; rank++)
        marker->rank[by_depth.ids[rank]] = rank;
    queue_create(arena, pairs.count, &marker->branches);
}

void divergence_compute(Arena *arena, const Flow *flow, const Uses *uses,
                        const DivergenceAdapter *adapter, bool precise, Divergence *divergence) {
    const uint32_t block_count = flow->graph.block_count;
    *divergence =
        (Divergence){.values = ARENA_ARRAY(arena, bool, uses->value_count),
                     .branches = ARENA_ARRAY(arena, bool, block_count),
                     .joins = ARENA_ARRAY(arena, bool, block_count),
                     .left_apart = ARENA_ARRAY(arena, bool, flow->cycles.count),
                     .statements = ARENA_ARRAY(arena, DivergenceCause, uses->statement_count)};
    Marker marker = {.flow = flow,
                     .nest = &flow->cycles,
                     .uses = uses,
                     .adapter = adapter,
                     .precise = precise,
                     .result = divergence,
                     .finder = join_finder_create(arena, flow),
                     .settled = ARENA_ARRAY(arena, bool, uses->statement_count),
                     .branch = arena_handle_array(arena, block_count),
                     .entered_apart = ARENA_ARRAY(arena, bool, flow->cycles.count),
                     .values = arena_handle_array(arena, uses->value_count),
                     .rank = arena_handle_array(arena, block_count)};
    rank_branches(arena, &marker);
    mark_sources(&marker);
    spread(&marker);
}

/* The nearest post-dominator of block, itself included, that has no controlling branch yet. */
static BlockId next_uncontrolled(const BlockId *control, BlockId *above, BlockId block) {
    BlockId found = block;
    while (found != NO_BLOCK && control[found] != NO_BLOCK)
        found = above[found];
    while (block != found) {
        const BlockId next = above[block];
        above[block] = found;
        block = next;
    }
    return found;
}

BlockId *divergence_control(Arena *arena, const Graph *graph, const Dominators *post_dominators,
                            const Divergence *divergence) {
    BlockId *control = arena_handle_array(arena, graph->block_count);
    BlockId *above = arena_handle_array(arena, graph->block_count);
    BlockId *deciding = arena_handle_array(arena, graph->block_count);
    memcpy(above, post_dominators->parent, graph->block_count * sizeof *above);
    uint32_t count = 0;
    for (BlockId block = 0; block < graph->block_count; block++)
        if (divergence->branches[block] && graph_reaches(graph, block))
            deciding[count++] = block;
    for (uint32_t done = 0; done < count; done++) {
        const BlockId decider = deciding[done];
        const BlockSpan successors = graph_successors(graph, decider);
        for (uint32_t i = 0; i < successors.count; i++) {
            /* Up the post-dominator tree, until the paths from the decider have met again. */
            BlockId block = next_uncontrolled(control, above, successors.ids[i]);
            while (block != NO_BLOCK && !strictly_dominates(post_dominators, block, decider)) {
                control[block] = divergence->branches[decider] ? decider : control[decider];
                if (!divergence->branches[block])
                    deciding[count++] = block;
                block = next_uncontrolled(control, above, block);
            }
        }
    }
    return control;
}
