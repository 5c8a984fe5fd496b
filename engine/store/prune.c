/* prune.c: choosing commits to let go, removing them, and collecting what nothing needs. */
#include <time.h>

#include "engine/store/kept_findings.h"
#include "engine/store/pairs.h"
#include "engine/store/upkeep.h"

enum { SECONDS_A_DAY = 86400, DAYS_A_WEEK = 7, EPOCH_WEEKDAY = 3 /* a Thursday, from Monday */ };

/* In UTC, with weeks from Monday. */
static uint32_t period_of(int64_t seconds, Thinning thinning) {
    const int64_t day = seconds / SECONDS_A_DAY;
    if (thinning == THIN_WEEK)
        return (uint32_t)((day + EPOCH_WEEKDAY) / DAYS_A_WEEK);
    if (thinning != THIN_MONTH)
        return (uint32_t)day;
    struct tm date = {0};
    gmtime_r(&(time_t){seconds}, &date);
    return (uint32_t)date.tm_year * 12 + (uint32_t)date.tm_mon;
}

typedef struct {
    Arena *arena;
    const PrunePolicy *policy;
    Interner branches;
    Interner pinned;             /* the names of commits that must stay */
    HandleVector seen_of_branch; /* how many commits of each branch were decided on */
    HandleMap kept_periods;      /* by branch and period */
} Planner;

/* newer counts the later commits of its branch, and period_has_one tells if one of those stays in
 * its period. */
static bool policy_keeps(const PrunePolicy *policy, const StoredCommit *commit, uint32_t newer,
                         bool period_has_one) {
    if (policy->branch && !text_is(commit->branch, policy->branch))
        return true;
    if (commit->time < policy->not_before)
        return false;
    if (newer < policy->keep)
        return true;
    return policy->thinning != THIN_NONE && !period_has_one;
}

/* Whether it stays. Commits come newest first. */
static bool decide(Planner *planner, const StoredCommit *commit) {
    Arena *arena = planner->arena;
    const uint32_t branch = interner_add(arena, &planner->branches, commit->branch);
    if (branch == planner->seen_of_branch.count)
        VECTOR_PUSH(arena, &planner->seen_of_branch, 0);
    const uint32_t newer = planner->seen_of_branch.items[branch]++;
    const uint64_t period =
        (uint64_t)branch << 32 | period_of(commit->time, planner->policy->thinning);
    const bool period_has_one = handle_map_get(&planner->kept_periods, period) != TABLE_NONE;
    if (!policy_keeps(planner->policy, commit, newer, period_has_one))
        return false;
    if (newer == 0 && commit->base_given)
        interner_add(arena, &planner->pinned, commit->base);
    handle_map_set(arena, &planner->kept_periods, period, 0);
    return true;
}

bool store_plan_prune(Store *store, Arena *arena, const PrunePolicy *policy, CommitList *doomed,
                      Error *error) {
    *doomed = (CommitList){0};
    CommitList commits;
    if (!store_list_commits(store, arena, &commits, error))
        return false;
    Planner planner = {.arena = arena, .policy = policy};
    for (uint32_t i = 0; i < policy->spared.count; i++)
        interner_add(arena, &planner.pinned, policy->spared.items[i].name);
    bool *stays = ARENA_ARRAY(arena, bool, commits.count);
    for (uint32_t i = commits.count; i-- > 0;)
        stays[i] = decide(&planner, &commits.items[i]);
    for (uint32_t i = 0; i < commits.count; i++) {
        const bool pinned = interner_find(&planner.pinned, commits.items[i].name) != TABLE_NONE;
        if (!stays[i] && !pinned)
            VECTOR_PUSH(arena, doomed, commits.items[i]);
    }
    return true;
}

static void remove_commit(Access *access, const StoredCommit *commit) {
    static const char *const deletions[] = {"DELETE FROM stored_file WHERE commit_id = ?",
                                            "DELETE FROM stored_run WHERE commit_id = ?",
                                            "DELETE FROM stored_problem WHERE commit_id = ?",
                                            "DELETE FROM stored_build WHERE commit_id = ?",
                                            "DELETE FROM stored_kept WHERE id = ?",
                                            "DELETE FROM stored_commit WHERE id = ?"};
    if (access->failed)
        return;
    access_require(access, store_clear_pairs_of(access->store, commit->id, access->error));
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

/* Without a base nothing is new, so the commit's own warnings and errors become open ones. */
static void make_open(const StoredCommit *commit, FindingList *findings) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < findings->count; i++) {
        Finding finding = findings->items[i];
        if (finding.since.length == 0)
            finding.since = commit->name;
        if (finding.severity != SEVERITY_NOTE)
            findings->items[count++] = finding;
    }
    findings->count = count;
}

/* The commit has its new base already. */
static bool keep_findings(Store *store, const StoredCommit *commit, const StoredCommit *old_base,
                          Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    KeptFindings kept = {0};
    const CommitPair old_pair = {commit->id, old_base->id};
    if (!store_load_findings(store, &arena, old_pair, &kept.findings, error))
        return false;
    for (uint32_t i = 0; i < kept.findings.count; i++)
        kept.findings.items[i].has_difference = false; /* the old base's trace goes */
    if (commit->base.length == 0)
        make_open(commit, &kept.findings);
    return kept_findings_put(store, commit->id, &kept, error);
}

/* The commits to remove, each once. */
typedef struct {
    CommitList commits;
    Interner names; /* numbered as the commits are */
} Removal;

/* NULL if that commit stays. */
static const StoredCommit *find_removed(const Removal *removal, Text name) {
    const uint32_t index = interner_find(&removal->names, name);
    if (index == TABLE_NONE)
        return NULL;
    return &removal->commits.items[index];
}

/* Empty if there is none, or if the bases form a circle. */
static Text nearest_kept_base(const Removal *removal, const StoredCommit *commit) {
    Text base = commit->base;
    for (uint32_t passed = 0; passed <= removal->commits.count; passed++) {
        if (text_equal(base, commit->name))
            break;
        const StoredCommit *removed = find_removed(removal, base);
        if (!removed)
            return base;
        base = removed->base;
    }
    return TEXT("");
}

static void rebase(Access *access, const Removal *removal, StoredCommit *commit) {
    const StoredCommit *old_base = find_removed(removal, commit->base);
    commit->base = nearest_kept_base(removal, commit);
    if (commit->base.length > 0)
        commit->base_reason = TEXT("the nearest one that was not pruned");
    else
        commit->base_reason = TEXT("its base was pruned");
    if (!access_require(access, store_set_base(access->store, commit, access->error)))
        return;
    access_require(access, keep_findings(access->store, commit, old_base, access->error));
    /* It may have been compared with its new base before, by --base. */
    SQL_RUN(access, "UPDATE stored_pair SET key = NULL WHERE commit_id = ? AND base = ?",
            sql_integer(commit->id), sql_text(commit->base));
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
    " UNION SELECT findings FROM stored_kept"
    " UNION SELECT base FROM needed JOIN stored_blob USING(id)"
    " UNION SELECT piece FROM needed JOIN stored_piece ON branch = id)"
    "DELETE FROM stored_blob WHERE id NOT IN (SELECT id FROM needed WHERE id IS NOT NULL);"
    "DELETE FROM stored_piece WHERE branch NOT IN (SELECT id FROM stored_blob)";

bool store_remove_commits(Store *store, Arena *arena, const CommitList *doomed, CommitList *rebased,
                          Error *error) {
    *rebased = (CommitList){0};
    CommitList commits;
    if (!store_list_commits(store, arena, &commits, error))
        return false;
    Removal removal = {0};
    for (uint32_t i = 0; i < doomed->count; i++)
        if (interner_add(arena, &removal.names, doomed->items[i].name) == removal.commits.count)
            VECTOR_PUSH(arena, &removal.commits, doomed->items[i]);
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    /* This comes first, since it reads findings against the bases that are about to go. */
    for (uint32_t i = 0; i < commits.count && !access.failed; i++) {
        StoredCommit *commit = &commits.items[i];
        if (find_removed(&removal, commit->name) || !find_removed(&removal, commit->base))
            continue;
        rebase(&access, &removal, commit);
        VECTOR_PUSH(arena, rebased, *commit);
    }
    for (uint32_t i = 0; i < removal.commits.count; i++)
        remove_commit(&access, &removal.commits.items[i]);
    sql_script(&access, collect_garbage);
    return access_leave(&access);
}

bool store_compact(Store *store, Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    sql_script(&access, "VACUUM");
    return access_leave(&access);
}
