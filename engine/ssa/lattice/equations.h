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
    EQUATION_PHI,
    EQUATION_STATEMENT,
    EQUATION_GUARD,  /* its subject is an index into guards */
    EQUATION_BRANCH, /* one in each block; its subject is the deciding statement or NO_STATEMENT */
    EQUATION_REPEAT, /* the end of the cycle that is its subject */
} EquationKind;

typedef struct {
    uint8_t kind;     /* EquationKind */
    bool compares;    /* each operand is a limit to widen the others to */
    uint32_t subject; /* a statement, unless the kind says otherwise */
    BlockId block;
    uint32_t output; /* a cell, or NO_VALUE */
    uint32_t first_operand, operand_count;
} Equation;

typedef struct {
    uint32_t first, end;
} EquationRange;

typedef struct {
    Equation *equations; /* those of the reachable blocks, in the order of the nest of cycles */
    uint32_t equation_count;
    uint32_t cell_count;     /* the values' come first */
    uint32_t *operand_cells; /* those of all equations, one after another */
    /* For a phi's operand, its edge: the first place of the target among the graph's successors of
     * the predecessor. NO_EDGE if there is no such edge. */
    uint32_t *operand_edges;
    Guard *guards;
    Lists readers;                  /* for each cell, equations */
    EquationRange *block_equations; /* phis first */
    uint32_t *repeat_equation;      /* for each cycle */
    uint32_t *statement_equation;   /* or NO_EQUATION */
} EquationSystem;

void equations_build(Arena *arena, const Flow *flow, const Uses *uses, const Domain *domain,
                     void *context, EquationSystem *system);
