/* table_cursor.c: the table-valued functions as SQLite's eponymous virtual tables. A cursor holds
 * one subject's rows at a time, and keeps them when a join asks for the same subject again. */
#include <stdlib.h>

#include "engine/store/table_functions.h"

enum { NAME_LIMIT = 3 };

const char *const table_scope_columns[] = {[SCOPE_COMMIT] = "",
                                           [SCOPE_ARCHIVED] = "path, ",
                                           [SCOPE_FILE] = "module, stage, ",
                                           [SCOPE_ITEM] = "module, stage, function, ",
                                           [SCOPE_RUN] = "module, stage, case_name, "};

/* The columns are the subject's names, the function's own, and the hidden commit_id. */
typedef struct {
    sqlite3_vtab base;
    Store *store;
    const TableFunction *function;
    int name_count, own_count;
} Table;

typedef struct {
    uint32_t outer, item; /* outer counts archived files, files or runs */
} Subject;

typedef struct {
    sqlite3_vtab_cursor base;
    Arena commit_arena, filter_arena, file_arena, rows_arena;
    StoredCommit commit;
    ArchivedFileList archive;
    StoredFileList files;
    StoredRunList runs;
    uint32_t outer_count;
    StoredFile file;         /* with its items, if its derivation is set */
    Text wanted[NAME_LIMIT]; /* bytes is NULL for any */
    Subject subject, filled; /* filled: whose rows these are, if has_rows */
    bool has_rows;
    TableRows rows;
    uint32_t cell; /* the current row's first */
    Error error;
} Cursor;

static int count_commas(const char *text) {
    int count = 0;
    for (; *text; text++)
        count += *text == ',';
    return count;
}

static int connect_table(sqlite3 *connection, void *store, int count, const char *const *words,
                         sqlite3_vtab **result, char **message) {
    (void)count, (void)message;
    const TableFunction *function = table_functions;
    while (strcmp(function->name, words[0]) != 0)
        function++;
    const char *names = table_scope_columns[function->scope];
    char *schema =
        sqlite3_mprintf("CREATE TABLE x(%s%s, commit_id HIDDEN)", names, function->columns);
    Table *table = calloc(1, sizeof *table);
    const int status = schema && table ? sqlite3_declare_vtab(connection, schema) : SQLITE_NOMEM;
    sqlite3_free(schema);
    if (status != SQLITE_OK) {
        free(table);
        return status;
    }
    *table = (Table){.store = store,
                     .function = function,
                     .name_count = count_commas(names),
                     .own_count = count_commas(function->columns) + 1};
    *result = &table->base;
    return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *table) {
    free(table);
    return SQLITE_OK;
}

/* The index of an equality on column that can be used, or -1; *unusable if there is only another.
 */
static int find_equality(sqlite3_index_info *plan, int column, bool *unusable) {
    for (int i = 0; i < plan->nConstraint; i++) {
        const struct sqlite3_index_constraint *constraint = &plan->aConstraint[i];
        if (constraint->iColumn != column || constraint->op != SQLITE_INDEX_CONSTRAINT_EQ ||
            sqlite3_stricmp(sqlite3_vtab_collation(plan, i), "BINARY") != 0)
            continue;
        *unusable = !constraint->usable;
        if (constraint->usable)
            return i;
    }
    return -1;
}

/* Bit n of the plan's number says that name n is given; bit NAME_LIMIT, that the commit is. */
static int plan_scan(sqlite3_vtab *base, sqlite3_index_info *plan) {
    const Table *table = (const Table *)base;
    int given = 0;
    plan->estimatedCost = 1e9;
    for (int bit = 0; bit <= NAME_LIMIT; bit++) {
        const bool is_commit = bit == NAME_LIMIT;
        if (!is_commit && bit >= table->name_count)
            continue;
        bool unusable = false;
        const int found =
            find_equality(plan, is_commit ? table->name_count + table->own_count : bit, &unusable);
        if (is_commit && unusable)
            return SQLITE_CONSTRAINT;
        if (found < 0)
            continue;
        plan->aConstraintUsage[found].argvIndex = ++given;
        plan->aConstraintUsage[found].omit = is_commit;
        plan->idxNum |= 1 << bit;
        plan->estimatedCost /= 30;
    }
    plan->estimatedRows = (sqlite3_int64)(plan->estimatedCost / 1000);
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **result) {
    (void)table;
    *result = calloc(1, sizeof(Cursor));
    return *result ? SQLITE_OK : SQLITE_NOMEM;
}

static int close_cursor(sqlite3_vtab_cursor *base) {
    Cursor *cursor = (Cursor *)base;
    arena_release(&cursor->commit_arena);
    arena_release(&cursor->filter_arena);
    arena_release(&cursor->file_arena);
    arena_release(&cursor->rows_arena);
    free(cursor);
    return SQLITE_OK;
}

static const Table *table_of(const Cursor *cursor) { return (const Table *)cursor->base.pVtab; }

static int status_of(Cursor *cursor, bool succeeded) {
    if (succeeded || cursor->error.out_of_memory)
        return succeeded ? SQLITE_OK : SQLITE_NOMEM;
    sqlite3_free(cursor->base.pVtab->zErrMsg);
    cursor->base.pVtab->zErrMsg = sqlite3_mprintf("%s", cursor->error.message);
    return SQLITE_ERROR;
}

static bool load_commit(Cursor *cursor, const char *name) {
    Store *store = table_of(cursor)->store;
    Arena *arena = &cursor->commit_arena;
    Error *error = &cursor->error;
    StoredCommit commit;
    if (!(name ? store_require_commit(store, &cursor->filter_arena, name, &commit, error)
               : store_newest_commit(store, &cursor->filter_arena, &commit, error)))
        return false;
    if (commit.id == cursor->commit.id)
        return true;
    arena_release(arena);
    cursor->has_rows = false;
    cursor->file.derivation = 0;
    if (!store_commit_by_id(store, arena, commit.id, &cursor->commit, error))
        return false;
    bool loaded = true;
    switch (table_of(cursor)->function->scope) {
    case SCOPE_COMMIT: cursor->outer_count = 1; break;
    case SCOPE_ARCHIVED:
        loaded = store_list_archive(store, arena, commit.id, &cursor->archive, error);
        cursor->outer_count = cursor->archive.count;
        break;
    case SCOPE_RUN:
        loaded = store_load_runs(store, arena, commit.id, &cursor->runs, error);
        cursor->outer_count = cursor->runs.count;
        break;
    default:
        loaded = store_list_files(store, arena, commit.id, &cursor->files, error);
        cursor->outer_count = cursor->files.count;
    }
    return loaded;
}

static Text subject_name(const Cursor *cursor, int column) {
    const Subject subject = cursor->subject;
    const TableScope scope = table_of(cursor)->function->scope;
    if (scope == SCOPE_ARCHIVED)
        return cursor->archive.items[subject.outer].path;
    if (scope == SCOPE_RUN) {
        const RunSummary *run = &cursor->runs.items[subject.outer].summary;
        return (Text[]){run->module, run->stage, run->case_name}[column];
    }
    const FileSummary *file = &cursor->files.items[subject.outer].summary;
    return column < 2 ? (Text[]){file->module, file->stage.name}[column]
                      : cursor->file.summary.items[subject.item].symbol;
}

static bool names_fit(const Cursor *cursor, int count) {
    for (int i = 0; i < count; i++)
        if (cursor->wanted[i].bytes && !text_equal(cursor->wanted[i], subject_name(cursor, i)))
            return false;
    return true;
}

static bool load_items(Cursor *cursor) {
    const StoredFile *file = &cursor->files.items[cursor->subject.outer];
    if (cursor->file.derivation == file->derivation)
        return true;
    arena_release(&cursor->file_arena);
    cursor->has_rows = false;
    cursor->file = *file;
    return store_load_items(table_of(cursor)->store, &cursor->file_arena, &cursor->file,
                            &cursor->error);
}

static bool fill_rows(Cursor *cursor) {
    const Subject subject = cursor->subject;
    cursor->cell = 0;
    if (cursor->has_rows && subject.outer == cursor->filled.outer &&
        subject.item == cursor->filled.item)
        return true;
    const Table *table = table_of(cursor);
    const TableScope scope = table->function->scope;
    arena_release(&cursor->rows_arena);
    cursor->rows = (TableRows){
        .store = table->store,
        .arena = &cursor->rows_arena,
        .error = &cursor->error,
        .commit = &cursor->commit,
        .archived = scope == SCOPE_ARCHIVED ? &cursor->archive.items[subject.outer] : NULL,
        .file = scope == SCOPE_FILE ? &cursor->files.items[subject.outer] : NULL,
        .item = scope == SCOPE_ITEM ? &cursor->file.summary.items[subject.item] : NULL,
        .stored = scope == SCOPE_ITEM ? &cursor->file.items[subject.item] : NULL,
        .run = scope == SCOPE_RUN ? &cursor->runs.items[subject.outer] : NULL};
    cursor->filled = subject;
    cursor->has_rows = table->function->fill(&cursor->rows) &&
                       (!cursor->rows_arena.failed || error_memory(&cursor->error));
    return cursor->has_rows;
}

/* Moves on to the first subject, from the current one, that fits and has rows. */
static bool settle(Cursor *cursor) {
    const Table *table = table_of(cursor);
    const bool by_item = table->function->scope == SCOPE_ITEM;
    Subject *subject = &cursor->subject;
    for (; subject->outer < cursor->outer_count; *subject = (Subject){subject->outer + 1, 0}) {
        if (!names_fit(cursor, table->name_count - by_item))
            continue;
        if (by_item && !load_items(cursor))
            return false;
        for (; subject->item < (by_item ? cursor->file.summary.item_count : 1); subject->item++) {
            if (!names_fit(cursor, table->name_count))
                continue;
            if (!fill_rows(cursor))
                return false;
            if (cursor->rows.cells.count > 0)
                return true;
        }
    }
    return true;
}

static int start_scan(sqlite3_vtab_cursor *base, int plan, const char *plan_name, int count,
                      sqlite3_value **values) {
    (void)plan_name, (void)count;
    Cursor *cursor = (Cursor *)base;
    arena_release(&cursor->filter_arena);
    Text given[NAME_LIMIT + 1] = {0};
    for (int bit = 0; bit <= NAME_LIMIT; bit++) {
        sqlite3_value *value = plan >> bit & 1 ? *values++ : NULL;
        if (!value || sqlite3_value_type(value) == SQLITE_NULL)
            continue;
        const char *bytes = (const char *)sqlite3_value_text(value);
        if (bytes)
            given[bit] = arena_copy_text(&cursor->filter_arena,
                                         (Text){bytes, (size_t)sqlite3_value_bytes(value)});
        if (!given[bit].bytes)
            return SQLITE_NOMEM;
    }
    memcpy(cursor->wanted, given, sizeof cursor->wanted);
    cursor->subject = (Subject){0};
    return status_of(cursor, load_commit(cursor, given[NAME_LIMIT].bytes) && settle(cursor));
}

static int next_row(sqlite3_vtab_cursor *base) {
    Cursor *cursor = (Cursor *)base;
    cursor->cell += (uint32_t)table_of(cursor)->own_count;
    if (cursor->cell < cursor->rows.cells.count)
        return SQLITE_OK;
    cursor->subject.item++;
    return status_of(cursor, settle(cursor));
}

static int is_at_end(sqlite3_vtab_cursor *base) {
    const Cursor *cursor = (const Cursor *)base;
    return cursor->subject.outer >= cursor->outer_count;
}

static void give_text(sqlite3_context *context, Text text) {
    sqlite3_result_text64(context, text.bytes ? text.bytes : "", text.length,
                          SQLITE_TRANSIENT, // NOLINT(performance-no-int-to-ptr)
                          SQLITE_UTF8);
}

static int give_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column) {
    const Cursor *cursor = (const Cursor *)base;
    const Table *table = table_of(cursor);
    const int own = column - table->name_count;
    Parameter cell = sql_text(cursor->commit.name);
    if (own < 0)
        cell = sql_text(subject_name(cursor, column));
    else if (own < table->own_count)
        cell = cursor->rows.cells.items[cursor->cell + (uint32_t)own];
    if (cell.type == SQLITE_INTEGER)
        sqlite3_result_int64(context, cell.integer);
    else if (cell.type == SQLITE_TEXT)
        give_text(context, cell.text);
    return SQLITE_OK;
}

/* SQLite joins the scans for the two sides of an OR by row number, so it must name the row. */
static int give_row_number(sqlite3_vtab_cursor *base, sqlite3_int64 *number) {
    const Cursor *cursor = (const Cursor *)base;
    const int64_t place[] = {cursor->commit.id, cursor->subject.outer, cursor->subject.item,
                             cursor->cell};
    *number = (int64_t)(hash_of((Text){(const char *)place, sizeof place}, 0) >> 1);
    return SQLITE_OK;
}

/* The full name of a commit, from what --commit takes; the newest for NULL. */
static void commit_name(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    Store *store = sqlite3_user_data(context);
    const char *name = (const char *)sqlite3_value_text(values[0]);
    SCOPED(arena_release) Arena arena = {0};
    Error error = {.out_of_memory = true};
    StoredCommit commit;
    if (sqlite3_value_type(values[0]) == SQLITE_NULL
            ? store_newest_commit(store, &arena, &commit, &error)
            : name && store_require_commit(store, &arena, name, &commit, &error))
        give_text(context, commit.name);
    else if (error.out_of_memory)
        sqlite3_result_error_nomem(context);
    else
        sqlite3_result_error(context, error.message, -1);
    arena_release(&arena);
}

void table_functions_register(Access *access) {
    static const sqlite3_module module = {.xConnect = connect_table,
                                          .xBestIndex = plan_scan,
                                          .xDisconnect = disconnect_table,
                                          .xOpen = open_cursor,
                                          .xClose = close_cursor,
                                          .xFilter = start_scan,
                                          .xNext = next_row,
                                          .xEof = is_at_end,
                                          .xColumn = give_column,
                                          .xRowid = give_row_number};
    Store *store = access->store;
    for (const TableFunction *function = table_functions; function->name; function++)
        access_check(access,
                     sqlite3_create_module(store->connection, function->name, &module, store));
    access_check(access, sqlite3_create_function(store->connection, "commit_name", 1,
                                                 SQLITE_UTF8 | SQLITE_DETERMINISTIC, store,
                                                 commit_name, NULL, NULL));
}
