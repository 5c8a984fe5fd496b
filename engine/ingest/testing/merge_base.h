/* merge_base.h: the commit that `test --base REF` compares with. */
#pragma once

#include "engine/ingest/testing/testing.h"

typedef struct {
    Text name;      /* empty if it would be the commit itself */
    bool is_stored; /* with the tests of the request's configuration */
} MergeBase;

/* REF is the request's base: a name of git's, or else that of a stored commit. store may be NULL.
 */
bool merge_base_find(Arena *arena, Store *store, const TestingRequest *request, MergeBase *base,
                     Error *error);
