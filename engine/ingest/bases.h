/* bases.h: which stored commit a user names, and which another is compared with if none is named.
 */
#pragma once

#include "engine/store/store.h"

/* store_require_commit, which also takes git's names for a commit in the repository's folder. */
bool commit_require(Arena *arena, Store *store, const char *repository, const char *name,
                    StoredCommit *commit, Error *error);

typedef struct {
    const char *repository; /* a folder in which git is asked for the parents' ancestors */
    Text base_branch;       /* or empty */
    bool dirty;             /* the commit is a working tree, and its parent is HEAD */
} BaseSearch;

/* The nearest stored ancestor, else the commit stored before on the same branch, else on the base
 * branch. Sets the commit's base and base_reason; *base is zeroed if there is none. */
bool base_choose(Arena *arena, Store *store, const BaseSearch *search, StoredCommit *commit,
                 StoredCommit *base, Error *error);

/* A job that began with no store found no base. After the last merge, this chooses one for each
 * such commit. base_branch may be NULL, for that of the commit's settings. */
bool bases_adopt(Arena *arena, Store *store, const char *base_branch, CommitList *merged,
                 Error *error);
