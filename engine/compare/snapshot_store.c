/* snapshot_store.c: a snapshot of a stored commit. */
#include "engine/base/files.h"
#include "engine/base/packing.h"
#include "engine/compare/snapshot.h"
#include "engine/model/manifest.h"
#include "engine/store/derivation.h"
#include "engine/store/read.h"
#include "engine/store/shards.h"

/* The snapshot's summaries are parallel to these lists. */
typedef struct {
    Store *store;
    StoredFileList files;
    StoredRunList runs;
    FileSummary *file_summaries;
    RunSummary *run_summaries;
} Stored;

static const StoredFile *stored_file(const Stored *stored, const FileSummary *file) {
    return &stored->files.items[file - stored->file_summaries];
}

static const StoredItem *stored_item(const Stored *stored, ItemRef item) {
    return &stored_file(stored, item.file)->items[item.item - item.file->items];
}

static bool load_listing(void *context, Arena *arena, ItemRef item, Listing *listing,
                         Error *error) {
    const Stored *stored = context;
    return store_load_listing(stored->store, arena, stored_item(stored, item), listing, error);
}

static bool load_annotations(void *context, Arena *arena, ItemRef item, Annotations *annotations,
                             Error *error) {
    const Stored *stored = context;
    return store_load_annotations(stored->store, arena, stored_item(stored, item), annotations,
                                  error);
}

static bool load_profile(void *context, Arena *arena, const RunSummary *run, RunProfile *profile,
                         Error *error) {
    const Stored *stored = context;
    const BlobId blob = stored->runs.items[run - stored->run_summaries].profile;
    Text packed;
    if (blob == NO_BLOB)
        return true;
    if (!store_load_blob(stored->store, arena, blob, &packed, error))
        return false;
    return run_profile_unpack(arena, packed, profile, error);
}

static bool load_remarks(void *context, Arena *arena, const FileSummary *file, RemarkList *remarks,
                         Error *error) {
    const Stored *stored = context;
    return store_load_remarks(stored->store, arena, stored_file(stored, file), remarks, error);
}

static bool load_source(void *context, Arena *arena, const FileSummary *file, Text name,
                        Text *content, Error *error) {
    const Stored *stored = context;
    SourceLinkList links = {0};
    if (!store_load_source_links(stored->store, arena, stored_file(stored, file), &links, error))
        return false;
    for (uint32_t i = 0; i < links.count; i++)
        if (text_equal(links.items[i].name, name))
            return store_load_content(stored->store, arena, links.items[i].content, content, error);
    return true;
}

static bool load_known_sources(void *context, Arena *arena, const FileSummary *file,
                               KnownSourceList *sources, Error *error) {
    const Stored *stored = context;
    const StoredFile *own = stored_file(stored, file);
    SourceReferenceList references = {0};
    bool found;
    if (!store_find_derivation(stored->store, arena, own->key, &found, &references, error))
        return false;
    SourceLinkList links = {0};
    if (!store_load_source_links(stored->store, arena, own, &links, error))
        return false;
    Interner linked = {0}; /* each name has one link */
    for (uint32_t i = 0; i < links.count; i++)
        interner_add(arena, &linked, links.items[i].name);
    for (uint32_t i = 0; i < references.count; i++) {
        const SourceReference *reference = &references.items[i];
        const Text whole = path_join(arena, reference->folder, reference->name);
        KnownSource source = {.name = reference->name, .checksum = reference->checksum};
        const uint32_t link = interner_find(&linked, reference->name);
        if (link != TABLE_NONE)
            source.digest = digest_text(&links.items[link].content);
        /* rustc names its units, "lib.rs/@/unit", as if they were files. */
        if (!source_is_of_toolchain(path_normalize(arena, whole)) && !text_contains(whole, "/@/"))
            VECTOR_PUSH(arena, sources, source);
    }
    return true;
}

static bool load_struct_sizes(void *context, Arena *arena, const FileSummary *file,
                              StructSizeList *sizes, Error *error) {
    const Stored *stored = context;
    Text packed;
    if (!store_load_extra(stored->store, arena, stored_file(stored, file), STRUCT_SIZES, &packed,
                          error))
        return false;
    return struct_sizes_unpack(arena, packed, sizes, error);
}

static const SnapshotLoaders loaders = {.listing = load_listing,
                                        .annotations = load_annotations,
                                        .profile = load_profile,
                                        .remarks = load_remarks,
                                        .source = load_source,
                                        .known_sources = load_known_sources,
                                        .struct_sizes = load_struct_sizes};

static bool load_supplied(Arena *arena, Store *store, const StoredFile *file, FindingList *supplied,
                          Error *error) {
    Unpacker unpacker = {0};
    if (!store_load_extra(store, arena, file, SUPPLIED_FINDINGS, &unpacker.rest, error))
        return false;
    while (unpacker.rest.length) {
        Finding finding;
        if (!finding_unpack(unpack_text(&unpacker), &finding, error))
            return false;
        finding.function.module = file->summary.module;
        finding.function.stage = file->summary.stage.name;
        VECTOR_PUSH(arena, supplied, finding);
    }
    return true;
}

static bool load_problems(Arena *arena, Store *store, CommitId commit, Snapshot *snapshot,
                          Error *error) {
    ProblemList problems = {0};
    if (!store_load_problems(store, arena, commit, &problems, error))
        return false;
    for (uint32_t i = 0; i < problems.count; i++) {
        const Problem *problem = &problems.items[i];
        VECTOR_PUSH(arena, &snapshot->problems,
                    (InputProblem){.path = problem->path,
                                   .module = problem->module,
                                   .message = problem->message});
    }
    return true;
}

static void drop_repeated_paths(Arena *arena, Provenance *provenance) {
    Interner paths = {0};
    for (uint32_t i = 0; i < provenance->passed_over.count; i++)
        interner_add(arena, &paths, provenance->passed_over.items[i]);
    provenance->passed_over = paths.texts;
    Interner stale_paths = {0};
    StaleOutputList *stale = &provenance->stale;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < stale->count; i++)
        if (interner_add(arena, &stale_paths, stale->items[i].path) == kept)
            stale->items[kept++] = stale->items[i];
    stale->count = kept;
}

/* Each part of the commit may have one, and shards repeat each other. */
static bool load_provenance(Arena *arena, Store *store, const ArchivedFileList *archive,
                            Snapshot *snapshot, Error *error) {
    Provenance provenance = {0};
    for (uint32_t i = 0; i < archive->count; i++) {
        const ArchivedFile *file = &archive->items[i];
        if (file->role != ROLE_PROVENANCE)
            continue;
        Text packed;
        if (!store_load_blob(store, arena, file->blob, &packed, error))
            return false;
        if (!provenance_unpack(arena, packed, &provenance))
            return error_set(error, "%s: %s is damaged", store_path(store), file->path.bytes);
    }
    drop_repeated_paths(arena, &provenance);
    snapshot->passed_over = provenance.passed_over;
    snapshot->stale = provenance.stale;
    return true;
}

static bool load_earlier_tests(Arena *arena, Store *store, const ArchivedFileList *archive,
                               Snapshot *snapshot, Error *error) {
    for (uint32_t i = 0; i < archive->count; i++) {
        if (archive->items[i].role != ROLE_EARLIER_TESTS)
            continue;
        Text packed;
        if (!store_load_blob(store, arena, archive->items[i].blob, &packed, error))
            return false;
        EarlierTests tests;
        if (!earlier_tests_unpack(arena, packed, &tests, error))
            return false;
        VECTOR_PUSH(arena, &snapshot->earlier_tests, tests);
    }
    return true;
}

/* One that cannot be read is among the commit's problems already. */
static bool apply_manifest(Arena *arena, Stored *stored, const ArchivedFile *file,
                           DefinitionList *exposed, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    Text content;
    if (!store_load_blob(stored->store, &scratch, file->blob, &content, error))
        return false;
    Manifest manifest;
    Error ignored;
    if (!manifest_parse(arena, file->path.bytes, content, &manifest, &ignored))
        return true;
    const Text config = file->part.config;
    for (uint32_t i = 0; i < stored->files.count; i++) {
        FileSummary *summary = &stored->file_summaries[i];
        const Text below = text_from(summary->path, config.length + (config.length > 0));
        if (text_equal(stored->files.items[i].part.config, config))
            summary->captured = manifest_file(&manifest, below);
    }
    for (uint32_t i = 0; i < manifest.exposed.count; i++)
        VECTOR_PUSH(arena, exposed, manifest.exposed.items[i]);
    return true;
}

/* What release 1.0 stored holds the values of definitions, which no snapshot shows. */
static bool load_manifests(Arena *arena, Stored *stored, const ArchivedFileList *archive,
                           Snapshot *snapshot, Error *error) {
    DefinitionList exposed = {0};
    for (uint32_t i = 0; i < archive->count; i++) {
        const ArchivedFile *file = &archive->items[i];
        if (file->role == ROLE_MANIFEST && !apply_manifest(arena, stored, file, &exposed, error))
            return false;
    }
    for (uint32_t i = 0; i < stored->files.count; i++) {
        FileSummary *summary = &stored->file_summaries[i];
        if (summary->captured)
            summary->flags = summary->captured->flags;
    }
    for (uint32_t i = 0; i < snapshot->problems.count; i++) {
        InputProblem *problem = &snapshot->problems.items[i];
        if (!problem->path.length && problem->module.length) /* a unit that did not compile */
            problem->message = definitions_hide_in_message(arena, problem->message, &exposed);
    }
    return true;
}

bool snapshot_from_store(Arena *arena, Store *store, Text commit, Snapshot *snapshot,
                         Error *error) {
    Stored *stored = ARENA_NEW(arena, Stored);
    StoredCommit found;
    if (!store_find_commit(store, arena, commit, &found, error))
        return false;
    if (found.id == NO_COMMIT)
        return error_set(error, "%s holds no commit '%.*s'", store_path(store),
                         TEXT_FORMAT(commit));
    if (!store_load_files(store, arena, found.id, &stored->files, error))
        return false;
    if (!store_load_runs(store, arena, found.id, &stored->runs, error))
        return false;
    stored->store = store;
    stored->file_summaries = ARENA_ARRAY(arena, FileSummary, stored->files.count);
    stored->run_summaries = ARENA_ARRAY(arena, RunSummary, stored->runs.count);
    *snapshot = (Snapshot){.name = found.name,
                           .parents = found.parents,
                           .files = stored->file_summaries,
                           .runs = stored->run_summaries,
                           .file_count = stored->files.count,
                           .run_count = stored->runs.count,
                           .loaders = &loaders,
                           .context = stored};
    for (uint32_t i = 0; i < stored->runs.count; i++)
        stored->run_summaries[i] = stored->runs.items[i].summary;
    for (uint32_t i = 0; i < stored->files.count; i++) {
        stored->file_summaries[i] = stored->files.items[i].summary;
        if (!load_supplied(arena, store, &stored->files.items[i], &snapshot->supplied, error))
            return false;
    }
    if (!load_problems(arena, store, found.id, snapshot, error))
        return false;
    ArchivedFileList archive = {0};
    if (!store_list_archive(store, arena, found.id, &archive, error))
        return false;
    for (uint32_t i = 0; i < archive.count; i++)
        if (archive.items[i].role == ROLE_DERIVED &&
            text_ends_with(archive.items[i].path, ".passes"))
            VECTOR_PUSH(arena, &snapshot->dumps,
                        (SnapshotDump){archive.items[i].path, archive.items[i].blob});
    if (!load_manifests(arena, stored, &archive, snapshot, error))
        return false;
    if (!load_provenance(arena, store, &archive, snapshot, error))
        return false;
    if (!load_earlier_tests(arena, store, &archive, snapshot, error))
        return false;
    if (!store_missing_shards(store, arena, found.id, &snapshot->missing_shards, error))
        return false;
    return settings_from_store(arena, store, found.id, &snapshot->settings, error);
}

bool snapshot_passes(const Snapshot *snapshot, Arena *arena, const SnapshotDump *dump,
                     PassHistory *history, Error *error) {
    const Stored *stored = snapshot->context;
    Text packed;
    return store_load_blob(stored->store, arena, dump->blob, &packed, error) &&
           pass_history_unpack(arena, packed, history, error);
}
