/* builds.h: which ingests made the parts of a commit. Private to this folder.
 *
 * A *build* is one ingest of one part. When a later build replaces it, its files go, but its row
 * stays. So a merge can tell that another store's copy of the part is out of date, whatever the
 * clocks say. */
#pragma once

#include "engine/store/database.h"

typedef struct {
    CommitPart part;
    Text token; /* random, and the same in every store; empty if version 1 of the schema had it */
    int64_t built;  /* by store_clock_after, so later than every build that it replaced */
    int64_t merged; /* when it was first merged into a store; 0 in the one that ingested it */
    bool replaced;
} StoredBuild;

typedef VECTOR(StoredBuild) BuildList;

/* Sorted by config and shard, the replaced ones too. */
bool builds_load(Store *store, Arena *arena, CommitId commit, BuildList *builds, Error *error);
/* Adds it, or updates the one with its part and token. */
bool build_put(Store *store, const StoredBuild *build, Error *error);
/* Removes the part's files, runs and problems, and marks its builds as replaced. */
bool builds_replace_part(Store *store, const CommitPart *part, Error *error);
/* Records a new build of the part, and removes what store_start_commit says that it replaces. */
bool build_start(Store *store, const CommitPart *part, Error *error);

static inline bool parts_equal(const CommitPart *part, const CommitPart *other) {
    return text_equal(part->config, other->config) && text_equal(part->shard, other->shard);
}

/* The N of "I/N", or 0 for a part that is no shard. */
uint64_t part_shard_count(const CommitPart *part);
