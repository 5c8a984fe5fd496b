/* domain.h: what the sparse solver needs to know of a lattice. To the solver a fact is fact_size
 * bytes, all zero for "no run computes this". */
#pragma once

#include "engine/ssa/ssa.h"

/* What the solver must know of a statement. */
enum {
    TRAIT_READS = 1,    /* its result depends on its operands' facts */
    TRAIT_ACTS = 2,     /* it is evaluated even without a result, as a call or a return is */
    TRAIT_BRANCHES = 4, /* it chooses among its block's successors */
    TRAIT_ASSUMES = 8,  /* it has guards for what follows it */
    TRAIT_COMPARES = 16 /* each of its operands is a limit to widen the others to */
};

#define GUARD_LIMIT 16

/* Something that holds of a value beyond an edge or an assumption. */
typedef struct {
    ValueId value;
    ValueId other; /* or NO_VALUE; its fact is the one that earlier guards have left */
    /* The domain's own. */
    uint32_t kind, relation;
    uint64_t low, high;
    bool bystander; /* the condition is not made from the value */
} Guard;

/* The facts of a statement's operands, at that statement: facts[cells[i]]. */
typedef struct {
    const void *facts;
    const uint32_t *cells;
    uint32_t count;
} Operands;

typedef struct {
    size_t fact_size;
    uint32_t (*traits)(void *context, StatementId statement);
    /* Those on a branch's edge to target, or with NO_BLOCK those of an assumption. Writes at most
     * GUARD_LIMIT, and returns how many. All edges of one branch are asked for in a row. */
    uint32_t (*guards)(void *context, StatementId statement, BlockId target, Guard *guards);

    /* What holds of a value whatever its operands are. */
    void (*widest)(void *context, ValueId value, void *fact);
    /* Of the statement's first result, which may be NO_VALUE. fact starts as zeros. */
    void (*transfer)(void *context, StatementId statement, ValueId result, Operands operands,
                     void *fact);
    /* The operands are the guard's value and, if it has one, its other. */
    void (*refine)(void *context, const Guard *guard, Operands operands, void *fact);
    /* closed is by block, and false for all successors; sets it for those that are not taken. */
    void (*choose)(void *context, StatementId branch, Operands operands, bool *closed);

    /* Both return whether fact changed. */
    bool (*join)(void *context, void *fact, const void *other);
    bool (*meet)(void *context, void *fact, const void *other);
    void (*widen)(void *context, const void *old, void *fact, Operands limits);
} Domain;
