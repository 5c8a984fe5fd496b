/* branches.c: how a branch divides the lanes of a warp, and which lanes run each block. */
#include "engine/ssa/gpu/lanes.h"

enum { DEEPEST_CONDITION = 6 };

#define ALL_LANES UINT32_MAX

/* The lanes in which an exact condition holds. */
static uint32_t true_lanes(const Lanes *condition) {
    uint32_t mask = 0;
    for (unsigned lane = 0; lane < LANE_COUNT; lane++)
        mask |= (uint32_t)(lanes_at(condition, lane) != 0) << lane;
    return mask;
}

/* Such as `lane < 8` or `lane == 5`, but not `lane % 8 == 0`. */
static bool is_one_run(uint32_t mask) {
    return __builtin_popcount((mask ^ mask >> 1) & ALL_LANES >> 1) <= 2;
}

static bool is_monotonic(const LaneVector *vector) {
    bool rises = false, falls = false;
    for (unsigned lane = 1; vector && lane < LANE_COUNT; lane++) {
        const int64_t step = (int64_t)(vector->of[lane] - vector->of[lane - 1]);
        rises |= step > 0;
        falls |= step < 0;
    }
    return !rises || !falls;
}

static bool counts_up_or_down(const Lanes *lanes) {
    return lanes->state == LANES_KNOWN && is_monotonic(lanes->offsets) &&
           is_monotonic(lanes->scaled);
}

/* What defines a value: its operation, and its operands from the operation's first on. */
typedef struct {
    Operation operation;
    ValueSpan operands;
} Making;

static Making making_of(const Kernel *kernel, ValueId value) {
    const Uses *uses = &kernel->code->uses;
    const StatementId definition = uses->definition[value];
    if (definition == NO_STATEMENT || uses_statement(uses, definition).incoming)
        return (Making){0};
    Making making = {kernel->operations->operation(uses->ssa.function, definition),
                     uses_statement(uses, definition).operands};
    if (making.operation.first_operand >= making.operands.count)
        return (Making){0};
    making.operands.ids += making.operation.first_operand;
    making.operands.count -= making.operation.first_operand;
    return making;
}

/* As `thread % step` is. */
static bool is_remainder_of_index(const WarpValues *values, ValueId value) {
    const Making making = making_of(values->kernel, value);
    const IntegerOperation which = making.operation.integer;
    if (making.operation.kind != OPERATION_INTEGER || making.operands.count < 2 ||
        (which != INTEGER_UREM && which != INTEGER_SREM))
        return false;
    const Lanes *index = &values->any[making.operands.ids[0]];
    return index->state == LANES_KNOWN && index->offsets &&
           lanes_are_uniform(&values->any[making.operands.ids[1]]);
}

static BranchSplit split_of_comparison(const WarpValues *values, const Making *making) {
    const ValueId left = making->operands.ids[0], right = making->operands.ids[1];
    if (counts_up_or_down(&values->any[left]) && counts_up_or_down(&values->any[right]))
        return SPLIT_AT_EDGE;
    const uint32_t relation = making->operation.relation & RELATION_ORDERED;
    const bool tests_equality = relation == RELATION_EQUAL || relation == RELATION_UNEQUAL;
    return tests_equality && is_remainder_of_index(values, left) ? SPLIT_INTERLEAVED
                                                                 : SPLIT_UNKNOWN;
}

static BranchSplit split_of(const WarpValues *values, ValueId condition, unsigned depth) {
    if (lanes_are_uniform(&values->any[condition]))
        return SPLIT_NEVER;
    const Lanes *first = &values->first[condition];
    const bool is_truth = kernel_width(values->kernel, condition) == 1;
    if (lanes_are_exact(first) && first->offsets)
        return (is_truth ? is_one_run(true_lanes(first)) : is_monotonic(first->offsets))
                   ? SPLIT_AT_EDGE
                   : SPLIT_INTERLEAVED;
    const Making making = making_of(values->kernel, condition);
    if (making.operation.kind == OPERATION_COMPARE && making.operands.count >= 2)
        return split_of_comparison(values, &making);
    const OperationKind kind = making.operation.kind;
    const bool combines = kind == OPERATION_COPY || kind == OPERATION_NOT ||
                          kind == OPERATION_INTEGER || kind == OPERATION_SELECT;
    if (!is_truth || !combines || depth == DEEPEST_CONDITION)
        return SPLIT_UNKNOWN;
    BranchSplit worst = SPLIT_AT_EDGE;
    for (uint32_t i = 0; i < making.operands.count; i++) {
        const BranchSplit part = split_of(values, making.operands.ids[i], depth + 1);
        worst = GREATER(worst, part);
    }
    return worst;
}

/* NO_VALUE unless the statement chooses by one. */
static ValueId condition_of(const Kernel *kernel, StatementId branch, Operation *operation) {
    const Uses *uses = &kernel->code->uses;
    *operation = kernel->operations->operation(uses->ssa.function, branch);
    const ValueSpan operands = uses_statement(uses, branch).operands;
    const bool chooses = operation->kind == OPERATION_BRANCH || operation->kind == OPERATION_SWITCH;
    return chooses && operation->first_operand < operands.count
               ? operands.ids[operation->first_operand]
               : NO_VALUE;
}

BranchSplit branch_split(const WarpValues *values, StatementId branch) {
    const Kernel *kernel = values->kernel;
    const BlockId block = kernel->code->uses.block[branch];
    Operation operation;
    const ValueId condition = condition_of(kernel, branch, &operation);
    if (!kernel->divergence->branches[block])
        return SPLIT_NEVER;
    if (condition == NO_VALUE)
        return SPLIT_UNKNOWN;
    const Lanes seen = lanes_seen_from(kernel, values->any, condition, block);
    const BranchSplit split = split_of(values, condition, 0);
    return split == SPLIT_NEVER && !lanes_are_uniform(&seen) ? SPLIT_UNKNOWN : split;
}

/* The lanes in which a condition may have that value. */
static uint32_t lanes_where(const WarpValues *values, ValueId condition, bool holds,
                            unsigned depth) {
    const Lanes *first = &values->first[condition];
    /* If it holds nowhere in the first warp, that tells nothing of the others. */
    if (lanes_are_exact(first) && first->offsets)
        return holds ? true_lanes(first) : ~true_lanes(first);
    const Making making = making_of(values->kernel, condition);
    if (depth == DEEPEST_CONDITION)
        return ALL_LANES;
    if (making.operation.kind == OPERATION_NOT)
        return lanes_where(values, making.operands.ids[0], !holds, depth + 1);
    if (making.operation.kind != OPERATION_INTEGER || making.operands.count < 2 ||
        making.operation.integer != (holds ? INTEGER_AND : INTEGER_OR))
        return ALL_LANES;
    return lanes_where(values, making.operands.ids[0], holds, depth + 1) &
           lanes_where(values, making.operands.ids[1], holds, depth + 1);
}

static uint32_t lanes_on_edge(const WarpValues *values, BlockId from, BlockId to) {
    const Uses *uses = &values->kernel->code->uses;
    if (uses->first_statement[from] == uses->first_statement[from + 1])
        return ALL_LANES;
    Operation operation;
    const ValueId condition =
        condition_of(values->kernel, uses->first_statement[from + 1] - 1, &operation);
    if (condition == NO_VALUE || operation.kind != OPERATION_BRANCH ||
        operation.target == operation.otherwise)
        return ALL_LANES;
    return lanes_where(values, condition, to == operation.target, 0);
}

uint32_t *branches_find_active_lanes(Arena *arena, const WarpValues *values) {
    const Flow *flow = &values->kernel->code->flow;
    uint32_t *active = arena_handle_array(arena, flow->graph.block_count); /* all lanes */
    /* A lane comes back to a loop's header only if it has entered the loop. */
    for (uint32_t i = 1; i < flow->cycles.order.count; i++) {
        const BlockId block = flow->cycles.order.ids[i];
        const BlockSpan sources = graph_predecessors(&flow->graph, block);
        uint32_t lanes = 0;
        for (uint32_t k = 0; k < sources.count; k++)
            if (!dominates(&flow->dominators, block, sources.ids[k]))
                lanes |= active[sources.ids[k]] & lanes_on_edge(values, sources.ids[k], block);
        active[block] = lanes ? lanes : ALL_LANES;
    }
    return active;
}
