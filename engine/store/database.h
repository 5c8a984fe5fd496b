/* database.h: the connection, and how the store's own files run SQL on it. Private to this folder.
 *
 * An Access holds the store's lock and remembers the first failure, after which every call on it
 * does nothing. So a function runs its statements in a row and checks once, at access_leave:
 *
 *     SCOPED(access_leave) Access access = access_enter(store, error);
 *     *id = SQL_RUN(&access, "SELECT id FROM stored_commit WHERE name = ?", sql_text(name));
 *     return access_leave(&access);
 *
 * SCOPED gives the lock back after an early return, or if memory runs out. Leave before slow work,
 * such as loading a blob, so that other threads can go on. */
#pragma once

#include <pthread.h>
#include <sqlite3.h>

#include "engine/base/table.h"
#include "engine/store/store.h"

struct Store {
    sqlite3 *connection;
    pthread_mutex_t lock; /* recursive */
    Arena arena;
    const char *path;
    StoreMode mode;
    StoreWaiting *waiting; /* NULL once it was called */
    unsigned depth;        /* of nested transactions */
    bool corrupt;          /* SQLite has said so */
    VECTOR(sqlite3_stmt *) statements;
    HandleMap statement_of_sql; /* by the address of the SQL */
};

enum { ACCESS_STATEMENT_LIMIT = 8 };

typedef struct {
    Store *store; /* NULL once it is left */
    Error *error;
    bool failed;
    sqlite3_stmt *open[ACCESS_STATEMENT_LIMIT]; /* to be reset on leaving */
    unsigned open_count;
} Access;

Access access_enter(Store *store, Error *error);
/* Also fails unless a transaction is open: SQLite ends one by itself when the disk is full. */
Access access_enter_to_write(Store *store, Error *error);
bool access_leave(Access *access); /* false if anything failed; harmless the second time */

/* Both return whether the access is still sound. SQLITE_NOMEM unwinds. */
bool access_check(Access *access, int sqlite_status);
bool access_require(Access *access, bool succeeded); /* of a call that filled the same error */
/* Both do nothing if the access has failed already, and both messages name the store. */
void access_fail(Access *access, const char *format, ...) __attribute__((format(printf, 2, 3)));
void access_damaged(Access *access, const char *what);

/* How every message about damage starts. */
#define STORE_DAMAGED "the store is damaged: "

bool store_fail(const Store *store, Error *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool store_damaged(const Store *store, Error *error, const char *what);
void store_forget_statements(Store *store);
/* Nanoseconds since 1970, but later than `last` even if the clock is coarse or behind. */
int64_t store_clock_after(int64_t last);

typedef struct {
    int type; /* SQLITE_INTEGER and so on; 0 ends a list */
    int64_t integer;
    Text text;
} Parameter;

static inline Parameter sql_integer(int64_t integer) {
    return (Parameter){.type = SQLITE_INTEGER, .integer = integer};
}
static inline Parameter sql_null(void) { return (Parameter){.type = SQLITE_NULL}; }
/* A row number or a line, NULL for 0. */
static inline Parameter sql_reference(int64_t id) { return id ? sql_integer(id) : sql_null(); }
static inline Parameter sql_text(Text text) {
    return (Parameter){.type = SQLITE_TEXT, .text = text};
}
static inline Parameter sql_string(const char *string) { return sql_text(text_of(string)); }
/* NULL for the empty text. */
static inline Parameter sql_optional(Text text) {
    return text.length ? sql_text(text) : sql_null();
}
static inline Parameter sql_bytes(Text bytes) {
    return (Parameter){.type = SQLITE_BLOB, .text = bytes};
}
static inline Parameter sql_digest(const Digest *digest) { return sql_bytes(digest_text(digest)); }

int sql_bind(sqlite3_stmt *statement, int index, Parameter parameter); /* borrows its text */
void sql_finalize(sqlite3_stmt **statement);                           /* for SCOPED; takes NULL */

typedef struct {
    Access *access;
    sqlite3_stmt *statement;
} Rows;

/* sql must be a constant, since it is prepared once and known by its address. */
Rows sql_rows(Access *access, const char *sql, const Parameter *parameters);
/* Runs it to the end. Returns the first column of the first row, or 0. */
int64_t sql_run(Access *access, const char *sql, const Parameter *parameters);
/* Returns the new row's number, or 0. */
int64_t sql_insert(Access *access, const char *sql, const Parameter *parameters);
void sql_script(Access *access, const char *sql); /* any text, of any number of statements */

#define SQL_PARAMETERS(...) ((const Parameter[]){__VA_ARGS__, {0}})
#define SQL_ROWS(access, sql, ...) sql_rows(access, sql, SQL_PARAMETERS(__VA_ARGS__))
#define SQL_RUN(access, sql, ...) sql_run(access, sql, SQL_PARAMETERS(__VA_ARGS__))
#define SQL_INSERT(access, sql, ...) sql_insert(access, sql, SQL_PARAMETERS(__VA_ARGS__))

bool rows_next(Rows *rows);
int64_t row_integer(Rows *rows, int column);
Text row_view(Rows *rows, int column); /* valid until the next row */
Text row_text(Rows *rows, Arena *arena, int column);
Digest row_digest(Rows *rows, int column);
/* The position in names of the column's text; anything else is damage. */
unsigned row_choice(Rows *rows, int column, const char *const *names, unsigned count);
