/* table_functions.h: tables whose rows are unpacked from blobs on demand. Private to this folder.
 * table_cursor.c walks a commit's subjects for SQLite, and table_rows.c makes each one's rows. */
#pragma once

#include "engine/store/database.h"
#include "engine/store/read.h"

/* What a function makes rows for. The subject's names are the first columns of each row, and a
 * query that fixes some of them loads only the subjects that fit. */
typedef enum { SCOPE_COMMIT, SCOPE_ARCHIVED, SCOPE_FILE, SCOPE_ITEM, SCOPE_RUN } TableScope;

extern const char *const table_scope_columns[];

typedef struct {
    Store *store;
    Arena *arena; /* lasts as long as the rows */
    Error *error;
    /* The subject; what lies outside the function's scope is NULL. */
    const StoredCommit *commit;
    const ArchivedFile *archived;
    const StoredFile *file;
    const ItemSummary *item;
    const StoredItem *stored;
    const StoredRun *run;
    VECTOR(Parameter) cells; /* row after row */
} TableRows;

typedef struct {
    const char *name;
    TableScope scope;
    const char *columns; /* those after the scope's, separated by commas */
    bool (*fill)(TableRows *rows);
} TableFunction;

extern const TableFunction table_functions[]; /* ends with {0} */

/* Also the scalar function commit_name. */
void table_functions_register(Access *access);
