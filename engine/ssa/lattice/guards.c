/* guards.c: works back from a condition to the values that it tells something about. */
#include "engine/ssa/lattice/integer_transfer.h"
#include "engine/ssa/lattice/transfer.h"

enum { DEEPEST_CONDITION = 5, DEEPEST_SOURCE = 2, SEARCHED_USERS = 8 };

typedef enum {
    GUARD_RANGE,    /* the value is in low .. high, which may wrap */
    GUARD_RELATION, /* it stands in `relation` to other */
    GUARD_ADDED,    /* other is the value plus `low` */
    GUARD_MASKED,   /* other is the value and `low` */
    GUARD_EXTENDED, /* other is the value, made wider */
} GuardKind;

typedef struct {
    const Transfer *transfer;
    StatementId statement; /* the branch or assumption */
    Guard *guards;
    uint32_t count;
} Collector;

/* An operation with the values of its first operands; NO_VALUE where it has fewer. */
typedef struct {
    Operation operation;
    ValueId operands[3];
} Described;

static Described describe(const Transfer *transfer, StatementId statement) {
    Described described = {.operands = {NO_VALUE, NO_VALUE, NO_VALUE}};
    if (statement == NO_STATEMENT)
        return described;
    described.operation = transfer_operation(transfer, statement);
    const ValueSpan all = uses_statement(transfer->uses, statement).operands;
    for (uint32_t i = 0; i < 3 && described.operation.first_operand + i < all.count; i++)
        described.operands[i] = all.ids[described.operation.first_operand + i];
    return described;
}

static Described definition_of(const Transfer *transfer, ValueId value) {
    const StatementId statement = transfer->uses->definition[value];
    const bool first = statement != NO_STATEMENT &&
                       uses_statement(transfer->uses, statement).results.ids[0] == value;
    return describe(transfer, first ? statement : NO_STATEMENT);
}

static Fact widest_of(const Transfer *transfer, ValueId value) {
    return value == NO_VALUE ? fact_other() : transfer_widest(transfer, value);
}

/* 0 unless it is an integer. */
static uint32_t width_of(const Transfer *transfer, ValueId value) {
    const Fact fact = widest_of(transfer, value);
    return fact.sort == FACT_INTEGER ? fact.integer.width : 0;
}

static bool constant_of(const Transfer *transfer, ValueId value, uint64_t *bits) {
    const Fact fact = widest_of(transfer, value);
    *bits = fact.integer.low;
    return fact.sort == FACT_INTEGER && integer_fact_is_constant(&fact.integer);
}

static Guard range_guard(ValueId value, uint64_t low, uint64_t high) {
    return (Guard){
        .value = value, .other = NO_VALUE, .kind = GUARD_RANGE, .low = low, .high = high};
}

static Guard relation_guard(ValueId value, uint32_t relation, ValueId other) {
    return (Guard){.value = value, .other = other, .kind = GUARD_RELATION, .relation = relation};
}

/* The relation, or its opposite if it does not hold. */
static uint32_t relation_if(bool holds, uint32_t relation) {
    return holds ? relation : relation ^ RELATION_ORDERED;
}

/* False if there is no room, or the guard is about a constant. */
static bool add(Collector *collector, Guard guard) {
    if (collector->count == GUARD_LIMIT)
        return false;
    if (guard.value == NO_VALUE || !uses_is_local(collector->transfer->uses, guard.value))
        return false;
    collector->guards[collector->count++] = guard;
    return true;
}

static bool computes(const Described *made, IntegerOperation operation) {
    return made->operation.kind == OPERATION_INTEGER && made->operation.integer == operation;
}

/* Whether the operation adds a constant to its first operand, or subtracts one. */
static bool adds_constant(const Transfer *transfer, const Described *made, uint64_t *addend) {
    if (!computes(made, INTEGER_ADD) && !computes(made, INTEGER_SUB))
        return false;
    if (!constant_of(transfer, made->operands[1], addend))
        return false;
    if (computes(made, INTEGER_SUB))
        *addend = -*addend;
    return true;
}

/* Whether a user of the value is sure to have run on it by the time the condition is tested. */
static bool has_run(const Collector *collector, StatementId user, ValueId value) {
    const Uses *uses = collector->transfer->uses;
    if (uses->block[user] == uses->block[collector->statement])
        return user < collector->statement;
    const StatementId definition = uses->definition[value];
    return definition != NO_STATEMENT && uses->block[user] == uses->block[definition];
}

/* A loop often increments its counter and then tests the old value, which bounds the sum too. */
static void add_sums(Collector *collector, ValueId value, ValueId known) {
    const Uses *uses = collector->transfer->uses;
    const BlockSpan users = lists_get(&uses->users, value);
    for (uint32_t i = 0; i < users.count && i < SEARCHED_USERS; i++) {
        const StatementId user = users.ids[i];
        if (!has_run(collector, user, value))
            continue;
        const Described made = describe(collector->transfer, user);
        uint64_t addend;
        if (!adds_constant(collector->transfer, &made, &addend) || made.operands[0] != value)
            continue;
        const ValueSpan sum = uses_statement(uses, user).results;
        if (sum.count && sum.ids[0] != known)
            add(collector, (Guard){.value = sum.ids[0],
                                   .other = value,
                                   .kind = GUARD_ADDED,
                                   .low = -addend,
                                   .bystander = true});
    }
}

/* Adds a guard, and what follows for the values that its value was made from. */
static void add_with_sources(Collector *collector, Guard guard) {
    const Transfer *transfer = collector->transfer;
    for (unsigned depth = 0; add(collector, guard); depth++) {
        add_sums(collector, guard.value, guard.other);
        if (depth == DEEPEST_SOURCE)
            return;
        const Described made = definition_of(transfer, guard.value);
        const OperationKind kind = made.operation.kind;
        guard = (Guard){.value = made.operands[0], .other = guard.value};
        if (kind == OPERATION_ZERO_EXTEND || kind == OPERATION_SIGN_EXTEND)
            guard.kind = GUARD_EXTENDED;
        else if (adds_constant(transfer, &made, &guard.low))
            guard.kind = GUARD_ADDED;
        else if (computes(&made, INTEGER_AND) &&
                 constant_of(transfer, made.operands[1], &guard.low))
            guard.kind = GUARD_MASKED;
        else
            return;
    }
}

static void add_condition(Collector *collector, ValueId condition, bool holds, unsigned depth);

static void add_comparison(Collector *collector, const Described *compared, bool holds,
                           unsigned depth) {
    const ValueId left = compared->operands[0], right = compared->operands[1];
    const uint32_t relation = relation_if(holds, compared->operation.relation);
    if (left == NO_VALUE || right == NO_VALUE)
        return;
    add_with_sources(collector, relation_guard(left, relation, right));
    add_with_sources(collector, relation_guard(right, relation_swapped(relation), left));
    /* A truth value that was made an integer and is tested again. */
    if (relation != RELATION_EQUAL && relation != RELATION_UNEQUAL)
        return;
    uint64_t bits;
    if (constant_of(collector->transfer, right, &bits) && bits == 0)
        add_condition(collector, left, relation == RELATION_UNEQUAL, depth + 1);
}

/* Of `a and b` that holds, or `a or b` that does not, both parts are known. */
static void add_parts(Collector *collector, const Described *made, bool holds, unsigned depth) {
    const Transfer *transfer = collector->transfer;
    const ValueId *operands = made->operands;
    uint64_t bits;
    ValueId second = NO_VALUE;
    if (made->operation.kind == OPERATION_SELECT) {
        /* `select a, b, false` is `a and b`, and `select a, true, b` is `a or b`. */
        if (constant_of(transfer, operands[holds ? 2 : 1], &bits) && (bits != 0) != holds)
            second = operands[holds ? 1 : 2];
    } else if (made->operation.integer == (holds ? INTEGER_AND : INTEGER_OR)) {
        second = operands[1];
    } else if (made->operation.integer == INTEGER_XOR && width_of(transfer, operands[0]) == 1 &&
               constant_of(transfer, operands[1], &bits)) {
        add_condition(collector, operands[0], holds != bits, depth + 1);
    }
    if (second != NO_VALUE) {
        add_condition(collector, operands[0], holds, depth + 1);
        add_condition(collector, second, holds, depth + 1);
    }
}

/* holds: the condition is not 0. */
static void add_condition(Collector *collector, ValueId condition, bool holds, unsigned depth) {
    const uint32_t width = width_of(collector->transfer, condition);
    if (width == 0 || depth > DEEPEST_CONDITION)
        return;
    if (width == 1)
        add(collector, range_guard(condition, holds, holds));
    const Described made = definition_of(collector->transfer, condition);
    const uint32_t source_width = width_of(collector->transfer, made.operands[0]);
    switch (made.operation.kind) {
    case OPERATION_COMPARE: add_comparison(collector, &made, holds, depth); break;
    case OPERATION_SELECT:
    case OPERATION_INTEGER: add_parts(collector, &made, holds, depth); break;
    case OPERATION_NOT:
        if (width == 1)
            add_condition(collector, made.operands[0], !holds, depth + 1);
        break;
    case OPERATION_COPY:
    case OPERATION_ZERO_EXTEND:
    case OPERATION_SIGN_EXTEND:
        if (source_width <= width)
            add_condition(collector, made.operands[0], holds, depth + 1);
        break;
    default: break;
    }
}

static void note_case(CaseRange *range, StatementId statement, int64_t value) {
    if (range->count == 0 || range->statement != statement)
        *range = (CaseRange){.statement = statement, .least = value, .greatest = value};
    if (value < range->least)
        range->least = value;
    if (value > range->greatest)
        range->greatest = value;
    range->count++;
}

/* Finds the range of each target's cases. One more range, after the blocks', covers all cases that
 * do not lead to the default. False if there is no such case. */
static bool gather_cases(Transfer *transfer, StatementId statement, const Operation *operation,
                         uint32_t width) {
    if (!transfer->case_ranges)
        transfer->case_ranges = ARENA_ARRAY(transfer->arena, CaseRange, transfer->block_count + 1);
    CaseRange *all = &transfer->case_ranges[transfer->block_count];
    if (all->count > 0 && all->statement == statement)
        return true;
    all->count = 0;
    for (uint32_t i = 0; i < operation->case_count; i++) {
        const int64_t value = integer_signed(width, operation->cases[i].value);
        if (operation->cases[i].target == operation->otherwise)
            continue;
        note_case(&transfer->case_ranges[operation->cases[i].target], statement, value);
        note_case(all, statement, value);
    }
    return all->count > 0;
}

static void add_case(Transfer *transfer, Collector *collector, StatementId statement,
                     const Described *choice, BlockId target) {
    const ValueId selector = choice->operands[0];
    const uint32_t width = width_of(transfer, selector);
    if (width == 0 || !gather_cases(transfer, statement, &choice->operation, width))
        return;
    const bool is_default = target == choice->operation.otherwise;
    const CaseRange *range = &transfer->case_ranges[is_default ? transfer->block_count : target];
    const uint64_t least = (uint64_t)range->least, greatest = (uint64_t)range->greatest;
    if (range->count == 0 || range->statement != statement)
        return;
    if (!is_default)
        add_with_sources(collector, range_guard(selector, least, greatest));
    else if (greatest - least == range->count - 1) /* the cases leave no gap */
        add_with_sources(collector, range_guard(selector, greatest + 1, least - 1));
}

uint32_t transfer_guards(Transfer *transfer, StatementId statement, BlockId target, Guard *guards) {
    Collector collector = {.transfer = transfer, .statement = statement, .guards = guards};
    const Described described = describe(transfer, statement);
    const Operation *operation = &described.operation;
    if (operation->kind == OPERATION_SWITCH)
        add_case(transfer, &collector, statement, &described, target);
    else if (operation->kind == OPERATION_ASSUME)
        add_condition(&collector, described.operands[0], true, 0);
    else if ((target == operation->target) != (target == operation->otherwise))
        add_condition(&collector, described.operands[0], target == operation->target, 0);
    return collector.count;
}

/* Equal pointers may still belong to different objects, so only nullness carries over. */
static void refine_by_relation(Fact *fact, uint32_t relation, const Fact *other) {
    if (facts_are_integers(fact, other)) {
        if (!integer_fact_refine(&fact->integer, relation, &other->integer))
            *fact = (Fact){0};
    } else if (fact->sort == FACT_POINTER && other->sort == FACT_POINTER) {
        const bool equal = (relation & RELATION_ORDERED) == RELATION_EQUAL;
        const bool unequal = !(relation & RELATION_EQUAL);
        const Fact non_null = fact_non_null();
        if (other->may_be_other) {
            if (equal && fact_excludes_null(other))
                fact_meet(NULL, fact, &non_null);
        } else if (equal) {
            fact_meet(NULL, fact, other);
        } else if (unequal) {
            fact_meet(NULL, fact, &non_null);
        }
    }
}

/* What the value of a guard must be, given what was made from it. */
static IntegerFact undo(const Guard *guard, uint32_t width, const IntegerFact *made) {
    if (guard->kind == GUARD_EXTENDED && made->width >= width)
        return integer_transfer_resize(made, width, false);
    const IntegerFact constant = integer_fact_constant(width, guard->low);
    if (guard->kind == GUARD_ADDED && made->width == width)
        return integer_transfer_binary(INTEGER_SUB, made, &constant);
    IntegerFact source = integer_fact_any(width);
    if (guard->kind == GUARD_MASKED && made->width == width) {
        source.zeros = made->zeros & constant.ones;
        source.ones = made->ones & constant.ones;
        integer_fact_settle(&source);
    }
    return source;
}

Fact transfer_refine(const Guard *guard, Operands operands) {
    Fact fact = *operand_fact(operands, 0);
    const Fact *other = operand_fact(operands, operands.count - 1);
    if (other->sort == FACT_NOTHING)
        return *other;
    if (guard->kind == GUARD_RELATION) {
        refine_by_relation(&fact, guard->relation, other);
    } else if (fact.sort == FACT_INTEGER && other->sort == FACT_INTEGER) {
        const uint32_t width = fact.integer.width;
        const IntegerFact allowed = guard->kind == GUARD_RANGE
                                        ? integer_fact_range(width, guard->low, guard->high)
                                        : undo(guard, width, &other->integer);
        if (!integer_fact_meet(&fact.integer, &allowed))
            return (Fact){0};
    }
    return fact;
}

void transfer_refine_arm(const Transfer *transfer, StatementId select, uint32_t arm, Fact *fact) {
    const Described choice = describe(transfer, select);
    const Described compared = definition_of(transfer, choice.operands[0]);
    if (compared.operation.kind != OPERATION_COMPARE || compared.operands[1] == NO_VALUE ||
        compared.operands[0] != choice.operands[arm])
        return;
    const Fact other = transfer_widest(transfer, compared.operands[1]);
    refine_by_relation(fact, relation_if(arm == 1, compared.operation.relation), &other);
}

void transfer_choose(const Transfer *transfer, StatementId branch, Operands operands,
                     bool *closed) {
    Operation operation = transfer_operation(transfer, branch);
    operands = operation_operands(&operation, operands);
    if (!operands.count)
        return;
    const Fact *selector = operand_fact(operands, 0);
    if (selector->sort != FACT_INTEGER && selector->sort != FACT_NOTHING)
        return;
    /* A branch is a switch with one case, for zero. */
    const SwitchCase zero = {.value = 0, .target = operation.otherwise};
    if (operation.kind == OPERATION_BRANCH)
        operation = (Operation){.otherwise = operation.target, .case_count = 1, .cases = &zero};
    closed[operation.otherwise] = true;
    for (uint32_t i = 0; i < operation.case_count; i++)
        closed[operation.cases[i].target] = true;
    if (selector->sort == FACT_NOTHING)
        return;
    const IntegerFact *values = &selector->integer;
    const uint64_t mask = integer_mask(values->width);
    uint64_t matched = 0;
    for (uint32_t i = 0; i < operation.case_count; i++) {
        if (integer_fact_contains(values, operation.cases[i].value & mask)) {
            closed[operation.cases[i].target] = false;
            matched++;
        }
    }
    /* The selector has at most as many members as its range, and as its unknown bits allow. */
    const uint32_t unknown = __builtin_popcountll(~(values->zeros | values->ones) & mask);
    if (matched <= integer_fact_span(values) && (unknown >= 32 || matched < 1ULL << unknown))
        closed[operation.otherwise] = false;
}
