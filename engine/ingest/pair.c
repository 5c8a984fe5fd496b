/* pair.c: brings two stored commits up to this irlens, and has them judged. */
#include "engine/base/version.h"
#include "engine/compare/verdict.h"
#include "engine/ingest/derive.h"
#include "engine/ingest/runs_phase.h"
#include "engine/store/read.h"

typedef struct {
    CommitFile file;
    Arena arena;
    Derived derived;
} Renewal;

typedef struct {
    Store *store;
    CommitId commit;
    const Progress *progress;
    FileSet inputs;
    VECTOR(Renewal) renewals;
} Renewer;

static bool produce(void *context, size_t number, Error *error) {
    const Renewer *renewer = context;
    Renewal *renewal = &renewer->renewals.items[number];
    SCOPED(arena_release) Arena reading = {0};
    Text content;
    const bool succeeded =
        fileset_read(&reading, &renewer->inputs, &renewal->file, &content, error) &&
        derive_module(&renewal->arena, renewer->store, &renewer->inputs, &renewal->file, content,
                      renewal->file.content, &renewal->derived, error);
    arena_release(&reading);
    return succeeded;
}

static bool consume(void *context, size_t number, Error *error) {
    const Renewer *renewer = context;
    Renewal *renewal = &renewer->renewals.items[number];
    const bool stored =
        derive_store(renewer->store, renewer->commit, &renewal->file, &renewal->derived, error);
    arena_release(&renewal->arena);
    progress_update(renewer->progress, "renewing", number + 1, renewer->renewals.count,
                    renewal->file.path);
    return stored;
}

/* Derives again, from the archive, what another version of irlens derived. */
static bool renew(Arena *arena, Store *store, CommitId commit, const WorkOptions *options,
                  Error *error) {
    Renewer renewer = {store, commit, options->progress};
    StoredFileList files = {0};
    if (commit && !store_list_files(store, arena, commit, &files, error))
        return false;
    for (uint32_t i = 0; i < files.count; i++) {
        const FileSummary *summary = &files.items[i].summary;
        if (files.items[i].version == DERIVATION_VERSION)
            continue;
        if (!renewer.inputs.store &&
            !fileset_from_archive(arena, store, commit, &renewer.inputs, error))
            return false;
        const CommitFile *archived = fileset_find(&renewer.inputs, summary->path);
        if (!archived)
            continue;
        Renewal renewal = {.file = *archived};
        renewal.file.module = summary->module;
        renewal.file.stage = summary->stage.name;
        if (!VECTOR_PUSH(arena, &renewer.renewals, renewal))
            return error_memory(error);
    }
    const bool renewed = workers_run(
        &(Jobs){&renewer, renewer.renewals.count, options->threads, 16, produce, consume}, error);
    for (uint32_t i = 0; i < renewer.renewals.count; i++)
        arena_release(&renewer.renewals.items[i].arena);
    return renewed;
}

static Digest judging_key(void) {
    const char version = DERIVATION_VERSION;
    return digest_combine(digest_of(TEXT(IRLENS_VERSION)), digest_of((Text){&version, 1}));
}

static bool judge(Arena *arena, Store *store, const StoredCommit *commit, const StoredCommit *base,
                  const WorkOptions *options, Error *error) {
    const CommitPair pair = {commit->id, base->id};
    Replayer replayer;
    if (!renew(arena, store, base->id, options, error) ||
        !renew(arena, store, commit->id, options, error) || !store_clear_pair(store, pair, error) ||
        !runs_replayer_create(store, pair, &replayer, error))
        return false;
    progress_update(options->progress, "comparing", 0, 1, commit->name);
    const bool judged =
        verdict_judge(store, commit->name, base->name, judging_key(), &replayer, error);
    runs_replayer_destroy(&replayer);
    return judged;
}

static bool find_pair(Arena *arena, Store *store, const StoredCommit *commit, Text base_name,
                      StoredCommit *base, bool *prepared, Error *error) {
    *base = (StoredCommit){0};
    return (!base_name.length || store_find_commit(store, arena, base_name, base, error)) &&
           store_pair_is_prepared(store, (CommitPair){commit->id, base->id}, judging_key(),
                                  prepared, error);
}

static bool prepare(Arena *arena, Store *store, Text name, Text base_name,
                    const WorkOptions *options, Error *error) {
    StoredCommit commit, base, older;
    bool prepared;
    if (!store_find_commit(store, arena, name, &commit, error) ||
        !find_pair(arena, store, &commit, base_name, &base, &prepared, error))
        return false;
    if (!commit.id || (base_name.length && !base.id))
        return error_set(error, "the commit '%.*s' is not stored",
                         TEXT_FORMAT(commit.id ? base_name : name));
    if (prepared)
        return true;
    /* Open findings are carried on from the base's own verdict. */
    const bool succeeded =
        store_begin(store, error) &&
        (!base.id || (find_pair(arena, store, &base, base.base, &older, &prepared, error) &&
                      (prepared || judge(arena, store, &base, &older, options, error)))) &&
        judge(arena, store, &commit, &base, options, error) && store_end(store, error);
    if (!succeeded)
        store_abandon(store);
    return succeeded;
}

bool ingest_prepare_pair(Store *store, Text commit, Text base, const WorkOptions *options,
                         Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    const bool prepared =
        prepare(&arena, store, commit, base, options ? options : &(WorkOptions){0}, error);
    arena_release(&arena);
    return prepared;
}
