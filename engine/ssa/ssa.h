/* ssa.h: a function's statements and values, whatever its format. Statements have the numbers of
 * the function's listing, unless the format says how they map to those. The analyses check nothing:
 * every handle given here must be in range. The code itself may be invalid, as when a use is not
 * dominated by its definition. */
#pragma once

#include "engine/base/buffer.h"
#include "engine/ssa/cfg.h"

/* 0 .. value_count - 1, in any order; `analyze` prints them in this one. */
typedef uint32_t ValueId;
/* A function of the same file, by its place among the file's items. */
typedef uint32_t FunctionId;

#define NO_VALUE UINT32_MAX
#define NO_FUNCTION UINT32_MAX

typedef struct {
    const ValueId *ids;
    uint32_t count;
} ValueSpan;

typedef enum {
    VALUE_RESULT,    /* one statement defines it */
    VALUE_ARGUMENT,  /* the function's parameters are its values of this kind, in order */
    VALUE_CONSTANT,  /* or anything else from outside: a global, an immediate */
    VALUE_UNDEFINED, /* undef or poison as an operand */
} SsaValueKind;

/* Start with {0} and set what applies. The spans last as long as the function. */
typedef struct {
    ValueSpan results;
    ValueSpan operands; /* among those of one phi, equal constants must be one value */
    /* For a phi, the predecessor that each operand comes from; else NULL. */
    const BlockId *incoming;
    bool terminator; /* it is one of those that end its block, which may have none or several */
    bool calls;      /* it calls, directly, a function that the file defines: */
    FunctionId callee;
} SsaStatement;

typedef struct {
    uint32_t (*value_count)(const void *function);
    SsaValueKind (*value_kind)(const void *function, ValueId value);
    uint32_t (*statement_count)(const void *function, BlockId block);
    SsaStatement (*statement)(const void *function, StatementId statement);
    /* Both are asked only of results and arguments. The name is as `analyze` prints it. */
    Text (*value_name)(const void *function, ValueId value);
    void (*spell_type)(const void *function, ValueId value, Buffer *out);
} SsaOps;

/* The blocks and edges are those of the function's Cfg. */
typedef struct {
    const SsaOps *ops;
    const void *function;
} Ssa;
