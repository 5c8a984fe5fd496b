/* history.h: figures across commits, for trends. Get a chain once; each history then has one point
 * per commit of that chain, in the same order. */
#pragma once

#include "engine/model/run.h"
#include "engine/model/summary.h"
#include "engine/store/store.h"

/* The commit and what led to it, oldest first, at most `limit` in all. Before a commit comes the
 * first of these that is stored: its first parent; its base, if irlens chose that and it is on the
 * same branch; the commit stored before it on its branch; its base. So other branches stay out. */
bool store_load_chain(Store *store, Arena *arena, CommitId commit, uint32_t limit,
                      CommitList *chain, Error *error);

/* One stage of one module along a chain, with all its functions. Load it once for all the module's
 * pages: it costs a row per function for each commit that changed any, and nothing after that. */
typedef struct ModuleHistory ModuleHistory;

ModuleHistory *store_load_module_history(Store *store, Arena *arena, const CommitList *chain,
                                         Text module, Text stage, Error *error);

typedef struct {
    const Metrics *metrics; /* NULL where the function is absent */
    Status status;          /* against the point before; STATUS_SAME for the first */
} FunctionPoint;

/* Fills points, which has room for the chain's count. Looks for the item's symbol, else for the
 * only function with its key. Only reads history, so threads may share that. */
void module_history_function(const ModuleHistory *history, const ItemSummary *item,
                             FunctionPoint *points);

typedef struct {
    bool present;
    Outcome outcome;
    RunCosts costs; /* of the estimate, only the cycles */
} CasePoint;

/* Fills points, which has room for the chain's count. */
bool store_load_case_history(Store *store, const CommitList *chain, Text module, Text stage,
                             Text case_name, CasePoint *points, Error *error);
