/* equations.c: walks the dominator tree, keeping for each value the cell that stands for it there.
 */
#include "engine/ssa/lattice/equations.h"

/* A guard's cell that stands for a value until the walk reaches the dominator number `until`. */
typedef struct {
    ValueId value;
    uint32_t previous, until;
} Renaming;

/* The latest edge into a block, and its guards. */
typedef struct {
    BlockId source;
    uint32_t edge, first_guard, end_guard;
} Arrival;

typedef struct {
    Arena *arena;  /* for the result */
    Arena scratch; /* for the rest */
    const Flow *flow;
    const Uses *uses;
    const Domain *domain;
    void *context;
    Steps *result;
    VECTOR(Step) steps; /* in the order of the walk */
    HandleVector inputs;
    VECTOR(Guard) guards;
    VECTOR(Renaming) renamings;
    uint32_t *cell;          /* for each value */
    uint32_t *phi_input;     /* for each statement, its first input if it is a phi; else NO_VALUE */
    HandleVector phi_blocks; /* for each input of a phi, the phi's block */
    Lists phi_inputs_from;   /* for each block, the inputs that phis take from it */
    Arrival *arrivals;
    uint32_t *forward_sources; /* for each block, how many that it does not dominate lead to it */
} Builder;

/* Phis get their inputs first, since their predecessors fill them in. */
static bool reserve_phi_inputs(Builder *builder) {
    PairVector sources = {0};
    for (StatementId id = 0; id < builder->uses->statement_count; id++) {
        const SsaStatement statement = uses_statement(builder->uses, id);
        if (!statement.incoming || statement.results.count == 0)
            continue;
        builder->phi_input[id] = builder->inputs.count;
        for (uint32_t i = 0; i < statement.operands.count; i++)
            if (!VECTOR_PUSH(&builder->scratch, &sources,
                             (Pair){statement.incoming[i], builder->inputs.count}) ||
                !VECTOR_PUSH(&builder->scratch, &builder->phi_blocks, builder->uses->block[id]) ||
                !VECTOR_PUSH(&builder->scratch, &builder->inputs, statement.operands.ids[i]))
                return false;
    }
    builder->result->input_edges = arena_handle_array(builder->arena, builder->inputs.count);
    return builder->result->input_edges &&
           lists_group(&builder->scratch, &sources, builder->flow->graph.block_count,
                       &builder->phi_inputs_from);
}

static void count_forward_sources(Builder *builder) {
    const Graph *graph = &builder->flow->graph;
    for (BlockId block = 0; block < graph->block_count; block++) {
        const BlockSpan sources = graph_predecessors(graph, block);
        builder->arrivals[block].source = NO_BLOCK;
        builder->forward_sources[block] = block == 0;
        for (uint32_t i = 0; i < sources.count; i++)
            builder->forward_sources[block] +=
                (i == 0 || sources.ids[i] != sources.ids[i - 1]) &&
                graph_reaches(graph, sources.ids[i]) &&
                !dominates(&builder->flow->dominators, block, sources.ids[i]);
    }
}

static bool add_step(Builder *builder, Step step, ValueSpan operands) {
    step.first_input = builder->inputs.count;
    step.input_count = operands.count;
    for (uint32_t i = 0; i < operands.count; i++)
        if (!VECTOR_PUSH(&builder->scratch, &builder->inputs, builder->cell[operands.ids[i]]))
            return false;
    return VECTOR_PUSH(&builder->scratch, &builder->steps, step);
}

/* The guard's cell stands for its value in all that block dominates. */
static bool apply_guard(Builder *builder, uint32_t guard, BlockId block) {
    const Dominators *tree = &builder->flow->dominators;
    const ValueId value = builder->guards.items[guard].value;
    const Renaming renaming = {value, builder->cell[value],
                               tree->number[block] + tree->size[block]};
    builder->cell[value] = builder->uses->value_count + guard;
    return VECTOR_PUSH(&builder->scratch, &builder->renamings, renaming);
}

static void undo_renaming(Builder *builder) {
    const Renaming *renaming = &builder->renamings.items[--builder->renamings.count];
    builder->cell[renaming->value] = renaming->previous;
}

/* A guard is of no use if only the condition reads its value, and no later guard does. */
static uint32_t useful_guards(const Uses *uses, const Guard *guards, uint32_t count) {
    uint32_t useful = 0;
    for (uint32_t i = count; i-- > 0;) {
        bool wanted = lists_get(&uses->users, guards[i].value).count > !guards[i].bystander;
        for (uint32_t later = i + 1; later < count; later++)
            wanted |= useful >> later & 1 && guards[later].other == guards[i].value;
        useful |= (uint32_t)(wanted && uses_is_local(uses, guards[i].value)) << i;
    }
    return useful;
}

static bool add_guards(Builder *builder, StatementId statement, BlockId target) {
    const BlockId block = builder->uses->block[statement];
    Guard guards[GUARD_LIMIT];
    const uint32_t count = builder->domain->guards(builder->context, statement, target, guards);
    for (uint32_t rest = useful_guards(builder->uses, guards, count); rest; rest &= rest - 1) {
        const Guard *guard = &guards[__builtin_ctz(rest)];
        const uint32_t index = builder->guards.count;
        const ValueId operands[] = {guard->value, guard->other};
        const Step step = {STEP_GUARD, false, index, block, builder->uses->value_count + index};
        if (!VECTOR_PUSH(&builder->scratch, &builder->guards, *guard) ||
            !add_step(builder, step, (ValueSpan){operands, guard->other == NO_VALUE ? 1 : 2}) ||
            !apply_guard(builder, index, block))
            return false;
    }
    return true;
}

static bool add_edges(Builder *builder, BlockId block, StatementId decider) {
    const Lists *edges = &builder->flow->graph.successors;
    const uint32_t renamed = builder->renamings.count;
    for (uint32_t edge = edges->starts[block]; edge < edges->starts[block + 1]; edge++) {
        const BlockId target = edges->ids[edge];
        Arrival *arrival = &builder->arrivals[target];
        if (arrival->source == block)
            continue;
        *arrival = (Arrival){block, edge, builder->guards.count};
        const bool read = builder->forward_sources[target] == 1 ||
                          lists_get(&builder->phi_inputs_from, block).count > 0;
        if (decider != NO_STATEMENT && read && !add_guards(builder, decider, target))
            return false;
        arrival->end_guard = builder->guards.count;
        while (builder->renamings.count > renamed)
            undo_renaming(builder);
    }
    return true;
}

static void fill_phi_inputs(Builder *builder, BlockId block) {
    const BlockSpan inputs = lists_get(&builder->phi_inputs_from, block);
    for (uint32_t i = 0; i < inputs.count; i++) {
        const Arrival *arrival = &builder->arrivals[builder->phi_blocks.items[inputs.ids[i]]];
        if (arrival->source != block)
            continue;
        uint32_t *input = &builder->inputs.items[inputs.ids[i]];
        const ValueId value = *input;
        *input = builder->cell[value];
        for (uint32_t guard = arrival->first_guard; guard < arrival->end_guard; guard++)
            if (builder->guards.items[guard].value == value)
                *input = builder->uses->value_count + guard;
        builder->result->input_edges[inputs.ids[i]] = arrival->edge;
    }
}

/* Sets *decider to the block's branching statement, unless it has none or several. */
static bool add_statements(Builder *builder, BlockId block, StatementId *decider) {
    const StatementId *bounds = &builder->uses->first_statement[block];
    uint32_t decider_count = 0;
    for (StatementId id = bounds[0]; id < bounds[1]; id++) {
        if (builder->phi_input[id] != NO_VALUE)
            continue;
        const uint32_t role = builder->domain->role(builder->context, id);
        const SsaStatement statement = uses_statement(builder->uses, id);
        const Step step = {STEP_STATEMENT, role & ROLE_COMPARES, id, block,
                           statement.results.count ? statement.results.ids[0] : NO_VALUE};
        if ((statement.results.count || role & ROLE_ACTS) &&
            !add_step(builder, step, role & ROLE_READS ? statement.operands : (ValueSpan){0}))
            return false;
        if (role & ROLE_ASSUMES && !add_guards(builder, id, NO_BLOCK))
            return false;
        if (role & ROLE_BRANCHES)
            *decider = decider_count++ ? NO_STATEMENT : id;
    }
    return true;
}

static bool add_phis(Builder *builder, BlockId block) {
    const StatementId *bounds = &builder->uses->first_statement[block];
    for (StatementId id = bounds[0]; id < bounds[1]; id++) {
        if (builder->phi_input[id] == NO_VALUE)
            continue;
        const SsaStatement phi = uses_statement(builder->uses, id);
        if (!VECTOR_PUSH(&builder->scratch, &builder->steps,
                         (Step){STEP_PHI, false, id, block, phi.results.ids[0],
                                builder->phi_input[id], phi.operands.count}))
            return false;
    }
    return true;
}

static bool add_block(Builder *builder, BlockId block) {
    const Arrival *arrival = &builder->arrivals[block];
    if (builder->forward_sources[block] == 1)
        for (uint32_t guard = arrival->first_guard; guard < arrival->end_guard; guard++)
            if (!apply_guard(builder, guard, block))
                return false;
    StepRange *range = &builder->result->block_steps[block];
    range->first = builder->steps.count;
    StatementId decider = NO_STATEMENT;
    if (!add_phis(builder, block) || !add_statements(builder, block, &decider))
        return false;
    const ValueSpan operands =
        decider == NO_STATEMENT ? (ValueSpan){0} : uses_statement(builder->uses, decider).operands;
    if (!add_step(builder, (Step){STEP_BRANCH, true, decider, block, NO_VALUE}, operands) ||
        !add_edges(builder, block, decider))
        return false;
    fill_phi_inputs(builder, block);
    range->end = builder->steps.count;
    return true;
}

static bool walk_dominator_tree(Builder *builder) {
    const Graph *graph = &builder->flow->graph;
    BlockId *by_number = arena_handle_array(&builder->scratch, graph->reached_count);
    if (!by_number)
        return false;
    for (uint32_t i = 0; i < graph->reached_count; i++)
        by_number[builder->flow->dominators.number[graph->preorder[i]]] = graph->preorder[i];
    for (ValueId value = 0; value < builder->uses->value_count; value++)
        builder->cell[value] = value;
    for (uint32_t number = 0; number < graph->reached_count; number++) {
        while (builder->renamings.count > 0 &&
               builder->renamings.items[builder->renamings.count - 1].until <= number)
            undo_renaming(builder);
        if (!add_block(builder, by_number[number]))
            return false;
    }
    return true;
}

static void put_in_order(const Builder *builder, Steps *result) {
    const Nest *nest = &builder->flow->cycles;
    for (uint32_t position = 0; position < nest->order.count; position++) {
        const BlockId block = nest->order.ids[position];
        const StepRange walked = result->block_steps[block];
        result->block_steps[block].first = result->step_count;
        for (uint32_t i = walked.first; i < walked.end; i++) {
            const Step *step = &builder->steps.items[i];
            if (step->kind == STEP_PHI || step->kind == STEP_STATEMENT)
                result->statement_step[step->subject] = result->step_count;
            result->steps[result->step_count++] = *step;
        }
        result->block_steps[block].end = result->step_count;
        for (CycleId cycle = nest->innermost[block];
             cycle != NO_CYCLE &&
             nest->cycles[cycle].blocks.ids[nest->cycles[cycle].blocks.count - 1] == block;
             cycle = nest->cycles[cycle].parent) {
            result->repeat_step[cycle] = result->step_count;
            result->steps[result->step_count++] =
                (Step){STEP_REPEAT, false, cycle, block, NO_VALUE};
        }
    }
}

static bool find_readers(Builder *builder, Steps *result) {
    PairVector reads = {0};
    if (!VECTOR_RESERVE(&builder->scratch, &reads, builder->inputs.count))
        return false;
    for (uint32_t index = 0; index < result->step_count; index++) {
        const Step *step = &result->steps[index];
        for (uint32_t i = 0; i < step->input_count; i++)
            reads.items[reads.count++] = (Pair){result->inputs[step->first_input + i], index};
    }
    return lists_group(builder->arena, &reads, result->cell_count, &result->readers);
}

static void *keep(Arena *arena, const void *items, size_t size) {
    void *copy = arena_allocate(arena, size);
    return copy && size ? memcpy(copy, items, size) : copy;
}

static bool build(Builder *builder, Steps *result) {
    if (builder->arena->failed || builder->scratch.failed || !reserve_phi_inputs(builder) ||
        !VECTOR_RESERVE(&builder->scratch, &builder->steps, builder->uses->statement_count))
        return false;
    count_forward_sources(builder);
    if (!walk_dominator_tree(builder))
        return false;
    Arena *arena = builder->arena;
    result->cell_count = builder->uses->value_count + builder->guards.count;
    result->inputs = keep(arena, builder->inputs.items, builder->inputs.count * sizeof(uint32_t));
    result->guards = keep(arena, builder->guards.items, builder->guards.count * sizeof(Guard));
    result->steps = arena_allocate(
        arena, ((size_t)builder->steps.count + builder->flow->cycles.count) * sizeof(Step));
    if (arena->failed)
        return false;
    put_in_order(builder, result);
    return find_readers(builder, result);
}

bool steps_build(Arena *arena, const Flow *flow, const Uses *uses, const Domain *domain,
                 void *context, Steps *steps) {
    const uint32_t block_count = flow->graph.block_count;
    *steps = (Steps){.block_steps = ARENA_ARRAY(arena, StepRange, block_count),
                     .repeat_step = arena_handle_array(arena, flow->cycles.count),
                     .statement_step = arena_handle_array(arena, uses->statement_count)};
    Builder builder = {arena, {0}, flow, uses, domain, context, steps};
    builder.cell = arena_handle_array(&builder.scratch, uses->value_count);
    builder.phi_input = arena_handle_array(&builder.scratch, uses->statement_count);
    builder.arrivals = ARENA_ARRAY(&builder.scratch, Arrival, block_count);
    builder.forward_sources = ARENA_ARRAY(&builder.scratch, uint32_t, block_count);
    const bool built = build(&builder, steps);
    arena_release(&builder.scratch);
    return built;
}
