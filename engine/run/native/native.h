/* native.h: what the parts of loading counts share. The work is in proportion to the functions that
 * ran, and not to the program. */
#pragma once

#include "engine/base/table.h"
#include "engine/model/count_plan.h"
#include "engine/run/native/counts.h"

typedef struct {
    Text module, stage;
    CountPlan plan;
    /* By symbol, a number that is the same for one name in every module; TABLE_NONE if local. */
    uint32_t *link_names;
} PlannedModule;

struct CountPlans {
    Arena *arena;
    Interner digests; /* numbers the modules */
    VECTOR(PlannedModule) modules;
    Interner link_names;
};

/* ---- count_files.c: the counters of a folder, summed. */

typedef struct {
    uint32_t module, function; /* into the plans, and into that module's plan */
    uint64_t *counters;
} FunctionCounters;

/* Start with the first two members set. */
typedef struct {
    Arena *arena;
    const CountPlans *plans;
    VECTOR(FunctionCounters) functions; /* those with a count, in no particular order */
    HandleMap positions;                /* in `functions`, by function_key */
} CounterSums;

static inline uint64_t function_key(uint32_t module, uint32_t function) {
    return (uint64_t)module << 32 | function;
}

bool counter_sums_add(CounterSums *sums, const char *folder, Error *error);
/* No counter goes below 0. */
bool counter_sums_subtract(CounterSums *sums, const char *folder, Error *error);

/* ---- call_tree.c: call paths, estimated from how often each function called each other. */

typedef struct {
    uint32_t caller, callee; /* into the profile's functions */
    uint64_t count;
} CallArc;

typedef VECTOR(CallArc) CallArcList;

/* Sets the profile's calls. The arcs are in order of their callers, with one for each pair. */
void call_tree_estimate(Arena *arena, const CallArcList *arcs, RunProfile *profile);
