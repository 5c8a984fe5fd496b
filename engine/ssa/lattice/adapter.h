/* adapter.h: what a format tells the lattice. It describes each statement as a generic
 * operation, and the shared domain does the rest. `function` is the Ssa's.
 * Operands of a sort that does not suit the operation are harmless: the result is its bare type. */
#pragma once

#include "engine/ssa/lattice/fact.h"
#include "engine/ssa/ssa.h"

/* Each reads the fields of Operation that are quoted beside it.
 * Integer arithmetic wraps. Flags that promise otherwise, such as nsw, are not to be used. */
typedef enum {
    OPERATION_UNKNOWN, /* results are as `value` says. A phi needs no description either. */
    OPERATION_COPY,
    OPERATION_INTEGER, /* `integer`, of two; a shift's amount may have another width */
    OPERATION_UNARY,   /* `unary`, of one integer */
    OPERATION_NOT,
    OPERATION_NEGATE,
    /* To the result's width. Each truncates if that is narrower. */
    OPERATION_ZERO_EXTEND,
    OPERATION_SIGN_EXTEND,
    OPERATION_FLOAT,       /* `floating`, of two floats */
    OPERATION_FLOAT_UNARY, /* `float_unary` */
    OPERATION_FLOAT_RESIZE,
    OPERATION_FLOAT_TO_UNSIGNED,
    OPERATION_FLOAT_TO_SIGNED,
    OPERATION_UNSIGNED_TO_FLOAT,
    OPERATION_SIGNED_TO_FLOAT,
    OPERATION_BITCAST, /* to a type of the same size, a pointer too */
    OPERATION_COMPARE, /* two integers, floats or pointers, by `relation` (RELATION_...) */
    OPERATION_SELECT,  /* condition, then, else */
    OPERATION_EXTRACT, /* `field` of an aggregate */
    OPERATION_INSERT,  /* aggregate, element; at `field` */
    OPERATION_CHECKED, /* `integer` (ADD, SUB, MUL) gives {result, overflowed}; `is_signed` */
    OPERATION_OFFSET,  /* a pointer, plus `offset`, plus each later operand times `scales` */
    OPERATION_LOAD,    /* pointer; see read_constant */
    OPERATION_ASSUME,  /* the condition holds from here on */
    OPERATION_CALL,    /* the operands are the arguments; see SsaStatement.callee */
    OPERATION_RETURN,  /* with the result as its operand, if there is one */
    OPERATION_BRANCH,  /* to `target` if the condition is not 0, else to `otherwise` */
    OPERATION_SWITCH,  /* by the selector, to one of `cases` or else to `otherwise` */
} OperationKind;

typedef struct {
    uint64_t value; /* bits above the selector's width are ignored */
    BlockId target;
} SwitchCase;

/* Start with {0}. Its operands are the SsaStatement's, from first_operand on, and its result is the
 * statement's first. A successor that no branch or switch of its block names can always be taken.
 */
typedef struct {
    OperationKind kind;
    uint32_t first_operand;
    uint32_t relation, field;
    IntegerOperation integer;
    IntegerUnary unary;
    FloatOperation floating;
    FloatUnary float_unary;
    bool is_signed;
    BlockId target, otherwise;
    uint32_t case_count;
    const SwitchCase *cases; /* lasts as long as the function, as scales does */
    const uint64_t *scales;  /* each operand is first sign-extended to 64 bits */
    uint64_t offset;
} Operation;

typedef struct {
    uint64_t size; /* 0 if unknown */
    bool fixed;    /* it has one address for a whole run, unlike a local variable */
    bool distinct; /* no other object can share its bytes */
} LatticeObject;

typedef struct {
    /* What is known without looking at any other value: a constant's value, else the bare type,
     * narrowed by what the code declares. An undefined value is its bare type. */
    Fact (*value)(const void *function, ValueId value);
    Operation (*operation)(const void *function, StatementId statement);

    /* All that follows is optional. */
    /* The value that the statement `load` reads there, if it never changes; else fact_other(). */
    Fact (*read_constant)(const void *function, StatementId load, uint32_t object, uint64_t offset);
    /* Both are needed if any fact names an object. */
    LatticeObject (*object)(const void *function, uint32_t object);
    void (*spell_object)(const void *function, uint32_t object, Buffer *out);
    /* Whether every call of the function is an OPERATION_CALL in this file. */
    bool (*callers_known)(const void *function);
    /* Whether the linker may put other code in its place, so that its result is not known. */
    bool (*replaceable)(const void *function);
} LatticeAdapter;
