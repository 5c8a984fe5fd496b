/* verify.c: makes every check that reading makes, on everything, and also checks the rows that only
 * SQL queries read. */
#include "engine/store/acceptances.h"
#include "engine/store/records.h"
#include "engine/store/schema.h"
#include "engine/store/seals.h"
#include "engine/store/upkeep.h"

typedef struct {
    Store *store;
    Arena *arena;
    const Progress *progress;
    Verification *result;
    HandleMap checked_items; /* by the start of their identities */
} Verifier;

static bool has_room(const Verifier *verifier) {
    return verifier->result->damage.count < VERIFY_DAMAGE_LIMIT;
}

static void note_damage(Verifier *verifier, Text where, const Error *cause) {
    if (!has_room(verifier))
        return;
    Text message = text_of(cause->message);
    text_skip(&message, STORE_DAMAGED);
    const Text line = arena_format(verifier->arena, "%.*s%s%.*s", TEXT_FORMAT(where),
                                   where.length ? ": " : "", TEXT_FORMAT(message));
    VECTOR_PUSH(verifier->arena, &verifier->result->damage, line);
}

/* Each row of these is a complaint. */
static const char *const complaint_queries[] = {
    "SELECT 'SQLite: ' || replace(integrity_check, char(10), ' ')"
    " FROM pragma_integrity_check(10) WHERE integrity_check != 'ok'",

    "SELECT count(*) || ' rows of ' || \"table\" || ' refer to missing rows of '"
    " || parent FROM pragma_foreign_key_check GROUP BY \"table\", parent",

    "SELECT 'the base of commit ' || name || ' is missing' FROM stored_commit"
    " WHERE base != '' AND base NOT IN (SELECT name FROM stored_commit)",
};

static void note_complaints(Verifier *verifier, const char *sql) {
    Error cause;
    SCOPED(access_leave) Access access = access_enter(verifier->store, &cause);
    Rows rows = sql_rows(&access, sql, NULL);
    while (has_room(verifier) && rows_next(&rows)) {
        const Text said = row_view(&rows, 0);
        /* This is how SQLite's integrity check reports SQLITE_NOMEM. */
        if (text_contains(said, "unable to get the page. error code=7"))
            out_of_memory();
        Error complaint;
        error_set(&complaint, "%.*s", TEXT_FORMAT(said));
        note_damage(verifier, TEXT(""), &complaint);
    }
    if (!access_leave(&access))
        note_damage(verifier, TEXT(""), &cause);
}

static bool check_definition(Store *store, Text name, Text sql, Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    const bool found = SQL_RUN(&access, "SELECT 1 FROM sqlite_schema WHERE name = ? AND sql = ?",
                               sql_text(name), sql_text(sql));
    if (!access_leave(&access))
        return false;
    if (!found)
        return error_set(error, "%.*s is missing or altered", TEXT_FORMAT(name));
    return true;
}

/* Users may add views of their own; ours must be as a new store has them. False only if no new
 * store can be made. */
static bool check_schema(Verifier *verifier, Error *error) {
    SCOPED(store_release) Store *fresh = store_open_empty(error);
    if (!fresh)
        return false;
    SCOPED(access_leave) Access access = access_enter(fresh, error);
    Rows rows = sql_rows(&access, "SELECT name, sql FROM sqlite_schema WHERE sql NOT NULL", NULL);
    while (rows_next(&rows)) {
        Error cause;
        if (!check_definition(verifier->store, row_view(&rows, 0), row_view(&rows, 1), &cause)) {
            note_damage(verifier, TEXT("the schema"), &cause);
            break;
        }
    }
    return access_leave(&access);
}

static bool check_blob(Verifier *verifier, int64_t id, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    Text content;
    if (!store_load_blob(verifier->store, &arena, id, &content, error))
        return false;
    verifier->result->blobs++;
    verifier->result->bytes += content.length;
    return true;
}

static bool check_seal(Store *store, SealKind kind, int64_t id, Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    seal_check(&access, kind, id);
    return access_leave(&access);
}

static bool check_commit(Verifier *verifier, int64_t id, Error *error) {
    verifier->result->commits++;
    return check_seal(verifier->store, SEAL_COMMIT, id, error);
}

static bool check_pair(Verifier *verifier, int64_t id, Error *error) {
    return check_seal(verifier->store, SEAL_PAIR, id, error);
}

static bool check_build(Verifier *verifier, int64_t id, Error *error) {
    return check_seal(verifier->store, SEAL_BUILD, id, error);
}

static bool check_kept(Verifier *verifier, int64_t id, Error *error) {
    return check_seal(verifier->store, SEAL_KEPT, id, error);
}

/* How many rows of stored_metric it should have. */
static uint32_t count_metrics(const ItemSummary *item) {
    uint32_t count = 0;
    NamedMetric metric;
    for (uint32_t at = 0; metrics_next(&item->metrics, &at, &metric);)
        count++;
    return count;
}

/* The rows that the view function_metrics shows must be the metrics that reports show. */
static bool check_metric_rows(Store *store, const ItemSummary *item, const StoredItem *stored,
                              Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    bool agree = SQL_RUN(&access, "SELECT 1 FROM stored_item WHERE digest = ?",
                         sql_digest(&stored->identity));
    Rows rows = SQL_ROWS(&access,
                         "SELECT n.name, value FROM stored_item i JOIN stored_metric m"
                         " ON item = i.id JOIN stored_metric_name n ON n.id = m.name"
                         " WHERE digest = ?",
                         sql_digest(&stored->identity));
    uint32_t count = 0;
    for (; rows_next(&rows); count++) {
        int64_t value;
        if (!metrics_find(&item->metrics, row_view(&rows, 0), &value) ||
            value != row_integer(&rows, 1))
            agree = false;
    }
    if (!agree || count != count_metrics(item))
        access_damaged(&access, "a function's metrics are not as they were written");
    return access_leave(&access);
}

static bool check_item(Verifier *verifier, const ItemSummary *item, const StoredItem *stored,
                       Error *error) {
    /* Most items are shared by many derivations. */
    uint64_t key;
    memcpy(&key, stored->identity.bytes, sizeof key);
    if (handle_map_get(&verifier->checked_items, key) != TABLE_NONE)
        return true;
    handle_map_set(verifier->arena, &verifier->checked_items, key, 0);
    Store *store = verifier->store;
    SCOPED(arena_release) Arena arena = {0};
    Text parts[LISTING_PART_COUNT];
    if (!store_load_listing_parts(store, &arena, stored, parts, error))
        return false;
    Text annotations;
    if (!store_load_packed_annotations(store, &arena, stored, &annotations, error))
        return false;
    return check_metric_rows(store, item, stored, error);
}

static bool check_derivation(Verifier *verifier, int64_t id, Error *error) {
    if (!check_seal(verifier->store, SEAL_DERIVATION, id, error))
        return false;
    SCOPED(arena_release) Arena arena = {0};
    StoredFile file = {.derivation = id};
    if (!store_load_items(verifier->store, &arena, &file, error))
        return false;
    for (uint32_t i = 0; i < file.summary.item_count; i++)
        if (!check_item(verifier, &file.summary.items[i], &file.items[i], error))
            return false;
    return true;
}

typedef struct {
    const char *phase;
    const char *count, *next; /* SQL: how many rows there are, and the row after a given one */
    bool (*check)(Verifier *verifier, int64_t id, Error *error);
    const char *describe; /* SQL that says what a damaged row is to a user */
} TableCheck;

#define ROWS_OF(table) "SELECT count(*) FROM " table, "SELECT min(id) FROM " table " WHERE id > ?"
#define DESCRIBE_FILE                                                                              \
    "SELECT path || ' in commit ' || name FROM stored_file JOIN stored_commit ON id = commit_id"

static const TableCheck table_checks[] = {
    {"commits", ROWS_OF("stored_commit"), check_commit,
     "SELECT 'commit ' || name FROM stored_commit WHERE id = ?"},
    {"contents", ROWS_OF("stored_blob"), check_blob, DESCRIBE_FILE " WHERE blob = ?"},
    {"functions", ROWS_OF("stored_derivation"), check_derivation,
     DESCRIBE_FILE " WHERE derivation = ?"},
    {"findings", ROWS_OF("stored_pair"), check_pair,
     "SELECT 'commit ' || name FROM stored_pair p JOIN stored_commit c ON c.id = commit_id"
     " WHERE p.id = ?"},
    {"builds", ROWS_OF("stored_build"), check_build,
     "SELECT 'commit ' || name FROM stored_build b JOIN stored_commit c ON c.id = commit_id"
     " WHERE b.id = ?"},
    {"kept findings", ROWS_OF("stored_kept"), check_kept,
     "SELECT 'commit ' || name FROM stored_commit WHERE id = ?"},
};

/* Empty if that cannot be told. */
static Text describe_row(Verifier *verifier, const TableCheck *table, int64_t id) {
    Error ignored;
    SCOPED(access_leave) Access access = access_enter(verifier->store, &ignored);
    Rows rows = SQL_ROWS(&access, table->describe, sql_integer(id));
    if (!rows_next(&rows))
        return TEXT("");
    return row_text(&rows, verifier->arena, 0);
}

static void check_table(Verifier *verifier, const TableCheck *table) {
    Error cause;
    SCOPED(access_leave) Access access = access_enter(verifier->store, &cause);
    const uint64_t total = (uint64_t)sql_run(&access, table->count, NULL);
    int64_t id = 0;
    for (uint64_t done = 0; has_room(verifier) && done < total; done++) {
        id = SQL_RUN(&access, table->next, sql_integer(id));
        if (id == 0)
            break;
        progress_update(verifier->progress, table->phase, done, total, TEXT(""));
        Error failure;
        if (!table->check(verifier, id, &failure))
            note_damage(verifier, describe_row(verifier, table, id), &failure);
    }
    if (!access_leave(&access))
        note_damage(verifier, text_of(table->phase), &cause);
}

static void check_acceptances(Verifier *verifier) {
    AcceptanceList acceptances;
    Error cause;
    if (!store_load_acceptances(verifier->store, verifier->arena, &acceptances, &cause))
        note_damage(verifier, TEXT(""), &cause);
}

bool store_verify(Store *store, Arena *arena, const Progress *progress, Verification *verification,
                  Error *error) {
    *verification = (Verification){0};
    Verifier verifier = {
        .store = store, .arena = arena, .progress = progress, .result = verification};
    if (!check_schema(&verifier, error))
        return false;
    if (verification->damage.count > 0)
        return true; /* no other check means anything */
    for (size_t i = 0; i < COUNT_OF(complaint_queries); i++)
        note_complaints(&verifier, complaint_queries[i]);
    for (size_t i = 0; i < COUNT_OF(table_checks); i++)
        check_table(&verifier, &table_checks[i]);
    check_acceptances(&verifier);
    return true;
}
