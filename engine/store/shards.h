/* shards.h: whether a commit that was ingested in shards has all of them. */
#pragma once

#include "engine/store/store.h"

enum { MISSING_SHARD_LIMIT = 10000 }; /* no more are listed */

/* Appends each that is missing, as "2/4", or as "arm 2/4" within the configuration "arm". */
bool store_missing_shards(Store *store, Arena *arena, CommitId commit, TextVector *missing,
                          Error *error);
/* "shard 2/4", or "shards 1/9, 2/9, 3/9, 4/9 and 3 more". */
Text shards_describe(Arena *arena, const TextVector *shards);
