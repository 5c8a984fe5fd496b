/* ingest.h: what the commands ask of the engine: ingest a commit, prepare a pair of commits for
 * reading, or look at files with no store. */
#pragma once

#include "engine/base/workers.h"
#include "engine/compare/snapshot.h"
#include "engine/fileset/fileset.h"

typedef struct {
    unsigned threads;         /* 0 for one per processor */
    const Progress *progress; /* or NULL */
} WorkOptions;

typedef struct {
    const char *commit, *base, *branch, *base_branch; /* each NULL to have it chosen */
    const char *const *source_roots;                  /* besides the paths themselves */
    uint32_t source_root_count, shard, shard_count;
    const char *config;                /* or NULL */
    const char *repository;            /* where git is asked; NULL for where the files came from */
    const TestRunList *tests;          /* the runs of its native tests; or NULL */
    const EarlierTests *earlier_tests; /* or NULL */
    WorkOptions options;
} IngestRequest;

typedef struct {
    StoredCommit commit;
    ProblemList errors;   /* unreadable files and mistakes in inputs; the rest was stored */
    ProblemList warnings; /* unknown syntax, files without functions */
    uint32_t module_count, function_count;
} IngestResult;

/* Runs every phase in one transaction, so a failure leaves the store as it was. */
bool ingest_commit(Arena *arena, Store *store, FileSet *set, const IngestRequest *request,
                   IngestResult *result, Error *error);

/* The base that ingest_commit would give it; zeroed if none. */
bool ingest_find_base(Arena *arena, Store *store, FileSet *set, const IngestRequest *request,
                      StoredCommit *base, Error *error);

/* Makes sure that verdict_load can read the pair: derives again what an older irlens stored,
 * replays the cases that differ and applies the rules, unless all that is done already.
 * base is a stored commit's name, or empty for none. options may be NULL. */
bool ingest_prepare_pair(Store *store, Text commit, Text base, const WorkOptions *options,
                         Error *error);

/* A file or a folder, read into memory. An unreadable file in a folder is part of the snapshot,
 * with its problem. Its settings are those at `settings`, which may be NULL as in FileSetRequest.
 * Whatever it returns, end with snapshot_from_paths_release. */
bool snapshot_from_paths(Arena *arena, const char *path, const char *settings,
                         const WorkOptions *options, Snapshot *snapshot, Error *error);
void snapshot_from_paths_release(Snapshot *result);
