/* upkeep.h: looking after the archive: export, verify, prune and merge. */
#pragma once

#include "engine/base/workers.h"
#include "engine/store/store.h"

/* Writes the commit's input files below folder, byte for byte, and counts them. Without force,
 * only an earlier export's unedited files are replaced. */
bool store_export(Store *store, CommitId commit, const char *folder, bool force, uint32_t *count,
                  Error *error);

typedef struct {
    uint64_t commits, blobs, bytes; /* what was checked; bytes as restored */
    TextVector damage;              /* one line each; checking stops at VERIFY_DAMAGE_LIMIT */
} Verification;

enum { VERIFY_DAMAGE_LIMIT = 50 };

/* Checks SQLite's structures, the schema, every blob and every row. Damage is no failure. */
bool store_verify(Store *store, Arena *arena, const Progress *progress, Verification *verification,
                  Error *error);

typedef enum { THIN_NONE, THIN_DAY, THIN_WEEK, THIN_MONTH } Thinning;

/* Applies to each branch by itself. */
typedef struct {
    uint64_t keep;      /* the newest commits stay */
    Thinning thinning;  /* of the rest, the last of each such period stays */
    int64_t not_before; /* whatever is older goes; seconds since 1970 */
    const char *branch; /* the only one to prune, or NULL */
    CommitList spared;  /* these stay, whatever the rest says */
} PrunePolicy;

/* The commits that the policy lets go, oldest first. The base that --base gave to a branch's newest
 * commit is pinned, and stays as long as that commit does. */
bool store_plan_prune(Store *store, Arena *arena, const PrunePolicy *policy, CommitList *doomed,
                      Error *error);
/* Removes them, and all that no commit needs any more. A commit that loses its base gets that
 * base's base, and so on, but keeps its findings; it is listed in rebased, for its new pair to be
 * prepared. */
bool store_remove_commits(Store *store, Arena *arena, const CommitList *doomed, CommitList *rebased,
                          Error *error);
/* Gives free space back to the file system. Not within a transaction. */
bool store_compact(Store *store, Error *error);

typedef struct {
    CommitList commits; /* those that changed, each once, for their pairs to be prepared */
    CommitList rebuilt; /* those of them in which a later build replaced an earlier one */
} Merged;

/* Adds other's commits and acceptances, and appends to merged. A commit that both have gets the
 * parts of both. Of a part that was built again, the later build stays (see merge_plan.h); any
 * other path with two contents is an error. Findings are not copied, unless pruning has kept them.
 */
bool store_merge(Store *store, Arena *arena, Store *other, Merged *merged, Error *error);
