/* integer_fact.h: a set of integers of 1 to 64 bits, as a wrapping range and known bits together.
 * It is never empty. Numbers are zero-extended, the two facts given to one function have one
 * width, and everything takes constant time. */
#pragma once

#include "engine/base/buffer.h"
#include "engine/semantics/floating.h"

typedef struct {
    uint64_t low, high;   /* from low upwards to high, passing through zero if high is less */
    uint64_t zeros, ones; /* the bits that all members agree on */
    uint32_t width;
} IntegerFact;

/* A comparison is the set of outcomes for which it is true: "sle" is LESS | EQUAL | SIGNED. */
enum {
    RELATION_EQUAL = FLOAT_EQUAL,
    RELATION_GREATER = FLOAT_GREATER,
    RELATION_LESS = FLOAT_LESS,
    RELATION_UNORDERED = FLOAT_UNORDERED, /* of floats */
    RELATION_SIGNED = 16,                 /* of integers */
    RELATION_UNEQUAL = RELATION_LESS | RELATION_GREATER,
    RELATION_ORDERED = RELATION_UNEQUAL | RELATION_EQUAL,
};

/* The relation of right to left. */
uint32_t relation_swapped(uint32_t relation);

static inline IntegerFact integer_fact_any(uint32_t width) {
    return (IntegerFact){.high = integer_mask(width), .width = width};
}
static inline IntegerFact integer_fact_constant(uint32_t width, uint64_t bits) {
    bits &= integer_mask(width);
    return (IntegerFact){.low = bits,
                         .high = bits,
                         .zeros = ~bits & integer_mask(width),
                         .ones = bits,
                         .width = width};
}
IntegerFact integer_fact_range(uint32_t width, uint64_t low, uint64_t high);
/* Lets the range and the bits of a fact that was put together by hand tighten each other. False if
 * no number fits both. */
bool integer_fact_settle(IntegerFact *fact);

/* One less than the size of the range. */
static inline uint64_t integer_fact_span(const IntegerFact *fact) {
    return (fact->high - fact->low) & integer_mask(fact->width);
}
static inline bool integer_fact_is_constant(const IntegerFact *fact) {
    return fact->low == fact->high;
}
static inline bool integer_fact_is_any(const IntegerFact *fact) {
    return integer_fact_span(fact) == integer_mask(fact->width);
}
static inline bool integer_fact_contains(const IntegerFact *fact, uint64_t number) {
    return ((number - fact->low) & integer_mask(fact->width)) <= integer_fact_span(fact) &&
           !(number & fact->zeros) && !(~number & fact->ones);
}
/* Bounds in unsigned or in signed order. */
uint64_t integer_fact_least(const IntegerFact *fact, bool is_signed);
uint64_t integer_fact_greatest(const IntegerFact *fact, bool is_signed);
/* The lowest bits, up to the first that is not known. */
uint64_t integer_fact_known_tail(const IntegerFact *fact);

/* True only if each member of part is in whole. */
bool integer_fact_covers(const IntegerFact *whole, const IntegerFact *part);
IntegerFact integer_fact_join(const IntegerFact *left, const IntegerFact *right);
/* These keep at least the members that are in other, or that stand in the relation to some member
 * of other. False if there is none; the fact is then spoilt. */
bool integer_fact_meet(IntegerFact *fact, const IntegerFact *other);
bool integer_fact_refine(IntegerFact *fact, uint32_t relation, const IntegerFact *other);
/* Moves each end of grown that has passed old's on to the next limit, or to an end of the type. */
IntegerFact integer_fact_widen(const IntegerFact *old, const IntegerFact *grown,
                               const uint64_t *limits, uint32_t limit_count);

/* "7", "-1..49", "0..252, multiple of 4"; nothing for any. */
void integer_fact_spell(const IntegerFact *fact, Buffer *out);
