/* renew.c: a job is one outdated file. */
#include "engine/ingest/renew.h"

#include "engine/ingest/derive.h"
#include "engine/store/read.h"

typedef struct {
    CommitFile file;
    Arena arena;
    Derived derived;
    bool needs_tool;
} Renewal;

typedef struct {
    Arena arena;
    Store *store;
    CommitId commit;
    const Progress *progress;
    FileSet set;
    VECTOR(Renewal) renewals;
} Renewer;

static void renewer_release(Renewer *renewer) {
    for (uint32_t i = 0; i < renewer->renewals.count; i++)
        arena_release(&renewer->renewals.items[i].arena);
    arena_release(&renewer->arena);
}

static bool produce(void *context, size_t number, Error *error) {
    const Renewer *renewer = context;
    Renewal *renewal = &renewer->renewals.items[number];
    WORKING_ON_FILE(renewal->file.path);
    SCOPED(arena_release) Arena reading = {0};
    Text content;
    if (!fileset_read(&reading, &renewer->set, &renewal->file, &content, error))
        return false;
    return derive_module(&renewal->arena, renewer->store, &renewer->set, &renewal->file, content,
                         renewal->file.content, &renewal->derived, error);
}

static bool consume(void *context, size_t number, Error *error) {
    const Renewer *renewer = context;
    Renewal *renewal = &renewer->renewals.items[number];
    /* The objdump that once read it may be gone. */
    const bool keeps_old = renewal->needs_tool && renewal->derived.is_unreadable;
    if (!keeps_old &&
        !derive_store(renewer->store, renewer->commit, &renewal->file, &renewal->derived, error))
        return false;
    arena_release(&renewal->arena);
    progress_update(renewer->progress, "renewing", number + 1, renewer->renewals.count,
                    renewal->file.path);
    return true;
}

static bool plan(Renewer *renewer, Error *error) {
    Arena *arena = &renewer->arena;
    StoredFileList files = {0};
    if (!store_list_files(renewer->store, arena, renewer->commit, &files, error))
        return false;
    for (uint32_t i = 0; i < files.count; i++) {
        const FileSummary *summary = &files.items[i].summary;
        if (files.items[i].version == DERIVATION_VERSION)
            continue;
        if (!renewer->set.store &&
            !fileset_from_archive(arena, renewer->store, renewer->commit, &renewer->set, error))
            return false;
        const CommitFile *archived = fileset_find(&renewer->set, summary->path);
        if (!archived)
            continue;
        Renewal renewal = {.file = *archived, .needs_tool = summary->stage.format->is_disassembled};
        renewal.file.module = summary->module;
        renewal.file.stage = summary->stage;
        VECTOR_PUSH(arena, &renewer->renewals, renewal);
    }
    return true;
}

bool commit_renew(Store *store, CommitId commit, const WorkOptions *options, Error *error) {
    if (commit == NO_COMMIT)
        return true;
    SCOPED(renewer_release)
    Renewer renewer = {.store = store, .commit = commit, .progress = options->progress};
    if (!plan(&renewer, error))
        return false;
    const Jobs jobs = {.context = &renewer,
                       .count = renewer.renewals.count,
                       .threads = options->threads,
                       .window = 16,
                       .produce = produce,
                       .consume = consume};
    return workers_run(&jobs, error);
}
