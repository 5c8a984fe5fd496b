/* pairs.c: the findings and the blobs of a pair. */
#include "engine/store/pairs.h"

#include "engine/store/blobs.h"
#include "engine/store/finding_lists.h"
#include "engine/store/kept_findings.h"
#include "engine/store/read.h"
#include "engine/store/seals.h"

#define BASE_NAME "coalesce((SELECT name FROM stored_commit WHERE id = ?2), '')"

static int64_t find_pair(Access *access, CommitPair pair) {
    return SQL_RUN(access, "SELECT id FROM stored_pair WHERE commit_id = ?1 AND base = " BASE_NAME,
                   sql_integer(pair.commit), sql_integer(pair.base));
}

/* Makes its row if need be. */
static int64_t change_pair(Access *access, CommitPair pair) {
    return SQL_RUN(access,
                   "INSERT INTO stored_pair(commit_id, base) VALUES(?1, " BASE_NAME ")"
                   " ON CONFLICT DO UPDATE SET seal = NULL RETURNING id",
                   sql_integer(pair.commit), sql_integer(pair.base));
}

bool store_own_pair(Store *store, const StoredCommit *commit, CommitPair *pair, Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    const CommitId base =
        SQL_RUN(&access, "SELECT id FROM stored_commit WHERE name = ?", sql_text(commit->base));
    *pair = (CommitPair){.commit = commit->id, .base = base};
    return access_leave(&access);
}

bool store_pair_was_judged(Store *store, CommitPair pair, bool *judged, Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    const int64_t id = find_pair(&access, pair);
    *judged = SQL_RUN(&access, "SELECT 1 FROM stored_pair WHERE id = ? AND key IS NOT NULL",
                      sql_integer(id));
    return access_leave(&access);
}

bool store_pair_is_prepared(Store *store, CommitPair pair, Digest key, bool *prepared,
                            Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    const int64_t id = find_pair(&access, pair);
    *prepared = SQL_RUN(&access, "SELECT 1 FROM stored_pair WHERE id = ? AND key = ?",
                        sql_integer(id), sql_digest(&key));
    return access_leave(&access);
}

bool store_outdate_pair(Store *store, CommitPair pair, Error *error) {
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    const int64_t id = find_pair(&access, pair);
    seal_check(&access, SEAL_PAIR, id);
    SQL_RUN(&access, "UPDATE stored_pair SET key = NULL, seal = NULL WHERE id = ?",
            sql_integer(id));
    return access_leave(&access);
}

static void delete_finding_rows(Access *access, int64_t pair) {
    SQL_RUN(access, "DELETE FROM stored_finding WHERE pair = ?", sql_integer(pair));
}

bool store_clear_pair(Store *store, CommitPair pair, Error *error) {
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    const int64_t id = find_pair(&access, pair);
    delete_finding_rows(&access, id);
    SQL_RUN(&access, "DELETE FROM stored_pair_blob WHERE pair = ?", sql_integer(id));
    SQL_RUN(&access, "DELETE FROM stored_pair WHERE id = ?", sql_integer(id));
    return access_leave(&access);
}

#define ITS_PAIRS "(SELECT id FROM stored_pair WHERE commit_id = ?)"

bool store_clear_pairs_of(Store *store, CommitId commit, Error *error) {
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    SQL_RUN(&access, "DELETE FROM stored_finding WHERE pair IN " ITS_PAIRS, sql_integer(commit));
    SQL_RUN(&access, "DELETE FROM stored_pair_blob WHERE pair IN " ITS_PAIRS, sql_integer(commit));
    SQL_RUN(&access, "DELETE FROM stored_pair WHERE commit_id = ?", sql_integer(commit));
    return access_leave(&access);
}

static void put_finding_row(Access *access, int64_t pair, uint32_t position,
                            const Finding *finding) {
    SCOPED(buffer_release) Buffer message = {0};
    finding_spell(finding, &message);
    SQL_RUN(access,
            "INSERT INTO stored_finding(pair, position, name, rule, severity, module, stage,"
            " function, case_name, message, cause, source_file, source_line, folded_under,"
            " before, after) VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            sql_integer(pair), sql_integer(position), sql_text(finding->id),
            sql_text(finding->rule), sql_string(severity_names[finding->severity]),
            sql_optional(finding->function.module), sql_optional(finding->function.stage),
            sql_optional(finding->function.symbol), sql_optional(finding->case_name),
            sql_text(buffer_text(&message)), sql_optional(finding->cause),
            sql_optional(finding->source_file), sql_reference(finding->source_line),
            sql_optional(finding->folded_under), sql_optional(finding->before),
            sql_optional(finding->after));
}

static bool has_own_base(Access *access, CommitPair pair) {
    return SQL_RUN(access, "SELECT 1 FROM stored_commit c WHERE c.id = ?1 AND c.base = " BASE_NAME,
                   sql_integer(pair.commit), sql_integer(pair.base));
}

bool store_put_findings(Store *store, CommitPair pair, Digest key, const FindingList *findings,
                        Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    KeptFindings kept = {0};
    if (has_own_base(&access, pair) &&
        !kept_findings_load(store, &arena, pair.commit, &kept, error))
        return false;
    const FindingList all = kept_findings_apply(&arena, &kept, findings);
    const int64_t id = change_pair(&access, pair);
    delete_finding_rows(&access, id);
    /* Only new findings get a row, since the views leave out the open ones. */
    for (uint32_t i = 0; i < all.count; i++)
        if (all.items[i].since.length == 0)
            put_finding_row(&access, id, i, &all.items[i]);
    const BlobId blob = finding_list_put(&access, &all);
    SQL_RUN(&access, "UPDATE stored_pair SET key = ?, findings = ? WHERE id = ?", sql_digest(&key),
            sql_reference(blob), sql_integer(id));
    return access_leave(&access);
}

bool store_load_own_findings(Store *store, Arena *arena, const StoredCommit *commit,
                             FindingList *findings, Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    const BlobId blob =
        SQL_RUN(&access, "SELECT findings FROM stored_pair WHERE commit_id = ? AND base = ?",
                sql_integer(commit->id), sql_text(commit->base));
    if (!access_leave(&access))
        return false;
    return finding_list_load(store, arena, blob, findings, error);
}

bool store_load_findings(Store *store, Arena *arena, CommitPair pair, FindingList *findings,
                         Error *error) {
    *findings = (FindingList){0};
    SCOPED(access_leave) Access access = access_enter(store, error);
    const int64_t id = find_pair(&access, pair);
    seal_check(&access, SEAL_PAIR, id);
    const BlobId blob =
        SQL_RUN(&access, "SELECT findings FROM stored_pair WHERE id = ?", sql_integer(id));
    if (!access_leave(&access))
        return false;
    return finding_list_load(store, arena, blob, findings, error);
}

bool store_put_pair_blob(Store *store, CommitPair pair, const PairBlobName *name,
                         const PreparedBlob *blob, Error *error) {
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    const int64_t id = change_pair(&access, pair);
    const BlobId stored = blob_put(&access, blob);
    SQL_RUN(&access,
            "REPLACE INTO stored_pair_blob(pair, kind, module, stage, case_name, blob)"
            " VALUES(?, ?, ?, ?, ?, ?)",
            sql_integer(id), sql_string(name->kind), sql_text(name->module), sql_text(name->stage),
            sql_text(name->case_name), sql_reference(stored));
    return access_leave(&access);
}

bool store_put_pair_content(Store *store, CommitPair pair, const PairBlobName *name, Text content,
                            Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    PreparedBlob blob;
    if (!store_prepare_blob(store, &arena, content, &blob, error))
        return false;
    return store_put_pair_blob(store, pair, name, &blob, error);
}

bool store_load_pair_blob(Store *store, Arena *arena, CommitPair pair, const PairBlobName *name,
                          Text *content, Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    const int64_t id = find_pair(&access, pair);
    const BlobId blob = SQL_RUN(&access,
                                "SELECT blob FROM stored_pair_blob WHERE pair = ? AND kind = ?"
                                " AND module = ? AND stage = ? AND case_name = ?",
                                sql_integer(id), sql_string(name->kind), sql_text(name->module),
                                sql_text(name->stage), sql_text(name->case_name));
    if (!access_leave(&access))
        return false;
    return store_load_blob(store, arena, blob, content, error);
}
