/* merge.c: one store's commits into another. Everything is loaded, and so checked, and then added
 * as an ingest would add it. A job's fresh store holds whole copies, which become deltas here. */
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
    return (CommitPart){merger->commit, part.config, part.shard};
}

static bool check_no_rival(const Merger *merger, const ArchivedFile *file) {
    Access access = access_enter(merger->store, merger->error);
    if (!file->outside &&
        SQL_RUN(&access,
                "SELECT 1 FROM stored_file JOIN stored_blob ON id = blob WHERE commit_id = ?"
                " AND path = ? AND NOT outside AND digest != ?",
                sql_integer(merger->commit), sql_text(file->path), sql_digest(&file->content)))
        access_require(&access, store_fail(merger->other, merger->error,
                                           "commit '%s' has '%s' with other content than is merged "
                                           "so far; give each job of a matrix its own --config",
                                           merger->from->name.bytes, file->path.bytes));
    return access_leave(&access);
}

static bool merge_file(const Merger *merger, Arena *arena, const ArchivedFile *file) {
    Store *store = merger->store;
    Error *error = merger->error;
    PreparedFile prepared = {file->path, file->role, file->outside};
    const CommitPart part = part_here(merger, file->part);
    Text content;
    return check_no_rival(merger, file) &&
           store_load_blob(merger->other, arena, file->blob, &content, error) &&
           store_prepare_file(store, arena, part.commit, file->path, content, &prepared.content,
                              error) &&
           store_add_file(store, &part, &prepared, error);
}

static bool copy_item(const Merger *merger, Derivation *derivation, const ItemSummary *item,
                      const StoredItem *stored) {
    SCOPED(arena_release) Arena arena = {0};
    Text parts[LISTING_PART_COUNT];
    Text annotations;
    const bool copied =
        store_load_listing_parts(merger->other, &arena, stored, parts, merger->error) &&
        store_load_packed_annotations(merger->other, &arena, stored, &annotations, merger->error) &&
        derivation_add_packed_item(derivation, item, parts, annotations, merger->error);
    arena_release(&arena);
    return copied;
}

static bool copy_extras(const Merger *merger, Arena *arena, const StoredFile *file,
                        Derivation *derivation) {
    Error *error = merger->error;
    Access access = access_enter(merger->other, error);
    Rows rows = SQL_ROWS(&access, "SELECT kind, blob FROM stored_extra WHERE derivation = ?",
                         sql_integer(file->derivation));
    while (rows_next(&rows)) {
        const Text kind = row_text(&rows, arena, 0);
        Text content;
        access_require(&access, store_load_blob(merger->other, arena, row_integer(&rows, 1),
                                                &content, error) &&
                                    derivation_add_extra(derivation, kind.bytes, content, error));
    }
    return access_leave(&access);
}

static bool copy_derivation(const Merger *merger, Arena *arena, StoredFile file) {
    Error *error = merger->error;
    Derivation *derivation = derivation_start(merger->store, arena, file.key, file.version, error);
    SourceReferenceList references;
    bool found;
    bool copied = derivation && store_load_items(merger->other, arena, &file, error) &&
                  store_find_derivation(merger->other, arena, file.key, &found, &references, error);
    for (uint32_t i = 0; copied && i < file.summary.item_count; i++)
        copied = copy_item(merger, derivation, &file.summary.items[i], &file.items[i]);
    return copied && copy_extras(merger, arena, &file, derivation) &&
           derivation_finish(derivation, &file.summary, &references, error) &&
           store_add_derivation(merger->store, derivation, error);
}

static bool merge_module(const Merger *merger, Arena *arena, const StoredFile *file) {
    Store *store = merger->store;
    Error *error = merger->error;
    const FileSummary *summary = &file->summary;
    SourceLinkList links;
    bool found;
    return store_find_derivation(store, arena, file->key, &found, NULL, error) &&
           (found || copy_derivation(merger, arena, *file)) &&
           store_attach_derivation(store, merger->commit, summary->path, summary->module,
                                   summary->stage.name, file->key, error) &&
           store_load_source_links(merger->other, arena, file, &links, error) &&
           store_link_sources(store, merger->commit, summary->path, &links, error);
}

static bool merge_run(const Merger *merger, Arena *arena, const StoredRun *run) {
    Error *error = merger->error;
    const CommitPart part = part_here(merger, run->part);
    Text profile;
    Text trace;
    PreparedRun prepared;
    return store_load_blob(merger->other, arena, run->profile, &profile, error) &&
           store_load_blob(merger->other, arena, run->trace, &trace, error) &&
           store_prepare_run(merger->store, arena, &run->summary, run->key, profile, trace,
                             &prepared, error) &&
           store_add_run(merger->store, &part, &prepared, error);
}

static bool merge_problems(const Merger *merger, Arena *arena) {
    Access access = access_enter(merger->other, merger->error);
    Rows rows = SQL_ROWS(
        &access,
        "SELECT config, shard, path, module, message FROM stored_problem WHERE commit_id = ?",
        sql_integer(merger->from->id));
    while (rows_next(&rows)) {
        const CommitPart part = {merger->commit, row_text(&rows, arena, 0),
                                 row_text(&rows, arena, 1)};
        const Problem problem = {row_view(&rows, 2), row_view(&rows, 3), row_view(&rows, 4)};
        access_require(&access, store_add_problem(merger->store, &part, &problem, merger->error));
    }
    return access_leave(&access);
}

static bool merge_contents(const Merger *merger, Arena *arena) {
    const CommitId from = merger->from->id;
    ArchivedFileList archive = {0};
    StoredFileList modules = {0};
    StoredRunList runs = {0};
    bool merged = store_list_archive_by_part(merger->other, arena, from, &archive, merger->error) &&
                  store_list_files(merger->other, arena, from, &modules, merger->error) &&
                  store_load_runs(merger->other, arena, from, &runs, merger->error);
    SCOPED(arena_release) Arena scratch = {0};
    for (uint32_t i = 0; merged && i < archive.count; i++, arena_release(&scratch))
        merged = merge_file(merger, &scratch, &archive.items[i]);
    for (uint32_t i = 0; merged && i < modules.count; i++, arena_release(&scratch))
        merged = merge_module(merger, &scratch, &modules.items[i]);
    for (uint32_t i = 0; merged && i < runs.count; i++, arena_release(&scratch))
        merged = merge_run(merger, &scratch, &runs.items[i]);
    return merged && merge_problems(merger, arena);
}

/* Of all that a commit holds, in terms that are the same in every store. */
static bool fingerprint(Store *store, CommitId commit, Digest *digest, Error *error) {
    Access access = access_enter(store, error);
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

static bool note_merged(Arena *arena, CommitList *merged, const StoredCommit *commit) {
    for (uint32_t i = 0; i < merged->count; i++)
        if (merged->items[i].id == commit->id)
            return true;
    return VECTOR_PUSH(arena, merged, *commit);
}

static bool merge_commit(Merger *merger, Arena *arena, CommitList *merged) {
    Store *store = merger->store;
    Error *error = merger->error;
    StoredCommit commit;
    Digest here;
    Digest there;
    if (!store_find_commit(store, arena, merger->from->name, &commit, error) ||
        !fingerprint(store, commit.id, &here, error) ||
        !fingerprint(merger->other, merger->from->id, &there, error))
        return false;
    /* Each job of a matrix may have started from a copy of the whole archive. */
    if (commit.id != NO_COMMIT && digest_equal(here, there))
        return true;
    if (commit.base.length == 0)
        commit = *merger->from;
    if (!store_check_commit(store, commit.name, error) ||
        !store_put_commit(store, &commit, &merger->commit, error))
        return false;
    commit.id = merger->commit;
    SCOPED(arena_release) Arena lists = {0};
    const bool done = merge_contents(merger, &lists) &&
                      (note_merged(arena, merged, &commit) || error_memory(error));
    arena_release(&lists);
    return done;
}

bool store_merge(Store *store, Arena *arena, Store *other, CommitList *merged, Error *error) {
    CommitList commits = {0};
    AcceptanceList acceptances = {0};
    bool done = store_list_commits(other, arena, &commits, error) &&
                store_load_acceptances(other, arena, &acceptances, error);
    for (uint32_t i = 0; done && i < commits.count; i++) {
        Merger merger = {store, other, &commits.items[i], .error = error};
        done = merge_commit(&merger, arena, merged);
    }
    for (uint32_t i = 0; done && i < acceptances.count; i++)
        done = store_accept(store, &acceptances.items[i], error);
    return done;
}
