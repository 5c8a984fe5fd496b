/* write.c: a commit's own rows: its files, runs and problems. */
#include "engine/store/write.h"

#include "engine/store/blobs.h"
#include "engine/store/builds.h"
#include "engine/store/kept_findings.h"
#include "engine/store/pairs.h"
#include "engine/store/records.h"
#include "engine/store/seals.h"

bool store_check_commit(Store *store, Text name, Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    const CommitId id =
        SQL_RUN(&access, "SELECT id FROM stored_commit WHERE name = ?", sql_text(name));
    seal_check(&access, SEAL_COMMIT, id);
    return access_leave(&access);
}

bool store_put_commit(Store *store, const StoredCommit *commit, CommitId *id, Error *error) {
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    *id = SQL_RUN(&access,
                  "INSERT INTO stored_commit(name, branch, parents, subject, time, base,"
                  " base_reason, base_given, ingested) VALUES(?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8,"
                  " 1 + coalesce((SELECT max(ingested) FROM stored_commit), 0))"
                  " ON CONFLICT(name) DO UPDATE SET branch = ?2, parents = ?3, subject = ?4,"
                  " time = ?5, base = ?6, base_reason = ?7, base_given = ?8,"
                  " ingested = excluded.ingested, seal = NULL RETURNING id",
                  sql_text(commit->name), sql_text(commit->branch), sql_text(commit->parents),
                  sql_text(commit->subject), sql_integer(commit->time), sql_text(commit->base),
                  sql_text(commit->base_reason), sql_integer(commit->base_given));
    SQL_RUN(&access, "UPDATE stored_pair SET key = NULL WHERE commit_id = ? OR base = ?",
            sql_integer(*id), sql_text(commit->name));
    return access_leave(&access);
}

bool store_set_base(Store *store, const StoredCommit *commit, Error *error) {
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    seal_check(&access, SEAL_COMMIT, commit->id);
    SQL_RUN(&access, "UPDATE stored_commit SET base = ?, base_reason = ?, seal = NULL WHERE id = ?",
            sql_text(commit->base), sql_text(commit->base_reason), sql_integer(commit->id));
    return access_leave(&access);
}

bool store_start_commit(Store *store, const StoredCommit *commit, CommitPart *part, Error *error) {
    const bool keeps_other_parts = part->config.length || part->shard.length;
    if (keeps_other_parts && !store_check_commit(store, commit->name, error))
        return false;
    if (!store_put_commit(store, commit, &part->commit, error))
        return false;
    if (!build_start(store, part, error))
        return false;
    if (!kept_findings_outdate(store, part->commit, error))
        return false;
    /* Its findings described what it held before. */
    return store_clear_pairs_of(store, part->commit, error);
}

bool store_add_file(Store *store, const CommitPart *part, const PreparedFile *file, Error *error) {
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    seal_break(&access, SEAL_COMMIT, part->commit);
    const BlobId blob = blob_put(&access, &file->content);
    /* Other parts may share the path, but not with other content, and not as a module twice. */
    SQL_RUN(&access,
            "DELETE FROM stored_file WHERE commit_id = ? AND path = ? AND outside = ?"
            " AND ((blob != ? AND NOT outside) OR (derivation IS NOT NULL AND role = ?))",
            sql_integer(part->commit), sql_text(file->path), sql_integer(file->outside),
            sql_integer(blob), sql_string(file_role_names[file->role]));
    /* A module that is also named as a source, or by a case, stays a module. */
    SQL_RUN(&access,
            "INSERT INTO stored_file(commit_id, path, outside, config, shard, role, blob)"
            " VALUES(?, ?, ?, ?, ?, ?6, ?7) ON CONFLICT DO UPDATE"
            " SET blob = ?7, role = iif(?6 IN ('source', 'case-file'), role, ?6)",
            sql_integer(part->commit), sql_text(file->path), sql_integer(file->outside),
            sql_text(part->config), sql_text(part->shard), sql_string(file_role_names[file->role]),
            sql_integer(blob));
    return access_leave(&access);
}

/* Of the rows that parts have for one path, the one that is or will be the module. */
#define THE_MODULE_ROW                                                                             \
    " WHERE commit_id = ?1 AND path = ?2 AND (outside, config, shard) = (SELECT outside, config,"  \
    " shard FROM stored_file WHERE commit_id = ?1 AND path = ?2 ORDER BY derivation IS NULL,"      \
    " role IN ('source', 'case-file'), outside LIMIT 1) RETURNING 1"

static void require_file(Access *access, int64_t found, Text path) {
    if (!found)
        access_fail(access, "'%.*s' is not stored yet", TEXT_FORMAT(path));
}

bool store_attach_derivation(Store *store, CommitId commit, Text path, Text module, Text stage,
                             Digest key, Error *error) {
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    seal_break(&access, SEAL_COMMIT, commit);
    const int64_t derivation =
        SQL_RUN(&access, "SELECT id FROM stored_derivation WHERE key = ?", sql_digest(&key));
    require_file(&access, derivation, path);
    const int64_t updated = SQL_RUN(
        &access, "UPDATE stored_file SET module = ?3, stage = ?4, derivation = ?5" THE_MODULE_ROW,
        sql_integer(commit), sql_text(path), sql_text(module), sql_text(stage),
        sql_integer(derivation));
    require_file(&access, updated, path);
    return access_leave(&access);
}

bool store_link_sources(Store *store, CommitId commit, Text path, const SourceLinkList *links,
                        Error *error) {
    SCOPED(buffer_release) Buffer packed = {0};
    source_links_pack(links, &packed);
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    seal_break(&access, SEAL_COMMIT, commit);
    const BlobId blob = blob_put_text(&access, buffer_text(&packed));
    const int64_t updated = SQL_RUN(&access, "UPDATE stored_file SET sources = ?3" THE_MODULE_ROW,
                                    sql_integer(commit), sql_text(path), sql_reference(blob));
    require_file(&access, updated, path);
    return access_leave(&access);
}

bool store_prepare_run(Store *store, Arena *arena, const RunSummary *summary, Digest key,
                       Text profile, Text trace, PreparedRun *run, Error *error) {
    *run = (PreparedRun){.module = arena_copy_text(arena, summary->module),
                         .stage = arena_copy_text(arena, summary->stage),
                         .case_name = arena_copy_text(arena, summary->case_name),
                         .key = key,
                         .outcome = summary->outcome,
                         .costs = summary->costs};

    SCOPED(buffer_release) Buffer packed = {0};
    run_summary_pack(summary, &packed);
    if (!blob_prepare_optional(store, arena, buffer_text(&packed), &run->summary, error))
        return false;
    if (!blob_prepare_optional(store, arena, profile, &run->profile, error))
        return false;
    return blob_prepare_optional(store, arena, trace, &run->trace, error);
}

#define REPLACE_RUN                                                                                \
    "REPLACE INTO stored_run(commit_id, config, shard, module, stage, case_name, key, outcome,"    \
    " steps, allocations, bytes_allocated, peak_heap, library_bytes, summary, profile, "           \
    "trace" ESTIMATE_COLUMNS ") "
#define AS_MARK(name, member) ", ?"
#define AS_PARAMETER(name, member) , figure_or_null(costs, &costs->estimate.member)
#define AS_COUNT_PARAMETER(name, member, absence) figure_or_null(costs, &costs->member),

static Parameter figure_or_null(const RunCosts *costs, const uint64_t *figure) {
    const size_t offset = (size_t)((const char *)figure - (const char *)costs);
    return run_costs_have(costs, offset) ? sql_integer((int64_t)*figure) : sql_null();
}

bool store_add_run(Store *store, const CommitPart *part, const PreparedRun *run, Error *error) {
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    seal_break(&access, SEAL_COMMIT, part->commit);
    const BlobId summary = blob_put(&access, &run->summary);
    const BlobId profile = blob_put(&access, &run->profile);
    const BlobId trace = blob_put(&access, &run->trace);
    const RunCosts *costs = &run->costs;
    SQL_RUN(&access,
            REPLACE_RUN
            "VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?" ESTIMATE_FIGURES(AS_MARK) ")",
            sql_integer(part->commit), sql_text(part->config), sql_text(part->shard),
            sql_text(run->module), sql_text(run->stage), sql_text(run->case_name),
            sql_digest(&run->key), sql_string(outcome_names[run->outcome]),
            RUN_COUNTS(AS_COUNT_PARAMETER) sql_integer(summary), sql_reference(profile),
            sql_reference(trace) ESTIMATE_FIGURES(AS_PARAMETER));
    return access_leave(&access);
}

bool store_reuse_run(Store *store, const CommitPart *part, CommitId from, Text module, Text stage,
                     Text case_name, Digest key, bool *reused, Error *error) {
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    seal_break(&access, SEAL_COMMIT, part->commit);
    *reused = SQL_RUN(&access,
                      REPLACE_RUN "SELECT ?, ?, ?, module, stage, case_name, key, outcome, steps,"
                                  " allocations, bytes_allocated, peak_heap, library_bytes,"
                                  " summary, profile, trace" ESTIMATE_COLUMNS
                                  " FROM stored_run WHERE commit_id = ?"
                                  " AND module = ? AND stage = ? AND case_name = ? AND key = ?"
                                  " RETURNING 1",
                      sql_integer(part->commit), sql_text(part->config), sql_text(part->shard),
                      sql_integer(from), sql_text(module), sql_text(stage), sql_text(case_name),
                      sql_digest(&key));
    return access_leave(&access);
}

bool store_add_problem(Store *store, const CommitPart *part, const Problem *problem, Error *error) {
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    seal_break(&access, SEAL_COMMIT, part->commit);
    SQL_RUN(&access,
            "INSERT OR IGNORE INTO stored_problem(commit_id, path, module, message, config, shard)"
            " VALUES(?, ?, ?, ?, ?, ?)",
            sql_integer(part->commit), sql_text(problem->path), sql_text(problem->module),
            sql_text(problem->message), sql_text(part->config), sql_text(part->shard));
    return access_leave(&access);
}
