/* integer_transfer.c: most operations are monotone in each operand once the sign is fixed, so their
 * range is found at the corners; their known bits are worked out apart. */
#include "engine/ssa/lattice/integer_transfer.h"

/* Holds any signed or unsigned operand, and the exact result of an operation on two. Only a product
 * of two large unsigned numbers does not fit. */
typedef __int128 Wide;

typedef struct {
    Wide least, greatest;
} Bounds;

static Wide lesser(Wide left, Wide right) { return left < right ? left : right; }
static Wide greater(Wide left, Wide right) { return left > right ? left : right; }

static Wide widened(uint32_t width, uint64_t number, bool is_signed) {
    return is_signed ? (Wide)integer_signed(width, number) : (Wide)number;
}

static Bounds bounds_of(const IntegerFact *fact, bool is_signed) {
    return (Bounds){widened(fact->width, integer_fact_least(fact, is_signed), is_signed),
                    widened(fact->width, integer_fact_greatest(fact, is_signed), is_signed)};
}

static Bounds bounds_with(Bounds bounds, Wide number) {
    return (Bounds){lesser(number, bounds.least), greater(number, bounds.greatest)};
}

static IntegerFact wrapped(uint32_t width, Bounds bounds) {
    if ((__uint128_t)bounds.greatest - (__uint128_t)bounds.least >= integer_mask(width))
        return integer_fact_any(width);
    return integer_fact_range(width, (uint64_t)bounds.least, (uint64_t)bounds.greatest);
}

static IntegerFact with_bits(IntegerFact fact, uint64_t zeros, uint64_t ones) {
    fact.zeros |= zeros & integer_mask(fact.width);
    fact.ones |= ones & integer_mask(fact.width);
    if (!integer_fact_settle(&fact))
        return integer_fact_any(fact.width);
    return fact;
}

static IntegerFact both(IntegerFact fact, IntegerFact other) {
    if (!integer_fact_meet(&fact, &other))
        return other;
    return fact;
}

static Wide exactly(IntegerOperation operation, Wide left, Wide right) {
    Wide product;
    switch (operation) {
    case INTEGER_ADD: return left + right;
    case INTEGER_SUB: return left - right;
    case INTEGER_MUL:
        if (__builtin_mul_overflow(left, right, &product))
            return (Wide)(~(__uint128_t)0 >> 1);
        return product;
    case INTEGER_UDIV:
    case INTEGER_SDIV: return left / right;
    case INTEGER_LSHR:
    case INTEGER_ASHR: return left >> right;
    case INTEGER_UMIN:
    case INTEGER_SMIN: return lesser(left, right);
    default: return greater(left, right);
    }
}

static Bounds corners(IntegerOperation operation, Bounds left, Bounds right) {
    const Wide first = exactly(operation, left.least, right.least);
    Bounds bounds =
        bounds_with((Bounds){first, first}, exactly(operation, left.least, right.greatest));
    bounds = bounds_with(bounds, exactly(operation, left.greatest, right.least));
    return bounds_with(bounds, exactly(operation, left.greatest, right.greatest));
}

static IntegerFact by_corners(IntegerOperation operation, bool is_signed, const IntegerFact *left,
                              const IntegerFact *right) {
    const Bounds bounds =
        corners(operation, bounds_of(left, is_signed), bounds_of(right, is_signed));
    /* A product that did not fit has lost its low bits. */
    if (bounds.greatest >> 126 > 0)
        return integer_fact_any(left->width);
    return wrapped(left->width, bounds);
}

static IntegerFact complement(const IntegerFact *fact) {
    const uint64_t mask = integer_mask(fact->width);
    return (IntegerFact){.low = ~fact->high & mask,
                         .high = ~fact->low & mask,
                         .zeros = fact->ones,
                         .ones = fact->zeros,
                         .width = fact->width};
}

/* A bit of the sum is known where both operands' are, and the carry into it is the same for the
 * least and for the greatest operands. */
static IntegerFact add(const IntegerFact *left, const IntegerFact *right, bool carry) {
    const uint64_t least = left->ones + right->ones + carry;
    const uint64_t most = ~left->zeros + ~right->zeros + carry;
    const uint64_t known =
        (left->zeros | left->ones) & (right->zeros | right->ones) & ~(least ^ most);
    const Wide low = (Wide)left->low + right->low + carry;
    const Bounds bounds = {low, low + integer_fact_span(left) + integer_fact_span(right)};
    return with_bits(wrapped(left->width, bounds), ~least & known, least & known);
}

static uint32_t trailing_ones(uint64_t bits) { return ~bits ? __builtin_ctzll(~bits) : 64; }
static uint64_t low_bits(uint32_t count) { return count < 64 ? (UINT64_C(1) << count) - 1 : ~0ULL; }

static IntegerFact multiply(const IntegerFact *left, const IntegerFact *right) {
    /* The unknown part of each operand is scaled up by the trailing zeros of the other. */
    const uint64_t known =
        low_bits(trailing_ones(left->zeros | left->ones) + trailing_ones(right->zeros)) &
        low_bits(trailing_ones(right->zeros | right->ones) + trailing_ones(left->zeros));
    const uint64_t product = left->ones * right->ones;
    return with_bits(both(by_corners(INTEGER_MUL, false, left, right),
                          by_corners(INTEGER_MUL, true, left, right)),
                     ~product & known, product & known);
}

static IntegerFact divide(IntegerOperation operation, const IntegerFact *left,
                          const IntegerFact *right) {
    const Bounds dividend = bounds_of(left, operation == INTEGER_SDIV);
    const Bounds divisor = bounds_of(right, operation == INTEGER_SDIV);
    if (divisor.least < 0 && divisor.greatest > 0) {
        const Wide most = greater(-dividend.least, dividend.greatest);
        return wrapped(left->width, (Bounds){-most, most});
    }
    /* A division by zero has no result, so leave that end out. */
    const Bounds nonzero = {divisor.least ? divisor.least : 1,
                            divisor.greatest ? divisor.greatest : -1};
    return wrapped(left->width, corners(operation, dividend, nonzero));
}

static IntegerFact remainder_of(bool is_signed, const IntegerFact *left, const IntegerFact *right) {
    const Bounds dividend = bounds_of(left, is_signed), divisor = bounds_of(right, is_signed);
    if (divisor.least > dividend.greatest && divisor.least > -dividend.least)
        return *left;
    /* It lies between zero and the dividend, and is nearer to zero than the divisor. */
    const Wide most = greater(-divisor.least, divisor.greatest) - 1;
    const Bounds bounds =
        bounds_with(bounds_with((Bounds){0, 0}, dividend.least), dividend.greatest);
    const uint64_t kept = low_bits(trailing_ones(right->zeros));
    return with_bits(
        wrapped(left->width, (Bounds){greater(bounds.least, -most), lesser(bounds.greatest, most)}),
        left->zeros & kept, left->ones & kept);
}

static IntegerFact shift(IntegerOperation operation, const IntegerFact *left,
                         const IntegerFact *right) {
    const uint32_t width = left->width;
    const uint64_t least = integer_fact_least(right, false);
    const uint64_t greatest = integer_fact_greatest(right, false);
    if (operation == INTEGER_SHL) {
        if (greatest >= width)
            return with_bits(integer_fact_any(width), low_bits(trailing_ones(left->zeros)), 0);
        IntegerFact factor = integer_fact_range(width, 1ULL << least, 1ULL << greatest);
        factor.zeros |= low_bits(least);
        const IntegerFact product = multiply(left, &factor);
        if (least != greatest)
            return product;
        return with_bits(product, left->zeros << least, left->ones << least);
    }
    /* What an amount beyond the width gives lies between what 0 and 63 give. */
    const Bounds amounts = greatest < width ? (Bounds){least, greatest} : (Bounds){0, 63};
    const IntegerFact range =
        wrapped(width, corners(operation, bounds_of(left, operation == INTEGER_ASHR), amounts));
    if (amounts.least != amounts.greatest)
        return range;
    return with_bits(range, integer_binary(operation, width, left->zeros, least),
                     integer_binary(operation, width, left->ones, least));
}

static IntegerFact conjoin(const IntegerFact *left, const IntegerFact *right) {
    const uint64_t mask = integer_mask(left->width);
    if ((left->zeros | right->ones) == mask)
        return *left;
    if ((right->zeros | left->ones) == mask)
        return *right;
    const uint64_t left_most = integer_fact_greatest(left, false);
    const uint64_t right_most = integer_fact_greatest(right, false);
    return with_bits(
        integer_fact_range(left->width, 0, left_most < right_most ? left_most : right_most),
        left->zeros | right->zeros, left->ones & right->ones);
}

static IntegerFact disjoin(const IntegerFact *left, const IntegerFact *right) {
    if ((left->zeros | right->zeros) == integer_mask(left->width))
        return add(left, right, false);
    const IntegerFact not_left = complement(left), not_right = complement(right);
    const IntegerFact neither = conjoin(&not_left, &not_right);
    return complement(&neither);
}

static IntegerFact differ(const IntegerFact *left, const IntegerFact *right) {
    if (right->ones == integer_mask(left->width))
        return complement(left);
    return with_bits(integer_fact_any(left->width),
                     (left->zeros & right->zeros) | (left->ones & right->ones),
                     (left->zeros & right->ones) | (left->ones & right->zeros));
}

static Bounds type_bounds(uint32_t width, bool is_signed) {
    const IntegerFact any = integer_fact_any(width);
    return bounds_of(&any, is_signed);
}

static IntegerFact saturate(IntegerOperation operation, bool is_signed, const IntegerFact *left,
                            const IntegerFact *right) {
    const Bounds exact =
        corners(operation, bounds_of(left, is_signed), bounds_of(right, is_signed));
    const Bounds type = type_bounds(left->width, is_signed);
    const Bounds raised = corners(INTEGER_SMAX, exact, (Bounds){type.least, type.least});
    return wrapped(left->width,
                   corners(INTEGER_SMIN, raised, (Bounds){type.greatest, type.greatest}));
}

IntegerFact integer_transfer_binary(IntegerOperation operation, const IntegerFact *left,
                                    const IntegerFact *right) {
    const uint32_t width = left->width;
    if (integer_fact_is_constant(right)) {
        const bool constant = integer_fact_is_constant(left);
        if (integer_faults(operation, width, constant ? left->low : 0, right->low))
            return integer_fact_any(width);
        if (constant)
            return integer_fact_constant(width,
                                         integer_binary(operation, width, left->low, right->low));
    }
    const IntegerFact not_right = complement(right);
    switch (operation) {
    case INTEGER_ADD: return add(left, right, false);
    case INTEGER_SUB: return add(left, &not_right, true);
    case INTEGER_MUL: return multiply(left, right);
    case INTEGER_UDIV:
    case INTEGER_SDIV: return divide(operation, left, right);
    case INTEGER_UREM:
    case INTEGER_SREM: return remainder_of(operation == INTEGER_SREM, left, right);
    case INTEGER_SHL:
    case INTEGER_LSHR:
    case INTEGER_ASHR: return shift(operation, left, right);
    case INTEGER_AND: return conjoin(left, right);
    case INTEGER_OR: return disjoin(left, right);
    case INTEGER_XOR: return differ(left, right);
    case INTEGER_UMIN:
    case INTEGER_UMAX:
        return both(by_corners(operation, false, left, right), integer_fact_join(left, right));
    case INTEGER_SMIN:
    case INTEGER_SMAX:
        return both(by_corners(operation, true, left, right), integer_fact_join(left, right));
    case INTEGER_UADD_SAT: return saturate(INTEGER_ADD, false, left, right);
    case INTEGER_SADD_SAT: return saturate(INTEGER_ADD, true, left, right);
    case INTEGER_USUB_SAT: return saturate(INTEGER_SUB, false, left, right);
    case INTEGER_SSUB_SAT: return saturate(INTEGER_SUB, true, left, right);
    default: return integer_fact_any(width);
    }
}

static IntegerFact magnitude(const IntegerFact *fact) {
    const Bounds bounds = bounds_of(fact, true);
    const Bounds negated = {-bounds.greatest, -bounds.least};
    const Bounds either = corners(INTEGER_SMAX, bounds, negated);
    return wrapped(fact->width, (Bounds){greater(either.least, 0), either.greatest});
}

IntegerFact integer_transfer_unary(IntegerUnary operation, const IntegerFact *fact) {
    const uint32_t width = fact->width;
    if (integer_fact_is_constant(fact))
        return integer_fact_constant(width, integer_unary(operation, width, fact->low));
    const uint64_t possible = ~fact->zeros & integer_mask(width);
    switch (operation) {
    case INTEGER_ABS: return magnitude(fact);
    case INTEGER_CTPOP:
        return integer_fact_range(width, integer_unary(operation, width, fact->ones),
                                  integer_unary(operation, width, possible));
    case INTEGER_CTLZ:
        return integer_fact_range(
            width, integer_unary(operation, width, integer_fact_greatest(fact, false)),
            integer_unary(operation, width, integer_fact_least(fact, false)));
    case INTEGER_CTTZ: {
        const uint64_t sure = integer_fact_contains(fact, 0) ? 0 : integer_sign_bit(width);
        return integer_fact_range(width, integer_unary(operation, width, possible),
                                  integer_unary(operation, width, fact->ones | sure));
    }
    default: /* the bits only move */
        return with_bits(integer_fact_any(width), integer_unary(operation, width, fact->zeros),
                         integer_unary(operation, width, fact->ones));
    }
}

IntegerFact integer_transfer_resize(const IntegerFact *fact, uint32_t width, bool is_signed) {
    const Bounds bounds = width <= fact->width
                              ? (Bounds){fact->low, (Wide)fact->low + integer_fact_span(fact)}
                              : bounds_of(fact, is_signed);
    return with_bits(wrapped(width, bounds), fact->zeros, fact->ones);
}

static IntegerFact truth(bool may_be_false, bool may_be_true) {
    return may_be_false == may_be_true ? integer_fact_any(1)
                                       : integer_fact_constant(1, may_be_true);
}

IntegerFact integer_transfer_compare(uint32_t relation, const IntegerFact *left,
                                     const IntegerFact *right) {
    const Bounds first = bounds_of(left, relation & RELATION_SIGNED);
    const Bounds second = bounds_of(right, relation & RELATION_SIGNED);
    IntegerFact shared = *left;
    uint32_t outcomes = 0;
    if (first.least < second.greatest)
        outcomes |= RELATION_LESS;
    if (first.greatest > second.least)
        outcomes |= RELATION_GREATER;
    if (integer_fact_meet(&shared, right))
        outcomes |= RELATION_EQUAL;
    return truth(outcomes & ~relation, outcomes & relation);
}

IntegerFact integer_transfer_overflow(IntegerOperation operation, bool is_signed,
                                      const IntegerFact *left, const IntegerFact *right) {
    const Bounds exact =
        corners(operation, bounds_of(left, is_signed), bounds_of(right, is_signed));
    const Bounds type = type_bounds(left->width, is_signed);
    return truth(exact.least <= type.greatest && exact.greatest >= type.least,
                 exact.least < type.least || exact.greatest > type.greatest);
}
