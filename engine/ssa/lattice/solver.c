/* solver.c: evaluates the earliest pending equation. What a back edge changes waits until the end
 * of its cycle, so each cycle settles before what follows it is looked at. */
#include "engine/ssa/lattice/solver.h"

#include "engine/ssa/lattice/equations.h"
#include "engine/ssa/queue.h"

enum {
    MOST_CHANGES = 48,      /* after which a cell takes its widest fact */
    ROUNDS_WITH_LIMITS = 9, /* after which a phi widens to the ends of its type */
    SEARCHED_CELLS = 12,    /* around a phi, for what it is compared with */
    SEARCHED_READERS = 32,
    MOST_LIMITS = 8,
    NARROWING_SWEEPS = 3,
};

typedef struct {
    uint8_t changes, rounds;
    bool waiting, repeated; /* a phi: a back edge has changed it, and its cycle has come round */
    uint32_t next_waiting;  /* a list that starts at the cycle's EQUATION_REPEAT; 0 ends it */
} EquationState;

struct Solver {
    const Flow *flow;
    const Domain *domain;
    void *context;
    EquationSystem system;
    char *facts;
    void *computed, *old; /* room for a fact each */
    EquationState *states;
    bool *live, *closed;    /* by block */
    bool *taken;            /* by edge */
    uint32_t *open_entries; /* by block: taken edges from blocks that it does not dominate */
    Queue pending;
    bool narrowing;
};

static void *cell_fact(const Solver *solver, uint32_t cell) {
    return solver->facts + cell * solver->domain->fact_size;
}

static Operands equation_operands(const Solver *solver, const Equation *equation) {
    return (Operands){solver->facts, solver->system.operand_cells + equation->first_operand,
                      equation->operand_count};
}

/* current is the equation that caused this, or 0 for a cause outside the function. */
static void schedule(Solver *solver, uint32_t index, uint32_t current) {
    const Equation *equation = &solver->system.equations[index];
    if (!solver->live[equation->block])
        return;
    /* A header's phi that a back edge changes waits for the end of its cycle. */
    CycleId cycle = NO_CYCLE;
    if (index < current && equation->kind == EQUATION_PHI && !solver->narrowing)
        cycle = nest_headed_by(&solver->flow->cycles, equation->block);
    if (cycle == NO_CYCLE) {
        queue_add(&solver->pending, index);
    } else if (!solver->states[index].waiting) {
        EquationState *repeat = &solver->states[solver->system.repeat_equation[cycle]];
        solver->states[index].waiting = true;
        solver->states[index].next_waiting = repeat->next_waiting;
        repeat->next_waiting = index + 1;
        queue_add(&solver->pending, solver->system.repeat_equation[cycle]);
    }
}

static void repeat_cycle(Solver *solver, EquationState *repeat) {
    while (repeat->next_waiting) {
        const uint32_t phi = repeat->next_waiting - 1;
        repeat->next_waiting = solver->states[phi].next_waiting;
        solver->states[phi].waiting = false;
        solver->states[phi].repeated = true;
        queue_add(&solver->pending, phi);
    }
}

static void schedule_readers(Solver *solver, uint32_t cell, uint32_t current) {
    const BlockSpan readers = lists_get(&solver->system.readers, cell);
    for (uint32_t i = 0; i < readers.count; i++)
        schedule(solver, readers.ids[i], current);
}

static void set_live(Solver *solver, BlockId block, bool live) {
    solver->live[block] = live;
    const EquationRange range = solver->system.block_equations[block];
    for (uint32_t index = range.first; index < range.end; index++)
        queue_add(&solver->pending, index);
}

static void flip_edge(Solver *solver, uint32_t edge, uint32_t current) {
    const BlockId source = solver->system.equations[current].block;
    const BlockId target = solver->flow->graph.successors.ids[edge];
    solver->taken[edge] = !solver->taken[edge];
    if (!dominates(&solver->flow->dominators, target, source))
        solver->open_entries[target] += solver->taken[edge] ? 1 : -1;
    if (solver->live[target] != (solver->open_entries[target] > 0)) {
        set_live(solver, target, !solver->live[target]);
        return;
    }
    for (uint32_t index = solver->system.block_equations[target].first;
         solver->system.equations[index].kind == EQUATION_PHI; index++)
        schedule(solver, index, current);
}

static void evaluate_branch(Solver *solver, uint32_t index) {
    const Equation *equation = &solver->system.equations[index];
    const Lists *edges = &solver->flow->graph.successors;
    const uint32_t first = edges->starts[equation->block], end = edges->starts[equation->block + 1];
    for (uint32_t edge = first; edge < end; edge++)
        solver->closed[edges->ids[edge]] = !solver->live[equation->block];
    if (equation->subject != NO_STATEMENT && solver->live[equation->block])
        solver->domain->choose(solver->context, equation->subject,
                               equation_operands(solver, equation), solver->closed);
    /* Edges only open while facts grow, and only close while they narrow. */
    for (uint32_t edge = first; edge < end; edge++) {
        const bool closed = solver->closed[edges->ids[edge]];
        if (solver->taken[edge] == solver->narrowing && closed == solver->narrowing)
            flip_edge(solver, edge, index);
    }
}

static void compute(Solver *solver, const Equation *equation, void *fact) {
    const Domain *domain = solver->domain;
    memset(fact, 0, domain->fact_size);
    if (!solver->live[equation->block])
        return;
    const Operands operands = equation_operands(solver, equation);
    if (equation->kind == EQUATION_STATEMENT) {
        domain->transfer(solver->context, equation->subject, equation->output, operands, fact);
    } else if (equation->kind == EQUATION_GUARD) {
        domain->refine(solver->context, &solver->system.guards[equation->subject], operands, fact);
    } else {
        const uint32_t *edges = solver->system.operand_edges + equation->first_operand;
        for (uint32_t i = 0; i < operands.count; i++)
            if (edges[i] != NO_EDGE && solver->taken[edges[i]])
                domain->join(solver->context, fact, cell_fact(solver, operands.cells[i]));
    }
}

/* The cells that a phi, or something a few equations from it, is compared with. */
static uint32_t find_limits(const Solver *solver, uint32_t phi_cell, uint32_t *limits) {
    uint32_t cells[SEARCHED_CELLS] = {phi_cell}, cell_count = 1, count = 0;
    for (uint32_t done = 0; done < cell_count; done++) {
        const BlockSpan readers = lists_get(&solver->system.readers, cells[done]);
        for (uint32_t i = 0; i < readers.count && i < SEARCHED_READERS; i++) {
            const Equation *equation = &solver->system.equations[readers.ids[i]];
            if (equation->compares) {
                const Operands operands = equation_operands(solver, equation);
                for (uint32_t k = 0; k < operands.count && count < MOST_LIMITS; k++)
                    if (operands.cells[k] != cells[done])
                        limits[count++] = operands.cells[k];
            } else if (equation->output != NO_VALUE && equation->output != phi_cell &&
                       cell_count < SEARCHED_CELLS) {
                cells[cell_count++] = equation->output;
            }
        }
    }
    return count;
}

/* Joins what was computed into the equation's cell, and returns whether that grew. */
static bool grow(Solver *solver, const Equation *equation, EquationState *state) {
    const Domain *domain = solver->domain;
    void *fact = cell_fact(solver, equation->output);
    if (state->changes == MOST_CHANGES)
        return false;
    const bool repeated = state->repeated;
    state->repeated = false;
    if (repeated)
        memcpy(solver->old, fact, domain->fact_size);
    if (!domain->join(solver->context, fact, solver->computed))
        return false;
    if (++state->changes == MOST_CHANGES) {
        const ValueId value = equation->kind == EQUATION_GUARD
                                  ? solver->system.guards[equation->subject].value
                                  : equation->output;
        domain->widest(solver->context, value, fact);
    } else if (repeated && ++state->rounds > 1) {
        uint32_t limits[MOST_LIMITS];
        const uint32_t count =
            state->rounds <= ROUNDS_WITH_LIMITS ? find_limits(solver, equation->output, limits) : 0;
        domain->widen(solver->context, solver->old, fact, (Operands){solver->facts, limits, count});
    }
    return true;
}

static void evaluate(Solver *solver, uint32_t index) {
    const Equation *equation = &solver->system.equations[index];
    EquationState *state = &solver->states[index];
    if (equation->kind == EQUATION_REPEAT) {
        repeat_cycle(solver, state);
        return;
    }
    if (equation->kind == EQUATION_BRANCH) {
        evaluate_branch(solver, index);
        return;
    }
    compute(solver, equation, solver->computed);
    if (equation->output == NO_VALUE)
        return;
    bool changed;
    if (solver->narrowing)
        changed = solver->domain->meet(solver->context, cell_fact(solver, equation->output),
                                       solver->computed);
    else
        changed = grow(solver, equation, state);
    if (changed)
        schedule_readers(solver, equation->output, index);
}

void solver_run(Solver *solver) {
    while (solver->pending.count > 0)
        evaluate(solver, queue_take(&solver->pending, 0));
}

/* Each evaluation turns sound facts into sound facts, so it may stop anywhere. */
void solver_narrow(Solver *solver) {
    solver->narrowing = true;
    for (uint32_t index = 0; index < solver->system.equation_count; index++)
        if (solver->states[index].changes > 1)
            queue_add(&solver->pending, index);
    for (unsigned sweep = 0; sweep < NARROWING_SWEEPS; sweep++)
        for (uint32_t index = 0; (index = queue_take(&solver->pending, index)) != QUEUE_END;
             index++)
            evaluate(solver, index);
}

void solver_raise_argument(Solver *solver, ValueId argument, const void *fact) {
    if (solver->domain->join(solver->context, cell_fact(solver, argument), fact))
        schedule_readers(solver, argument, 0);
}

void solver_revisit(Solver *solver, StatementId statement) {
    if (solver->system.statement_equation[statement] != NO_EQUATION)
        schedule(solver, solver->system.statement_equation[statement], 0);
}

/* What no equation computes, such as a constant or a statement's second result, is known at once.
 */
static void set_given_facts(Solver *solver, const Uses *uses) {
    for (ValueId value = 0; value < uses->value_count; value++) {
        const StatementId definition = uses->definition[value];
        bool given = uses->kind[value] != VALUE_ARGUMENT;
        if (definition != NO_STATEMENT) {
            const uint32_t index = solver->system.statement_equation[definition];
            given = index != NO_EQUATION && solver->system.equations[index].output != value;
        } else if (!uses_is_local(uses, value)) {
            given = lists_get(&solver->system.readers, value).count > 0;
        }
        if (given)
            solver->domain->widest(solver->context, value, cell_fact(solver, value));
    }
}

Solver *solver_create(Arena *arena, const Flow *flow, const Uses *uses, const Domain *domain,
                      void *context) {
    EquationSystem system;
    Solver *solver = ARENA_NEW(arena, Solver);
    equations_build(arena, flow, uses, domain, context, &system);
    const uint32_t block_count = flow->graph.block_count;
    *solver =
        (Solver){.flow = flow,
                 .domain = domain,
                 .context = context,
                 .system = system,
                 .facts = arena_zeroed_array(arena, system.cell_count, domain->fact_size),
                 .computed = arena_allocate(arena, domain->fact_size),
                 .old = arena_allocate(arena, domain->fact_size),
                 .states = ARENA_ARRAY(arena, EquationState, system.equation_count),
                 .live = ARENA_ARRAY(arena, bool, block_count),
                 .closed = ARENA_ARRAY(arena, bool, block_count),
                 .taken = ARENA_ARRAY(arena, bool, flow->graph.successors.starts[block_count]),
                 .open_entries = ARENA_ARRAY(arena, uint32_t, block_count)};
    queue_create(arena, system.equation_count, &solver->pending);
    set_given_facts(solver, uses);
    solver->open_entries[0] = 1;
    set_live(solver, 0, true);
    return solver;
}

bool solver_reaches(const Solver *solver, BlockId block) { return solver->live[block]; }

const void *solver_fact(const Solver *solver, ValueId value) { return cell_fact(solver, value); }

Operands solver_operands(const Solver *solver, StatementId statement) {
    const uint32_t index = solver->system.statement_equation[statement];
    if (index == NO_EQUATION)
        return (Operands){0};
    return equation_operands(solver, &solver->system.equations[index]);
}
