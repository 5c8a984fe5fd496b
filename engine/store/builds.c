/* builds.c: the rows of stored_build, and what a new build replaces. */
#include "engine/store/builds.h"

#include "engine/store/seals.h"

uint64_t part_shard_count(const CommitPart *part) {
    Text rest = part->shard, number;
    uint64_t count;
    if (!text_split(&rest, '/', &number) || !text_to_unsigned(rest, &count))
        return 0;
    return count;
}

bool builds_load(Store *store, Arena *arena, CommitId commit, BuildList *builds, Error *error) {
    *builds = (BuildList){0};
    SCOPED(access_leave) Access access = access_enter(store, error);
    Rows rows = SQL_ROWS(&access,
                         "SELECT config, shard, token, built, merged, replaced, id"
                         " FROM stored_build WHERE commit_id = ? ORDER BY 1, 2, 3",
                         sql_integer(commit));
    while (rows_next(&rows)) {
        const StoredBuild build = {
            .part = {commit, row_text(&rows, arena, 0), row_text(&rows, arena, 1)},
            .token = row_text(&rows, arena, 2),
            .built = row_integer(&rows, 3),
            .merged = row_integer(&rows, 4),
            .replaced = row_integer(&rows, 5) != 0};
        seal_check(&access, SEAL_BUILD, row_integer(&rows, 6));
        VECTOR_PUSH(arena, builds, build);
    }
    return access_leave(&access);
}

#define PART_PARAMETERS(part)                                                                      \
    sql_integer((part)->commit), sql_text((part)->config), sql_text((part)->shard)
#define INTO_BUILDS " INTO stored_build(commit_id, config, shard, token, built, merged, replaced)"

bool build_put(Store *store, const StoredBuild *build, Error *error) {
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    SQL_RUN(&access, "REPLACE" INTO_BUILDS " VALUES(?, ?, ?, ?, ?, ?, ?)",
            PART_PARAMETERS(&build->part), sql_text(build->token), sql_integer(build->built),
            sql_integer(build->merged), sql_integer(build->replaced));
    return access_leave(&access);
}

#define OF_PART " WHERE commit_id = ? AND config = ? AND shard = ?"

bool builds_replace_part(Store *store, const CommitPart *part, Error *error) {
    static const char *const changes[] = {
        "DELETE FROM stored_file" OF_PART, "DELETE FROM stored_run" OF_PART,
        "DELETE FROM stored_problem" OF_PART,
        "UPDATE stored_build SET replaced = 1, seal = NULL" OF_PART " AND NOT replaced"};
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    seal_break(&access, SEAL_COMMIT, part->commit);
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        SQL_RUN(&access, changes[i], PART_PARAMETERS(part));
    return access_leave(&access);
}

static bool is_whole_commit(const CommitPart *part) {
    return part->config.length == 0 && part->shard.length == 0;
}

static bool replaces(const CommitPart *part, const CommitPart *old) {
    if (is_whole_commit(part) || parts_equal(part, old))
        return true;
    return text_equal(part->config, old->config) && part_shard_count(part) != part_shard_count(old);
}

/* A damaged row may belong to no part that is known. */
static void remove_every_row(Access *access, CommitId commit) {
    SQL_RUN(access, "DELETE FROM stored_file WHERE commit_id = ?", sql_integer(commit));
    SQL_RUN(access, "DELETE FROM stored_run WHERE commit_id = ?", sql_integer(commit));
    SQL_RUN(access, "DELETE FROM stored_problem WHERE commit_id = ?", sql_integer(commit));
}

bool build_start(Store *store, const CommitPart *part, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    BuildList builds;
    if (!builds_load(store, &arena, part->commit, &builds, error))
        return false;
    int64_t latest = 0;
    for (uint32_t i = 0; i < builds.count; i++) {
        const StoredBuild *old = &builds.items[i];
        latest = GREATER(latest, old->built);
        if (old->replaced || !replaces(part, &old->part))
            continue;
        if (!builds_replace_part(store, &old->part, error))
            return false;
    }
    SCOPED(access_leave) Access access = access_enter_to_write(store, error);
    if (is_whole_commit(part))
        remove_every_row(&access, part->commit);
    SQL_RUN(&access, "INSERT" INTO_BUILDS " VALUES(?, ?, ?, hex(randomblob(8)), ?, 0, 0)",
            PART_PARAMETERS(part), sql_integer(store_clock_after(latest)));
    return access_leave(&access);
}
