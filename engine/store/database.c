/* database.c: statements, rows and SQLite's failures. */
#include "engine/store/database.h"

#include <assert.h>
#include <stdio.h>

bool store_fail(const Store *store, Error *error, const char *format, ...) {
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return error_at(error, (Location){.file = store->path}, "%s", message);
}

bool store_damaged(const Store *store, Error *error, const char *what) {
    return store_fail(store, error, STORE_DAMAGED "%s", what);
}

bool store_error_is_damage(const Error *error) {
    return text_starts_with(text_of(error->message), STORE_DAMAGED);
}

void store_forget_statements(Store *store) {
    for (uint32_t i = 0; i < store->statements.count; i++)
        sqlite3_finalize(store->statements.items[i]);
    store->statements.count = 0;
    store->statement_of_sql = (HandleMap){0};
}

Access access_enter(Store *store, Error *error) {
    pthread_mutex_lock(&store->lock);
    return (Access){.store = store, .error = error};
}

Access access_enter_to_write(Store *store, Error *error) {
    Access access = access_enter(store, error);
    if (store->depth == 0 || sqlite3_get_autocommit(store->connection))
        access_require(&access, store_fail(store, error, "cannot write: no transaction is open"));
    return access;
}

bool access_leave(Access *access) {
    for (unsigned i = 0; i < access->open_count; i++)
        sqlite3_reset(access->open[i]);
    pthread_mutex_unlock(&access->store->lock);
    return !access->failed;
}

bool access_require(Access *access, bool succeeded) {
    access->failed |= !succeeded;
    return !access->failed;
}

bool access_allocated(Access *access, bool allocated) {
    return !access->failed && access_require(access, allocated || error_memory(access->error));
}

void access_damaged(Access *access, const char *what) {
    if (!access->failed)
        access_require(access, store_damaged(access->store, access->error, what));
}

bool access_check(Access *access, int sqlite_status) {
    const int status = sqlite_status & 0xff;
    if (access->failed || status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
        return !access->failed;
    if (status == SQLITE_NOMEM || sqlite_status == SQLITE_IOERR_NOMEM)
        return access_allocated(access, false);
    const Store *store = access->store;
    const char *message = sqlite3_errmsg(store->connection);
    const int cause = sqlite3_system_errno(store->connection);
    if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB)
        store_damaged(store, access->error, message);
    else if (sqlite_status == SQLITE_READONLY_ROLLBACK)
        store_fail(store, access->error,
                   "an interrupted write must be undone, and the store is read-only; copy it with "
                   "its -journal file to a folder that can be written");
    else if (sqlite_status == SQLITE_READONLY_DIRECTORY)
        store_fail(store, access->error, "cannot write: its folder is read-only");
    else if ((status == SQLITE_IOERR || status == SQLITE_CANTOPEN) && cause != 0)
        store_fail(store, access->error, "%s: %s", message, strerror(cause));
    else
        store_fail(store, access->error, "%s", message);
    return access_require(access, false);
}

int sql_bind(sqlite3_stmt *statement, int index, Parameter parameter) {
    const char *bytes = parameter.text.bytes ? parameter.text.bytes : "";
    const size_t length = parameter.text.length;
    switch (parameter.type) {
    case SQLITE_INTEGER: return sqlite3_bind_int64(statement, index, parameter.integer);
    case SQLITE_TEXT:
        return sqlite3_bind_text64(statement, index, bytes, length, SQLITE_STATIC, SQLITE_UTF8);
    case SQLITE_BLOB: return sqlite3_bind_blob64(statement, index, bytes, length, SQLITE_STATIC);
    default: return sqlite3_bind_null(statement, index);
    }
}

static sqlite3_stmt *prepare(Access *access, const char *sql) {
    Store *store = access->store;
    const uint32_t known = handle_map_get(&store->statement_of_sql, (uintptr_t)sql);
    if (known != TABLE_NONE)
        return store->statements.items[known];
    sqlite3_stmt *statement = NULL;
    if (!access_check(access, sqlite3_prepare_v2(store->connection, sql, -1, &statement, NULL)) ||
        !access_allocated(access, VECTOR_PUSH(&store->arena, &store->statements, statement))) {
        sqlite3_finalize(statement);
        return NULL;
    }
    access_allocated(access, handle_map_set(&store->arena, &store->statement_of_sql, (uintptr_t)sql,
                                            store->statements.count - 1));
    return statement;
}

static Rows start(Access *access, const char *sql, const Parameter *parameters) {
    const Rows rows = {access, access->failed ? NULL : prepare(access, sql)};
    sqlite3_reset(rows.statement);
    for (int i = 0; !access->failed && parameters && parameters[i].type; i++)
        access_check(access, sql_bind(rows.statement, i + 1, parameters[i]));
    return rows;
}

Rows sql_rows(Access *access, const char *sql, const Parameter *parameters) {
    const Rows rows = start(access, sql, parameters);
    for (unsigned i = 0; i < access->open_count; i++)
        if (access->open[i] == rows.statement)
            return rows;
    assert(access->open_count < ACCESS_STATEMENT_LIMIT);
    access->open[access->open_count++] = rows.statement;
    return rows;
}

int64_t sql_run(Access *access, const char *sql, const Parameter *parameters) {
    Rows rows = start(access, sql, parameters);
    int64_t first = 0;
    if (rows_next(&rows)) {
        first = row_integer(&rows, 0);
        while (rows_next(&rows)) {
        }
    }
    sqlite3_reset(rows.statement);
    return first;
}

int64_t sql_insert(Access *access, const char *sql, const Parameter *parameters) {
    sql_run(access, sql, parameters);
    return access->failed ? 0 : sqlite3_last_insert_rowid(access->store->connection);
}

void sql_script(Access *access, const char *sql) {
    if (!access->failed)
        access_check(access, sqlite3_exec(access->store->connection, sql, NULL, NULL, NULL));
}

bool rows_next(Rows *rows) {
    if (rows->access->failed)
        return false;
    const int status = sqlite3_step(rows->statement);
    return access_check(rows->access, status) && status == SQLITE_ROW;
}

int64_t row_integer(Rows *rows, int column) {
    return sqlite3_column_int64(rows->statement, column);
}

Text row_view(Rows *rows, int column) {
    const char *bytes = sqlite3_column_blob(rows->statement, column);
    if (bytes)
        return (Text){bytes, (size_t)sqlite3_column_bytes(rows->statement, column)};
    access_allocated(rows->access,
                     sqlite3_errcode(rows->access->store->connection) != SQLITE_NOMEM);
    return TEXT("");
}

Text row_text(Rows *rows, Arena *arena, int column) {
    const Text view = row_view(rows, column);
    const Text copy = view.length ? arena_copy_text(arena, view) : view;
    return access_allocated(rows->access, copy.bytes) ? copy : TEXT("");
}

Digest row_digest(Rows *rows, int column) {
    const Text view = row_view(rows, column);
    Digest digest = {0};
    if (view.length == sizeof digest.bytes)
        memcpy(digest.bytes, view.bytes, view.length);
    else
        access_damaged(rows->access, "a digest is missing");
    return digest;
}

unsigned row_choice(Rows *rows, int column, const char *const *names, unsigned count) {
    const Text view = row_view(rows, column);
    for (unsigned i = 0; i < count; i++)
        if (text_is(view, names[i]))
            return i;
    access_damaged(rows->access, "a row holds a word that irlens does not write");
    return 0;
}
