/* shares.h: how the difference in a case's cost is shared among its functions. */
#pragma once

#include "engine/compare/rules/rules.h"

/* One function's share of the difference. */
typedef struct {
    const ItemPair *pair;
    const FunctionProfile *profiles[2]; /* by Side; NULL where it did not run */
    int64_t growth;
} Share;

typedef VECTOR(Share) ShareList;

/* Largest first. sign is -1 to look for what shrank. */
ShareList shares_find(const Judge *judge, const JudgedCase *judged, const RunMeasure *measure,
                      int sign);
/* Adds the largest to the cause. */
void shares_name(Judge *judge, const ShareList *shares, int sign, Draft *draft);
/* The changed function with the largest share; failing that, whichever has. Unchanged code only
 * does more because changed code tells it to. NULL if none ran. */
const Share *shares_find_culprit(const ShareList *shares);

/* ---- cycles.c: where the time went. */

/* The part of a case's cycles that grew most, the function in which it did, and the statement. */
typedef struct {
    CostPart part;
    const Share *share;           /* NULL if no function's did */
    const StatementCost *cost;    /* NULL for instructions */
    const StatementCost *earlier; /* of the same statement, or NULL */
    Listing listings[SIDE_COUNT];
    const StructSize *structs[SIDE_COUNT]; /* for memory, the module's that grew most; or NULL */
} CycleGrowth;

bool cycle_growth_find(Judge *judge, const JudgedCase *judged, const ShareList *shares,
                       CycleGrowth *growth);
void cycle_growth_explain(Judge *judge, const CycleGrowth *growth, Draft *draft);
/* Adds the functions whose cost is not known, and that are called more often now. */
void unknown_calls_name(Judge *judge, const JudgedCase *judged, Draft *draft);
