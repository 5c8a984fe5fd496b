/* totals.h: what a commit adds up to, and how that compares with the commit before it. */
#pragma once

#include "engine/store/store.h"

typedef enum {
    TOTAL_FUNCTIONS,
    TOTAL_INSTRUCTIONS,
    TOTAL_STEPS,
    TOTAL_CYCLES,
    TOTAL_COUNT
} TotalId;

/* Its parts are the modules that could be read, or the cases that ran to their end. */
typedef struct {
    uint64_t whole;
    uint64_t shared_before, shared_after; /* of the parts that the commit before has too */
    bool has_other_parts; /* one of the two commits has a part that the other lacks */
} Total;

typedef struct {
    uint32_t files, cases;
    Total of[TOTAL_COUNT];
} Totals;

/* One stage of one module. */
typedef struct {
    Text module, stage;
} TotalsScope;

/* Fills totals, which has room for each of the commits. With a scope of NULL they are of all
 * modules. */
bool store_load_totals(Store *store, const CommitList *commits, const TotalsScope *scope,
                       Totals *totals, Error *error);
