/* solver.h: sparse conditional propagation over any Domain. Facts start at "no run computes this"
 * and only grow, so a solver can be resumed when more is known of arguments or callees. No fact
 * changes more than a fixed number of times. A solver lives in the arena it is given. */
#pragma once

#include "engine/ssa/flow/flow.h"
#include "engine/ssa/lattice/domain.h"
#include "engine/ssa/uses.h"

typedef struct Solver Solver;

/* The entry is reachable, and the arguments are nothing. */
Solver *solver_create(Arena *arena, const Flow *flow, const Uses *uses, const Domain *domain,
                      void *context);
void solver_raise_argument(Solver *solver, ValueId argument, const void *fact);
/* For a statement whose transfer function would now give more. */
void solver_revisit(Solver *solver, StatementId statement);
/* Until nothing changes. */
void solver_run(Solver *solver);
/* Takes back some of what widening gave away. After this, the solver can only be read. */
void solver_narrow(Solver *solver);

bool solver_reaches(const Solver *solver, BlockId block);
const void *solver_fact(const Solver *solver, ValueId value);
/* As its guards narrow them. None unless it is a phi or has TRAIT_READS. */
Operands solver_operands(const Solver *solver, StatementId statement);
