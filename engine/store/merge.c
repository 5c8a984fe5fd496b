/* merge.c: one store's commits into another. Everything is loaded, and so checked, and then added
 * as an ingest would add it. A job's fresh store holds whole copies, which become deltas here. */
#include "engine/base/recovery.h"
#include "engine/store/blobs.h"
#include "engine/store/pairs.h"
#include "engine/store/records.h"
#include "engine/store/upkeep.h"

typedef struct {
    Store *store, *other;
    const StoredCommit *from; /* in other */
    CommitId commit;          /* in store */
    Error *error;
} Merger;

static CommitPart part_here(const Merger *merger, CommitPart part) {
    return (CommitPart){.commit = merger->commit, .config = part.config, .shard = part.shard};
}

/* Fails if the commit here already has the path with other content. */
static bool check_no_conflict(const Merger *merger, const ArchivedFile *file) {
    if (file->outside)
        return true;
    SCOPED(access_leave) Access access = access_enter(merger->store, merger->error);
    const bool conflicts =
        SQL_RUN(&access,
                "SELECT 1 FROM stored_file JOIN stored_blob ON id = blob WHERE commit_id = ?"
                " AND path = ? AND NOT outside AND digest != ?",
                sql_integer(merger->commit), sql_text(file->path), sql_digest(&file->content));
    if (conflicts)
        return store_fail(merger->other, merger->error,
                          "commit '%s' has '%s' with other content than is merged so far; give "
                          "each job of a matrix its own --config",
                          merger->from->name.bytes, file->path.bytes);
    return access_leave(&access);
}

static bool merge_file(const Merger *merger, const ArchivedFile *file) {
    WORKING_ON_FILE(file->path);
    Store *store = merger->store;
    Error *error = merger->error;
    if (!check_no_conflict(merger, file))
        return false;
    SCOPED(arena_release) Arena arena = {0};
    Text content;
    if (!store_load_blob(merger->other, &arena, file->blob, &content, error))
        return false;
    const CommitPart part = part_here(merger, file->part);
    PreparedFile prepared = {.path = file->path, .role = file->role, .outside = file->outside};
    if (!store_prepare_file(store, &arena, part.commit, file->path, content, &prepared.content,
                            error))
        return false;
    return store_add_file(store, &part, &prepared, error);
}

static bool copy_item(const Merger *merger, Derivation *derivation, const ItemSummary *item,
                      const StoredItem *stored) {
    SCOPED(arena_release) Arena arena = {0};
    Text parts[LISTING_PART_COUNT];
    if (!store_load_listing_parts(merger->other, &arena, stored, parts, merger->error))
        return false;
    Text annotations;
    if (!store_load_packed_annotations(merger->other, &arena, stored, &annotations, merger->error))
        return false;
    return derivation_add_packed_item(derivation, item, parts, annotations, merger->error);
}

static bool copy_extras(const Merger *merger, Arena *arena, const StoredFile *file,
                        Derivation *derivation) {
    Error *error = merger->error;
    SCOPED(access_leave) Access access = access_enter(merger->other, error);
    Rows rows = SQL_ROWS(&access, "SELECT kind, blob FROM stored_extra WHERE derivation = ?",
                         sql_integer(file->derivation));
    while (rows_next(&rows)) {
        const Text kind = row_text(&rows, arena, 0);
        Text content;
        if (!store_load_blob(merger->other, arena, row_integer(&rows, 1), &content, error))
            return false;
        if (!derivation_add_extra(derivation, kind.bytes, content, error))
            return false;
    }
    return access_leave(&access);
}

static bool copy_derivation(const Merger *merger, Arena *arena, StoredFile file) {
    Error *error = merger->error;
    if (!store_load_items(merger->other, arena, &file, error))
        return false;
    SourceReferenceList references;
    bool found;
    if (!store_find_derivation(merger->other, arena, file.key, &found, &references, error))
        return false;
    Derivation *derivation = derivation_start(merger->store, arena, file.key, file.version);
    for (uint32_t i = 0; i < file.summary.item_count; i++)
        if (!copy_item(merger, derivation, &file.summary.items[i], &file.items[i]))
            return false;
    if (!copy_extras(merger, arena, &file, derivation))
        return false;
    if (!derivation_finish(derivation, &file.summary, &references, error))
        return false;
    return store_add_derivation(merger->store, derivation, error);
}

/* Its file is merged already. */
static bool merge_module(const Merger *merger, const StoredFile *file) {
    const FileSummary *summary = &file->summary;
    WORKING_ON_FILE(summary->path);
    Store *store = merger->store;
    Error *error = merger->error;
    SCOPED(arena_release) Arena arena = {0};
    bool found;
    if (!store_find_derivation(store, &arena, file->key, &found, NULL, error))
        return false;
    if (!found && !copy_derivation(merger, &arena, *file))
        return false;
    if (!store_attach_derivation(store, merger->commit, summary->path, summary->module,
                                 summary->stage.name, file->key, error))
        return false;
    SourceLinkList links;
    if (!store_load_source_links(merger->other, &arena, file, &links, error))
        return false;
    return store_link_sources(store, merger->commit, summary->path, &links, error);
}

static bool merge_run(const Merger *merger, const StoredRun *run) {
    WORKING_ON_CASE(text_of(store_path(merger->other)), run->summary.case_name);
    Error *error = merger->error;
    SCOPED(arena_release) Arena arena = {0};
    Text profile;
    if (!store_load_blob(merger->other, &arena, run->profile, &profile, error))
        return false;
    Text trace;
    if (!store_load_blob(merger->other, &arena, run->trace, &trace, error))
        return false;
    PreparedRun prepared;
    if (!store_prepare_run(merger->store, &arena, &run->summary, run->key, profile, trace,
                           &prepared, error))
        return false;
    const CommitPart part = part_here(merger, run->part);
    return store_add_run(merger->store, &part, &prepared, error);
}

static bool merge_problems(const Merger *merger) {
    SCOPED(access_leave) Access access = access_enter(merger->other, merger->error);
    Rows rows = SQL_ROWS(
        &access,
        "SELECT config, shard, path, module, message FROM stored_problem WHERE commit_id = ?",
        sql_integer(merger->from->id));
    while (rows_next(&rows)) {
        const CommitPart part = {
            .commit = merger->commit, .config = row_view(&rows, 0), .shard = row_view(&rows, 1)};
        const Problem problem = {.path = row_view(&rows, 2),
                                 .module = row_view(&rows, 3),
                                 .message = row_view(&rows, 4)};
        if (!store_add_problem(merger->store, &part, &problem, merger->error))
            return false;
    }
    return access_leave(&access);
}

static bool merge_contents(const Merger *merger) {
    const CommitId from = merger->from->id;
    SCOPED(arena_release) Arena arena = {0};
    ArchivedFileList archive;
    if (!store_list_archive_by_part(merger->other, &arena, from, &archive, merger->error))
        return false;
    StoredFileList modules;
    if (!store_list_files(merger->other, &arena, from, &modules, merger->error))
        return false;
    StoredRunList runs;
    if (!store_load_runs(merger->other, &arena, from, &runs, merger->error))
        return false;
    for (uint32_t i = 0; i < archive.count; i++)
        if (!merge_file(merger, &archive.items[i]))
            return false;
    for (uint32_t i = 0; i < modules.count; i++)
        if (!merge_module(merger, &modules.items[i]))
            return false;
    for (uint32_t i = 0; i < runs.count; i++)
        if (!merge_run(merger, &runs.items[i]))
            return false;
    return merge_problems(merger);
}

/* Of all that a commit holds, in terms that are the same in every store. */
static bool fingerprint(Store *store, CommitId commit, Digest *digest, Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    Rows rows = SQL_ROWS(
        &access,
        "SELECT quote(path) || outside || quote(config) || quote(shard) || role || quote(module)"
        " || quote(stage) || hex((SELECT digest FROM stored_blob WHERE id = blob))"
        " || hex((SELECT key FROM stored_derivation WHERE id = derivation))"
        " FROM stored_file WHERE commit_id = ?1"
        " UNION SELECT hex(key) || hex((SELECT digest FROM stored_blob WHERE id = summary))"
        " FROM stored_run WHERE commit_id = ?1"
        " UNION SELECT message FROM stored_problem WHERE commit_id = ?1 ORDER BY 1",
        sql_integer(commit));
    *digest = (Digest){0};
    while (rows_next(&rows))
        *digest = digest_combine(*digest, digest_of(row_view(&rows, 0)));
    return access_leave(&access);
}

static void note_merged(Arena *arena, CommitList *merged, const StoredCommit *commit) {
    for (uint32_t i = 0; i < merged->count; i++)
        if (merged->items[i].id == commit->id)
            return;
    VECTOR_PUSH(arena, merged, *commit);
}

static bool merge_commit(Merger *merger, Arena *arena, CommitList *merged) {
    Store *store = merger->store;
    Error *error = merger->error;
    StoredCommit commit;
    if (!store_find_commit(store, arena, merger->from->name, &commit, error))
        return false;
    Digest here;
    if (!fingerprint(store, commit.id, &here, error))
        return false;
    Digest there;
    if (!fingerprint(merger->other, merger->from->id, &there, error))
        return false;
    /* Each job of a matrix may have started from a copy of the whole archive. */
    if (commit.id != NO_COMMIT && digest_equal(here, there))
        return true;
    /* A commit that has a base here keeps it, and its other details too. */
    if (commit.base.length == 0)
        commit = *merger->from;
    if (!store_check_commit(store, commit.name, error))
        return false;
    if (!store_put_commit(store, &commit, &merger->commit, error))
        return false;
    commit.id = merger->commit;
    if (!merge_contents(merger))
        return false;
    note_merged(arena, merged, &commit);
    return true;
}

bool store_merge(Store *store, Arena *arena, Store *other, CommitList *merged, Error *error) {
    CommitList commits;
    if (!store_list_commits(other, arena, &commits, error))
        return false;
    AcceptanceList acceptances;
    if (!store_load_acceptances(other, arena, &acceptances, error))
        return false;
    for (uint32_t i = 0; i < commits.count; i++) {
        Merger merger = {.store = store, .other = other, .from = &commits.items[i], .error = error};
        if (!merge_commit(&merger, arena, merged))
            return false;
    }
    for (uint32_t i = 0; i < acceptances.count; i++)
        if (!store_accept(store, &acceptances.items[i], error))
            return false;
    return true;
}
