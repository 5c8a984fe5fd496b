/* write.h: putting a commit into the store. Workers hash and compress with the store_prepare_
 * functions, which write nothing; one thread then adds what they made, within a transaction. */
#pragma once

#include "engine/model/run.h"
#include "engine/store/store.h"

/* Content on its way in. {0} stands for no blob. */
typedef struct {
    bool present;
    Digest digest; /* digest_of the content */
    uint64_t size;
    BlobId stored; /* if the store has it already; then what follows is unset */
    Text data;
    uint8_t encoding;
    BlobId base;         /* what a delta applies to */
    uint32_t generation; /* versions since the last whole copy */
} PreparedBlob;

/* These keep nothing of content, and only hash it if it is stored already. */
bool store_prepare_blob(Store *store, Arena *arena, Text content, PreparedBlob *blob, Error *error);
/* As a delta against an earlier version of path, where that is smaller. */
bool store_prepare_file(Store *store, Arena *arena, CommitId commit, Text path, Text content,
                        PreparedBlob *blob, Error *error);

/* Adds or updates the commit called commit->name, which becomes the newest, and keeps what it
 * holds. Pairs that it is in are no longer prepared. */
bool store_put_commit(Store *store, const StoredCommit *commit, CommitId *id, Error *error);
/* The same, setting part->commit. It also removes the commit's findings and what the part held:
 * with neither config nor shard the whole commit, with only a config all its shards, and with a
 * shard also what its config held with another number of shards. */
bool store_start_commit(Store *store, const StoredCommit *commit, CommitPart *part, Error *error);
/* Stores its base and base_reason. */
bool store_set_base(Store *store, const StoredCommit *commit, Error *error);

typedef struct {
    Text path; /* below PATH, with the configuration's prefix; if outside, any name */
    FileRole role;
    bool outside; /* not below PATH: it is not exported, and may share its name with a file that is
                   */
    PreparedBlob content;
} PreparedFile;

/* Adding a path again replaces it. */
bool store_add_file(Store *store, const CommitPart *part, const PreparedFile *file, Error *error);
/* Makes an added file a module's stage, whose functions are those of a stored derivation (see
 * derivation.h). For a file of an older commit, this replaces its outdated derivation. */
bool store_attach_derivation(Store *store, CommitId commit, Text path, Text module, Text stage,
                             Digest key, Error *error);
/* Says which sources a module's positions mean. Each must be added too, before or after. */
bool store_link_sources(Store *store, CommitId commit, Text path, const SourceLinkList *links,
                        Error *error);

typedef struct {
    Text module, stage, case_name;
    Digest key; /* the caller's, of all that the run depends on; lets a later commit reuse it */
    Outcome outcome;
    RunCosts costs;
    PreparedBlob summary, profile, trace;
} PreparedRun;

/* profile and trace are packed, and either may be empty. Keeps nothing of its arguments. */
bool store_prepare_run(Store *store, Arena *arena, const RunSummary *summary, Digest key,
                       Text profile, Text trace, PreparedRun *run, Error *error);
/* Adding a (module, stage, case) again replaces it. */
bool store_add_run(Store *store, const CommitPart *part, const PreparedRun *run, Error *error);
/* Gives the part the run that commit `from` has under the same names and key, if it has one. */
bool store_reuse_run(Store *store, const CommitPart *part, CommitId from, Text module, Text stage,
                     Text case_name, Digest key, bool *reused, Error *error);

bool store_add_problem(Store *store, const CommitPart *part, const Problem *problem, Error *error);
/* Call it before adding to a commit: a new seal would hide damage that its rows already have. The
 * commit need not be stored. */
bool store_check_commit(Store *store, Text name, Error *error);
