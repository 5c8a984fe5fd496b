/* integer_fact.c: the order of the integer domain: settling, joining, meeting and widening. */
#include "engine/ssa/lattice/integer_fact.h"

uint32_t relation_swapped(uint32_t relation) {
    const uint32_t order = relation & RELATION_UNEQUAL;
    if (order == 0 || order == RELATION_UNEQUAL)
        return relation;
    return relation ^ RELATION_UNEQUAL;
}

/* The highest bit that is set, and all below it. */
static uint64_t smear(uint64_t bits) { return bits ? UINT64_MAX >> __builtin_clzll(bits) : 0; }

/* The first number from start upwards, wrapping, that has those bits. */
static uint64_t next_fitting(uint64_t start, uint64_t zeros, uint64_t ones, uint64_t mask) {
    const uint64_t wrong = smear((start & zeros) | (~start & ones));
    if (!wrong)
        return start;
    /* Some bit must rise, no lower than the highest wrong one; all below it then start afresh. */
    const uint64_t may_rise = ~start & ~zeros & mask & ~(wrong >> 1);
    const uint64_t rising = may_rise & -may_rise;
    return rising ? (start & -rising) | rising | ones : ones;
}

bool integer_fact_settle(IntegerFact *fact) {
    const uint64_t mask = integer_mask(fact->width);
    if (fact->zeros & fact->ones)
        return false;
    /* Move each end inwards to a number that has the known bits. */
    if (fact->zeros | fact->ones) {
        const uint64_t low = next_fitting(fact->low, fact->zeros, fact->ones, mask);
        if (((low - fact->low) & mask) > integer_fact_span(fact))
            return false;
        fact->low = low;
        fact->high = ~next_fitting(~fact->high & mask, fact->ones, fact->zeros, mask) & mask;
    }
    /* The bits alone may give a smaller range. */
    const uint64_t most = ~fact->zeros & mask;
    if (most - fact->ones <= integer_fact_span(fact)) {
        fact->low = fact->ones;
        fact->high = most;
    }
    /* The leading bits that both ends share are known. */
    if (fact->low <= fact->high) {
        const uint64_t shared = ~smear(fact->low ^ fact->high) & mask;
        fact->zeros |= ~fact->low & shared;
        fact->ones |= fact->low & shared;
    }
    return true;
}

IntegerFact integer_fact_range(uint32_t width, uint64_t low, uint64_t high) {
    IntegerFact fact = {
        .low = low & integer_mask(width), .high = high & integer_mask(width), .width = width};
    integer_fact_settle(&fact);
    return fact;
}

/* Flipping the sign bit turns signed order into unsigned order. */
static uint64_t order_flip(const IntegerFact *fact, bool is_signed) {
    return is_signed ? integer_sign_bit(fact->width) : 0;
}

uint64_t integer_fact_least(const IntegerFact *fact, bool is_signed) {
    const uint64_t flip = order_flip(fact, is_signed);
    if ((fact->low ^ flip) <= (fact->high ^ flip))
        return fact->low;
    /* The range wraps in this order, so only the known bits give a bound. */
    return fact->ones | (flip & ~fact->zeros);
}

uint64_t integer_fact_greatest(const IntegerFact *fact, bool is_signed) {
    const uint64_t flip = order_flip(fact, is_signed);
    if ((fact->low ^ flip) <= (fact->high ^ flip))
        return fact->high;
    return ~fact->zeros & ~(flip & ~fact->ones) & integer_mask(fact->width);
}

uint64_t integer_fact_known_tail(const IntegerFact *fact) {
    const uint64_t known = fact->zeros | fact->ones;
    return known & ~(known + 1);
}

static bool range_covers(const IntegerFact *whole, const IntegerFact *part) {
    const uint64_t start = (part->low - whole->low) & integer_mask(whole->width);
    const uint64_t span = integer_fact_span(whole);
    return integer_fact_is_any(whole) || (start <= span && integer_fact_span(part) <= span - start);
}

static bool range_contains(const IntegerFact *fact, uint64_t number) {
    return ((number - fact->low) & integer_mask(fact->width)) <= integer_fact_span(fact);
}

bool integer_fact_covers(const IntegerFact *whole, const IntegerFact *part) {
    return range_covers(whole, part) && !(whole->zeros & ~part->zeros) &&
           !(whole->ones & ~part->ones);
}

IntegerFact integer_fact_join(const IntegerFact *left, const IntegerFact *right) {
    IntegerFact best = integer_fact_any(left->width);
    const uint64_t lows[] = {left->low, right->low}, highs[] = {left->high, right->high};
    /* Ranges wrap, so try each start with each end, and take the smallest that covers both. */
    for (unsigned i = 0; i < 4; i++) {
        const IntegerFact hull = {.low = lows[i / 2], .high = highs[i % 2], .width = left->width};
        if (integer_fact_span(&hull) < integer_fact_span(&best) && range_covers(&hull, left) &&
            range_covers(&hull, right))
            best = hull;
    }
    best.zeros = left->zeros & right->zeros;
    best.ones = left->ones & right->ones;
    integer_fact_settle(&best);
    return best;
}

bool integer_fact_meet(IntegerFact *fact, const IntegerFact *other) {
    const bool has_low = range_contains(fact, other->low);
    const bool has_high = range_contains(fact, other->high);
    if (has_low && has_high) {
        /* Either other lies within, or they overlap at both ends and the smaller must do. */
        if (integer_fact_span(other) < integer_fact_span(fact)) {
            fact->low = other->low;
            fact->high = other->high;
        }
    } else if (has_low) {
        fact->low = other->low;
    } else if (has_high) {
        fact->high = other->high;
    } else if (!range_contains(other, fact->low)) {
        return false;
    }
    fact->zeros |= other->zeros;
    fact->ones |= other->ones;
    return integer_fact_settle(fact);
}

bool integer_fact_refine(IntegerFact *fact, uint32_t relation, const IntegerFact *other) {
    const bool is_signed = relation & RELATION_SIGNED, strict = !(relation & RELATION_EQUAL);
    const uint64_t mask = integer_mask(fact->width);
    const uint64_t first = order_flip(fact, is_signed), last = (first - 1) & mask;
    IntegerFact allowed = {.width = fact->width};
    switch (relation & RELATION_UNEQUAL) {
    case 0: /* "equal", or never true */
        if (strict)
            return false;
        allowed = *other;
        break;
    case RELATION_LESS:
        allowed.low = first;
        allowed.high = (integer_fact_greatest(other, is_signed) - strict) & mask;
        if (strict && allowed.high == last)
            return false; /* nothing is less than the first */
        break;
    case RELATION_GREATER:
        allowed.low = (integer_fact_least(other, is_signed) + strict) & mask;
        allowed.high = last;
        if (strict && allowed.low == first)
            return false;
        break;
    default: /* "unequal", or always true */
        if (!strict || !integer_fact_is_constant(other))
            return true;
        allowed.low = (other->low + 1) & mask;
        allowed.high = (other->low - 1) & mask;
    }
    return integer_fact_meet(fact, &allowed);
}

/* How far it is from start to the nearest limit or end of the type; direction is 1 or -1. */
static uint64_t distance_to_limit(uint32_t width, uint64_t start, uint64_t direction,
                                  const uint64_t *limits, uint32_t limit_count) {
    const uint64_t end = direction == 1 ? UINT64_MAX : 0;
    uint64_t nearest = (end - start) * direction & (integer_mask(width) >> 1);
    for (uint32_t i = 0; i < limit_count; i++) {
        const uint64_t distance = (limits[i] - start) * direction & integer_mask(width);
        if (distance < nearest)
            nearest = distance;
    }
    return nearest;
}

IntegerFact integer_fact_widen(const IntegerFact *old, const IntegerFact *grown,
                               const uint64_t *limits, uint32_t limit_count) {
    if (range_covers(old, grown))
        return *grown;
    const uint32_t width = grown->width;
    const uint64_t mask = integer_mask(width), tail = integer_fact_known_tail(grown);
    uint64_t up = 0, down = 0;
    if (grown->high != old->high)
        up = distance_to_limit(width, grown->high, 1, limits, limit_count);
    if (grown->low != old->low)
        down = distance_to_limit(width, grown->low, UINT64_MAX, limits, limit_count);
    /* Keep only the known low bits. Higher ones would be lost one a round, which widens slowly. */
    IntegerFact wide = {
        .high = mask, .zeros = grown->zeros & tail, .ones = grown->ones & tail, .width = width};
    if (up + down < mask - integer_fact_span(grown)) {
        wide.low = (grown->low - down) & mask;
        wide.high = (grown->high + up) & mask;
    }
    integer_fact_settle(&wide);
    return wide;
}

static void spell_signed(uint32_t width, uint64_t number, Buffer *out) {
    buffer_add_signed(out, width == 1 ? (int64_t)number : integer_signed(width, number));
}

static void spell_range(const IntegerFact *fact, Buffer *out) {
    const uint32_t width = fact->width;
    if (integer_signed(width, fact->low) <= integer_signed(width, fact->high)) {
        spell_signed(width, fact->low, out);
        buffer_add_string(out, "..");
        spell_signed(width, fact->high, out);
    } else if (fact->low <= fact->high) {
        buffer_add_unsigned(out, fact->low);
        buffer_add_string(out, "..");
        buffer_add_unsigned(out, fact->high);
    } else {
        buffer_add_string(out, "not ");
        spell_signed(width, fact->high + 1, out);
        if (fact->high + 2 != fact->low) {
            buffer_add_string(out, "..");
            spell_signed(width, fact->low - 1, out);
        }
    }
}

void integer_fact_spell(const IntegerFact *fact, Buffer *out) {
    if (integer_fact_is_constant(fact)) {
        spell_signed(fact->width, fact->low, out);
        return;
    }
    /* The range says nothing new if no number outside it has the known bits. */
    const uint64_t mask = integer_mask(fact->width), after = (fact->high + 1) & mask;
    const bool bits_say_all =
        after == fact->low || next_fitting(after, fact->zeros, fact->ones, mask) == fact->low;
    const bool ranged = !bits_say_all || (fact->zeros | fact->ones) & integer_sign_bit(fact->width);
    const IntegerFact range = integer_fact_range(fact->width, fact->low, fact->high);
    const uint64_t zeros = fact->zeros & ~range.zeros, ones = fact->ones & ~range.ones;
    if (ranged)
        spell_range(fact, out);
    if (ranged && (zeros | ones))
        buffer_add_string(out, ", ");
    if (!ones && zeros && !(zeros & (zeros + 1))) {
        buffer_add_string(out, "multiple of ");
        buffer_add_unsigned(out, zeros + 1);
        return;
    }
    if (ones)
        buffer_format(out, "bits 0x%llx set%s", (unsigned long long)ones, zeros ? ", " : "");
    if (zeros)
        buffer_format(out, "bits 0x%llx clear", (unsigned long long)zeros);
}
