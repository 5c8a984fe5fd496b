/* lanes.c: finds the Lanes of each value, by going over the function until none changes. */
#include "engine/ssa/gpu/lanes.h"

/* Loops settle in a few rounds. What still changes after these is given up. */
enum { MOST_ROUNDS = 24 };

typedef struct {
    Arena *arena;
    const Kernel *kernel;
    const Uses *uses;
    BlockShape shape;
    bool of_first_warp;
    Lanes *all;
    /* Of the statement at hand. */
    StatementId id;
    SsaStatement statement;
} Solver;

static Fact declared_fact(const Kernel *kernel, ValueId value) {
    return kernel->operations->value(kernel->code->uses.ssa.function, value);
}

unsigned kernel_width(const Kernel *kernel, ValueId value) {
    const Fact fact = declared_fact(kernel, value);
    if (fact.sort == FACT_POINTER)
        return 64;
    return fact.sort == FACT_INTEGER ? fact.integer.width : 0;
}

Lanes lanes_seen_from(const Kernel *kernel, const Lanes *all, ValueId value, BlockId block) {
    const Uses *uses = &kernel->code->uses;
    const Nest *nest = &kernel->code->flow.cycles;
    const StatementId definition = uses->definition[value];
    if (definition == NO_STATEMENT || all[value].state != LANES_KNOWN ||
        lanes_are_exact(&all[value]))
        return all[value];
    for (CycleId cycle = nest->innermost[uses->block[definition]];
         !nest_contains(nest, cycle, block); cycle = nest->cycles[cycle].parent)
        if (kernel->divergence->left_apart[cycle])
            return lanes_unknown();
    return all[value];
}

/* A value that all lanes share, with what the lattice knows of its low bits. */
static Lanes uniform_with_fact(const Fact *fact) {
    if (fact->sort != FACT_INTEGER)
        return lanes_uniform(0, 0);
    const IntegerFact *integer = &fact->integer;
    if (integer_fact_is_constant(integer))
        return lanes_uniform(EXACTLY, (uint64_t)integer_signed(integer->width, integer->low));
    const uint64_t tail = integer_fact_known_tail(integer) & UINT32_MAX;
    return lanes_uniform((unsigned)__builtin_popcountll(tail), integer->ones & tail);
}

static Lanes operand(const Solver *solver, uint32_t index) {
    if (index >= solver->statement.operands.count)
        return lanes_unknown();
    return lanes_seen_from(solver->kernel, solver->all, solver->statement.operands.ids[index],
                           solver->uses->block[solver->id]);
}

static unsigned operand_width(const Solver *solver, uint32_t index) {
    const ValueSpan operands = solver->statement.operands;
    return index < operands.count ? kernel_width(solver->kernel, operands.ids[index]) : 0;
}

/* NULL unless it is an integer. */
static const IntegerFact *integer_of(const Solver *solver, ValueId value) {
    const Fact *fact = lattice_fact(solver->kernel->lattice, value);
    return fact->sort == FACT_INTEGER ? &fact->integer : NULL;
}

/* (lane / period) % count, and more in later warps unless that is all of it. */
static Lanes thread_index(const Solver *solver, uint64_t period, uint64_t count) {
    if (period >= LANE_COUNT)
        return lanes_uniform(count == 1 || solver->of_first_warp ? EXACTLY : 0, 0);
    const uint64_t in_warp = LANE_COUNT / period;
    const bool is_regular =
        LANE_COUNT % period == 0 && (count % in_warp == 0 || in_warp % count == 0);
    if (count != 1 && !is_regular && !solver->of_first_warp)
        return lanes_unknown();
    uint64_t values[LANE_COUNT];
    for (unsigned lane = 0; lane < LANE_COUNT; lane++)
        values[lane] = lane / period % count;
    const bool is_exact = count <= in_warp || solver->of_first_warp;
    return lanes_from(solver->arena, is_exact ? EXACTLY : (unsigned)__builtin_ctzll(in_warp),
                      values);
}

static Lanes read_special(const Solver *solver, GpuReading reading) {
    enum { MOST_THREADS = 1024 };
    const BlockShape *shape = &solver->shape;
    const bool is_one_warp = shape->most_threads && shape->most_threads <= LANE_COUNT;
    const uint64_t row = is_one_warp ? LANE_COUNT : MOST_THREADS;
    const uint64_t x = shape->threads[0] ? shape->threads[0] : row;
    const uint64_t y = shape->threads[1] ? shape->threads[1] : MOST_THREADS;
    const uint64_t z = shape->threads[2] ? shape->threads[2] : MOST_THREADS;
    /* A row that is no whole number of warps makes some warps span two. */
    const bool spans_rows = x > LANE_COUNT && x % LANE_COUNT && y * z > 1 && !solver->of_first_warp;
    switch (reading) {
    case READS_THREAD_X:
        return spans_rows
                   ? lanes_unknown()
                   : thread_index(solver, 1, y * z == 1 && x > LANE_COUNT ? MOST_THREADS : x);
    case READS_THREAD_Y: return spans_rows ? lanes_unknown() : thread_index(solver, x, y);
    case READS_THREAD_Z:
        return x * y % LANE_COUNT && z > 1 ? lanes_unknown()
                                           : thread_index(solver, GREATER(x * y, LANE_COUNT), z);
    case READS_LANE: return thread_index(solver, 1, LANE_COUNT);
    case READS_GRID_X:
        return x % LANE_COUNT ? lanes_unknown() : thread_index(solver, 1, MOST_THREADS);
    case READS_BLOCK_INDEX: return lanes_uniform(solver->of_first_warp ? EXACTLY : 0, 0);
    case READS_BLOCK_WIDTH:
        return shape->threads[0] ? lanes_uniform(EXACTLY, x) : lanes_uniform(LANE_BITS, 0);
    default: return operand(solver, 0);
    }
}

static Lanes phi(const Solver *solver) {
    const BlockId block = solver->uses->block[solver->id];
    const ValueSpan operands = solver->statement.operands;
    Lanes joined = {0};
    ValueId only = NO_VALUE;
    for (uint32_t i = 0; i < operands.count; i++) {
        if (solver->uses->kind[operands.ids[i]] == VALUE_UNDEFINED)
            continue;
        if (only != NO_VALUE && only != operands.ids[i] && solver->kernel->divergence->joins[block])
            return lanes_unknown();
        only = operands.ids[i];
        const Lanes incoming = operand(solver, i);
        joined = lanes_join(&joined, &incoming);
    }
    return only == NO_VALUE ? lanes_uniform(0, 0) : joined;
}

/* The simplest operation that does the same to what the lattice allows the operands to be. */
static IntegerOperation simplify(const Solver *solver, const Operation *operation) {
    const ValueId *operands = solver->statement.operands.ids + operation->first_operand;
    const IntegerFact *left = integer_of(solver, operands[0]),
                      *right = integer_of(solver, operands[1]);
    if (!left || !right)
        return operation->integer;
    const bool are_disjoint = (left->zeros | right->zeros) == integer_mask(left->width);
    const bool is_natural = integer_signed(left->width, integer_fact_least(left, true)) >= 0;
    switch (operation->integer) {
    case INTEGER_OR: return are_disjoint ? INTEGER_ADD : INTEGER_OR;
    case INTEGER_SDIV: return is_natural ? INTEGER_UDIV : INTEGER_SDIV;
    case INTEGER_SREM: return is_natural ? INTEGER_UREM : INTEGER_SREM;
    default: return operation->integer;
    }
}

static Lanes offset(const Solver *solver, const Operation *operation) {
    const Lanes constant = lanes_uniform(EXACTLY, operation->offset);
    Lanes sum = operand(solver, 0);
    sum = lanes_binary(solver->arena, INTEGER_ADD, 64, &sum, &constant);
    for (uint32_t i = 1; i < solver->statement.operands.count && sum.state == LANES_KNOWN; i++) {
        const Lanes scale = lanes_uniform(EXACTLY, operation->scales[i - 1]);
        Lanes term = operand(solver, i);
        term = lanes_binary(solver->arena, INTEGER_MUL, 64, &term, &scale);
        sum = lanes_binary(solver->arena, INTEGER_ADD, 64, &sum, &term);
    }
    return sum;
}

static Lanes choose(const Solver *solver, const Lanes *condition, const Lanes *then,
                    const Lanes *otherwise) {
    if (lanes_are_uniform(condition))
        return lanes_join(then, otherwise);
    if (!lanes_are_exact(condition) || !lanes_are_exact(then) || !lanes_are_exact(otherwise))
        return lanes_unknown();
    uint64_t values[LANE_COUNT];
    for (unsigned lane = 0; lane < LANE_COUNT; lane++)
        values[lane] = lanes_at(lanes_at(condition, lane) ? then : otherwise, lane);
    return lanes_from(solver->arena, EXACTLY, values);
}

/* For a statement whose operands are all known. */
static Lanes operate(const Solver *solver, unsigned width) {
    const Operation operation =
        solver->kernel->operations->operation(solver->uses->ssa.function, solver->id);
    const uint32_t first = operation.first_operand;
    const Lanes left = operand(solver, first), right = operand(solver, first + 1);
    const unsigned from = operand_width(solver, first);
    const Lanes zero = lanes_uniform(EXACTLY, 0), ones = lanes_uniform(EXACTLY, UINT64_MAX);
    const bool has_two = right.state == LANES_KNOWN;
    if (!width || !from)
        return lanes_unknown();
    switch (operation.kind) {
    case OPERATION_COPY:
    case OPERATION_BITCAST: return left;
    case OPERATION_ZERO_EXTEND:
    case OPERATION_SIGN_EXTEND:
        return lanes_resize(solver->arena, from, width, operation.kind == OPERATION_SIGN_EXTEND,
                            &left);
    case OPERATION_NOT: return lanes_binary(solver->arena, INTEGER_SUB, width, &ones, &left);
    case OPERATION_NEGATE: return lanes_binary(solver->arena, INTEGER_SUB, width, &zero, &left);
    case OPERATION_OFFSET: return offset(solver, &operation);
    case OPERATION_INTEGER:
        return has_two
                   ? lanes_binary(solver->arena, simplify(solver, &operation), width, &left, &right)
                   : lanes_unknown();
    case OPERATION_COMPARE:
        return has_two ? lanes_compare(solver->arena, operation.relation, from, &left, &right)
                       : lanes_unknown();
    case OPERATION_SELECT: {
        const Lanes otherwise = operand(solver, first + 2);
        return choose(solver, &left, &right, &otherwise);
    }
    default: return lanes_unknown();
    }
}

/* A narrow type does wrap around, so only its known low bits are followed. */
static Lanes allow_for_wrapping(const Solver *solver, ValueId value, unsigned width, Lanes lanes) {
    if (!width || width >= 32 || lanes.state != LANES_KNOWN || lanes_are_exact(&lanes))
        return lanes;
    if (lanes_are_uniform(&lanes))
        return lanes_uniform(LESSER(lanes.alignment, width), lanes.constant);
    const IntegerFact *integer = integer_of(solver, value);
    if (integer && integer_fact_greatest(integer, false) < UINT64_C(1) << (width - 1))
        return lanes;
    const Lanes mask = lanes_uniform(EXACTLY, integer_mask(width));
    lanes = lanes_binary(solver->arena, INTEGER_AND, 64, &lanes, &mask);
    return lanes_resize(solver->arena, 64, width, false, &lanes);
}

static Lanes evaluate(const Solver *solver, ValueId value) {
    const Kernel *kernel = solver->kernel;
    const void *function = solver->uses->ssa.function;
    const GpuReading reading = kernel->gpu->statement(function, solver->id).reading;
    if (kernel->divergence->statements[solver->id].reason == DIVERGENCE_IRREDUCIBLE)
        return lanes_unknown();
    if (solver->statement.incoming)
        return phi(solver);
    if (reading != READS_NOTHING)
        return read_special(solver, reading);
    const Uniformity uniformity = kernel->threads->statement(function, solver->id, true);
    bool are_uniform = true, are_known = true;
    for (uint32_t i = 0; i < solver->statement.operands.count; i++) {
        const Lanes lanes = operand(solver, i);
        if (lanes.state == LANES_UNSET)
            return lanes;
        are_uniform &= lanes_are_uniform(&lanes);
        are_known &= lanes.state == LANES_KNOWN;
    }
    const unsigned width = kernel_width(kernel, value);
    Lanes result = lanes_unknown();
    if (are_known && solver->statement.results.count == 1)
        result = allow_for_wrapping(solver, value, width, operate(solver, width));
    const Fact *fact = lattice_fact(kernel->lattice, value);
    const bool is_constant = fact->sort == FACT_INTEGER && integer_fact_is_constant(&fact->integer);
    const bool is_shared =
        uniformity == UNIFORMITY_ALWAYS || (uniformity == UNIFORMITY_INHERITED && are_uniform);
    return is_constant || (result.state == LANES_UNKNOWN && is_shared) ? uniform_with_fact(fact)
                                                                       : result;
}

static bool visit_block(Solver *solver, BlockId block, bool gives_up) {
    const Uses *uses = solver->uses;
    bool changed = false;
    for (StatementId id = uses->first_statement[block]; id < uses->first_statement[block + 1];
         id++) {
        solver->id = id;
        solver->statement = uses_statement(uses, id);
        for (uint32_t i = 0; i < solver->statement.results.count; i++) {
            Lanes *known = &solver->all[solver->statement.results.ids[i]];
            if (known->state == LANES_UNKNOWN)
                continue;
            Lanes found = evaluate(solver, solver->statement.results.ids[i]);
            /* Every cycle of values has a phi, so it is enough that those only grow. */
            if (solver->statement.incoming)
                found = lanes_join(known, &found);
            if (lanes_equal(known, &found))
                continue;
            *known = gives_up ? lanes_unknown() : found;
            changed = true;
        }
    }
    return changed;
}

Lanes *lanes_compute(Arena *arena, const Kernel *kernel, bool of_first_warp) {
    const Uses *uses = &kernel->code->uses;
    Solver solver = {.arena = arena,
                     .kernel = kernel,
                     .uses = uses,
                     .shape = kernel->gpu->shape(uses->ssa.function),
                     .of_first_warp = of_first_warp,
                     .all = ARENA_ARRAY(arena, Lanes, uses->value_count)};
    for (ValueId value = 0; value < uses->value_count; value++) {
        if (uses->kind[value] == VALUE_RESULT)
            continue;
        const Fact fact = declared_fact(kernel, value);
        solver.all[value] =
            kernel->divergence->values[value] ? lanes_unknown() : uniform_with_fact(&fact);
    }
    const Nest *nest = &kernel->code->flow.cycles;
    bool changed = true;
    for (unsigned round = 0; changed; round++) {
        changed = false;
        for (uint32_t i = 0; i < nest->order.count; i++)
            changed |= visit_block(&solver, nest->order.ids[i], round >= MOST_ROUNDS);
        changed &= nest->count > 0;
    }
    return solver.all;
}
