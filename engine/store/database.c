/* database.c: statements, rows and SQLite's failures. */
#include "engine/store/database.h"

#include <assert.h>
#include <stdio.h>
#include <time.h>

__attribute__((format(printf, 3, 0))) static void
fail_with_list(const Store *store, Error *error, const char *format, va_list arguments) {
    char message[sizeof error->message];
    (void)vsnprintf(message, sizeof message, format, arguments);
    error_in_file(error, store->path, "%s", message);
}

bool store_fail(const Store *store, Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail_with_list(store, error, format, arguments);
    va_end(arguments);
    return false;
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

int64_t store_clock_after(int64_t last) {
    enum { NANOSECONDS_A_SECOND = 1000000000 };
    struct timespec clock = {0};
    clock_gettime(CLOCK_REALTIME, &clock);
    const int64_t now = (int64_t)clock.tv_sec * NANOSECONDS_A_SECOND + clock.tv_nsec;
    if (now > last)
        return now;
    return last == INT64_MAX ? last : last + 1;
}

Access access_enter(Store *store, Error *error) {
    pthread_mutex_lock(&store->lock);
    return (Access){.store = store, .error = error};
}

Access access_enter_to_write(Store *store, Error *error) {
    Access access = access_enter(store, error);
    if (store->depth == 0 || sqlite3_get_autocommit(store->connection))
        access_fail(&access, "cannot write: no transaction is open");
    return access;
}

bool access_leave(Access *access) {
    if (access->store) {
        for (unsigned i = 0; i < access->open_count; i++)
            sqlite3_reset(access->open[i]);
        pthread_mutex_unlock(&access->store->lock);
        access->store = NULL;
    }
    return !access->failed;
}

bool access_require(Access *access, bool succeeded) {
    if (!succeeded)
        access->failed = true;
    return !access->failed;
}

void access_fail(Access *access, const char *format, ...) {
    if (access->failed)
        return;
    access->failed = true;
    va_list arguments;
    va_start(arguments, format);
    fail_with_list(access->store, access->error, format, arguments);
    va_end(arguments);
}

void access_damaged(Access *access, const char *what) {
    access_fail(access, STORE_DAMAGED "%s", what);
}

bool access_check(Access *access, int sqlite_status) {
    if (access->failed)
        return false;
    const int status = sqlite_status & 0xff; /* without the extended code */
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
        return true;
    if (status == SQLITE_NOMEM || sqlite_status == SQLITE_IOERR_NOMEM)
        out_of_memory();
    const char *message = sqlite3_errmsg(access->store->connection);
    const int cause = sqlite3_system_errno(access->store->connection);
    if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB) {
        access->store->corrupt = true;
        access_damaged(access, message);
    } else if (sqlite_status == SQLITE_READONLY_ROLLBACK) {
        access_fail(access,
                    "an interrupted write must be undone, and the store is read-only; copy it with "
                    "its -journal file to a folder that can be written");
    } else if (sqlite_status == SQLITE_READONLY_DIRECTORY) {
        access_fail(access, "cannot write: its folder is read-only");
    } else if ((status == SQLITE_IOERR || status == SQLITE_CANTOPEN) && cause != 0) {
        access_fail(access, "%s: %s", message, strerror(cause));
    } else {
        access_fail(access, "%s", message);
    }
    return false;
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

void sql_finalize(sqlite3_stmt **statement) { sqlite3_finalize(*statement); }

static sqlite3_stmt *prepare(Access *access, const char *sql) {
    Store *store = access->store;
    const uint32_t known = handle_map_get(&store->statement_of_sql, (uintptr_t)sql);
    if (known != TABLE_NONE)
        return store->statements.items[known];
    /* Room comes first, so that the store owns the statement as soon as it exists. */
    const uint32_t index = store->statements.count;
    VECTOR_RESERVE(&store->arena, &store->statements, index + 1);
    sqlite3_stmt *statement = NULL;
    if (!access_check(access, sqlite3_prepare_v2(store->connection, sql, -1, &statement, NULL)))
        return NULL;
    VECTOR_PUSH(&store->arena, &store->statements, statement);
    handle_map_set(&store->arena, &store->statement_of_sql, (uintptr_t)sql, index);
    return statement;
}

/* The statement is NULL if the access has failed before it was prepared. */
static Rows start(Access *access, const char *sql, const Parameter *parameters) {
    assert(access->store);
    Rows rows = {.access = access};
    if (access->failed)
        return rows;
    rows.statement = prepare(access, sql);
    if (!rows.statement)
        return rows;
    sqlite3_reset(rows.statement);
    for (int i = 0; parameters && parameters[i].type; i++)
        if (!access_check(access, sql_bind(rows.statement, i + 1, parameters[i])))
            break;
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

static void rows_reset(Rows *rows) { sqlite3_reset(rows->statement); }

int64_t sql_run(Access *access, const char *sql, const Parameter *parameters) {
    SCOPED(rows_reset) Rows rows = start(access, sql, parameters);
    if (!rows_next(&rows))
        return 0;
    const int64_t first = row_integer(&rows, 0);
    while (rows_next(&rows))
        continue;
    return first;
}

int64_t sql_insert(Access *access, const char *sql, const Parameter *parameters) {
    sql_run(access, sql, parameters);
    if (access->failed)
        return 0;
    return sqlite3_last_insert_rowid(access->store->connection);
}

void sql_script(Access *access, const char *sql) {
    if (!access->failed)
        access_check(access, sqlite3_exec(access->store->connection, sql, NULL, NULL, NULL));
}

bool rows_next(Rows *rows) {
    if (rows->access->failed)
        return false;
    const int status = sqlite3_step(rows->statement);
    access_check(rows->access, status);
    return status == SQLITE_ROW;
}

int64_t row_integer(Rows *rows, int column) {
    return sqlite3_column_int64(rows->statement, column);
}

Text row_view(Rows *rows, int column) {
    const char *bytes = sqlite3_column_blob(rows->statement, column);
    if (bytes)
        return (Text){bytes, (size_t)sqlite3_column_bytes(rows->statement, column)};
    /* SQLite gives no bytes for NULL, for an empty value, and when memory runs out. */
    if (sqlite3_errcode(rows->access->store->connection) == SQLITE_NOMEM)
        out_of_memory();
    return TEXT("");
}

Text row_text(Rows *rows, Arena *arena, int column) {
    const Text view = row_view(rows, column);
    if (view.length == 0)
        return TEXT("");
    return arena_copy_text(arena, view);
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
