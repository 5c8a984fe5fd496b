/* query.h: users' read-only SQL, the named queries, and the table-valued functions that reach
 * into blobs. docs/queries.md is their manual. */
#pragma once

#include "engine/store/store.h"

typedef enum { CELL_NULL, CELL_INTEGER, CELL_REAL, CELL_TEXT, CELL_BYTES } CellKind;

typedef struct {
    CellKind kind;
    int64_t integer;
    double real;
    Text text; /* for CELL_TEXT and CELL_BYTES */
} Cell;

/* What it is given lasts only for the call. */
typedef struct {
    bool (*columns)(void *context, const char *const *names, uint32_t count, Error *error);
    bool (*row)(void *context, const Cell *cells, Error *error);
    void *context;
} QuerySink;

typedef struct {
    const char *name;
    const char *parameters; /* separated by blanks; one in brackets may be left out */
    const char *summary;
    const char *sql;
} NamedQuery;

extern const NamedQuery named_queries[]; /* ends with {0} */

/* text is one SQL statement or a name. Each argument is "NAME=VALUE", for the parameter :NAME;
 * a named query also takes bare values, in the order of its parameters. The store is opened with
 * STORE_READ. */
bool store_query(Store *store, const char *text, const char *const *arguments,
                 uint32_t argument_count, const QuerySink *sink, Error *error);

/* Appends a line for each view and table-valued function, with its columns. */
bool store_describe_tables(Store *store, Buffer *out, Error *error);
