/* explain.h: the lattice's facts in words, and where they lost precision. */
#pragma once

#include "engine/model/annotations.h"
#include "engine/ssa/lattice/lattice.h"

/* Returns where the fact stands in the lattice, and writes its text; a bare type has none. The
 * adapter names the objects of pointers, as seen from function, which is an Ssa's. */
LatticeKind lattice_describe(const LatticeAdapter *adapter, const void *function, const Fact *fact,
                             Buffer *out);

/* For each statement, the one where its result first became as imprecise as it is, perhaps itself;
 * NO_STATEMENT if the result is exact or of a type that is not followed. */
StatementId *lattice_losses(Arena *arena, const LatticeAdapter *adapter, const SsaFunction *code,
                            const FunctionLattice *facts);
