/* merge.c: one store's commits into another. Everything is loaded, and so checked, and then added
 * as an ingest would add it. A job's fresh store holds whole copies, which become deltas here. */
#include "engine/base/recovery.h"
#include "engine/store/acceptances.h"
#include "engine/store/blobs.h"
#include "engine/store/kept_findings.h"
#include "engine/store/merge_plan.h"
#include "engine/store/pairs.h"
#include "engine/store/records.h"
#include "engine/store/upkeep.h"

typedef struct {
    Store *store, *other;
    const StoredCommit *from; /* in other */
    CommitId commit;          /* in store */
    MergePlan plan;
    Error *error;
} Merger;

static CommitPart part_here(const Merger *merger, CommitPart part) {
    return (CommitPart){.commit = merger->commit, .config = part.config, .shard = part.shard};
}

static bool arrives(const Merger *merger, const CommitPart *part) {
    return merge_plan_arrival(&merger->plan, part) != NULL;
}

/* Fails if the commit here has the path with other content, which the file may not replace. */
static bool check_no_conflict(const Merger *merger, const ArchivedFile *file) {
    if (file->outside)
        return true;
    SCOPED(access_leave) Access access = access_enter(merger->store, merger->error);
    const StoredBuild *build = merge_plan_arrival(&merger->plan, &file->part);
    Rows rows =
        SQL_ROWS(&access,
                 "SELECT config, shard FROM stored_file JOIN stored_blob ON id = blob"
                 " WHERE commit_id = ? AND path = ? AND NOT outside AND digest != ?",
                 sql_integer(merger->commit), sql_text(file->path), sql_digest(&file->content));
    while (rows_next(&rows)) {
        const CommitPart holder = {.config = row_view(&rows, 0), .shard = row_view(&rows, 1)};
        if (!merge_plan_overrides(&merger->plan, build, &holder))
            return store_fail(merger->other, merger->error,
                              "commit '%s' has '%s' with other content than is merged so far, and "
                              "neither build is a rebuild of the other; give each job of a matrix "
                              "its own --config",
                              merger->from->name.bytes, file->path.bytes);
    }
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
        if (arrives(merger, &part) &&
            !store_add_problem(merger->store, &part, &problem, merger->error))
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
        if (arrives(merger, &archive.items[i].part) && !merge_file(merger, &archive.items[i]))
            return false;
    for (uint32_t i = 0; i < modules.count; i++)
        if (arrives(merger, &modules.items[i].part) && !merge_module(merger, &modules.items[i]))
            return false;
    for (uint32_t i = 0; i < runs.count; i++)
        if (arrives(merger, &runs.items[i].part) && !merge_run(merger, &runs.items[i]))
            return false;
    return merge_problems(merger);
}

static bool record_builds(const Merger *merger, const BuildList *builds, bool replaced) {
    for (uint32_t i = 0; i < builds->count; i++) {
        StoredBuild build = builds->items[i];
        build.part.commit = merger->commit;
        build.replaced = replaced;
        if (build.merged == 0)
            build.merged = store_clock_after(build.built);
        if (!build_put(merger->store, &build, merger->error))
            return false;
    }
    return true;
}

static bool remove_leaving(const Merger *merger) {
    const BuildList *leaving = &merger->plan.leaving;
    if (leaving->count == 0)
        return true;
    for (uint32_t i = 0; i < leaving->count; i++)
        if (!builds_replace_part(merger->store, &leaving->items[i].part, merger->error))
            return false;
    return store_clear_pairs_of(merger->store, merger->commit, merger->error);
}

static bool merge_kept_findings(const Merger *merger, Arena *arena) {
    if (merger->plan.commit != NO_COMMIT)
        return kept_findings_outdate(merger->store, merger->commit, merger->error);
    KeptFindings kept;
    if (!kept_findings_load(merger->other, arena, merger->from->id, &kept, merger->error))
        return false;
    return !kept.present || kept_findings_put(merger->store, merger->commit, &kept, merger->error);
}

/* commit is as it is stored here, or zero. */
static bool follow_plan(Merger *merger, Arena *arena, StoredCommit *commit) {
    const MergePlan *plan = &merger->plan;
    /* A commit that has a base here keeps it, and its other details too, unless it was rebuilt
     * with --base. */
    const bool was_given_base = plan->leaving.count > 0 && merger->from->base_given;
    if (commit->base.length == 0 || was_given_base)
        *commit = *merger->from;
    if (!store_check_commit(merger->store, commit->name, merger->error))
        return false;
    if (!store_put_commit(merger->store, commit, &merger->commit, merger->error))
        return false;
    commit->id = merger->commit;
    if (!remove_leaving(merger))
        return false;
    if (!merge_contents(merger))
        return false;
    if (!record_builds(merger, &plan->arriving, false))
        return false;
    return merge_kept_findings(merger, arena);
}

/* One call of store_merge. */
typedef struct {
    Arena *arena;
    Merged *merged;
    HandleMap listed, listed_as_rebuilt; /* by commit: those in merged's two lists */
    CommitId their_newest;
    StoredCommit newest; /* the same commit here, if it has changed */
} Outcomes;

static HandleMap index_commits(Arena *arena, const CommitList *commits) {
    HandleMap index = {0};
    for (uint32_t i = 0; i < commits->count; i++)
        handle_map_set(arena, &index, (uint64_t)commits->items[i].id, i);
    return index;
}

static void note_change(Outcomes *outcomes, const Merger *merger, const StoredCommit *commit) {
    const uint64_t key = (uint64_t)commit->id;
    if (handle_map_get(&outcomes->listed, key) == TABLE_NONE)
        VECTOR_PUSH(outcomes->arena, &outcomes->merged->commits, *commit);
    if (merger->plan.leaving.count &&
        handle_map_get(&outcomes->listed_as_rebuilt, key) == TABLE_NONE)
        VECTOR_PUSH(outcomes->arena, &outcomes->merged->rebuilt, *commit);
    if (merger->from->id == outcomes->their_newest)
        outcomes->newest = *commit;
}

static bool merge_commit(Merger *merger, Outcomes *outcomes) {
    StoredCommit commit;
    if (!store_find_commit(merger->store, outcomes->arena, merger->from->name, &commit,
                           merger->error))
        return false;
    merger->commit = commit.id;
    SCOPED(arena_release) Arena scratch = {0};
    MergePlan *plan = &merger->plan;
    *plan = (MergePlan){.store = merger->store,
                        .other = merger->other,
                        .commit = commit.id,
                        .other_commit = merger->from->id};
    if (!merge_plan_make(&scratch, plan, merger->error))
        return false;
    /* Each job of a matrix may have started from a copy of the whole archive. */
    if (commit.id == NO_COMMIT || plan->arriving.count || plan->leaving.count) {
        if (!follow_plan(merger, &scratch, &commit))
            return false;
        note_change(outcomes, merger, &commit);
    }
    return record_builds(merger, &plan->outdated, true);
}

bool store_merge(Store *store, Arena *arena, Store *other, Merged *merged, Error *error) {
    CommitList commits;
    if (!store_list_commits(other, arena, &commits, error))
        return false;
    StoredCommit their_newest;
    if (!store_newest_commit(other, arena, &their_newest, error))
        return false;
    Outcomes outcomes = {.arena = arena,
                         .merged = merged,
                         .listed = index_commits(arena, &merged->commits),
                         .listed_as_rebuilt = index_commits(arena, &merged->rebuilt),
                         .their_newest = their_newest.id};
    for (uint32_t i = 0; i < commits.count; i++) {
        Merger merger = {.store = store, .other = other, .from = &commits.items[i], .error = error};
        if (!merge_commit(&merger, &outcomes))
            return false;
    }
    /* What the job built is the newest here too, even if it built an older commit again. */
    StoredCommit *newest = &outcomes.newest;
    if (newest->id != NO_COMMIT && !store_put_commit(store, newest, &newest->id, error))
        return false;
    return store_merge_acceptances(store, other, error);
}
