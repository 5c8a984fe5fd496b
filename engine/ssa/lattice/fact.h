/* fact.h: what is known of one value in a statically typed SSA form. */
#pragma once

#include "engine/ssa/lattice/integer_fact.h"

#define NO_OBJECT UINT32_MAX
/* An aggregate with more fields than this is described as fact_other(). */
#define FACT_FIELD_LIMIT 8

typedef enum {
    FACT_NOTHING, /* no run computes the value */
    FACT_OTHER,   /* any value of a type that is not followed: a vector, a very wide integer */
    FACT_INTEGER,
    FACT_FLOAT,
    FACT_POINTER,
    FACT_AGGREGATE,
} FactSort;

typedef struct Fact {
    uint8_t sort;        /* FactSort */
    bool may_be_null;    /* a pointer's */
    bool may_be_other;   /* a pointer's: it may be something else than null */
    uint8_t field_count; /* an aggregate's */
    uint32_t object;     /* what a pointer that is not null points into, or NO_OBJECT */
    union {
        IntegerFact integer;       /* also a float's bits, and the offset into an object */
        const struct Fact *fields; /* none of them is an aggregate */
    };
} Fact;

/* Bare types. A width that is not followed (integers: 1 to 64; floats: 32, 64) gives fact_other. */
Fact fact_other(void);
Fact fact_any_integer(uint32_t width);
Fact fact_any_float(uint32_t width);
Fact fact_any_pointer(void);
Fact fact_aggregate(const Fact *fields, uint32_t count); /* borrows the fields */

/* Bits above the width are ignored. */
Fact fact_integer(uint32_t width, uint64_t bits);
Fact fact_integer_range(uint32_t width, uint64_t low, uint64_t high); /* both included; may wrap */
Fact fact_float(uint32_t width, uint64_t bits);
Fact fact_null(void);
Fact fact_non_null(void);
/* The format numbers its objects, alike for all functions of a file. None may be at address 0. */
Fact fact_object(uint32_t object, int64_t offset);

Fact fact_of_integers(IntegerFact integer);

static inline bool fact_points_into_object(const Fact *fact) {
    return fact->sort == FACT_POINTER && fact->object != NO_OBJECT;
}
/* Whether both are integers of one width. */
static inline bool facts_are_integers(const Fact *left, const Fact *right) {
    return left->sort == FACT_INTEGER && right->sort == FACT_INTEGER &&
           left->integer.width == right->integer.width;
}

/* Whether the pointer is so near its object that it cannot have wrapped around. */
bool fact_is_near_object(const Fact *pointer);
bool fact_excludes_null(const Fact *pointer);
/* Whether it says no more than its type does. */
bool fact_is_bare(const Fact *fact);

/* These change fact in place, and return whether they did. New fields come from arena. */
bool fact_join(Arena *arena, Fact *fact, const Fact *other);
/* Where the sorts do not match, fact stays as it is. */
bool fact_meet(Arena *arena, Fact *fact, const Fact *other);
/* fact has grown from old; makes it grow further, so that a cycle settles. */
void fact_widen(Arena *arena, const Fact *old, Fact *fact, const uint64_t *limits, uint32_t count);
