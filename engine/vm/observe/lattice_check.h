/* lattice_check.h: watches runs, and compares each value with the fact that the lattice inferred
 * for it and each block with its reachability. A check lives in the arena it is given. */
#pragma once

#include "engine/ssa/lattice/adapter.h"
#include "engine/vm/vm.h"

typedef struct LatticeCheck LatticeCheck;

/* adapter is &llvm_lattice_adapter, of formats/llvm/ssa.h. */
LatticeCheck *lattice_check_create(Arena *arena, const VmProgram *program,
                                   const LatticeAdapter *adapter);

/* The observer for the next run, which starts from no violations. If the run enters an internal
 * function from outside, nothing is assumed from the callers in its module. */
const VmObserver *lattice_check_begin(LatticeCheck *check);

typedef struct {
    uint64_t count;
    /* A line for each of the first statements or blocks at fault, as "file:line: what". It lasts
     * as long as the check. */
    Text messages;
} LatticeViolations;

/* Of the run since lattice_check_begin. */
void lattice_check_result(LatticeCheck *check, LatticeViolations *violations);
