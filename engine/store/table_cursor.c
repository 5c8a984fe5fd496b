/* table_cursor.c: the table-valued functions as SQLite's eponymous virtual tables. A cursor holds
 * one subject's rows at a time, and keeps them when a join asks for the same subject again.
 *
 * SQLite calls these functions, and nothing may unwind through SQLite. So they allocate with
 * sqlite3_malloc, and whatever else needs memory runs under recovery_run. */
#include "engine/base/recovery.h"
#include "engine/store/table_functions.h"

/* A subject has at most this many names. A scan may be given each of them, and the commit. */
enum { NAME_LIMIT = 3, GIVEN_COMMIT = NAME_LIMIT };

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
    /* Of the scan. */
    Arena filter_arena;
    Text given[NAME_LIMIT + 1]; /* bytes is NULL for any subject, or for the newest commit */
    Subject subject;
    uint32_t cell; /* the current row's first */
    /* Of the commit. Only the list that the function's scope needs is loaded. */
    Arena commit_arena;
    StoredCommit commit;
    ArchivedFileList archive;
    StoredFileList files;
    StoredRunList runs;
    uint32_t outer_count;
    /* Of one of those files, with its items, if its derivation is set. */
    Arena file_arena;
    StoredFile file;
    /* Of the subject `filled`, if has_rows. */
    Arena rows_arena;
    TableRows rows;
    Subject filled;
    bool has_rows;
} Cursor;

static int count_commas(const char *text) {
    int count = 0;
    for (; *text; text++)
        if (*text == ',')
            count++;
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
    if (!schema)
        return SQLITE_NOMEM;
    const int status = sqlite3_declare_vtab(connection, schema);
    sqlite3_free(schema);
    if (status != SQLITE_OK)
        return status;
    Table *table = sqlite3_malloc(sizeof *table);
    if (!table)
        return SQLITE_NOMEM;
    *table = (Table){.store = store,
                     .function = function,
                     .name_count = count_commas(names),
                     .own_count = count_commas(function->columns) + 1};
    *result = &table->base;
    return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *table) {
    sqlite3_free(table);
    return SQLITE_OK;
}

static bool is_equality_on(sqlite3_index_info *plan, int constraint, int column) {
    if (plan->aConstraint[constraint].iColumn != column)
        return false;
    if (plan->aConstraint[constraint].op != SQLITE_INDEX_CONSTRAINT_EQ)
        return false;
    return sqlite3_stricmp(sqlite3_vtab_collation(plan, constraint), "BINARY") == 0;
}

enum { NO_EQUALITY = -1, UNUSABLE_EQUALITY = -2 };

/* The index of a constraint that fixes column. It is unusable if it needs a table that this plan
 * joins later. */
static int find_equality(sqlite3_index_info *plan, int column) {
    int found = NO_EQUALITY;
    for (int i = 0; i < plan->nConstraint; i++) {
        if (!is_equality_on(plan, i, column))
            continue;
        if (plan->aConstraint[i].usable)
            return i;
        found = UNUSABLE_EQUALITY;
    }
    return found;
}

/* Has SQLite pass the constraint's value to start_scan. Bit n of the plan's number says that the
 * value for given[n] comes. */
static void use_constraint(sqlite3_index_info *plan, int constraint, int bit) {
    plan->idxNum |= 1 << bit;
    plan->aConstraintUsage[constraint].argvIndex = __builtin_popcount((unsigned)plan->idxNum);
    plan->estimatedCost /= 30;
}

static int plan_scan(sqlite3_vtab *base, sqlite3_index_info *plan) {
    const Table *table = (const Table *)base;
    plan->estimatedCost = 1e9;
    for (int column = 0; column < table->name_count; column++) {
        const int constraint = find_equality(plan, column);
        if (constraint >= 0)
            use_constraint(plan, constraint, column);
    }
    const int commit = find_equality(plan, table->name_count + table->own_count);
    /* A scan that is not told its commit would read the newest, so SQLite must find another plan.
     */
    if (commit == UNUSABLE_EQUALITY)
        return SQLITE_CONSTRAINT;
    if (commit != NO_EQUALITY) {
        use_constraint(plan, commit, GIVEN_COMMIT);
        /* The value may be the start of a hash, so SQLite must not compare it with the column. */
        plan->aConstraintUsage[commit].omit = true;
    }
    plan->estimatedRows = (sqlite3_int64)(plan->estimatedCost / 1000);
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **result) {
    (void)table;
    Cursor *cursor = sqlite3_malloc(sizeof *cursor);
    if (!cursor)
        return SQLITE_NOMEM;
    *cursor = (Cursor){0};
    *result = &cursor->base;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base) {
    Cursor *cursor = (Cursor *)base;
    arena_release(&cursor->commit_arena);
    arena_release(&cursor->filter_arena);
    arena_release(&cursor->file_arena);
    arena_release(&cursor->rows_arena);
    sqlite3_free(cursor);
    return SQLITE_OK;
}

static const Table *table_of(const Cursor *cursor) { return (const Table *)cursor->base.pVtab; }

/* Calls work under a recovery point, and tells SQLite how it went. */
static int run_for_sqlite(Cursor *cursor, Work *work, void *context) {
    Error error;
    const WorkOutcome outcome = recovery_run(work, context, &error);
    if (outcome == WORK_DONE)
        return SQLITE_OK;
    if (outcome == WORK_OUT_OF_MEMORY)
        return SQLITE_NOMEM;
    sqlite3_free(cursor->base.pVtab->zErrMsg);
    cursor->base.pVtab->zErrMsg = sqlite3_mprintf("%s", error.message);
    return SQLITE_ERROR;
}

/* NULL means the newest commit, of which an empty store has none; that is no error. */
static bool find_commit(Store *store, Arena *arena, const char *name, StoredCommit *commit,
                        Error *error) {
    if (!name)
        return store_newest_commit(store, arena, commit, error);
    return store_require_commit(store, arena, name, commit, error);
}

static bool list_subjects(Cursor *cursor, Error *error) {
    Store *store = table_of(cursor)->store;
    Arena *arena = &cursor->commit_arena;
    const CommitId commit = cursor->commit.id;
    switch (table_of(cursor)->function->scope) {
    case SCOPE_COMMIT: cursor->outer_count = 1; break;
    case SCOPE_ARCHIVED:
        if (!store_list_archive(store, arena, commit, &cursor->archive, error))
            return false;
        cursor->outer_count = cursor->archive.count;
        break;
    case SCOPE_FILE:
    case SCOPE_ITEM:
        if (!store_list_files(store, arena, commit, &cursor->files, error))
            return false;
        cursor->outer_count = cursor->files.count;
        break;
    case SCOPE_RUN:
        if (!store_load_runs(store, arena, commit, &cursor->runs, error))
            return false;
        cursor->outer_count = cursor->runs.count;
        break;
    }
    return true;
}

static bool load_commit(Cursor *cursor, Error *error) {
    Store *store = table_of(cursor)->store;
    StoredCommit commit;
    if (!find_commit(store, &cursor->filter_arena, cursor->given[GIVEN_COMMIT].bytes, &commit,
                     error))
        return false;
    if (commit.id == cursor->commit.id)
        return true;
    arena_release(&cursor->commit_arena);
    cursor->has_rows = false;
    cursor->file.derivation = 0;
    /* Once more, into the arena that outlasts this scan. */
    if (!store_commit_by_id(store, &cursor->commit_arena, commit.id, &cursor->commit, error))
        return false;
    return list_subjects(cursor, error);
}

static Text subject_name(const Cursor *cursor, int column) {
    const Subject subject = cursor->subject;
    const TableScope scope = table_of(cursor)->function->scope;
    if (scope == SCOPE_ARCHIVED)
        return cursor->archive.items[subject.outer].path;
    if (scope == SCOPE_RUN) {
        const RunSummary *run = &cursor->runs.items[subject.outer].summary;
        const Text names[] = {run->module, run->stage, run->case_name};
        return names[column];
    }
    const FileSummary *file = &cursor->files.items[subject.outer].summary;
    switch (column) {
    case 0: return file->module;
    case 1: return file->stage.name;
    default: return cursor->file.summary.items[subject.item].symbol;
    }
}

/* Whether the subject's first count names are those that the scan was given. */
static bool names_fit(const Cursor *cursor, int count) {
    for (int i = 0; i < count; i++)
        if (cursor->given[i].bytes && !text_equal(cursor->given[i], subject_name(cursor, i)))
            return false;
    return true;
}

static bool load_items(Cursor *cursor, Error *error) {
    const StoredFile *file = &cursor->files.items[cursor->subject.outer];
    if (cursor->file.derivation == file->derivation)
        return true;
    arena_release(&cursor->file_arena);
    cursor->has_rows = false;
    cursor->file = *file;
    return store_load_items(table_of(cursor)->store, &cursor->file_arena, &cursor->file, error);
}

static bool rows_are_filled(const Cursor *cursor) {
    return cursor->has_rows && cursor->subject.outer == cursor->filled.outer &&
           cursor->subject.item == cursor->filled.item;
}

static bool fill_rows(Cursor *cursor, Error *error) {
    cursor->cell = 0;
    if (rows_are_filled(cursor))
        return true;
    const Table *table = table_of(cursor);
    const Subject subject = cursor->subject;
    cursor->has_rows = false;
    arena_release(&cursor->rows_arena);
    TableRows *rows = &cursor->rows;
    *rows = (TableRows){.store = table->store,
                        .arena = &cursor->rows_arena,
                        .error = error,
                        .commit = &cursor->commit};
    switch (table->function->scope) {
    case SCOPE_COMMIT: break;
    case SCOPE_ARCHIVED: rows->archived = &cursor->archive.items[subject.outer]; break;
    case SCOPE_FILE: rows->file = &cursor->files.items[subject.outer]; break;
    case SCOPE_ITEM:
        rows->item = &cursor->file.summary.items[subject.item];
        rows->stored = &cursor->file.items[subject.item];
        break;
    case SCOPE_RUN: rows->run = &cursor->runs.items[subject.outer]; break;
    }
    if (!table->function->fill(rows))
        return false;
    cursor->filled = subject;
    cursor->has_rows = true;
    return true;
}

/* Moves the cursor to the first subject, from the current one on, that fits and has rows. */
static bool seek_rows(void *context, Error *error) {
    Cursor *cursor = context;
    const Table *table = table_of(cursor);
    Subject *subject = &cursor->subject;
    for (; subject->outer < cursor->outer_count; *subject = (Subject){subject->outer + 1, 0}) {
        uint32_t item_count = 1;
        if (table->function->scope == SCOPE_ITEM) {
            /* The module and the stage are known without loading the items. */
            if (!names_fit(cursor, table->name_count - 1))
                continue;
            if (!load_items(cursor, error))
                return false;
            item_count = cursor->file.summary.item_count;
        }
        for (; subject->item < item_count; subject->item++) {
            if (!names_fit(cursor, table->name_count))
                continue;
            if (!fill_rows(cursor, error))
                return false;
            if (cursor->rows.cells.count > 0)
                return true;
        }
    }
    return true;
}

/* bytes is NULL for SQL's NULL. */
static Text copy_value(Arena *arena, sqlite3_value *value) {
    if (sqlite3_value_type(value) == SQLITE_NULL)
        return (Text){0};
    const char *bytes = (const char *)sqlite3_value_text(value);
    if (!bytes)
        out_of_memory();
    return arena_copy_text(arena, (Text){bytes, (size_t)sqlite3_value_bytes(value)});
}

typedef struct {
    Cursor *cursor;
    int plan;               /* the number that plan_scan gave */
    sqlite3_value **values; /* one for each of its bits */
} Scan;

static bool seek_first_rows(void *context, Error *error) {
    const Scan *scan = context;
    Cursor *cursor = scan->cursor;
    arena_release(&cursor->filter_arena);
    sqlite3_value **value = scan->values;
    for (size_t bit = 0; bit < COUNT_OF(cursor->given); bit++) {
        cursor->given[bit] = (Text){0};
        if (scan->plan >> bit & 1)
            cursor->given[bit] = copy_value(&cursor->filter_arena, *value++);
    }
    cursor->subject = (Subject){0};
    if (!load_commit(cursor, error))
        return false;
    return seek_rows(cursor, error);
}

static int start_scan(sqlite3_vtab_cursor *base, int plan, const char *plan_name, int count,
                      sqlite3_value **values) {
    (void)plan_name, (void)count;
    Scan scan = {.cursor = (Cursor *)base, .plan = plan, .values = values};
    return run_for_sqlite(scan.cursor, seek_first_rows, &scan);
}

static int next_row(sqlite3_vtab_cursor *base) {
    Cursor *cursor = (Cursor *)base;
    cursor->cell += (uint32_t)table_of(cursor)->own_count;
    if (cursor->cell < cursor->rows.cells.count)
        return SQLITE_OK;
    cursor->subject.item++;
    return run_for_sqlite(cursor, seek_rows, cursor);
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

typedef struct {
    sqlite3_context *context;
    sqlite3_value *argument;
} FunctionCall;

static bool give_commit_name(void *context, Error *error) {
    const FunctionCall *call = context;
    SCOPED(arena_release) Arena arena = {0};
    const Text name = copy_value(&arena, call->argument);
    StoredCommit commit;
    if (!find_commit(sqlite3_user_data(call->context), &arena, name.bytes, &commit, error))
        return false;
    give_text(call->context, commit.name);
    return true;
}

/* The full name of a commit, from what --commit takes; the newest for NULL. */
static void commit_name(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    FunctionCall call = {context, values[0]};
    Error error;
    const WorkOutcome outcome = recovery_run(give_commit_name, &call, &error);
    if (outcome == WORK_OUT_OF_MEMORY)
        sqlite3_result_error_nomem(context);
    else if (outcome == WORK_FAILED)
        sqlite3_result_error(context, error.message, -1);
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
