/* trace_plan.h: what the trace line of each block of a function holds. `trace` and instrumented
 * programs both follow it, which is why they print the same.
 *
 * A line is two spaces for each frame below the block's own, its name, its coordinates as "(1,0)",
 * and with scalars each one's label and value: an integer in signed decimal (i1 as 0 or 1), a float
 * as "%.17g" of the nearest double, a pointer as "0x%llx". */
#pragma once

#include "engine/llvm/module.h"
#include "engine/ssa/flow/cycles.h"

typedef struct {
    StatementId statement; /* that defines it */
    Text label;            /* " %i=" */
} TraceScalar;

typedef struct {
    Text name;      /* "Stmt_for_body" */
    uint32_t depth; /* how many coordinates it has: one for each cycle around it */
    /* Its phis, then what its other statements use from other blocks; all live as it starts. */
    const TraceScalar *scalars;
    uint32_t scalar_count;
} TraceBlock;

typedef struct {
    Nest cycles;
    const TraceBlock *blocks;
    uint32_t depth; /* the greatest of its blocks' */
} TracePlan;

/* The plan lives in arena. */
void trace_plan_make(Arena *arena, const LlvmModule *module, const LlvmFunction *function,
                     TracePlan *plan);
/* The same without the blocks, which is enough for trace_plan_move. */
void trace_plan_cycles(Arena *arena, const LlvmFunction *function, TracePlan *plan);

/* What going from one block to another does to the coordinates: the first `kept` stay, the last of
 * those goes up by one if `advances`, and the rest of the target's start from 0. */
typedef struct {
    uint32_t kept;
    bool advances;
} TraceMove;

static inline TraceMove trace_plan_move(const TracePlan *plan, BlockId from, BlockId to) {
    const Nest *nest = &plan->cycles;
    CycleId shared = nest->innermost[to];
    while (!nest_contains(nest, shared, from))
        shared = nest->cycles[shared].parent;
    return (TraceMove){.kept = nest_depth(nest, shared),
                       .advances = shared != NO_CYCLE && nest->cycles[shared].header == to};
}
