/* native.h: what the parts of loading counts share. The work is in proportion to the functions that
 * ran, and not to the program. */
#pragma once

#include "engine/base/table.h"
#include "engine/cost/estimator.h"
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
    uint64_t transfers;                 /* the reads and writes of all threads */
} CounterSums;

static inline uint64_t function_key(uint32_t module, uint32_t function) {
    return (uint64_t)module << 32 | function;
}

bool counter_sums_add(CounterSums *sums, const char *folder, Error *error);
/* No counter goes below 0. */
bool counter_sums_subtract(CounterSums *sums, const char *folder, Error *error);

/* ---- counts.c: the functions that ran. */

/* A direct call that was made, of a function that ran. */
typedef struct {
    uint32_t callee; /* into the loader's functions */
    WorkOwner owner;
    uint64_t count;
} MadeCall;

typedef struct {
    const PlannedModule *module;
    const CountedFunction *plan;
    uint64_t key; /* its function_key */
    Text symbol;
    const uint64_t *counters;
    uint64_t *block_counts;
    VECTOR(MadeCall) calls;
    uint64_t direct_calls; /* of it */
    bool serves_project;   /* not only the framework called it */
    uint32_t position;     /* in the profile, or UINT32_MAX */
    LibraryUseList uses;   /* those that are charged */
} RanFunction;

typedef struct {
    Arena *scratch;
    const CountPlans *plans;
    VECTOR(RanFunction) functions; /* in order of their names */
    HandleMap by_key, by_link_name;
} CountsLoader;

/* What a symbol of the caller's module names, if that is counted and ran; else TABLE_NONE. */
uint32_t loader_find_callee(const CountsLoader *loader, const RanFunction *caller, uint32_t symbol);

static inline bool is_charged(const RanFunction *function, WorkOwner owner) {
    return owner == WORK_OF_PROJECT || (owner == WORK_OF_CALLER && function->serves_project);
}

/* ---- library_uses.c */

/* Sets each function's uses, and shares the transfers that the kernel counted among them. */
void library_uses_find(CountsLoader *loader, uint64_t transfers);
/* Adds the allocations and the bytes of a function's library calls to its profile. */
void library_uses_sum_amounts(const RanFunction *function, FunctionProfile *profile);

/* ---- call_tree.c: call paths, estimated from how often each function called each other. */

typedef struct {
    uint32_t caller, callee; /* into the profile's functions */
    uint64_t count;
} CallArc;

typedef VECTOR(CallArc) CallArcList;

/* Sets the profile's calls. The arcs are in order of their callers, with one for each pair. */
void call_tree_estimate(Arena *arena, const CallArcList *arcs, RunProfile *profile);
