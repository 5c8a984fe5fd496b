/* prune.c: choosing commits to let go, removing them, and collecting what nothing needs. */
#include <time.h>

#include "engine/store/database.h"
#include "engine/store/pairs.h"
#include "engine/store/upkeep.h"

enum { SECONDS_A_DAY = 86400, DAYS_A_WEEK = 7, EPOCH_WEEKDAY = 3 /* a Thursday, from Monday */ };

/* In UTC, with weeks from Monday. */
static uint32_t period_of(int64_t seconds, Thinning thinning) {
    const int64_t day = seconds / SECONDS_A_DAY;
    if (thinning != THIN_MONTH)
        return (uint32_t)(thinning == THIN_WEEK ? (day + EPOCH_WEEKDAY) / DAYS_A_WEEK : day);
    struct tm date = {0};
    gmtime_r(&(time_t){seconds}, &date);
    return (uint32_t)date.tm_year * 12 + (uint32_t)date.tm_mon;
}

typedef struct {
    Interner branches, pinned;
    HandleVector seen_of_branch;
    HandleMap kept_periods; /* by branch and period */
} Planner;

/* Commits come newest first. False if memory runs out. */
static bool decide(Arena *arena, Planner *planner, const PrunePolicy *policy,
                   const StoredCommit *commit, bool *stays) {
    const uint32_t branch = interner_add(arena, &planner->branches, commit->branch);
    if (branch == TABLE_NONE || (branch == planner->seen_of_branch.count &&
                                 !VECTOR_PUSH(arena, &planner->seen_of_branch, 0)))
        return false;
    const uint32_t newer = planner->seen_of_branch.items[branch]++;
    const uint64_t period = (uint64_t)branch << 32 | period_of(commit->time, policy->thinning);
    const bool last_of_period = policy->thinning != THIN_NONE &&
                                handle_map_get(&planner->kept_periods, period) == TABLE_NONE;
    *stays = (policy->branch && !text_is(commit->branch, policy->branch)) ||
             (commit->time >= policy->not_before && (newer < policy->keep || last_of_period));
    if (*stays && newer == 0 && commit->base_given &&
        interner_add(arena, &planner->pinned, commit->base) == TABLE_NONE)
        return false;
    return !*stays || handle_map_set(arena, &planner->kept_periods, period, 0);
}

bool store_plan_prune(Store *store, Arena *arena, const PrunePolicy *policy, CommitList *doomed,
                      Error *error) {
    *doomed = (CommitList){0};
    CommitList commits;
    if (!store_list_commits(store, arena, &commits, error))
        return false;
    Planner planner = {0};
    bool *stays = ARENA_ARRAY(arena, bool, commits.count);
    bool planned = stays;
    for (uint32_t i = commits.count; planned && i-- > 0;)
        planned = decide(arena, &planner, policy, &commits.items[i], &stays[i]);
    for (uint32_t i = 0; planned && i < commits.count; i++)
        if (!stays[i] && interner_find(&planner.pinned, commits.items[i].name) == TABLE_NONE)
            planned = VECTOR_PUSH(arena, doomed, commits.items[i]);
    return planned || error_memory(error);
}

static void remove_commit(Access *access, const StoredCommit *commit) {
    static const char *const deletions[] = {
        "DELETE FROM stored_file WHERE commit_id = ?", "DELETE FROM stored_run WHERE commit_id = ?",
        "DELETE FROM stored_problem WHERE commit_id = ?", "DELETE FROM stored_commit WHERE id = ?"};
    access_require(access, access->failed ||
                               store_clear_pairs_of(access->store, commit->id, access->error));
    for (size_t i = 0; i < COUNT_OF(deletions); i++)
        SQL_RUN(access, deletions[i], sql_integer(commit->id));
    /* What was found against it stays on record, without the replays. */
    SQL_RUN(
        access,
        "DELETE FROM stored_pair_blob WHERE pair IN (SELECT id FROM stored_pair WHERE base = ?)",
        sql_text(commit->name));
    SQL_RUN(access, "UPDATE stored_pair SET key = NULL, seal = NULL WHERE base = ?",
            sql_text(commit->name));
}

/* With no base left to find them against, what stood in the commit becomes its open findings.
 * The new pair takes the old one's key, or judging it again would lose them. */
static void keep_findings_open(Access *access, Arena *arena, const StoredCommit *commit,
                               const StoredCommit *old_base) {
    Rows rows = SQL_ROWS(
        access, "SELECT key FROM stored_pair WHERE commit_id = ? AND base = ? AND key NOT NULL",
        sql_integer(commit->id), sql_text(old_base->name));
    if (!rows_next(&rows))
        return;
    const Digest key = row_digest(&rows, 0);
    FindingList findings;
    if (!access_require(access, store_load_findings(access->store, arena,
                                                    (CommitPair){commit->id, old_base->id},
                                                    &findings, access->error)))
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < findings.count; i++) {
        Finding finding = findings.items[i];
        finding.has_difference = false;
        if (finding.since.length == 0)
            finding.since = commit->name;
        if (finding.severity != SEVERITY_NOTE)
            findings.items[kept++] = finding;
    }
    findings.count = kept;
    if (kept > 0)
        access_require(access,
                       store_put_findings(access->store, (CommitPair){commit->id, NO_COMMIT}, key,
                                          &findings, access->error));
}

static void rebase(Access *access, Arena *arena, const CommitList *doomed, const Interner *names,
                   StoredCommit *commit) {
    const StoredCommit *old = &doomed->items[interner_find(names, commit->base)];
    uint32_t steps = 0;
    for (uint32_t at; (at = interner_find(names, commit->base)) != TABLE_NONE; steps++)
        commit->base = steps < doomed->count ? doomed->items[at].base : TEXT("");
    if (text_equal(commit->base, commit->name))
        commit->base = TEXT("");
    commit->base_reason = commit->base.length ? TEXT("the nearest one that was not pruned")
                                              : TEXT("its base was pruned");
    access_require(access, store_set_base(access->store, commit, access->error));
    if (commit->base.length == 0)
        keep_findings_open(access, arena, commit, old);
}

static const char collect_garbage[] =
    "DELETE FROM stored_derivation WHERE id NOT IN"
    " (SELECT derivation FROM stored_file WHERE derivation IS NOT NULL);"
    "DELETE FROM stored_extra WHERE derivation NOT IN (SELECT id FROM stored_derivation);"
    "DELETE FROM stored_roster WHERE id NOT IN (SELECT roster FROM stored_derivation);"
    "DELETE FROM stored_member WHERE roster NOT IN (SELECT id FROM stored_roster);"
    "DELETE FROM stored_symbol WHERE id NOT IN (SELECT symbol FROM stored_member);"
    "DELETE FROM stored_item WHERE id NOT IN (SELECT item FROM stored_member);"
    "DELETE FROM stored_metric WHERE item NOT IN (SELECT id FROM stored_item);"
    "WITH RECURSIVE needed(id) AS ("
    " SELECT blob FROM stored_file UNION SELECT sources FROM stored_file"
    " UNION SELECT summary FROM stored_run UNION SELECT profile FROM stored_run"
    " UNION SELECT trace FROM stored_run UNION SELECT layout FROM stored_derivation"
    " UNION SELECT source_references FROM stored_derivation UNION SELECT blob FROM stored_extra"
    " UNION SELECT code FROM stored_item UNION SELECT names FROM stored_item"
    " UNION SELECT positions FROM stored_item UNION SELECT annotations FROM stored_item"
    " UNION SELECT findings FROM stored_pair UNION SELECT blob FROM stored_pair_blob"
    " UNION SELECT base FROM needed JOIN stored_blob USING(id))"
    "DELETE FROM stored_blob WHERE id NOT IN (SELECT id FROM needed WHERE id IS NOT NULL)";

bool store_remove_commits(Store *store, Arena *arena, const CommitList *doomed, CommitList *rebased,
                          Error *error) {
    *rebased = (CommitList){0};
    CommitList commits;
    if (!store_list_commits(store, arena, &commits, error))
        return false;
    Access access = access_enter_to_write(store, error);
    Interner names = {0};
    CommitList distinct = {0};
    for (uint32_t i = 0; i < doomed->count && !access.failed; i++) {
        const uint32_t number = interner_add(arena, &names, doomed->items[i].name);
        access_allocated(&access,
                         number != TABLE_NONE && (number < distinct.count ||
                                                  VECTOR_PUSH(arena, &distinct, doomed->items[i])));
    }
    for (uint32_t i = 0; i < commits.count && distinct.count > 0 && !access.failed; i++) {
        StoredCommit *commit = &commits.items[i];
        if (interner_find(&names, commit->name) == TABLE_NONE &&
            interner_find(&names, commit->base) != TABLE_NONE) {
            rebase(&access, arena, &distinct, &names, commit);
            access_allocated(&access, VECTOR_PUSH(arena, rebased, *commit));
        }
    }
    for (uint32_t i = 0; i < distinct.count; i++)
        remove_commit(&access, &distinct.items[i]);
    sql_script(&access, collect_garbage);
    return access_leave(&access);
}

bool store_compact(Store *store, Error *error) {
    Access access = access_enter(store, error);
    sql_script(&access, "VACUUM");
    return access_leave(&access);
}
