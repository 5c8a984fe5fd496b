/* fact.h: what is known of one value in a statically typed SSA form. */
#pragma once

#include "engine/ssa/integer_fact.h"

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
/* The format numbers its objects, alike for all functions of a file. Such a pointer is not null. */
Fact fact_object(uint32_t object, int64_t offset);
