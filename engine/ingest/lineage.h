/* lineage.h: all stored commits in memory, for questions about how they are related.
 *
 * How much is known of a commit depends on how it got its name:
 *
 *   a build        is named by git's hash, and has git's parents, subject and time. A CI job whose
 *                  build modified a tracked file has them too, under the name HASH-dirty.
 *   an edited tree is named HASH-dirty, and may be a developer's experiment. Its parent is HASH,
 *                  its time that of the ingest, and its subject lists the modified files.
 *   any other      is named by --commit or after its folder, so its own hash is unknown.
 *
 * A lineage lives in the arena that it was loaded into, and does not follow later writes. */
#pragma once

#include "engine/base/table.h"
#include "engine/model/finding.h"
#include "engine/store/store.h"

#define DIRTY_SUFFIX "-dirty"

typedef struct {
    Store *store;
    CommitList commits;         /* in the order in which they were first stored */
    Interner names;             /* numbered as the commits are */
    StoredCommit **by_time;     /* all of them, oldest first */
    Interner dirty_hashes;      /* the HASH of each HASH-dirty */
    HandleVector dirty_commits; /* by the number of that hash */
    uint64_t hash_lengths; /* bit N: some name has N hexadecimal digits; longer ones count as 63 */
} Lineage;

bool lineage_load(Arena *arena, Store *store, Lineage *lineage, Error *error);

/* These three return NULL if there is none. */
StoredCommit *lineage_find(const Lineage *lineage, Text name);
/* The commit whose name is that full hash, or its start. */
const StoredCommit *lineage_find_hash(const Lineage *lineage, Text hash);
const StoredCommit *lineage_find_dirty(const Lineage *lineage, Text hash);

/* Whether `name` is the commit's base, or that one's base, and so on. */
bool lineage_rests_on(const Lineage *lineage, const StoredCommit *commit, Text name);
/* The errors against its own base, new and open, that are not accepted. */
bool lineage_load_errors(const Lineage *lineage, Arena *arena, const StoredCommit *commit,
                         FindingList *errors, Error *error);

/* The hash that its name spells, maybe shortened; or empty. */
Text commit_hash(const StoredCommit *commit);
Text commit_first_parent(const StoredCommit *commit); /* or empty */
bool commit_is_edited_tree(const StoredCommit *commit);
/* Whether it was ingested from a repository. */
bool commit_is_from_git(const StoredCommit *commit);
/* Either may be shortened; an empty one matches nothing. */
bool hashes_match(Text one, Text other);
