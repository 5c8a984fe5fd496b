/* accesses.h: how the lanes of a warp use memory, and how branches divide them.
 *
 * Three assumptions stand in for the launch, which the code does not show:
 * - Unless the code gives a block's shape, its rows are whole warps. So x counts up through a
 * warp's lanes, and y and z are the same for all of them.
 * - Index arithmetic does not wrap around within a warp.
 * - Each request is as well aligned as it can be. */
#pragma once

#include "engine/ssa/divergence/divergence.h"
#include "engine/ssa/gpu/adapter.h"
#include "engine/ssa/lattice/lattice.h"

typedef struct {
    const SsaFunction *code;
    const GpuAdapter *gpu;
    const DivergenceAdapter *threads;
    const LatticeAdapter *operations;
    const Divergence *divergence;
    const FunctionLattice *lattice;
} Kernel;

/* One for each statement, in arena. */
GpuFacts *accesses_compute(Arena *arena, const Kernel *kernel);
