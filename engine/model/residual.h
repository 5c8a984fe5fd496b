/* residual.h: how a function was partially evaluated, for people to follow. */
#pragma once

#include "engine/base/error.h"
#include "engine/base/vector.h"
#include "engine/model/handles.h"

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

/* The stage of a residual is its original's stage, then this infix, then its case's name. */
#define RESIDUAL_STAGE_INFIX ".residual."
/* A residual's ResidualRecord is archived under the residual's path plus this suffix. */
#define RESIDUAL_RECORD_SUFFIX ".explanation"

typedef enum {
    RESIDUAL_AGREES,
    RESIDUAL_DISAGREES,
    RESIDUAL_UNCHECKED, /* the case does not finish on the original */
    RESIDUAL_CHECK_COUNT
} ResidualCheck;

/* The residual that an ingest made for one case, and what running that case showed. */
typedef struct {
    Text module, stage; /* of the original functions */
    Text case_name;
    ResidualCheck check;
    uint64_t steps_before, steps_after;
    Residual residual;
} ResidualRecord;

void residual_record_pack(const ResidualRecord *record, Buffer *out);
/* Borrows from blob. The record has at least one function, and its indices of them are valid. */
bool residual_record_unpack(Arena *arena, Text blob, ResidualRecord *record, Error *error);
