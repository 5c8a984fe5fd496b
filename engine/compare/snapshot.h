/* snapshot.h: one side of a comparison: summaries at hand, and a way to load the rest. It is filled
 * from the store or straight from files. Loads allocate in the arena that they are given, and
 * several threads may load at once. */
#pragma once

#include "engine/compare/settings.h"
#include "engine/listing/listing.h"
#include "engine/model/annotations.h"
#include "engine/model/provenance.h"
#include "engine/model/remark.h"
#include "engine/model/struct_sizes.h"
#include "engine/model/test_runs.h"
#include "engine/passes/history.h"

typedef struct Store Store;

/* An item and the file that holds it; both NULL for none. They point into a Snapshot. */
typedef struct {
    const FileSummary *file;
    const ItemSummary *item;
} ItemRef;

/* A source of the project that a file was compiled from. */
typedef struct {
    Text name;
    Text checksum, digest; /* of the compiler's making, and of irlens's; each may be empty */
} KnownSource;

typedef VECTOR(KnownSource) KnownSourceList;

/* Only `listing` is required. Each result is zero when it is called, and stays so if there is no
 * such thing. */
typedef struct {
    bool (*listing)(void *context, Arena *arena, ItemRef item, Listing *listing, Error *error);
    bool (*annotations)(void *context, Arena *arena, ItemRef item, Annotations *annotations,
                        Error *error);
    bool (*profile)(void *context, Arena *arena, const RunSummary *run, RunProfile *profile,
                    Error *error);
    bool (*remarks)(void *context, Arena *arena, const FileSummary *file, RemarkList *remarks,
                    Error *error);
    bool (*source)(void *context, Arena *arena, const FileSummary *file, Text name, Text *content,
                   Error *error);
    bool (*known_sources)(void *context, Arena *arena, const FileSummary *file,
                          KnownSourceList *sources, Error *error);
    bool (*struct_sizes)(void *context, Arena *arena, const FileSummary *file,
                         StructSizeList *sizes, Error *error);
} SnapshotLoaders;

/* Something wrong with an input that is no module, such as a file of cases or a plugin. */
typedef struct {
    Text path, module; /* each may be empty */
    Text message;
} InputProblem;

/* The history of a module's passes, in the store. */
typedef struct {
    Text path;
    int64_t blob;
} SnapshotDump;

typedef struct Snapshot {
    Text name;    /* the commit, or the path that was given */
    Text parents; /* the commit's, separated by blanks */
    const FileSummary *files;
    const RunSummary *runs;
    uint32_t file_count, run_count;
    FindingList supplied; /* findings that plugins made */
    VECTOR(InputProblem) problems;
    TextVector passed_over;    /* the paths of compiled files that irlens does not read */
    TextVector missing_shards; /* as store_missing_shards names them */
    StaleOutputList stale;
    EarlierTestsList earlier_tests; /* of each configuration and shard */
    VECTOR(SnapshotDump) dumps;
    Settings settings;
    const SnapshotLoaders *loaders;
    void *context;
} Snapshot;

/* The snapshot lives in arena and needs the store to stay open. */
bool snapshot_from_store(Arena *arena, Store *store, Text commit, Snapshot *snapshot, Error *error);

bool snapshot_listing(const Snapshot *snapshot, Arena *arena, ItemRef item, Listing *listing,
                      Error *error);
/* These give a result of all zeros where there is no such thing. */
bool snapshot_annotations(const Snapshot *snapshot, Arena *arena, ItemRef item,
                          Annotations *annotations, Error *error);
bool snapshot_profile(const Snapshot *snapshot, Arena *arena, const RunSummary *run,
                      RunProfile *profile, Error *error);
/* All that belong to the file's module and stage. They can be many: load them once per file. */
bool snapshot_remarks(const Snapshot *snapshot, Arena *arena, const FileSummary *file,
                      RemarkList *remarks, Error *error);
/* A source file, by the name that the file's positions give it. */
bool snapshot_source(const Snapshot *snapshot, Arena *arena, const FileSummary *file, Text name,
                     Text *content, Error *error);
bool snapshot_struct_sizes(const Snapshot *snapshot, Arena *arena, const FileSummary *file,
                           StructSizeList *sizes, Error *error);
/* Appends those that the file's debug info names, but for the toolchain's. */
bool snapshot_known_sources(const Snapshot *snapshot, Arena *arena, const FileSummary *file,
                            KnownSourceList *sources, Error *error);

/* The dump of the passes that made the file, or NULL. One without a label is not about a stage of
 * LLVM IR that a later such stage follows. */
const SnapshotDump *snapshot_find_dump(const Snapshot *snapshot, const FileSummary *file);
bool snapshot_passes(const Snapshot *snapshot, Arena *arena, const SnapshotDump *dump,
                     PassHistory *history, Error *error);

static inline FunctionName item_name(ItemRef item) {
    return (FunctionName){item.file->module, item.file->stage.name, item.item->symbol};
}
