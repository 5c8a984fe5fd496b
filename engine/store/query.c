/* query.c: running a user's statement, with nothing allowed but reading. */
#include "engine/store/query.h"

#include "engine/store/table_functions.h"

static bool is_harmless_pragma(const char *name) {
    static const char *const harmless[] = {"table_info", "table_xinfo", "table_list",
                                           "index_list", "index_info",  "function_list"};
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        if (sqlite3_stricmp(name, harmless[i]) == 0)
            return true;
    return false;
}

/* Refuses what sqlite3_stmt_readonly lets pass although it has an effect. */
static int authorize(void *context, int action, const char *first, const char *second,
                     const char *database, const char *trigger) {
    (void)context, (void)second, (void)database, (void)trigger;
    switch (action) {
    case SQLITE_PRAGMA: return is_harmless_pragma(first) ? SQLITE_OK : SQLITE_DENY;
    case SQLITE_ATTACH:
    case SQLITE_DETACH:
    case SQLITE_TRANSACTION:
    case SQLITE_SAVEPOINT: return SQLITE_DENY;
    default: return SQLITE_OK;
    }
}

/* A user's statement, and the connection that the authorizer guards for as long as that lives. */
typedef struct {
    Access *access;
    sqlite3 *connection;
    const NamedQuery *named; /* or NULL */
    sqlite3_stmt *statement;
} Query;

static void query_release(Query *query) {
    sqlite3_finalize(query->statement);
    sqlite3_set_authorizer(query->connection, NULL, NULL);
}

static bool check_status(const Query *query, int status) {
    /* A mistake in the statement is not the store's fault, so the message does not name the store.
     */
    if ((status & 0xff) == SQLITE_ERROR || status == SQLITE_AUTH)
        return error_set(query->access->error, "in the query: %s",
                         sqlite3_errmsg(query->connection));
    return access_check(query->access, status);
}

static bool prepare_query(Query *query, const char *sql) {
    Error *error = query->access->error;
    const char *rest;
    int status = sqlite3_prepare_v2(query->connection, sql, -1, &query->statement, &rest);
    const bool writes = query->statement && !sqlite3_stmt_readonly(query->statement);
    if (status == SQLITE_AUTH || writes)
        return error_set(error, "a query is read-only; use SELECT");
    if (!check_status(query, status))
        return false;
    if (!query->statement)
        return error_set(error, "the query is empty");
    /* Only blanks and comments may follow, which give no statement. */
    SCOPED(sql_finalize) sqlite3_stmt *second = NULL;
    status = sqlite3_prepare_v2(query->connection, rest, -1, &second, NULL);
    if (status == SQLITE_NOMEM)
        out_of_memory();
    if (status != SQLITE_OK || second)
        return error_set(error, "a query is one statement");
    return true;
}

/* Without its colon; empty for "?". */
static Text parameter_name(sqlite3_stmt *statement, int index) {
    return text_from(text_of(sqlite3_bind_parameter_name(statement, index)), 1);
}

/* 0 if there is none. */
static int parameter_index(sqlite3_stmt *statement, Text name) {
    for (int i = 1; i <= sqlite3_bind_parameter_count(statement); i++)
        if (text_equal(parameter_name(statement, i), name))
            return i;
    return 0;
}

static Text without_brackets(Text word) {
    if (text_skip(&word, "["))
        return text_slice(word, 0, word.length - 1);
    return word;
}

static Parameter parameter_of(Text value) {
    /* "007" stays text, since it may name a commit. */
    const bool leading_zero = value.length > 1 && text_starts_with(value, "0");
    int64_t number;
    if (!leading_zero && text_to_signed(value, &number))
        return sql_integer(number);
    return sql_text(value);
}

/* The index of the parameter that argument is for, or 0. Cuts "NAME=" off the argument; one without
 * it takes the next name of unused. */
static int match_argument(sqlite3_stmt *statement, Text *argument, Text *unused) {
    const size_t equals = text_find(*argument, "=");
    Text name;
    if (equals != TEXT_NOT_FOUND && equals > 0) {
        name = text_slice(*argument, 0, equals);
        *argument = text_from(*argument, equals + 1);
        return parameter_index(statement, name);
    }
    if (text_split(unused, ' ', &name))
        return parameter_index(statement, without_brackets(name));
    return 0;
}

static bool refuse_argument(const NamedQuery *named, const char *argument, Error *error) {
    if (named)
        return error_set(error, "'%s' fits no parameter; %s takes %s", argument, named->name,
                         named->parameters);
    return error_set(error, "'%s' fits no parameter; SQL takes NAME=VALUE for each :NAME",
                     argument);
}

static bool is_optional(Text parameters, Text name) {
    Text word;
    while (text_split(&parameters, ' ', &word))
        if (text_starts_with(word, "[") && text_equal(without_brackets(word), name))
            return true;
    return false;
}

static bool bind_arguments(const Query *query, const char *const *arguments, uint32_t count) {
    Error *error = query->access->error;
    const int parameter_count = sqlite3_bind_parameter_count(query->statement);
    SCOPED(arena_release) Arena arena = {0};
    bool *bound = ARENA_ARRAY(&arena, bool, (size_t)parameter_count + 1);
    const Text parameters = query->named ? text_of(query->named->parameters) : TEXT("");
    Text unused = parameters;
    for (uint32_t i = 0; i < count; i++) {
        Text value = text_of(arguments[i]);
        const int index = match_argument(query->statement, &value, &unused);
        if (index == 0)
            return refuse_argument(query->named, arguments[i], error);
        if (!access_check(query->access, sql_bind(query->statement, index, parameter_of(value))))
            return false;
        bound[index] = true;
    }
    for (int i = 1; i <= parameter_count; i++) {
        const Text name = parameter_name(query->statement, i);
        if (bound[i] || is_optional(parameters, name))
            continue;
        if (name.length == 0)
            return error_set(error, "the query needs :NAME and NAME=VALUE");
        return error_set(error, "the query needs %.*s=VALUE", TEXT_FORMAT(name));
    }
    return true;
}

static Cell read_cell(Rows *rows, int column) {
    switch (sqlite3_column_type(rows->statement, column)) {
    case SQLITE_INTEGER: return (Cell){.kind = CELL_INTEGER, .integer = row_integer(rows, column)};
    case SQLITE_FLOAT:
        return (Cell){.kind = CELL_REAL, .real = sqlite3_column_double(rows->statement, column)};
    case SQLITE_TEXT: return (Cell){.kind = CELL_TEXT, .text = row_view(rows, column)};
    case SQLITE_BLOB: return (Cell){.kind = CELL_BYTES, .text = row_view(rows, column)};
    default: return (Cell){.kind = CELL_NULL};
    }
}

static bool deliver_rows(const Query *query, const QuerySink *sink) {
    Error *error = query->access->error;
    const uint32_t count = (uint32_t)sqlite3_column_count(query->statement);
    SCOPED(arena_release) Arena arena = {0};
    const char **names = ARENA_ARRAY(&arena, const char *, count);
    Cell *cells = ARENA_ARRAY(&arena, Cell, count);
    for (uint32_t i = 0; i < count; i++) {
        names[i] = sqlite3_column_name(query->statement, (int)i);
        if (!names[i])
            out_of_memory();
    }
    if (!sink->columns(sink->context, names, count, error))
        return false;
    Rows rows = {query->access, query->statement};
    for (;;) {
        const int status = sqlite3_step(query->statement);
        if (status != SQLITE_ROW)
            return check_status(query, status);
        for (uint32_t i = 0; i < count; i++)
            cells[i] = read_cell(&rows, (int)i);
        if (!sink->row(sink->context, cells, error))
            return false;
    }
}

/* No SQL statement is one word in lower case. */
static bool looks_like_name(const char *text) {
    return *text && text[strspn(text, "abcdefghijklmnopqrstuvwxyz_-")] == 0;
}

static const NamedQuery *find_named(const char *name, Error *error) {
    const NamedQuery *nearest = named_queries;
    for (const NamedQuery *other = named_queries; other->name; other++)
        if (text_distance(text_of(name), text_of(other->name)) <
            text_distance(text_of(name), text_of(nearest->name)))
            nearest = other;
    if (strcmp(name, nearest->name) == 0)
        return nearest;
    error_set(error, "no query is named '%s'; the nearest is %s, and --list shows all", name,
              nearest->name);
    return NULL;
}

bool store_query(Store *store, const char *text, const char *const *arguments,
                 uint32_t argument_count, const QuerySink *sink, Error *error) {
    const NamedQuery *named = NULL;
    if (looks_like_name(text)) {
        named = find_named(text, error);
        if (!named)
            return false;
        text = named->sql;
    }
    SCOPED(access_leave) Access access = access_enter(store, error);
    table_functions_register(&access);
    if (access.failed)
        return false;
    SCOPED(query_release)
    Query query = {.access = &access, .connection = store->connection, .named = named};
    sqlite3_set_authorizer(query.connection, authorize, NULL);
    if (!prepare_query(&query, text))
        return false;
    if (!bind_arguments(&query, arguments, argument_count))
        return false;
    return deliver_rows(&query, sink);
}

bool store_describe_tables(Store *store, Buffer *out, Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    buffer_add_string(out, "Views:\n");
    Rows rows = sql_rows(&access,
                         "SELECT v.name, (SELECT group_concat(name, ', ')"
                         " FROM pragma_table_info(v.name)) FROM sqlite_schema v"
                         " WHERE type = 'view' AND v.name NOT GLOB 'stored_*' ORDER BY 1",
                         NULL);
    while (rows_next(&rows)) {
        const Text name = row_view(&rows, 0);
        const Text columns = row_view(&rows, 1);
        buffer_format(out, "  %.*s(%.*s)\n", TEXT_FORMAT(name), TEXT_FORMAT(columns));
    }
    buffer_add_string(out,
                      "\nTable-valued functions, of the newest commit or as NAME('COMMIT'):\n");
    for (const TableFunction *function = table_functions; function->name; function++)
        buffer_format(out, "  %s(%s%s)\n", function->name, table_scope_columns[function->scope],
                      function->columns);
    return access_leave(&access);
}
