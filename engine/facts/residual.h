/* residual.h: how a function was partially evaluated, for people to follow. */
#pragma once

#include "engine/base/vector.h"
#include "engine/facts/handles.h"

/* One bit each, since a statement is evaluated once for every state of its block. */
enum { BINDING_VARIABLE = 1, BINDING_LITTLE = 2, BINDING_CONCRETE = 4 };

/* A function of the original module that the evaluator went through. */
typedef struct {
    Text symbol;
    uint8_t *bindings; /* by StatementId; 0 for a statement that has no value or was not reached */
    uint32_t statement_count;
} EvaluatedFunction;

typedef struct {
    uint32_t function;     /* into the evaluated functions */
    StatementId statement; /* a phi, or the alloca of a variable that was promoted */
    Text reason;           /* one sentence */
} Pin;

typedef struct {
    Text state;        /* "pc = 9, depth = 2"; empty if no changing constant enters it */
    uint32_t function; /* into the evaluated functions */
    BlockId original;
} ResidualBlock;

typedef struct {
    VECTOR(EvaluatedFunction) functions; /* the specialized one first */
    VECTOR(Pin) pins;
    VECTOR(ResidualBlock) blocks; /* by BlockId of the residual function */
    uint32_t state_count;
} Residual;
