/* verify.c: every check that reading makes, on everything, and those that only SQL would need. */
#include "engine/store/pairs.h"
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
    Error *error;
} Verifier;

static bool has_room(const Verifier *verifier) {
    return verifier->result->damage.count < VERIFY_DAMAGE_LIMIT;
}

/* Takes note of a failed check. False only if memory has run out. */
static bool note_damage(Verifier *verifier, Text where, const Error *cause) {
    if (cause->out_of_memory)
        return error_memory(verifier->error);
    Text message = text_of(cause->message);
    text_skip(&message, STORE_DAMAGED);
    const Text line = arena_format(verifier->arena, "%.*s%s%.*s", TEXT_FORMAT(where),
                                   where.length ? ": " : "", TEXT_FORMAT(message));
    return (line.bytes && (!has_room(verifier) ||
                           VECTOR_PUSH(verifier->arena, &verifier->result->damage, line))) ||
           error_memory(verifier->error);
}

/* Each row of sql is a complaint. */
static bool check_no_rows(Verifier *verifier, const char *sql) {
    Error cause = {0};
    Access access = access_enter(verifier->store, &cause);
    bool noted = true;
    for (Rows rows = sql_rows(&access, sql, NULL);
         noted && has_room(verifier) && rows_next(&rows);) {
        Error complaint;
        const Text said = row_text(&rows, verifier->arena, 0);
        /* The integrity check tells of SQLITE_NOMEM as of a page that it could not get. */
        if (text_contains(said, "unable to get the page. error code=7"))
            error_memory(&complaint);
        else
            error_set(&complaint, "%s", said.bytes);
        noted = note_damage(verifier, TEXT(""), &complaint);
    }
    return (access_leave(&access) || note_damage(verifier, TEXT(""), &cause)) && noted;
}

#define SELECT_SCHEMA "SELECT name, sql FROM sqlite_schema WHERE sql NOT NULL"

/* Users may add views of their own; ours must be as a new store has them. */
static bool check_schema(Verifier *verifier) {
    Store *fresh = store_open_empty(verifier->error);
    if (!fresh)
        return false;
    Error cause = {0};
    Access expected = access_enter(fresh, verifier->error);
    Access actual = access_enter(verifier->store, &cause);
    for (Rows rows = sql_rows(&expected, SELECT_SCHEMA, NULL); rows_next(&rows);) {
        const Text name = row_view(&rows, 0);
        if (!SQL_RUN(&actual, "SELECT 1 FROM sqlite_schema WHERE name = ? AND sql = ?",
                     sql_text(name), sql_text(row_view(&rows, 1))) &&
            !actual.failed)
            access_require(&actual,
                           error_set(&cause, "%.*s is missing or altered", TEXT_FORMAT(name)));
    }
    const bool noted = access_leave(&actual) || note_damage(verifier, TEXT("the schema"), &cause);
    const bool compared = access_leave(&expected);
    store_close(fresh);
    return noted && compared;
}

static bool check_blob(Verifier *verifier, Arena *arena, int64_t id, Error *error) {
    Text content;
    if (!store_load_blob(verifier->store, arena, id, &content, error))
        return false;
    verifier->result->blobs++;
    verifier->result->bytes += content.length;
    return true;
}

static bool check_seal(Store *store, SealKind kind, int64_t id, Error *error) {
    Access access = access_enter(store, error);
    seal_check(&access, kind, id);
    return access_leave(&access);
}

static bool check_commit(Verifier *verifier, Arena *arena, int64_t id, Error *error) {
    (void)arena;
    verifier->result->commits++;
    return check_seal(verifier->store, SEAL_COMMIT, id, error);
}

static bool check_pair(Verifier *verifier, Arena *arena, int64_t id, Error *error) {
    (void)arena;
    return check_seal(verifier->store, SEAL_PAIR, id, error);
}

/* The rows that the view function_metrics shows must be the metrics that reports show. */
static bool check_metric_rows(Store *store, const ItemSummary *item, const StoredItem *stored,
                              Error *error) {
    Access access = access_enter(store, error);
    uint32_t expected = 0;
    NamedMetric metric;
    for (uint32_t at = 0;
         item->kind == ITEM_FUNCTION && metrics_next(&item->metrics, &at, &metric);)
        expected++;
    bool agree = SQL_RUN(&access, "SELECT 1 FROM stored_item WHERE digest = ?",
                         sql_digest(&stored->identity));
    Rows rows = SQL_ROWS(&access,
                         "SELECT n.name, value FROM stored_item i JOIN stored_metric m"
                         " ON item = i.id JOIN stored_metric_name n ON n.id = m.name"
                         " WHERE digest = ?",
                         sql_digest(&stored->identity));
    for (int64_t value; rows_next(&rows); expected--)
        agree = agree && metrics_find(&item->metrics, row_view(&rows, 0), &value) &&
                value == row_integer(&rows, 1);
    if (!agree || expected != 0)
        access_damaged(&access, "a function's metrics are not as they were written");
    return access_leave(&access);
}

static bool check_item(Verifier *verifier, const ItemSummary *item, const StoredItem *stored,
                       Error *error) {
    uint64_t key;
    memcpy(&key, stored->identity.bytes, sizeof key);
    if (handle_map_get(&verifier->checked_items, key) != TABLE_NONE)
        return true;
    Store *store = verifier->store;
    SCOPED(arena_release) Arena arena = {0};
    Text parts[LISTING_PART_COUNT];
    Text annotations;
    const bool sound = (handle_map_set(verifier->arena, &verifier->checked_items, key, 0) ||
                        error_memory(error)) &&
                       store_load_listing_parts(store, &arena, stored, parts, error) &&
                       store_load_packed_annotations(store, &arena, stored, &annotations, error) &&
                       check_metric_rows(store, item, stored, error);
    arena_release(&arena);
    return sound;
}

static bool check_derivation(Verifier *verifier, Arena *arena, int64_t id, Error *error) {
    StoredFile file = {.derivation = id};
    bool sound = check_seal(verifier->store, SEAL_DERIVATION, id, error) &&
                 store_load_items(verifier->store, arena, &file, error);
    for (uint32_t i = 0; sound && i < file.summary.item_count; i++)
        sound = check_item(verifier, &file.summary.items[i], &file.items[i], error);
    return sound;
}

typedef struct {
    const char *phase;
    const char *count, *next;
    bool (*check)(Verifier *verifier, Arena *arena, int64_t id, Error *error);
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
};

/* Empty if that cannot be told. */
static Text describe_row(Verifier *verifier, const TableCheck *table, int64_t id) {
    Error ignored;
    Access access = access_enter(verifier->store, &ignored);
    Rows rows = SQL_ROWS(&access, table->describe, sql_integer(id));
    const Text description = rows_next(&rows) ? row_text(&rows, verifier->arena, 0) : TEXT("");
    access_leave(&access);
    return description;
}

static bool check_table(Verifier *verifier, const TableCheck *table) {
    Error cause = {0};
    Access access = access_enter(verifier->store, &cause);
    const uint64_t total = (uint64_t)sql_run(&access, table->count, NULL);
    bool noted = true;
    int64_t id = 0;
    for (uint64_t done = 0; noted && has_room(verifier) && done < total; done++) {
        id = SQL_RUN(&access, table->next, sql_integer(id));
        if (id == 0)
            break;
        progress_update(verifier->progress, table->phase, done, total, TEXT(""));
        SCOPED(arena_release) Arena arena = {0};
        Error failure = {0};
        noted = table->check(verifier, &arena, id, &failure) ||
                note_damage(verifier, describe_row(verifier, table, id), &failure);
        arena_release(&arena);
    }
    return (access_leave(&access) || note_damage(verifier, text_of(table->phase), &cause)) && noted;
}

static bool check_acceptances(Verifier *verifier) {
    AcceptanceList acceptances;
    Error cause;
    return store_load_acceptances(verifier->store, verifier->arena, &acceptances, &cause) ||
           note_damage(verifier, TEXT(""), &cause);
}

bool store_verify(Store *store, Arena *arena, const Progress *progress, Verification *verification,
                  Error *error) {
    *verification = (Verification){0};
    Verifier verifier = {store, arena, progress, verification, .error = error};
    if (!check_schema(&verifier))
        return false;
    if (verification->damage.count > 0)
        return true; /* no other check means anything */
    bool checked =
        check_no_rows(&verifier,
                      "SELECT 'SQLite: ' || replace(integrity_check, char(10), ' ')"
                      " FROM pragma_integrity_check(10) WHERE integrity_check != 'ok'") &&
        check_no_rows(&verifier,
                      "SELECT count(*) || ' rows of ' || \"table\" || ' refer to missing rows of '"
                      " || parent FROM pragma_foreign_key_check GROUP BY \"table\", parent") &&
        check_no_rows(&verifier,
                      "SELECT 'the base of commit ' || name || ' is missing' FROM stored_commit"
                      " WHERE base != '' AND base NOT IN (SELECT name FROM stored_commit)");
    for (size_t i = 0; checked && i < COUNT_OF(table_checks); i++)
        checked = check_table(&verifier, &table_checks[i]);
    return checked && check_acceptances(&verifier);
}
