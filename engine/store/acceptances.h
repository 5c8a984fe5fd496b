/* acceptances.h: the findings that were accepted in the store, by id. */
#pragma once

#include "engine/store/store.h"

typedef struct {
    Text finding; /* its id */
    Text reason;
    int64_t time;
    int64_t ratio; /* see finding_ratio */
    /* The store sets these two. */
    int64_t revision;
    bool withdrawn;
} Acceptance;

typedef VECTOR(Acceptance) AcceptanceList;

/* Replaces one with the same finding. */
bool store_accept(Store *store, const Acceptance *acceptance, Error *error);
bool store_withdraw_acceptance(Store *store, Text finding, Error *error);
/* Those that hold, sorted by finding. */
bool store_load_acceptances(Store *store, Arena *arena, AcceptanceList *acceptances, Error *error);
/* For each finding, the later of the two stores' acceptances or withdrawals holds. */
bool store_merge_acceptances(Store *store, Store *other, Error *error);
