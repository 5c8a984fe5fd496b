/* equations.h: a function as the equations that the solver solves. Each value has a cell, and so
 * has each guard; a use reads the cell of the nearest guard that dominates it, which is how a
 * branch narrows a value without the solver keeping facts per block. Built in linear time. */
#pragma once

#include "engine/ssa/flow/flow.h"
#include "engine/ssa/lattice/domain.h"
#include "engine/ssa/uses.h"

#define NO_EQUATION UINT32_MAX
#define NO_EDGE UINT32_MAX

typedef enum {
    STEP_PHI,
    STEP_STATEMENT,
    STEP_GUARD,  /* its subject is an index into guards */
    STEP_BRANCH, /* every block has one; its subject is the deciding statement or NO_STATEMENT */
    STEP_REPEAT, /* the end of the cycle that is its subject */
} StepKind;

typedef struct {
    uint8_t kind; /* StepKind */
    bool compares;
    uint32_t subject;
    BlockId block;
    uint32_t output; /* a cell, or NO_VALUE */
    uint32_t first_input, input_count;
} Step;

typedef struct {
    uint32_t first, end;
} StepRange;

typedef struct {
    Step *steps; /* those of the reachable blocks, in the order of the nest of cycles */
    uint32_t step_count;
    uint32_t cell_count; /* the values' come first */
    uint32_t *inputs;    /* cells */
    /* For a phi's input, its edge: the first place of the target among the graph's successors of
     * the predecessor. NO_EDGE if there is no such edge. */
    uint32_t *input_edges;
    Guard *guards;
    Lists readers;            /* for each cell, steps */
    StepRange *block_steps;   /* phis first */
    uint32_t *repeat_step;    /* for each cycle */
    uint32_t *statement_step; /* or NO_EQUATION */
} Steps;

/* False if memory runs out. */
bool steps_build(Arena *arena, const Flow *flow, const Uses *uses, const Domain *domain,
                 void *context, Steps *steps);
