/* source_loops.h: the loops of the source that a function's code holds.
 *
 * One loop of the source becomes several cycles: a vector body, an epilogue, a scalar remainder.
 * Together they are one *copy* of the loop, and each call that was inlined brings another copy.
 * Compilers state where a loop starts on some of its cycles, on all or on none, so a cycle that
 * states nothing is known by the source positions of its code. All lives in the given arena. */
#pragma once

#include "engine/compare/rules/rules.h"

/* How much of a copy is vector code. Neighbouring grades shade into each other. */
typedef enum {
    GRADE_SCALAR,
    GRADE_FEW_VECTORS,  /* such as two stores that were merged, or an inner loop's vectors */
    GRADE_MANY_VECTORS, /* a quarter of its statements or more; or a body that never ran */
    GRADE_VECTORIZED,   /* it has vector code, and the loop vectorizer's mark */
    GRADE_COUNT
} Grade;

typedef struct {
    uint32_t place; /* where the loop starts, or NO_PLACE */
    BlockId header; /* of its first cycle */
    Grade grade;
    uint32_t marked_cycles;  /* by the vectorizer */
    bool stays_rolled;       /* one of those has TRAIT_STAYS_ROLLED */
    uint32_t vectors;        /* statements */
    bool has_call;           /* of a function */
    HandleVector statements; /* not those of inner loops */
} LoopCopy;

typedef struct {
    Text scope; /* see loop_scope_name; empty without debug info */
    uint32_t line, column;
    uint32_t offset;              /* its line within its function */
    uint32_t copies[GRADE_COUNT]; /* how many there are of each grade */
    const LoopCopy *best, *worst; /* by grade */
} SourceLoop;

/* Ordered by scope, line and column. All loops without a position count as copies of one. */
typedef struct {
    const SourceLoop *items;
    uint32_t count;
} SourceLoops;

SourceLoops source_loops_find(Arena *arena, const LoadedCode *code);
/* Those of one source function, in O(log n). */
SourceLoops source_loops_in(SourceLoops loops, Text scope);

/* A source function's name without its template arguments, since compilers spell those differently
 * and put the lines of lambdas in them. */
static inline Text loop_scope_name(Text name) { return text_slice(name, 0, text_find(name, "<")); }
