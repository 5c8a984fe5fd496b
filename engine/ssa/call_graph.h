/* call_graph.h: which functions of a file call which others directly. It lives in the arena it is
 * given, and takes linear time. */
#pragma once

#include "engine/ssa/flow/flow.h"
#include "engine/ssa/uses.h"

/* A function as the analyses of a whole file see it. */
typedef struct {
    Flow flow;
    Uses uses; /* zero if the function is not in SSA form */
} SsaFunction;

/* ssa may be zero. */
static inline void ssa_function_compute(Arena *arena, Cfg cfg, Ssa ssa, SsaFunction *function) {
    *function = (SsaFunction){0};
    flow_compute(arena, cfg, &function->flow);
    if (ssa.ops)
        uses_compute(arena, ssa, function->flow.graph.block_count, &function->uses);
}

typedef struct {
    FunctionId caller;
    StatementId statement;
} CallSite;

typedef struct {
    Lists callees, callers; /* each function once in a list */
    CallSite *sites;
    Lists sites_by_callee;
    FunctionId *order; /* all functions, a caller before its callees unless they recurse */
} CallGraph;

void call_graph_compute(Arena *arena, const SsaFunction *functions, uint32_t count,
                        CallGraph *graph);
