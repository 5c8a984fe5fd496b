/* shards.h: whether a commit that was ingested in shards has all of them. */
#pragma once

#include "engine/store/store.h"

/* Appends each that is missing, as "2/4", or as "arm 2/4" within the configuration "arm". */
bool store_missing_shards(Store *store, Arena *arena, CommitId commit, TextVector *missing,
                          Error *error);
