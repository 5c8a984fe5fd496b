/* planner.h: what the parts of making a plan share. */
#pragma once

#include "engine/cost/operations.h"
#include "engine/cost/plan.h"
#include "engine/ssa/flow/cycles.h"

typedef struct {
    Arena *arena, *scratch; /* of the plan, and of the rest */
    const LlvmModule *module;
    const LlvmFunction *body;
    const bool *is_free;
    Pricing pricing;
    double *ready_times; /* by statement, within its block */
    Dominators dominators;
    Nest nest;
    uint32_t branch_count;
    HandleMap site_groups; /* from the base of an address to the first site that has it */
    CostPlan plan;
} Planner;

/* A pointer, taken apart. Equal bases are equal values, also where they are globals. */
typedef struct {
    uint64_t base;
    int64_t offset;
    const LlvmInstruction *definition; /* of the base, or NULL */
} Pointee;

static inline uint32_t to_ticks(double cycles) {
    return (uint32_t)LESSER(cycles * TICKS + 0.5, 1e9);
}

static inline uint32_t region_of(const Planner *planner, BlockId block) {
    const CycleId loop = planner->nest.innermost[block];
    return loop == NO_CYCLE ? NO_LOOP_REGION : loop + 1;
}

/* ---- sites.c */

Pointee pointee_of(const Planner *planner, LlvmValue pointer);
void sites_plan(Planner *planner);

/* ---- chains.c, after the sites */

void chains_plan(Planner *planner);
