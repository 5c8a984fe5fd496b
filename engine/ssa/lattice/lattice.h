/* lattice.h: facts about the values of all functions of a file, solved together: results flow to
 * callers, and arguments to callees whose callers are all known. The facts hold for what the
 * operations of engine/semantics compute. They live in the arena that is given. */
#pragma once

#include "engine/ssa/call_graph.h"
#include "engine/ssa/lattice/adapter.h"
#include "engine/ssa/lattice/domain.h"

typedef struct Lattice Lattice;

/* Borrows all it is given. Without trust_callers, any function may be entered with any arguments.
 * NULL if memory runs out. */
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
