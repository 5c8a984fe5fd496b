/* history.c: functions and cases along a chain. */
#include "engine/store/history.h"

#include "engine/store/database.h"
#include "engine/store/records.h"

/* One state of a function, which many commits may share. */
typedef struct {
    CodeHashes hashes;
    Metrics metrics;
} Version;

/* An item list is loaded as a map from a symbol, and from a key, to the index of a version. */
static uint64_t by_symbol(uint32_t name) { return 2 * (uint64_t)name; }
static uint64_t by_key(uint32_t name) { return 2 * (uint64_t)name + 1; }
#define AMBIGUOUS (TABLE_NONE - 1) /* several functions have that key */

struct ModuleHistory {
    uint32_t count;               /* of points */
    HandleVector *lists_of_point; /* into item_lists; one for each file of the module */
    VECTOR(HandleMap) item_lists;
    VECTOR(Version) versions;
    Interner names; /* symbols and keys */
};

typedef struct {
    uint32_t symbol, key;
} NameNumbers;

/* Each load_ function below returns an index, and reads a row only the first time. */
typedef struct {
    Access *access;
    Arena *arena;
    ModuleHistory *history;
    VECTOR(NameNumbers) symbols;
    HandleMap list_of_row, version_of_row, symbol_of_row;
} Loader;

static uint32_t load_symbol(Loader *loader, int64_t id) {
    uint32_t index = handle_map_get(&loader->symbol_of_row, (uint64_t)id);
    if (index != TABLE_NONE)
        return index;
    Arena *arena = loader->arena;
    Rows rows =
        SQL_ROWS(loader->access, "SELECT name, coalesce(key, name) FROM stored_symbol WHERE id = ?",
                 sql_integer(id));
    if (!rows_next(&rows))
        return TABLE_NONE;
    NameNumbers numbers;
    numbers.symbol = interner_add_copy(arena, &loader->history->names, row_view(&rows, 0));
    numbers.key = interner_add_copy(arena, &loader->history->names, row_view(&rows, 1));
    index = loader->symbols.count;
    VECTOR_PUSH(arena, &loader->symbols, numbers);
    handle_map_set(arena, &loader->symbol_of_row, (uint64_t)id, index);
    return index;
}

static uint32_t load_version(Loader *loader, int64_t id) {
    uint32_t index = handle_map_get(&loader->version_of_row, (uint64_t)id);
    if (index != TABLE_NONE)
        return index;
    Access *access = loader->access;
    Arena *arena = loader->arena;
    Rows rows =
        SQL_ROWS(access, "SELECT hashes, details FROM stored_item WHERE id = ?", sql_integer(id));
    if (!rows_next(&rows))
        return TABLE_NONE;
    ItemSummary item = {0};
    StoredItem stored;
    item.hashes = code_hashes_of(row_view(&rows, 0));
    if (!item_details_unpack(arena, row_text(&rows, arena, 1), &item, &stored))
        access_damaged(access, RECORD_UNREADABLE);
    index = loader->history->versions.count;
    VECTOR_PUSH(arena, &loader->history->versions, (Version){item.hashes, item.metrics});
    handle_map_set(arena, &loader->version_of_row, (uint64_t)id, index);
    return index;
}

static uint32_t load_item_list(Loader *loader, int64_t id) {
    uint32_t index = handle_map_get(&loader->list_of_row, (uint64_t)id);
    if (index != TABLE_NONE)
        return index;
    Access *access = loader->access;
    Arena *arena = loader->arena;
    HandleMap list = {0};
    Rows rows = SQL_ROWS(access, "SELECT symbol, item FROM stored_member WHERE roster = ?",
                         sql_integer(id));
    while (rows_next(&rows)) {
        const uint32_t symbol = load_symbol(loader, row_integer(&rows, 0));
        const uint32_t version = load_version(loader, row_integer(&rows, 1));
        if (symbol == TABLE_NONE || version == TABLE_NONE) {
            access_damaged(access, "a function is missing");
            break;
        }
        const NameNumbers names = loader->symbols.items[symbol];
        const bool key_is_taken = handle_map_get(&list, by_key(names.key)) != TABLE_NONE;
        handle_map_set(arena, &list, by_symbol(names.symbol), version);
        handle_map_set(arena, &list, by_key(names.key), key_is_taken ? AMBIGUOUS : version);
    }
    index = loader->history->item_lists.count;
    VECTOR_PUSH(arena, &loader->history->item_lists, list);
    handle_map_set(arena, &loader->list_of_row, (uint64_t)id, index);
    return index;
}

static void load_point(Loader *loader, uint32_t point, CommitId commit, Text module, Text stage) {
    Access *access = loader->access;
    Rows rows = SQL_ROWS(access,
                         "SELECT roster FROM stored_file"
                         " CROSS JOIN stored_derivation d ON d.id = derivation"
                         " WHERE commit_id = ? AND module = ? AND stage = ?",
                         sql_integer(commit), sql_text(module), sql_text(stage));
    while (rows_next(&rows)) {
        const uint32_t list = load_item_list(loader, row_integer(&rows, 0));
        VECTOR_PUSH(loader->arena, &loader->history->lists_of_point[point], list);
    }
}

ModuleHistory *store_load_module_history(Store *store, Arena *arena, const CommitList *chain,
                                         Text module, Text stage, Error *error) {
    ModuleHistory *history = ARENA_NEW(arena, ModuleHistory);
    *history = (ModuleHistory){.count = chain->count,
                               .lists_of_point = ARENA_ARRAY(arena, HandleVector, chain->count)};
    SCOPED(access_leave) Access access = access_enter(store, error);
    Loader loader = {.access = &access, .arena = arena, .history = history};
    for (uint32_t i = 0; i < chain->count; i++)
        load_point(&loader, i, chain->items[i].id, module, stage);
    if (!access_leave(&access))
        return NULL;
    return history;
}

/* wanted comes from by_symbol or by_key. NULL if no function fits, or more than one. */
static const Version *find_version(const ModuleHistory *history, uint32_t point, uint64_t wanted) {
    const HandleVector *lists = &history->lists_of_point[point];
    for (uint32_t i = 0; i < lists->count; i++) {
        const uint32_t version =
            handle_map_get(&history->item_lists.items[lists->items[i]], wanted);
        if (version != TABLE_NONE && version != AMBIGUOUS)
            return &history->versions.items[version];
    }
    return NULL;
}

/* NULL stands for a function that is absent. */
static Status status_of_versions(const Version *before, const Version *after) {
    if (before && after)
        return status_of_hashes(&before->hashes, &after->hashes);
    if (after)
        return STATUS_ADDED;
    return before ? STATUS_REMOVED : STATUS_SAME;
}

void module_history_function(const ModuleHistory *history, const ItemSummary *item,
                             FunctionPoint *points) {
    /* A name that no commit has gets TABLE_NONE, which no item list maps. */
    const uint32_t symbol = interner_find(&history->names, item->symbol);
    const uint32_t key = interner_find(&history->names, item->key);
    const Version *before = NULL;
    for (uint32_t i = 0; i < history->count; i++) {
        const Version *version = find_version(history, i, by_symbol(symbol));
        if (!version)
            version = find_version(history, i, by_key(key));
        points[i] = (FunctionPoint){.status = STATUS_SAME};
        if (version)
            points[i].metrics = &version->metrics;
        if (i > 0)
            points[i].status = status_of_versions(before, version);
        before = version;
    }
}

bool store_load_case_history(Store *store, const CommitList *chain, Text module, Text stage,
                             Text case_name, CasePoint *points, Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    for (uint32_t i = 0; i < chain->count; i++) {
        Rows rows =
            SQL_ROWS(&access,
                     "SELECT outcome, steps, allocations, bytes_allocated, peak_heap,"
                     " library_bytes, cycles, (steps IS NULL) * ? + (allocations IS NULL) * ? +"
                     " (bytes_allocated IS NULL) * ? FROM stored_run"
                     " WHERE commit_id = ? AND module = ? AND stage = ? AND case_name = ?",
                     sql_integer(ABSENT_STEPS), sql_integer(ABSENT_ALLOCATIONS),
                     sql_integer(ABSENT_BYTES), sql_integer(chain->items[i].id), sql_text(module),
                     sql_text(stage), sql_text(case_name));
        points[i] = (CasePoint){0};
        if (rows_next(&rows))
            points[i] = (CasePoint){.present = true,
                                    .outcome = row_choice(&rows, 0, outcome_names, OUTCOME_COUNT),
                                    .costs = {.steps = (uint64_t)row_integer(&rows, 1),
                                              .allocations = (uint64_t)row_integer(&rows, 2),
                                              .bytes_allocated = (uint64_t)row_integer(&rows, 3),
                                              .peak_heap = (uint64_t)row_integer(&rows, 4),
                                              .library_bytes = (uint64_t)row_integer(&rows, 5),
                                              .estimate.cycles = (uint64_t)row_integer(&rows, 6),
                                              .absent = (unsigned)row_integer(&rows, 7)}};
    }
    return access_leave(&access);
}
