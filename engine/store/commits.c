/* commits.c: finding commits, and the chain that leads to one. */
#include <time.h>

#include "engine/store/database.h"
#include "engine/store/history.h"

#define SELECT_COMMIT                                                                              \
    "SELECT id, name, branch, parents, subject, time, base, base_reason, base_given"               \
    " FROM stored_commit "

enum { SHORTEST_HASH = 4, GIT_HASH_LENGTH = 40 };

TimeText store_time_text(int64_t time) {
    TimeText spelling;
    struct tm date = {0};
    gmtime_r(&(time_t){time}, &date);
    const size_t length = strftime(spelling.text, sizeof spelling.text, "%FT%TZ", &date);
    spelling.text[length] = 0; /* a year of five digits does not fit, and gives the empty text */
    return spelling;
}

static StoredCommit read_commit(Rows *rows, Arena *arena) {
    return (StoredCommit){.id = row_integer(rows, 0),
                          .name = row_text(rows, arena, 1),
                          .branch = row_text(rows, arena, 2),
                          .parents = row_text(rows, arena, 3),
                          .subject = row_text(rows, arena, 4),
                          .time = row_integer(rows, 5),
                          .base = row_text(rows, arena, 6),
                          .base_reason = row_text(rows, arena, 7),
                          .base_given = row_integer(rows, 8) != 0};
}

static bool select_commit(Store *store, Arena *arena, const char *sql, const Parameter *parameters,
                          StoredCommit *commit, Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    Rows rows = sql_rows(&access, sql, parameters);
    *commit = (StoredCommit){0};
    if (rows_next(&rows))
        *commit = read_commit(&rows, arena);
    return access_leave(&access);
}

static bool select_commits(Store *store, Arena *arena, const char *sql, const Parameter *parameters,
                           CommitList *commits, Error *error) {
    *commits = (CommitList){0};
    SCOPED(access_leave) Access access = access_enter(store, error);
    Rows rows = sql_rows(&access, sql, parameters);
    while (rows_next(&rows))
        VECTOR_PUSH(arena, commits, read_commit(&rows, arena));
    return access_leave(&access);
}

bool store_find_commit(Store *store, Arena *arena, Text name, StoredCommit *commit, Error *error) {
    return select_commit(store, arena, SELECT_COMMIT "WHERE name = ?",
                         SQL_PARAMETERS(sql_text(name)), commit, error);
}

bool store_commit_by_id(Store *store, Arena *arena, CommitId id, StoredCommit *commit,
                        Error *error) {
    return select_commit(store, arena, SELECT_COMMIT "WHERE id = ?",
                         SQL_PARAMETERS(sql_integer(id)), commit, error);
}

bool store_newest_commit(Store *store, Arena *arena, StoredCommit *commit, Error *error) {
    /* A seal covers the row but not the index that finds it, so ask without the index as well. */
    SCOPED(access_leave) Access access = access_enter(store, error);
    if (sql_run(&access,
                "SELECT (SELECT id FROM stored_commit ORDER BY ingested DESC LIMIT 1) IS NOT"
                " (SELECT id FROM stored_commit NOT INDEXED ORDER BY +ingested DESC LIMIT 1)",
                NULL))
        access_damaged(&access, "the order of commits is not as it was written");
    if (!access_leave(&access))
        return false;
    return select_commit(store, arena, SELECT_COMMIT "ORDER BY ingested DESC LIMIT 1", NULL, commit,
                         error);
}

bool store_commit_before(Store *store, Arena *arena, Text branch, Text name, StoredCommit *commit,
                         Error *error) {
    return select_commit(store, arena,
                         SELECT_COMMIT "WHERE branch = ?1 AND id < coalesce((SELECT id FROM"
                                       " stored_commit WHERE name = ?2), 1 << 62)"
                                       " ORDER BY id DESC LIMIT 1",
                         SQL_PARAMETERS(sql_text(branch), sql_text(name)), commit, error);
}

bool store_list_commits(Store *store, Arena *arena, CommitList *commits, Error *error) {
    return select_commits(store, arena, SELECT_COMMIT "ORDER BY id", NULL, commits, error);
}

/* "4f2a" finds "4f2a...9c", and "4f2a-dirty" finds "4f2a...9c-dirty". At most two are listed. */
static bool find_by_hash(Store *store, Arena *arena, Text name, CommitList *found, Error *error) {
    const Text suffix = text_ends_with(name, "-dirty") ? TEXT("-dirty") : TEXT("");
    const Text start = text_slice(name, 0, name.length - suffix.length);
    *found = (CommitList){0};
    if (start.length < SHORTEST_HASH)
        return true;
    return select_commits(
        store, arena,
        SELECT_COMMIT "WHERE name > ?1 AND name < ?1 || 'g' AND length(name) >= ?3"
                      " AND ltrim(name, '0123456789abcdef') = ?2 LIMIT 2",
        SQL_PARAMETERS(sql_text(start), sql_text(suffix), sql_integer(GIT_HASH_LENGTH)), found,
        error);
}

static bool resolve(Store *store, Arena *arena, Text name, StoredCommit *commit, bool *ambiguous,
                    Error *error) {
    *ambiguous = false;
    if (!store_find_commit(store, arena, name, commit, error))
        return false;
    if (commit->id != NO_COMMIT)
        return true;
    CommitList found;
    if (!find_by_hash(store, arena, name, &found, error))
        return false;
    if (found.count == 1)
        *commit = found.items[0];
    *ambiguous = found.count > 1;
    return true;
}

bool store_resolve_commit(Store *store, Arena *arena, Text name, StoredCommit *commit,
                          Error *error) {
    bool ambiguous;
    return resolve(store, arena, name, commit, &ambiguous, error);
}

static bool require_newest(Store *store, Arena *arena, StoredCommit *commit, Error *error) {
    if (!store_newest_commit(store, arena, commit, error))
        return false;
    if (commit->id == NO_COMMIT)
        return store_fail(store, error, "no commit is stored yet; `irlens run` stores one");
    return true;
}

bool store_require_commit(Store *store, Arena *arena, const char *name, StoredCommit *commit,
                          Error *error) {
    if (!name)
        return require_newest(store, arena, commit, error);
    bool ambiguous;
    if (!resolve(store, arena, text_of(name), commit, &ambiguous, error))
        return false;
    if (commit->id != NO_COMMIT)
        return true;
    if (ambiguous)
        return store_fail(store, error, "more than one stored commit starts with '%s'", name);
    StoredCommit newest;
    if (!require_newest(store, arena, &newest, error))
        return false;
    return store_fail(store, error,
                      "no commit '%s' is stored; the newest is '%s', and `irlens log` lists all",
                      name, newest.name.bytes);
}

/* Jobs finish in any order, so what was stored before a commit may descend from it. */
static bool comes_later(const StoredCommit *other, const StoredCommit *commit) {
    if (text_equal(other->base, commit->name))
        return true;
    return other->subject.length && commit->subject.length && other->time > commit->time;
}

/* By the rule that history.h gives for store_load_chain. */
static bool find_predecessor(Store *store, Arena *arena, const StoredCommit *commit,
                             StoredCommit *before, Error *error) {
    Text parents = commit->parents;
    Text first_parent;
    if (text_split(&parents, ' ', &first_parent)) {
        if (!store_find_commit(store, arena, first_parent, before, error))
            return false;
        if (before->id != NO_COMMIT)
            return true;
    }
    StoredCommit base;
    if (!store_find_commit(store, arena, commit->base, &base, error))
        return false;
    const bool base_precedes =
        base.id != NO_COMMIT && !commit->base_given && text_equal(base.branch, commit->branch);
    if (!base_precedes) {
        if (!store_commit_before(store, arena, commit->branch, commit->name, before, error))
            return false;
        if (before->id != NO_COMMIT && !comes_later(before, commit))
            return true;
    }
    *before = base;
    return true;
}

static void reverse(CommitList *commits) {
    for (uint32_t i = 0; i < commits->count / 2; i++) {
        const StoredCommit first = commits->items[i];
        commits->items[i] = commits->items[commits->count - 1 - i];
        commits->items[commits->count - 1 - i] = first;
    }
}

bool store_load_chain(Store *store, Arena *arena, CommitId commit, uint32_t limit,
                      CommitList *chain, Error *error) {
    *chain = (CommitList){0};
    HandleMap seen = {0};
    StoredCommit next;
    if (!store_commit_by_id(store, arena, commit, &next, error))
        return false;
    while (next.id != NO_COMMIT && chain->count < limit) {
        /* Bases that --base gave can form a circle. */
        if (handle_map_get(&seen, (uint64_t)next.id) != TABLE_NONE)
            break;
        handle_map_set(arena, &seen, (uint64_t)next.id, 0);
        VECTOR_PUSH(arena, chain, next);
        if (!find_predecessor(store, arena, &chain->items[chain->count - 1], &next, error))
            return false;
    }
    reverse(chain);
    return true;
}
