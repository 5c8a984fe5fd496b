/* transfer.c: the generic operations on facts. Each gives fact_other() where it cannot tell, which
 * the result's own type then replaces. */
#include "engine/ssa/lattice/transfer.h"

#include <math.h>

#include "engine/ssa/lattice/integer_transfer.h"

enum { MOST_TABLE_ENTRIES = 256 };

static bool is_float_constant(const Fact *fact) {
    return fact->sort == FACT_FLOAT && integer_fact_is_constant(&fact->integer);
}

static bool are_float_constants(const Fact *left, const Fact *right) {
    return is_float_constant(left) && is_float_constant(right) &&
           left->integer.width == right->integer.width;
}

static FloatFormat format_of(const Fact *fact) {
    return fact->integer.width == 32 ? FLOAT_SINGLE : FLOAT_DOUBLE;
}

/* The bits of a NaN that an operation makes differ between processors. */
static Fact float_result(const Fact *type, FloatBits bits) {
    if (type->sort != FACT_FLOAT || isnan(float_to_host(format_of(type), bits)))
        return fact_other();
    return fact_float(type->integer.width, (uint64_t)bits);
}

static Fact integer_operation(IntegerOperation operation, const Fact *left, const Fact *right) {
    if (left->sort != FACT_INTEGER || right->sort != FACT_INTEGER)
        return fact_other();
    /* A shift's amount may have another width. */
    IntegerFact second = right->integer;
    if (second.width != left->integer.width)
        second = integer_transfer_resize(&second, left->integer.width, false);
    return fact_of_integers(integer_transfer_binary(operation, &left->integer, &second));
}

static Fact of_one_integer(const Operation *operation, const Fact *fact, const Fact *widest) {
    const IntegerFact *integer = &fact->integer;
    const Fact zero = fact_integer(integer->width, 0), ones = fact_integer(integer->width, ~0ULL);
    switch (operation->kind) {
    case OPERATION_NOT: return integer_operation(INTEGER_XOR, fact, &ones);
    case OPERATION_NEGATE: return integer_operation(INTEGER_SUB, &zero, fact);
    case OPERATION_UNARY:
        return fact_of_integers(integer_transfer_unary(operation->unary, integer));
    case OPERATION_ZERO_EXTEND:
    case OPERATION_SIGN_EXTEND:
        if (widest->sort != FACT_INTEGER)
            return fact_other();
        return fact_of_integers(integer_transfer_resize(integer, widest->integer.width,
                                                        operation->kind == OPERATION_SIGN_EXTEND));
    case OPERATION_UNSIGNED_TO_FLOAT:
    case OPERATION_SIGNED_TO_FLOAT:
        if (!integer_fact_is_constant(integer) || widest->sort != FACT_FLOAT)
            return fact_other();
        return float_result(widest, float_from_integer(format_of(widest), integer->width,
                                                       operation->kind == OPERATION_SIGNED_TO_FLOAT,
                                                       integer->low));
    default: return fact_other();
    }
}

/* A float that does not fit the integer converts differently on different processors. */
static Fact float_to_integer_fact(const Fact *fact, bool is_signed, const Fact *widest) {
    if (widest->sort != FACT_INTEGER)
        return fact_other();
    const uint32_t width = widest->integer.width;
    const uint64_t bits = fact->integer.low;
    const __uint128_t result = float_to_integer(format_of(fact), width, is_signed, bits);
    if (result != float_to_integer_saturated(format_of(fact), width, is_signed, bits))
        return fact_other();
    return fact_integer(width, (uint64_t)result);
}

static Fact of_one_float(const Operation *operation, const Fact *fact, const Fact *widest) {
    const uint64_t bits = fact->integer.low;
    switch (operation->kind) {
    case OPERATION_FLOAT_UNARY:
        return float_result(fact, float_unary(operation->float_unary, format_of(fact), bits));
    case OPERATION_FLOAT_RESIZE:
        if (widest->sort != FACT_FLOAT)
            return fact_other();
        return float_result(widest, float_convert(format_of(fact), format_of(widest), bits));
    case OPERATION_FLOAT_TO_UNSIGNED:
    case OPERATION_FLOAT_TO_SIGNED:
        return float_to_integer_fact(fact, operation->kind == OPERATION_FLOAT_TO_SIGNED, widest);
    default: return fact_other();
    }
}

static LatticeObject object_of(const Transfer *transfer, const Fact *pointer) {
    return transfer->adapter->object(transfer->uses->ssa.function, pointer->object);
}

static bool is_inside(const Fact *pointer, LatticeObject object) {
    return object.distinct && integer_fact_greatest(&pointer->integer, false) < object.size;
}

/* Of a comparison of two values that are known to differ, in either direction. */
static Fact compare_unequal(uint32_t relation) {
    switch (relation & RELATION_UNEQUAL) {
    case 0: return fact_integer(1, false);
    case RELATION_UNEQUAL: return fact_integer(1, true);
    default: return fact_other();
    }
}

/* Only a comparison that is always true, or never, can be decided without knowing anything. */
static Fact compare_unknown(uint32_t relation) {
    switch (relation & RELATION_ORDERED) {
    case 0: return fact_integer(1, false);
    case RELATION_ORDERED: return fact_integer(1, true);
    default: return fact_other();
    }
}

static bool is_surely_near_object(const Fact *pointer) {
    return !pointer->may_be_null && fact_is_near_object(pointer);
}

static Fact compare_pointers(const Transfer *transfer, uint32_t relation, const Fact *left,
                             const Fact *right) {
    const bool left_null = !left->may_be_other, right_null = !right->may_be_other;
    if (left_null && right_null)
        return fact_integer(1, (relation & RELATION_EQUAL) != 0);
    if (left_null || right_null) {
        if (fact_excludes_null(left) || fact_excludes_null(right))
            return compare_unequal(relation);
        return compare_unknown(relation);
    }
    if (!is_surely_near_object(left) || !is_surely_near_object(right))
        return compare_unknown(relation);
    /* An object that is not fixed stands for many, such as a local variable in each call. */
    const LatticeObject first = object_of(transfer, left), second = object_of(transfer, right);
    if (left->object == right->object) {
        if (first.fixed && !(relation & RELATION_SIGNED))
            return fact_of_integers(
                integer_transfer_compare(relation, &left->integer, &right->integer));
    } else if (first.fixed || second.fixed) {
        if (is_inside(left, first) && is_inside(right, second))
            return compare_unequal(relation);
    }
    return compare_unknown(relation);
}

static Fact compare(const Transfer *transfer, uint32_t relation, const Fact *left,
                    const Fact *right, const Fact *widest) {
    Fact truth = fact_other();
    if (facts_are_integers(left, right))
        truth =
            fact_of_integers(integer_transfer_compare(relation, &left->integer, &right->integer));
    else if (left->sort == FACT_POINTER && right->sort == FACT_POINTER)
        truth = compare_pointers(transfer, relation, left, right);
    else if (are_float_constants(left, right))
        truth = fact_integer(
            1, float_compare(relation, format_of(left), left->integer.low, right->integer.low));
    if (truth.sort == FACT_INTEGER && widest->sort == FACT_INTEGER && widest->integer.width > 1)
        truth.integer = integer_transfer_resize(&truth.integer, widest->integer.width, false);
    return truth;
}

static Fact choose_arm(const Transfer *transfer, StatementId statement, Operands operands) {
    const Fact *condition = operand_fact(operands, 0);
    const bool known = condition->sort == FACT_INTEGER;
    const bool possible[] = {!known || integer_fact_greatest(&condition->integer, false) != 0,
                             !known || integer_fact_contains(&condition->integer, 0)};
    Fact result = {0};
    for (uint32_t arm = 1; arm <= 2; arm++) {
        if (!possible[arm - 1])
            continue;
        Fact fact = *operand_fact(operands, arm);
        transfer_refine_arm(transfer, statement, arm, &fact);
        fact_join(transfer->arena, &result, &fact);
    }
    return result;
}

/* A copy of the fields, to be changed; NULL if there are too few. */
static Fact *new_fields(const Transfer *transfer, const Fact *aggregate, uint32_t least_count) {
    if (aggregate->sort != FACT_AGGREGATE || aggregate->field_count < least_count)
        return NULL;
    Fact *fields = ARENA_ARRAY(transfer->arena, Fact, aggregate->field_count);
    return memcpy(fields, aggregate->fields, aggregate->field_count * sizeof *fields);
}

static Fact insert(const Transfer *transfer, const Fact *aggregate, const Fact *element,
                   uint32_t field) {
    if (field >= FACT_FIELD_LIMIT)
        return fact_other();
    Fact *fields = new_fields(transfer, aggregate, field + 1);
    if (!fields)
        return fact_other();
    fields[field] = element->sort == FACT_AGGREGATE ? fact_other() : *element;
    return fact_aggregate(fields, aggregate->field_count);
}

static Fact checked(const Transfer *transfer, const Operation *operation, const Fact *left,
                    const Fact *right, const Fact *widest) {
    if (!facts_are_integers(left, right))
        return fact_other();
    const Fact result = integer_operation(operation->integer, left, right);
    Fact *fields = new_fields(transfer, widest, 2);
    if (!fields)
        return result;
    fields[0] = result;
    fields[1] = fact_of_integers(integer_transfer_overflow(operation->integer, operation->is_signed,
                                                           &left->integer, &right->integer));
    return fact_aggregate(fields, widest->field_count);
}

static Fact offset_pointer(const Operation *operation, Operands operands) {
    Fact pointer = *operand_fact(operands, 0);
    if (pointer.sort != FACT_POINTER)
        return fact_other();
    /* Without an object there is no offset to keep, so only adding zero preserves the fact. */
    const bool followed = pointer.object != NO_OBJECT && !pointer.may_be_null;
    if (!followed && operation->offset)
        return fact_other();
    IntegerFact offset = integer_fact_constant(64, operation->offset);
    for (uint32_t i = 1; i < operands.count; i++) {
        const Fact *index = operand_fact(operands, i);
        if (!operation->scales[i - 1])
            continue;
        if (index->sort != FACT_INTEGER)
            return fact_other();
        if (!followed && !integer_fact_is_constant(&index->integer))
            return fact_other();
        const IntegerFact wide = integer_transfer_resize(&index->integer, 64, true);
        const IntegerFact scale = integer_fact_constant(64, operation->scales[i - 1]);
        const IntegerFact scaled = integer_transfer_binary(INTEGER_MUL, &wide, &scale);
        offset = integer_transfer_binary(INTEGER_ADD, &offset, &scaled);
    }
    if (!followed)
        return integer_fact_is_constant(&offset) && offset.low == 0 ? pointer : fact_other();
    pointer.integer = integer_transfer_binary(INTEGER_ADD, &pointer.integer, &offset);
    return pointer;
}

/* A load outside its object does not return, so only the offsets inside count. */
static Fact load(const Transfer *transfer, StatementId statement, const Fact *pointer) {
    if (!transfer->adapter->read_constant || !fact_points_into_object(pointer))
        return fact_other();
    const LatticeObject object = object_of(transfer, pointer);
    if (!object.fixed || object.size == 0)
        return fact_other();
    IntegerFact offsets = integer_fact_range(64, 0, object.size - 1);
    if (!integer_fact_meet(&offsets, &pointer->integer))
        return fact_other();
    /* Join the entries of the table. The offset's known low bits say how far apart they are. */
    const uint64_t stride =
        integer_fact_is_constant(&offsets) ? 1 : integer_fact_known_tail(&offsets) + 1;
    const uint64_t last = integer_fact_span(&offsets) / stride;
    if (last >= MOST_TABLE_ENTRIES)
        return fact_other();
    Fact result = {0};
    for (uint64_t i = 0; i <= last && !fact_is_bare(&result); i++) {
        const Fact entry = transfer->adapter->read_constant(
            transfer->uses->ssa.function, statement, pointer->object, offsets.low + i * stride);
        fact_join(transfer->arena, &result, &entry);
    }
    return result;
}

static Fact reinterpret(const Fact *fact, const Fact *widest) {
    const IntegerFact *bits = &fact->integer;
    if (fact->sort == FACT_POINTER && widest->sort == FACT_INTEGER) {
        if (!fact->may_be_other)
            return fact_integer(widest->integer.width, 0);
        return fact_integer_range(widest->integer.width, fact_excludes_null(fact), UINT64_MAX);
    }
    if (fact->sort == FACT_INTEGER && widest->sort == FACT_POINTER) {
        if (!integer_fact_contains(bits, 0))
            return fact_non_null();
        return integer_fact_is_constant(bits) ? fact_null() : *widest;
    }
    if (fact->sort == FACT_INTEGER && widest->sort == FACT_FLOAT && integer_fact_is_constant(bits))
        return fact_float(bits->width, bits->low);
    if (is_float_constant(fact) && widest->sort == FACT_INTEGER)
        return fact_integer(bits->width, bits->low);
    return *fact;
}

static Fact of_one(const Transfer *transfer, StatementId statement, const Operation *operation,
                   const Fact *fact, const Fact *widest) {
    switch (operation->kind) {
    case OPERATION_COPY: return *fact;
    case OPERATION_BITCAST: return reinterpret(fact, widest);
    case OPERATION_LOAD: return load(transfer, statement, fact);
    case OPERATION_EXTRACT:
        if (fact->sort != FACT_AGGREGATE || operation->field >= fact->field_count)
            return fact_other();
        return fact->fields[operation->field];
    default:
        if (fact->sort == FACT_INTEGER)
            return of_one_integer(operation, fact, widest);
        if (is_float_constant(fact))
            return of_one_float(operation, fact, widest);
        return fact_other();
    }
}

static Fact evaluate(const Transfer *transfer, StatementId statement, const Operation *operation,
                     Operands operands, const Fact *widest) {
    const Fact missing = fact_other();
    const Fact *left = operand_fact(operands, 0);
    const Fact *right = operands.count > 1 ? operand_fact(operands, 1) : &missing;
    switch (operation->kind) {
    case OPERATION_INTEGER: return integer_operation(operation->integer, left, right);
    case OPERATION_COMPARE: return compare(transfer, operation->relation, left, right, widest);
    case OPERATION_CHECKED: return checked(transfer, operation, left, right, widest);
    case OPERATION_OFFSET: return offset_pointer(operation, operands);
    case OPERATION_INSERT:
        return insert(transfer, left->sort == FACT_OTHER ? widest : left, right, operation->field);
    case OPERATION_SELECT:
        if (operands.count < 3)
            return fact_other();
        return choose_arm(transfer, statement, operands);
    case OPERATION_FLOAT:
        if (!are_float_constants(left, right))
            return fact_other();
        return float_result(left, float_binary(operation->floating, format_of(left),
                                               left->integer.low, right->integer.low));
    default: return of_one(transfer, statement, operation, left, widest);
    }
}

Fact transfer_evaluate(const Transfer *transfer, StatementId statement, const Operation *operation,
                       Operands operands, const Fact *widest) {
    if (operands.count == 0)
        return *widest;
    for (uint32_t i = 0; i < operands.count; i++)
        if (operand_fact(operands, i)->sort == FACT_NOTHING)
            return (Fact){0};
    const Fact computed = evaluate(transfer, statement, operation, operands, widest);
    Fact result = *widest;
    fact_meet(transfer->arena, &result, &computed);
    return result;
}
