/* store.h: the archive, one SQLite file. This header opens it and finds commits; write.h and
 * derivation.h fill it, read.h and history.h read it, and pairs.h keeps what belongs to two
 * commits. docs/store.md describes the layout.
 *
 * Open a file once per process and share the Store: every function may be called from any thread,
 * and reads see what the open transaction has written. Results live in the arena that was passed,
 * and names, paths and loaded contents have a zero byte after them.
 *
 * A thread that runs out of memory in one of these functions leaves the Store usable. Only if
 * SQLite itself ran out may it have undone the open transaction, and then every later write fails.
 */
#pragma once

#include "engine/base/digest.h"
#include "engine/base/error.h"
#include "engine/base/vector.h"

typedef struct Store Store;

/* Row numbers, which mean nothing outside their store. */
typedef int64_t CommitId;
typedef int64_t BlobId;
#define NO_COMMIT 0
#define NO_BLOB 0

typedef enum {
    STORE_READ,   /* sees one state of the file from opening to closing; writers wait meanwhile */
    STORE_DERIVE, /* writes only what can be derived again: to a private copy if it is read-only */
    STORE_WRITE,
    STORE_CREATE, /* as STORE_WRITE, and the file need not exist */
} StoreMode;

/* Called once, on any thread, when another process has kept the store busy for a second. */
typedef void StoreWaiting(const char *path);

/* Refuses, untouched, a newer store or a file that is no store. waiting may be NULL. NULL on
 * failure. */
Store *store_open(const char *path, StoreMode mode, StoreWaiting *waiting, Error *error);
void store_close(Store *store); /* abandons an open transaction; takes NULL */
static inline void store_release(Store **store) { store_close(*store); } /* for SCOPED */
const char *store_path(const Store *store);
/* A store with nothing in it, which lasts until it is closed. */
Store *store_open_empty(Error *error);
/* As store_open with STORE_READ. On failure, *damaged tells whether the file is a damaged store. */
Store *store_open_to_verify(const char *path, StoreWaiting *waiting, bool *damaged, Error *error);
/* Whether a function of the store failed because the store is damaged. */
bool store_error_is_damage(const Error *error);

/* All writing happens within a transaction; beginning one waits for other writers. Transactions
 * nest, and only committing the outermost makes anything last.
 *
 * Start with `SCOPED(transaction_abandon) Transaction transaction = {0}`. Leaving the block before
 * transaction_commit has succeeded then undoes all that was written, at every level. */
typedef struct {
    Store *store; /* NULL unless it is open */
} Transaction;

bool transaction_begin(Transaction *transaction, Store *store, Error *error);
bool transaction_commit(Transaction *transaction, Error *error);
void transaction_abandon(Transaction *transaction);

typedef struct {
    CommitId id;      /* NO_COMMIT: there is no such commit */
    Text name;        /* what --commit takes */
    Text branch;      /* empty outside git */
    Text parents;     /* their names, separated by blanks */
    Text subject;     /* the first line of its message, or empty */
    int64_t time;     /* seconds since 1970 */
    Text base;        /* the name of a stored commit, or empty */
    Text base_reason; /* how it was chosen: "the nearest stored ancestor" */
    bool base_given;  /* by --base, so it need not be the commit before this one */
} StoredCommit;

typedef VECTOR(StoredCommit) CommitList;

typedef struct {
    char text[sizeof "1970-01-01T00:00:00Z"];
} TimeText;

TimeText store_time_text(int64_t time); /* as the views spell it */

/* Where there is no such commit, these four succeed and zero *commit. */
bool store_find_commit(Store *store, Arena *arena, Text name, StoredCommit *commit, Error *error);
bool store_commit_by_id(Store *store, Arena *arena, CommitId id, StoredCommit *commit,
                        Error *error);
/* The one that was ingested last, even if that ingest repeated an earlier one. */
bool store_newest_commit(Store *store, Arena *arena, StoredCommit *commit, Error *error);
/* The last one on branch that was first stored before `name` was; name need not be stored. */
bool store_commit_before(Store *store, Arena *arena, Text branch, Text name, StoredCommit *commit,
                         Error *error);
/* For a name that a user wrote: the start of a git hash will do. If no commit fits, or more than
 * one, it succeeds and zeroes *commit. */
bool store_resolve_commit(Store *store, Arena *arena, Text name, StoredCommit *commit,
                          Error *error);
/* The same, but then it fails and says what is stored. A name of NULL means the newest commit. */
bool store_require_commit(Store *store, Arena *arena, const char *name, StoredCommit *commit,
                          Error *error);
/* All of them, in the order in which they were first stored. */
bool store_list_commits(Store *store, Arena *arena, CommitList *commits, Error *error);

/* The part of a commit that one ingest writes, and that repeating the ingest replaces. */
typedef struct {
    CommitId commit;
    Text config; /* of --config, or empty */
    Text shard;  /* "1/4", or empty */
} CommitPart;

/* The store holds these names. */
#define FILE_ROLES(X)                                                                              \
    X(ROLE_MODULE, "module")                                                                       \
    X(ROLE_INPUTS, "inputs")                                                                       \
    X(ROLE_REMARKS, "remarks")                                                                     \
    X(ROLE_FIGURES, "figures") /* what ptxas printed */                                            \
    X(ROLE_PASSES, "passes")   /* a dump; what is stored is a history, as ROLE_DERIVED */          \
    X(ROLE_RECORDS, "records")                                                                     \
    X(ROLE_SETTINGS, "settings")                                                                   \
    X(ROLE_MANIFEST, "manifest")                                                                   \
    X(ROLE_CASE_FILE, "case-file")                                                                 \
    X(ROLE_SOURCE, "source")                                                                       \
    X(ROLE_PROVENANCE, "provenance")       /* see engine/model/provenance.h; never exported */     \
    X(ROLE_EARLIER_TESTS, "earlier-tests") /* see engine/model/test_runs.h; never exported */      \
    X(ROLE_DERIVED, "derived")             /* a module that irlens made; never exported */

#define ROLE_AS_CONSTANT(constant, name) constant,
typedef enum { FILE_ROLES(ROLE_AS_CONSTANT) ROLE_COUNT } FileRole;

extern const char *const file_role_names[ROLE_COUNT];

/* A module, or a file that is named after one: "x.ll" or "x.opt.yaml", but not "irlens.yaml". */
static inline bool file_role_belongs_to_module(FileRole role) { return role <= ROLE_RECORDS; }
/* Found by listing the ingested folder; not named by another file, nor made by irlens. */
static inline bool file_role_is_discovered(FileRole role) { return role <= ROLE_MANIFEST; }

/* Which archived file a name in a module's positions means. */
typedef struct {
    Text name; /* as positions spell it */
    Text path; /* as archived */
    Digest content;
} SourceLink;

typedef VECTOR(SourceLink) SourceLinkList;

/* Something wrong with a commit's input, other than an unreadable module. */
typedef struct {
    Text path;    /* the file at fault, or empty */
    Text module;  /* the module that it concerns, or empty */
    Text message; /* whole, as "file:line:column: reason" */
} Problem;

typedef VECTOR(Problem) ProblemList;
