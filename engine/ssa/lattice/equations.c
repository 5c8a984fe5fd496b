/* equations.c: walks the dominator tree, keeping for each value the cell that stands for it. */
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
    Arena *arena;   /* for the result */
    Arena *scratch; /* for the rest */
    const Flow *flow;
    const Uses *uses;
    const Domain *domain;
    void *context;
    EquationSystem *result;
    VECTOR(Equation) equations; /* in the order of the walk */
    HandleVector operand_cells;
    VECTOR(Guard) guards;
    VECTOR(Renaming) renamings;
    uint32_t *cell;        /* for each value */
    uint32_t *phi_operand; /* for each statement, its first operand if it is a phi; else NO_VALUE */
    HandleVector phi_blocks; /* for each operand of a phi, the phi's block */
    Lists phi_operands_from; /* for each block, the operands that phis take from it */
    Arrival *arrivals;
    uint32_t *forward_sources; /* for each block, how many that it does not dominate lead to it */
} Builder;

/* Phis get their operands first, since their predecessors fill them in. */
static void reserve_phi_operands(Builder *builder) {
    PairVector sources = {0};
    for (StatementId id = 0; id < builder->uses->statement_count; id++) {
        const SsaStatement statement = uses_statement(builder->uses, id);
        if (!statement.incoming || statement.results.count == 0)
            continue;
        builder->phi_operand[id] = builder->operand_cells.count;
        for (uint32_t i = 0; i < statement.operands.count; i++) {
            VECTOR_PUSH(builder->scratch, &sources,
                        (Pair){statement.incoming[i], builder->operand_cells.count});
            VECTOR_PUSH(builder->scratch, &builder->phi_blocks, builder->uses->block[id]);
            VECTOR_PUSH(builder->scratch, &builder->operand_cells, statement.operands.ids[i]);
        }
    }
    builder->result->operand_edges =
        arena_handle_array(builder->arena, builder->operand_cells.count);
    lists_group(builder->scratch, &sources, builder->flow->graph.block_count,
                &builder->phi_operands_from);
}

static void count_forward_sources(Builder *builder) {
    const Graph *graph = &builder->flow->graph;
    for (BlockId block = 0; block < graph->block_count; block++) {
        const BlockSpan sources = graph_predecessors(graph, block);
        builder->arrivals[block].source = NO_BLOCK;
        builder->forward_sources[block] = block == 0;
        for (uint32_t i = 0; i < sources.count; i++) {
            const BlockId source = sources.ids[i];
            if (i > 0 && source == sources.ids[i - 1])
                continue;
            if (graph_reaches(graph, source) &&
                !dominates(&builder->flow->dominators, block, source))
                builder->forward_sources[block]++;
        }
    }
}

static void add_equation(Builder *builder, Equation equation, ValueSpan operands) {
    equation.first_operand = builder->operand_cells.count;
    equation.operand_count = operands.count;
    for (uint32_t i = 0; i < operands.count; i++)
        VECTOR_PUSH(builder->scratch, &builder->operand_cells, builder->cell[operands.ids[i]]);
    VECTOR_PUSH(builder->scratch, &builder->equations, equation);
}

/* The guard's cell stands for its value in all that block dominates. */
static void apply_guard(Builder *builder, uint32_t guard, BlockId block) {
    const Dominators *tree = &builder->flow->dominators;
    const ValueId value = builder->guards.items[guard].value;
    const Renaming renaming = {.value = value,
                               .previous = builder->cell[value],
                               .until = tree->number[block] + tree->size[block]};
    builder->cell[value] = builder->uses->value_count + guard;
    VECTOR_PUSH(builder->scratch, &builder->renamings, renaming);
}

static void undo_renaming(Builder *builder) {
    const Renaming *renaming = &builder->renamings.items[--builder->renamings.count];
    builder->cell[renaming->value] = renaming->previous;
}

/* A bit for each guard whose value is read by more than the condition, or by a later guard. */
static uint32_t useful_guards(const Uses *uses, const Guard *guards, uint32_t count) {
    uint32_t useful = 0;
    for (uint32_t i = count; i-- > 0;) {
        bool wanted = lists_get(&uses->users, guards[i].value).count > !guards[i].bystander;
        for (uint32_t later = i + 1; later < count; later++)
            wanted |= useful >> later & 1 && guards[later].other == guards[i].value;
        if (wanted && uses_is_local(uses, guards[i].value))
            useful |= UINT32_C(1) << i;
    }
    return useful;
}

static void add_guards(Builder *builder, StatementId statement, BlockId target) {
    const BlockId block = builder->uses->block[statement];
    Guard guards[GUARD_LIMIT];
    const uint32_t count = builder->domain->guards(builder->context, statement, target, guards);
    for (uint32_t rest = useful_guards(builder->uses, guards, count); rest; rest &= rest - 1) {
        const Guard *guard = &guards[__builtin_ctz(rest)];
        const uint32_t index = builder->guards.count;
        const ValueId operands[] = {guard->value, guard->other};
        const Equation equation = {.kind = EQUATION_GUARD,
                                   .subject = index,
                                   .block = block,
                                   .output = builder->uses->value_count + index};
        VECTOR_PUSH(builder->scratch, &builder->guards, *guard);
        add_equation(builder, equation, (ValueSpan){operands, guard->other == NO_VALUE ? 1 : 2});
        apply_guard(builder, index, block);
    }
}

static void add_edges(Builder *builder, BlockId block, StatementId decider) {
    const Lists *edges = &builder->flow->graph.successors;
    const uint32_t renamed = builder->renamings.count;
    for (uint32_t edge = edges->starts[block]; edge < edges->starts[block + 1]; edge++) {
        const BlockId target = edges->ids[edge];
        Arrival *arrival = &builder->arrivals[target];
        if (arrival->source == block)
            continue;
        *arrival = (Arrival){.source = block, .edge = edge, .first_guard = builder->guards.count};
        /* An edge's guards serve a target that has no other way in, and the operands of phis. */
        const bool read = builder->forward_sources[target] == 1 ||
                          lists_get(&builder->phi_operands_from, block).count > 0;
        if (decider != NO_STATEMENT && read)
            add_guards(builder, decider, target);
        arrival->end_guard = builder->guards.count;
        while (builder->renamings.count > renamed)
            undo_renaming(builder);
    }
}

static void fill_phi_operands(Builder *builder, BlockId block) {
    const BlockSpan operands = lists_get(&builder->phi_operands_from, block);
    for (uint32_t i = 0; i < operands.count; i++) {
        const Arrival *arrival = &builder->arrivals[builder->phi_blocks.items[operands.ids[i]]];
        if (arrival->source != block)
            continue;
        uint32_t *operand = &builder->operand_cells.items[operands.ids[i]];
        const ValueId value = *operand;
        *operand = builder->cell[value];
        for (uint32_t guard = arrival->first_guard; guard < arrival->end_guard; guard++)
            if (builder->guards.items[guard].value == value)
                *operand = builder->uses->value_count + guard;
        builder->result->operand_edges[operands.ids[i]] = arrival->edge;
    }
}

/* Sets *decider to the block's branching statement, unless it has none or several. */
static void add_statements(Builder *builder, BlockId block, StatementId *decider) {
    const StatementId *bounds = &builder->uses->first_statement[block];
    uint32_t decider_count = 0;
    for (StatementId id = bounds[0]; id < bounds[1]; id++) {
        if (builder->phi_operand[id] != NO_VALUE)
            continue;
        const uint32_t traits = builder->domain->traits(builder->context, id);
        const SsaStatement statement = uses_statement(builder->uses, id);
        const Equation equation = {.kind = EQUATION_STATEMENT,
                                   .compares = traits & TRAIT_COMPARES,
                                   .subject = id,
                                   .block = block,
                                   .output = statement.results.count ? statement.results.ids[0]
                                                                     : NO_VALUE};
        if (statement.results.count || traits & TRAIT_ACTS)
            add_equation(builder, equation,
                         traits & TRAIT_READS ? statement.operands : (ValueSpan){0});
        if (traits & TRAIT_ASSUMES)
            add_guards(builder, id, NO_BLOCK);
        if (traits & TRAIT_BRANCHES) {
            decider_count++;
            *decider = decider_count == 1 ? id : NO_STATEMENT;
        }
    }
}

static void add_phis(Builder *builder, BlockId block) {
    const StatementId *bounds = &builder->uses->first_statement[block];
    for (StatementId id = bounds[0]; id < bounds[1]; id++) {
        if (builder->phi_operand[id] == NO_VALUE)
            continue;
        const SsaStatement phi = uses_statement(builder->uses, id);
        const Equation equation = {.kind = EQUATION_PHI,
                                   .subject = id,
                                   .block = block,
                                   .output = phi.results.ids[0],
                                   .first_operand = builder->phi_operand[id],
                                   .operand_count = phi.operands.count};
        VECTOR_PUSH(builder->scratch, &builder->equations, equation);
    }
}

static void add_block(Builder *builder, BlockId block) {
    const Arrival *arrival = &builder->arrivals[block];
    if (builder->forward_sources[block] == 1)
        for (uint32_t guard = arrival->first_guard; guard < arrival->end_guard; guard++)
            apply_guard(builder, guard, block);
    EquationRange *range = &builder->result->block_equations[block];
    range->first = builder->equations.count;
    StatementId decider = NO_STATEMENT;
    add_phis(builder, block);
    add_statements(builder, block, &decider);
    const ValueSpan operands =
        decider == NO_STATEMENT ? (ValueSpan){0} : uses_statement(builder->uses, decider).operands;
    const Equation branch = {.kind = EQUATION_BRANCH,
                             .compares = true,
                             .subject = decider,
                             .block = block,
                             .output = NO_VALUE};
    add_equation(builder, branch, operands);
    add_edges(builder, block, decider);
    fill_phi_operands(builder, block);
    range->end = builder->equations.count;
}

static void walk_dominator_tree(Builder *builder) {
    const Graph *graph = &builder->flow->graph;
    BlockId *by_number = arena_handle_array(builder->scratch, graph->reached_count);
    for (uint32_t i = 0; i < graph->reached_count; i++)
        by_number[builder->flow->dominators.number[graph->preorder[i]]] = graph->preorder[i];
    for (ValueId value = 0; value < builder->uses->value_count; value++)
        builder->cell[value] = value;
    for (uint32_t number = 0; number < graph->reached_count; number++) {
        while (builder->renamings.count > 0 &&
               builder->renamings.items[builder->renamings.count - 1].until <= number)
            undo_renaming(builder);
        add_block(builder, by_number[number]);
    }
}

static void put_in_order(const Builder *builder, EquationSystem *result) {
    const Nest *nest = &builder->flow->cycles;
    for (uint32_t position = 0; position < nest->order.count; position++) {
        const BlockId block = nest->order.ids[position];
        const EquationRange walked = result->block_equations[block];
        result->block_equations[block].first = result->equation_count;
        for (uint32_t i = walked.first; i < walked.end; i++) {
            const Equation *equation = &builder->equations.items[i];
            if (equation->kind == EQUATION_PHI || equation->kind == EQUATION_STATEMENT)
                result->statement_equation[equation->subject] = result->equation_count;
            result->equations[result->equation_count++] = *equation;
        }
        result->block_equations[block].end = result->equation_count;
        /* Each cycle that ends with this block, innermost first. */
        for (CycleId cycle = nest->innermost[block]; cycle != NO_CYCLE;
             cycle = nest->cycles[cycle].parent) {
            const BlockSpan blocks = nest->cycles[cycle].blocks;
            if (blocks.ids[blocks.count - 1] != block)
                break;
            result->repeat_equation[cycle] = result->equation_count;
            result->equations[result->equation_count++] = (Equation){
                .kind = EQUATION_REPEAT, .subject = cycle, .block = block, .output = NO_VALUE};
        }
    }
}

static void find_readers(Builder *builder, EquationSystem *result) {
    PairVector reads = {0};
    VECTOR_RESERVE(builder->scratch, &reads, builder->operand_cells.count);
    for (uint32_t index = 0; index < result->equation_count; index++) {
        const Equation *equation = &result->equations[index];
        for (uint32_t i = 0; i < equation->operand_count; i++)
            reads.items[reads.count++] =
                (Pair){result->operand_cells[equation->first_operand + i], index};
    }
    lists_group(builder->arena, &reads, result->cell_count, &result->readers);
}

static void *keep(Arena *arena, const void *items, size_t size) {
    void *copy = arena_allocate(arena, size);
    if (size)
        memcpy(copy, items, size);
    return copy;
}

static void build(Builder *builder, EquationSystem *result) {
    reserve_phi_operands(builder);
    VECTOR_RESERVE(builder->scratch, &builder->equations, builder->uses->statement_count);
    count_forward_sources(builder);
    walk_dominator_tree(builder);
    Arena *arena = builder->arena;
    result->cell_count = builder->uses->value_count + builder->guards.count;
    result->operand_cells =
        keep(arena, builder->operand_cells.items, builder->operand_cells.count * sizeof(uint32_t));
    result->guards = keep(arena, builder->guards.items, builder->guards.count * sizeof(Guard));
    result->equations = arena_allocate(
        arena, ((size_t)builder->equations.count + builder->flow->cycles.count) * sizeof(Equation));
    put_in_order(builder, result);
    find_readers(builder, result);
}

void equations_build(Arena *arena, const Flow *flow, const Uses *uses, const Domain *domain,
                     void *context, EquationSystem *system) {
    const uint32_t block_count = flow->graph.block_count;
    *system = (EquationSystem){
        .block_equations = ARENA_ARRAY(arena, EquationRange, block_count),
        .repeat_equation = arena_handle_array(arena, flow->cycles.count),
        .statement_equation = arena_handle_array(arena, uses->statement_count),
    };
    SCOPED(arena_release) Arena scratch = {0};
    Builder builder = {
        .arena = arena,
        .scratch = &scratch,
        .flow = flow,
        .uses = uses,
        .domain = domain,
        .context = context,
        .result = system,
        .cell = arena_handle_array(&scratch, uses->value_count),
        .phi_operand = arena_handle_array(&scratch, uses->statement_count),
        .arrivals = ARENA_ARRAY(&scratch, Arrival, block_count),
        .forward_sources = ARENA_ARRAY(&scratch, uint32_t, block_count),
    };
    build(&builder, system);
}
