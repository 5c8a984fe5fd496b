/* lane_arithmetic.c: what integer operations do to Lanes. */
#include "engine/ssa/gpu/lanes.h"
#include "engine/ssa/lattice/integer_transfer.h"

/* No more is known of U, since an extension may add a multiple of 2^32 to it. */
enum { MOST_ALIGNMENT = 32 };

static unsigned trailing_zeros(uint64_t number) {
    return number ? (unsigned)__builtin_ctzll(number) : EXACTLY;
}

static unsigned multiplied_alignment(unsigned left, unsigned right) {
    return left == EXACTLY || right == EXACTLY ? EXACTLY : LESSER(left + right, MOST_ALIGNMENT);
}

/* Less its first; NULL if all are equal. */
static const LaneVector *vector_from(Arena *arena, const uint64_t values[LANE_COUNT]) {
    LaneVector vector;
    bool varies = false;
    for (unsigned lane = 0; lane < LANE_COUNT; lane++) {
        vector.of[lane] = values[lane] - values[0];
        varies |= vector.of[lane] != 0;
    }
    if (!varies)
        return NULL;
    LaneVector *kept = arena_allocate(arena, sizeof *kept);
    *kept = vector;
    return kept;
}

Lanes lanes_from(Arena *arena, unsigned alignment, const uint64_t values[LANE_COUNT]) {
    Lanes lanes = lanes_uniform(alignment, values[0]);
    lanes.offsets = vector_from(arena, values);
    return lanes;
}

static bool vectors_equal(const LaneVector *left, const LaneVector *right) {
    return left == right || (left && right && memcmp(left, right, sizeof *left) == 0);
}

/* left + factor * right */
static const LaneVector *vector_add(Arena *arena, const LaneVector *left, uint64_t factor,
                                    const LaneVector *right) {
    if (!right || (!left && factor == 1))
        return right ? right : left;
    uint64_t values[LANE_COUNT];
    for (unsigned lane = 0; lane < LANE_COUNT; lane++)
        values[lane] = lane_of(left, lane) + factor * right->of[lane];
    return vector_from(arena, values);
}

bool lanes_equal(const Lanes *left, const Lanes *right) {
    return left->state == right->state && left->alignment == right->alignment &&
           left->constant == right->constant && vectors_equal(left->offsets, right->offsets) &&
           vectors_equal(left->scaled, right->scaled);
}

Lanes lanes_join(const Lanes *left, const Lanes *right) {
    if (left->state == LANES_UNSET || right->state == LANES_UNSET)
        return left->state == LANES_UNSET ? *right : *left;
    if (left->state == LANES_UNKNOWN || right->state == LANES_UNKNOWN)
        return lanes_unknown();
    if (!vectors_equal(left->offsets, right->offsets) ||
        !vectors_equal(left->scaled, right->scaled))
        return lanes_unknown();
    Lanes joined = *left;
    joined.alignment = LESSER(left->alignment, right->alignment);
    if (left->constant != right->constant) {
        const unsigned apart = trailing_zeros(left->constant - right->constant);
        joined.alignment = LESSER(joined.alignment, LESSER(apart, MOST_ALIGNMENT));
    }
    return joined;
}

/* The one of the two that the other is a multiple of; else NULL. */
static const LaneVector *common_direction(const LaneVector *left, const LaneVector *right) {
    if (!left || !right)
        return left ? left : right;
    const unsigned last = LANE_COUNT - 1;
    for (unsigned lane = 0; lane < LANE_COUNT; lane++)
        if (left->of[lane] * right->of[last] != right->of[lane] * left->of[last])
            return NULL;
    const int64_t one = (int64_t)left->of[last], other = (int64_t)right->of[last];
    if (one <= 0 || other <= 0)
        return NULL;
    if (one % other == 0)
        return right;
    return other % one == 0 ? left : NULL;
}

static Lanes add(Arena *arena, const Lanes *left, uint64_t sign, const Lanes *right) {
    Lanes sum = lanes_uniform(LESSER(left->alignment, right->alignment),
                              left->constant + sign * right->constant);
    sum.offsets = vector_add(arena, left->offsets, sign, right->offsets);
    sum.scaled = common_direction(left->scaled, right->scaled);
    /* Two such strides may cancel. */
    const bool is_open = left->scaled && right->scaled && (!sum.scaled || sign != 1);
    return is_open ? lanes_unknown() : sum;
}

/* factor is uniform. */
static Lanes multiply(Arena *arena, const Lanes *lanes, const Lanes *factor) {
    const unsigned factor_zeros = LESSER(factor->alignment, trailing_zeros(factor->constant));
    if (lanes_are_exact(factor)) {
        Lanes product = lanes_uniform(multiplied_alignment(lanes->alignment, factor_zeros),
                                      lanes->constant * factor->constant);
        product.offsets = vector_add(arena, NULL, factor->constant, lanes->offsets);
        product.scaled = vector_add(arena, NULL, factor->constant, lanes->scaled);
        return product;
    }
    const unsigned own_zeros = LESSER(lanes->alignment, trailing_zeros(lanes->constant));
    Lanes product = lanes_uniform(multiplied_alignment(own_zeros, factor_zeros), 0);
    const LaneVector *direction = common_direction(lanes->offsets, lanes->scaled);
    if (!direction && !lanes_are_uniform(lanes))
        return lanes_unknown();
    product.scaled = vector_add(arena, NULL, UINT64_C(1) << factor_zeros, direction);
    return product;
}

static Lanes shift_left(Arena *arena, unsigned width, const Lanes *lanes, const Lanes *amount) {
    if (!lanes_are_uniform(amount) || (lanes_are_exact(amount) && amount->constant >= width))
        return lanes_unknown();
    const Lanes factor = lanes_are_exact(amount)
                             ? lanes_uniform(EXACTLY, UINT64_C(1) << amount->constant)
                             : lanes_uniform(0, 0);
    return multiply(arena, lanes, &factor);
}

/* Whether all lanes agree on the bits from `bit` up, whatever multiple of 2^bit is added. */
static bool agree_from(const Lanes *lanes, unsigned bit) {
    for (unsigned lane = 1; lane < LANE_COUNT; lane++)
        if ((lanes_at(lanes, lane) ^ lanes->constant) >> bit)
            return false;
    return !lanes->scaled;
}

static Lanes shift_right(Arena *arena, const Lanes *lanes, uint64_t amount) {
    const unsigned alignment = LESSER(lanes->alignment, MOST_ALIGNMENT);
    if (amount > alignment || lanes->scaled)
        return agree_from(lanes, alignment) ? lanes_uniform(0, 0) : lanes_unknown();
    uint64_t values[LANE_COUNT];
    for (unsigned lane = 0; lane < LANE_COUNT; lane++)
        values[lane] = (uint64_t)((int64_t)lanes_at(lanes, lane) >> amount);
    return lanes_from(arena, alignment - (unsigned)amount, values);
}

/* The bits below both alignments are known. The others must be uniform, or left alone, or cleared.
 */
static Lanes bitwise(Arena *arena, IntegerOperation operation, const Lanes *left,
                     const Lanes *right) {
    if (left->scaled || right->scaled)
        return lanes_unknown();
    const unsigned known = LESSER(LESSER(left->alignment, right->alignment), MOST_ALIGNMENT);
    const uint64_t low = (UINT64_C(1) << known) - 1;
    const bool has_high_constant = lanes_are_exact(right) && agree_from(right, known);
    const uint64_t high = right->constant & ~low;
    const bool clears = has_high_constant && operation == INTEGER_AND && high == 0;
    const bool keeps = has_high_constant && high == (operation == INTEGER_AND ? ~low : 0);
    if (!clears && !keeps && !(agree_from(left, known) && agree_from(right, known)))
        return lanes_unknown();
    uint64_t values[LANE_COUNT];
    for (unsigned lane = 0; lane < LANE_COUNT; lane++) {
        values[lane] = integer_binary(operation, 64, lanes_at(left, lane), lanes_at(right, lane));
        if (!keeps)
            values[lane] &= low;
    }
    return lanes_from(arena, clears ? EXACTLY : known, values);
}

static Lanes divide(Arena *arena, IntegerOperation operation, const Lanes *left,
                    const Lanes *right) {
    const uint64_t divisor = right->constant;
    if (!lanes_are_exact(right) || right->offsets || (int64_t)divisor <= 0 ||
        divisor & (divisor - 1))
        return lanes_unknown();
    if (operation == INTEGER_UDIV)
        return shift_right(arena, left, trailing_zeros(divisor));
    const Lanes mask = lanes_uniform(EXACTLY, divisor - 1);
    return bitwise(arena, INTEGER_AND, left, &mask);
}

static Lanes compute_exactly(Arena *arena, IntegerOperation operation, unsigned width,
                             const Lanes *left, const Lanes *right) {
    const bool divides = operation >= INTEGER_UDIV && operation <= INTEGER_SREM;
    const bool shifts = operation >= INTEGER_SHL && operation <= INTEGER_ASHR;
    uint64_t values[LANE_COUNT];
    for (unsigned lane = 0; lane < LANE_COUNT; lane++) {
        const uint64_t second = lanes_at(right, lane);
        if ((divides && (int64_t)second <= 0) || (shifts && second >= width))
            return lanes_unknown();
        const uint64_t result =
            integer_binary(operation, width, lanes_at(left, lane) & integer_mask(width),
                           second & integer_mask(width));
        values[lane] = (uint64_t)integer_signed(width, result);
    }
    return lanes_from(arena, EXACTLY, values);
}

Lanes lanes_binary(Arena *arena, IntegerOperation operation, unsigned width, const Lanes *left,
                   const Lanes *right) {
    if (lanes_are_exact(left) && lanes_are_exact(right))
        return compute_exactly(arena, operation, width, left, right);
    switch (operation) {
    case INTEGER_ADD: return add(arena, left, 1, right);
    case INTEGER_SUB: return add(arena, left, UINT64_MAX, right);
    case INTEGER_MUL:
        if (lanes_are_uniform(left) && (lanes_are_exact(left) || !lanes_are_uniform(right)))
            return multiply(arena, right, left);
        return lanes_are_uniform(right) ? multiply(arena, left, right) : lanes_unknown();
    case INTEGER_SHL: return shift_left(arena, width, left, right);
    case INTEGER_LSHR:
    case INTEGER_ASHR:
        if (!lanes_are_exact(right) || right->offsets || right->constant >= width)
            return lanes_unknown();
        return shift_right(arena, left, right->constant);
    case INTEGER_AND:
    case INTEGER_OR:
    case INTEGER_XOR:
        return lanes_are_exact(left) ? bitwise(arena, operation, right, left)
                                     : bitwise(arena, operation, left, right);
    case INTEGER_UDIV:
    case INTEGER_UREM: return divide(arena, operation, left, right);
    default: return lanes_unknown();
    }
}

/* A bound that is a multiple of the alignment has all lanes on one side. */
static bool is_below_alike(const Lanes *lanes, const Lanes *bound, uint64_t beyond) {
    const unsigned known = LESSER(LESSER(lanes->alignment, bound->alignment), MOST_ALIGNMENT);
    return lanes_are_uniform(bound) && trailing_zeros(bound->constant + beyond) >= known &&
           agree_from(lanes, known);
}

Lanes lanes_compare(Arena *arena, uint32_t relation, unsigned width, const Lanes *left,
                    const Lanes *right) {
    if (!lanes_are_exact(left) || !lanes_are_exact(right)) {
        if (lanes_are_uniform(left))
            return lanes_are_uniform(right)
                       ? lanes_uniform(0, 0)
                       : lanes_compare(arena, relation_swapped(relation), width, right, left);
        const bool below = relation & RELATION_LESS, above = relation & RELATION_GREATER;
        const bool equal = relation & RELATION_EQUAL;
        const bool is_alike = below != above && is_below_alike(left, right, equal == below);
        return is_alike ? lanes_uniform(0, 0) : lanes_unknown();
    }
    uint64_t values[LANE_COUNT];
    for (unsigned lane = 0; lane < LANE_COUNT; lane++) {
        const IntegerFact one = integer_fact_constant(width, lanes_at(left, lane));
        const IntegerFact other = integer_fact_constant(width, lanes_at(right, lane));
        values[lane] = -integer_transfer_compare(relation, &one, &other).low;
    }
    return lanes_from(arena, EXACTLY, values);
}

Lanes lanes_resize(Arena *arena, unsigned from, unsigned to, bool is_signed, const Lanes *lanes) {
    if (!lanes_are_exact(lanes))
        return *lanes;
    uint64_t values[LANE_COUNT];
    for (unsigned lane = 0; lane < LANE_COUNT; lane++) {
        const uint64_t value = lanes_at(lanes, lane);
        values[lane] = (uint64_t)integer_signed(
            to, (is_signed ? value : value & integer_mask(from)) & integer_mask(to));
    }
    return lanes_from(arena, EXACTLY, values);
}
