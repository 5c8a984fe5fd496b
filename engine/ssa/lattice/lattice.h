/* lattice.h: what is known of each value of a file's functions, without running them.
 *
 * A *fact* (fact.h) is a set of values: for an integer, a range and some known bits. The least
 * fact is *nothing*, for a value that no run computes. The greatest is the value's *bare* type.
 * A format's adapter describes each statement as a generic operation, and a *transfer function*
 * gives the fact of its result from those of its operands. A *guard* is what a branch or an
 * assumption shows about a value in the blocks that it dominates. Each phi, statement and guard is
 * one *equation*. The solver starts from nothing and *joins* until no fact grows. Around a cycle it
 * *widens* a growing range to a likely limit, and at the end it *narrows* what that overshot.
 * Results flow to callers, and arguments to callees whose callers are all known.
 *
 * Invariant: whatever a run computes for a value, with the operations of engine/semantics, is in
 * that value's fact. A block that the lattice does not reach never runs.
 *
 * Example: in `for (i = 0; i < 50; i++)`, the phi of i grows from 0 to 0..1 and 0..2, and is then
 * widened towards the 50 that it is compared with. In the body, the guard i < 50 leaves 0..49.
 * So i + 1 is 1..50, and the phi settles at 0..50.
 *
 * Everything lives in the arena that is given. */
#pragma once

#include "engine/ssa/call_graph.h"
#include "engine/ssa/lattice/adapter.h"
#include "engine/ssa/lattice/domain.h"

typedef struct Lattice Lattice;

/* Borrows all it is given. Without trust_callers, any function may be entered with any arguments.
 */
Lattice *lattice_solve(Arena *arena, const LatticeAdapter *adapter, const SsaFunction *functions,
                       uint32_t count, const CallGraph *calls, bool trust_callers);

/* The rest is about one function, which must be in SSA form. */
typedef struct FunctionLattice FunctionLattice;
const FunctionLattice *lattice_function(const Lattice *lattice, FunctionId function);

bool lattice_reaches(const FunctionLattice *function, BlockId block);
const Fact *lattice_fact(const FunctionLattice *function, ValueId value);
/* FACT_NOTHING if it never returns a value. */
const Fact *lattice_returned(const FunctionLattice *function);
/* The fact about the operand of that index, narrowed by the branches that guard the statement; NULL
 * if the statement's result does not depend on it. */
const Fact *lattice_operand(const FunctionLattice *function, StatementId statement, uint32_t index);
