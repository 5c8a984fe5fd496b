/* merge_plan.h: what merging does to the builds of one commit. Private to this folder.
 *
 * A build is a *rebuild* of another if it replaced the other in some store, as it does in a job
 * that started from a copy of the archive. A job that started with no store has replaced nothing.
 * Its build is a rebuild of one that was in the archive before the job ran, if both are of one
 * config, and either are one shard with a module in common, or differ in their number of shards. */
#pragma once

#include "engine/store/builds.h"

typedef struct {
    Store *store, *other;
    CommitId commit, other_commit; /* commit is NO_COMMIT if store lacks it */
    /* Made by merge_plan_make. */
    BuildList ours, theirs; /* as they were before */
    BuildList leaving;      /* ours, whose parts are to be emptied */
    BuildList arriving;     /* theirs, whose parts are to be copied */
    BuildList outdated;     /* theirs, which are only to be recorded as replaced */
} MergePlan;

/* The first four members must be set. Writes nothing. */
bool merge_plan_make(Arena *arena, MergePlan *plan, Error *error);
/* The part's arriving build, or NULL if the part is not to be copied. */
const StoredBuild *merge_plan_arrival(const MergePlan *plan, const CommitPart *part);
/* Whether a file of an arriving build may take its path from one of our parts. Each shard holds the
 * manifest, so the first that is rebuilt differs from those that are yet to be. */
bool merge_plan_overrides(const MergePlan *plan, const StoredBuild *arriving,
                          const CommitPart *ours);
