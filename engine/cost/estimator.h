/* estimator.h: from a function's plan and counts to its cycles. */
#pragma once

#include "engine/cost/library.h"
#include "engine/cost/plan.h"
#include "engine/model/run.h"

/* The calls that one statement made of a function whose code is not counted. */
typedef struct {
    StatementId statement;
    BlockId block;
    Text callee;
    const LibraryFunction *function; /* NULL if the table lacks it */
    uint32_t cycles_per_call;        /* as library_call_cycles gives them */
    uint64_t calls, amount;
    uint64_t transfers; /* the reads and writes that a stream's buffer made it do */
} LibraryUse;

typedef VECTOR(LibraryUse) LibraryUseList;

typedef struct {
    const CostPlan *plan;
    const uint64_t *site_counters;
    LibraryUseList uses;
    double share; /* of its code's cost that is to count, up to 1 */
} CostEvidence;

/* Reads the profile's counts by block and edge, and sets its estimate, block_cycles and costs. */
void estimate_function(Arena *arena, const CostEvidence *evidence, FunctionProfile *profile);

/* ---- chain_time.c */

typedef struct {
    double cycles;       /* of one iteration */
    StatementId slowest; /* the link that takes longest */
} ChainTime;

/* waits gives for each group of sites what a load waits for misses, on average; or is NULL. */
ChainTime chain_time(Arena *scratch, const CostPlan *plan, const PlannedChain *chain,
                     const FunctionProfile *profile, const double *waits);
/* How often the loop was entered. */
uint64_t region_entries(const CostPlan *plan, const PlannedRegion *region,
                        const FunctionProfile *profile);
