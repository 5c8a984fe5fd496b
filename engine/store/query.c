/* query.c: running a user's statement, with nothing allowed but reading. */
#include "engine/store/query.h"

#include "engine/store/table_functions.h"

static int authorize(void *context, int action, const char *first, const char *second,
                     const char *database, const char *trigger) {
    (void)context, (void)second, (void)database, (void)trigger;
    static const char *const harmless_pragmas[] = {"table_info", "table_xinfo", "table_list",
                                                   "index_list", "index_info",  "function_list"};
    for (size_t i = 0; action == SQLITE_PRAGMA && i < COUNT_OF(harmless_pragmas); i++)
        if (sqlite3_stricmp(first, harmless_pragmas[i]) == 0)
            return SQLITE_OK;
    /* What sqlite3_stmt_readonly lets pass although it has an effect. */
    const bool refused = action == SQLITE_PRAGMA || action == SQLITE_ATTACH ||
                         action == SQLITE_DETACH || action == SQLITE_TRANSACTION ||
                         action == SQLITE_SAVEPOINT;
    return refused ? SQLITE_DENY : SQLITE_OK;
}

/* A mistake in the statement is not the store's fault, so the message does not name the store. */
static void check_query(Access *access, int status) {
    if (((status & 0xff) == SQLITE_ERROR || status == SQLITE_AUTH) && !access->failed)
        access_require(access, error_set(access->error, "in the query: %s",
                                         sqlite3_errmsg(access->store->connection)));
    access_check(access, status);
}

static sqlite3_stmt *prepare_query(Access *access, const char *sql) {
    sqlite3 *connection = access->store->connection;
    sqlite3_stmt *statement = NULL;
    sqlite3_stmt *second = NULL;
    const int status = sqlite3_prepare_v2(connection, sql, -1, &statement, &sql);
    if (status == SQLITE_AUTH || (statement && !sqlite3_stmt_readonly(statement)))
        access_require(access, error_set(access->error, "a query is read-only; use SELECT"));
    check_query(access, status);
    if (!access->failed && !statement)
        access_require(access, error_set(access->error, "the query is empty"));
    const int rest =
        access->failed ? SQLITE_OK : sqlite3_prepare_v2(connection, sql, -1, &second, NULL);
    if (access_allocated(access, rest != SQLITE_NOMEM) && (rest != SQLITE_OK || second))
        access_require(access, error_set(access->error, "a query is one statement"));
    sqlite3_finalize(second);
    return statement;
}

static int parameter_index(sqlite3_stmt *statement, Text name) {
    for (int i = 1; i <= sqlite3_bind_parameter_count(statement); i++)
        if (text_equal(text_from(text_of(sqlite3_bind_parameter_name(statement, i)), 1), name))
            return i;
    return 0;
}

static Text without_brackets(Text word) {
    return text_skip(&word, "[") ? text_slice(word, 0, word.length - 1) : word;
}

/* "007" stays text, since it may name a commit. */
static Parameter parameter_of(Text value) {
    int64_t number;
    const bool plain = !text_starts_with(value, "0") || value.length == 1;
    return plain && text_to_signed(value, &number) ? sql_integer(number) : sql_text(value);
}

/* Binds the argument and returns its parameter's index, or 0 if there is none. */
static int bind_argument(Access *access, sqlite3_stmt *statement, Text argument, Text *unnamed) {
    const size_t equals = text_find(argument, "=");
    int index = 0;
    Text name;
    if (equals != TEXT_NOT_FOUND && equals > 0) {
        index = parameter_index(statement, text_slice(argument, 0, equals));
        argument = text_from(argument, equals + 1);
    } else if (text_split(unnamed, ' ', &name)) {
        index = parameter_index(statement, without_brackets(name));
    }
    if (index)
        access_check(access, sql_bind(statement, index, parameter_of(argument)));
    return index;
}

static bool is_optional(const NamedQuery *named, Text name) {
    Text word;
    for (Text rest = text_of(named ? named->parameters : NULL); text_split(&rest, ' ', &word);)
        if (text_starts_with(word, "[") && text_equal(without_brackets(word), name))
            return true;
    return false;
}

static void bind_arguments(Access *access, Arena *arena, sqlite3_stmt *statement,
                           const NamedQuery *named, const char *const *arguments, uint32_t count) {
    const int parameter_count = sqlite3_bind_parameter_count(statement);
    bool *bound = ARENA_ARRAY(arena, bool, (size_t)parameter_count + 1);
    if (!access_allocated(access, bound))
        return;
    Text unnamed = text_of(named ? named->parameters : NULL);
    for (uint32_t i = 0; i < count && !access->failed; i++) {
        const int index = bind_argument(access, statement, text_of(arguments[i]), &unnamed);
        bound[index] = true;
        if (index == 0)
            access_require(access,
                           error_set(access->error, "'%s' fits no parameter; %s takes %s",
                                     arguments[i], named ? named->name : "SQL",
                                     named ? named->parameters : "NAME=VALUE for each :NAME"));
    }
    for (int i = 1; i <= parameter_count && !access->failed; i++) {
        const Text name = text_from(text_of(sqlite3_bind_parameter_name(statement, i)), 1);
        if (!bound[i] && !is_optional(named, name))
            access_require(access,
                           error_set(access->error, "the query needs %.*s=VALUE",
                                     TEXT_FORMAT(name.length ? name : TEXT(":NAME and NAME"))));
    }
}

static Cell read_cell(Rows *rows, int column) {
    switch (sqlite3_column_type(rows->statement, column)) {
    case SQLITE_INTEGER: return (Cell){CELL_INTEGER, .integer = row_integer(rows, column)};
    case SQLITE_FLOAT:
        return (Cell){CELL_REAL, .real = sqlite3_column_double(rows->statement, column)};
    case SQLITE_TEXT: return (Cell){CELL_TEXT, .text = row_view(rows, column)};
    case SQLITE_BLOB: return (Cell){CELL_BYTES, .text = row_view(rows, column)};
    default: return (Cell){CELL_NULL};
    }
}

static void deliver_rows(Access *access, Arena *arena, sqlite3_stmt *statement,
                         const QuerySink *sink) {
    const uint32_t count = (uint32_t)sqlite3_column_count(statement);
    const char **names = ARENA_ARRAY(arena, const char *, count);
    Cell *cells = ARENA_ARRAY(arena, Cell, count);
    if (!access_allocated(access, names && cells))
        return;
    for (uint32_t i = 0; i < count; i++) {
        names[i] = sqlite3_column_name(statement, (int)i);
        access_allocated(access, names[i]);
    }
    if (!access->failed)
        access_require(access, sink->columns(sink->context, names, count, access->error));
    Rows rows = {access, statement};
    while (!access->failed) {
        const int status = sqlite3_step(statement);
        check_query(access, status);
        if (status != SQLITE_ROW)
            return;
        for (uint32_t i = 0; i < count; i++)
            cells[i] = read_cell(&rows, (int)i);
        if (!access->failed)
            access_require(access, sink->row(sink->context, cells, access->error));
    }
}

static bool find_named(const char *query, const NamedQuery **named, Error *error) {
    *named = NULL;
    if (!*query || query[strspn(query, "abcdefghijklmnopqrstuvwxyz_-")] != 0)
        return true;
    const NamedQuery *nearest = named_queries;
    for (const NamedQuery *other = named_queries; other->name; other++)
        if (text_distance(text_of(query), text_of(other->name)) <
            text_distance(text_of(query), text_of(nearest->name)))
            nearest = other;
    *named = nearest;
    return strcmp(query, nearest->name) == 0 ||
           error_set(error, "no query is named '%s'; the nearest is %s, and --list shows all",
                     query, nearest->name);
}

bool store_query(Store *store, const char *query, const char *const *arguments,
                 uint32_t argument_count, const QuerySink *sink, Error *error) {
    const NamedQuery *named;
    if (!find_named(query, &named, error))
        return false;
    SCOPED(arena_release) Arena arena = {0};
    Access access = access_enter(store, error);
    table_functions_register(&access);
    sqlite3_set_authorizer(store->connection, authorize, NULL);
    sqlite3_stmt *statement =
        access.failed ? NULL : prepare_query(&access, named ? named->sql : query);
    if (!access.failed)
        bind_arguments(&access, &arena, statement, named, arguments, argument_count);
    if (!access.failed)
        deliver_rows(&access, &arena, statement, sink);
    sqlite3_finalize(statement);
    sqlite3_set_authorizer(store->connection, NULL, NULL);
    arena_release(&arena);
    return access_leave(&access);
}

bool store_describe_tables(Store *store, Buffer *out, Error *error) {
    Access access = access_enter(store, error);
    buffer_add_string(out, "Views:\n");
    Rows rows = sql_rows(&access,
                         "SELECT v.name, (SELECT group_concat(name, ', ')"
                         " FROM pragma_table_info(v.name)) FROM sqlite_schema v"
                         " WHERE type = 'view' ORDER BY 1",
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
