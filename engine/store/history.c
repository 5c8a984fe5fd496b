/* history.c: totals of commits, and modules, functions and cases along a chain. */
#include "engine/store/history.h"

#include "engine/store/database.h"
#include "engine/store/records.h"

bool store_load_totals(Store *store, const StoredCommit *commit, Totals *totals, Error *error) {
    *totals = (Totals){0};
    Access access = access_enter(store, error);
    Rows rows = SQL_ROWS(&access,
                         "SELECT count(*), sum(problem != ''), sum(functions), total(instructions)"
                         " FROM stored_file CROSS JOIN stored_derivation d ON d.id = derivation"
                         " CROSS JOIN stored_roster r ON r.id = roster WHERE commit_id = ?",
                         sql_integer(commit->id));
    if (rows_next(&rows))
        *totals = (Totals){.files = (uint32_t)row_integer(&rows, 0),
                           .unreadable = (uint32_t)row_integer(&rows, 1),
                           .functions = (uint32_t)row_integer(&rows, 2),
                           .instructions = row_integer(&rows, 3)};
    rows = SQL_ROWS(&access, "SELECT steps FROM stored_run WHERE commit_id = ?",
                    sql_integer(commit->id));
    for (; rows_next(&rows); totals->cases++)
        totals->steps += (uint64_t)row_integer(&rows, 0);
    rows = SQL_ROWS(&access,
                    "SELECT severity FROM stored_pair JOIN stored_finding ON pair = id"
                    " WHERE commit_id = ? AND base = ? AND folded_under IS NULL",
                    sql_integer(commit->id), sql_text(commit->base));
    while (rows_next(&rows))
        totals->findings[row_choice(&rows, 0, severity_names, SEVERITY_COUNT)]++;
    return access_leave(&access);
}

typedef struct {
    CodeHashes hashes;
    Metrics metrics;
} Version;

/* A roster maps a name's number, doubled, and plus one for a key, to a version. */
#define AMBIGUOUS (TABLE_NONE - 1)

struct ModuleHistory {
    uint32_t count;
    Totals *totals;
    HandleVector *rosters_of_commit;
    VECTOR(HandleMap) rosters;
    VECTOR(Version) versions;
    Interner names; /* symbols and keys */
};

typedef struct {
    uint32_t symbol, key;
} NameNumbers;

typedef struct {
    Access access;
    Arena *arena;
    ModuleHistory *history;
    VECTOR(NameNumbers) symbols;
    HandleMap roster_of_row, version_of_row, symbol_of_row;
} Loader;

static uint32_t load_symbol(Loader *loader, int64_t id) {
    uint32_t index = handle_map_get(&loader->symbol_of_row, (uint64_t)id);
    if (index != TABLE_NONE)
        return index;
    Arena *arena = loader->arena;
    Rows rows = SQL_ROWS(&loader->access,
                         "SELECT name, coalesce(key, name) FROM stored_symbol WHERE id = ?",
                         sql_integer(id));
    if (!rows_next(&rows))
        return TABLE_NONE;
    NameNumbers numbers;
    numbers.symbol = interner_add_copy(arena, &loader->history->names, row_view(&rows, 0));
    numbers.key = interner_add_copy(arena, &loader->history->names, row_view(&rows, 1));
    index = loader->symbols.count;
    access_allocated(&loader->access,
                     numbers.symbol != TABLE_NONE && numbers.key != TABLE_NONE &&
                         VECTOR_PUSH(arena, &loader->symbols, numbers) &&
                         handle_map_set(arena, &loader->symbol_of_row, (uint64_t)id, index));
    return index;
}

static uint32_t load_version(Loader *loader, int64_t id) {
    uint32_t index = handle_map_get(&loader->version_of_row, (uint64_t)id);
    if (index != TABLE_NONE)
        return index;
    Access *access = &loader->access;
    Arena *arena = loader->arena;
    Rows rows =
        SQL_ROWS(access, "SELECT hashes, details FROM stored_item WHERE id = ?", sql_integer(id));
    if (!rows_next(&rows))
        return TABLE_NONE;
    ItemSummary item = {0};
    StoredItem stored;
    const Text hashes = text_slice(row_view(&rows, 0), 0, sizeof item.hashes);
    memcpy(&item.hashes, hashes.bytes, hashes.length);
    if (!item_details_unpack(arena, row_text(&rows, arena, 1), &item, &stored))
        access_require(access, record_failed(access->store, arena, access->error));
    index = loader->history->versions.count;
    access_allocated(
        access,
        VECTOR_PUSH(arena, &loader->history->versions, (Version){item.hashes, item.metrics}) &&
            handle_map_set(arena, &loader->version_of_row, (uint64_t)id, index));
    return index;
}

static uint32_t load_roster(Loader *loader, int64_t id) {
    uint32_t index = handle_map_get(&loader->roster_of_row, (uint64_t)id);
    if (index != TABLE_NONE)
        return index;
    Access *access = &loader->access;
    Arena *arena = loader->arena;
    HandleMap roster = {0};
    Rows rows = SQL_ROWS(access, "SELECT symbol, item FROM stored_member WHERE roster = ?",
                         sql_integer(id));
    while (rows_next(&rows)) {
        const uint32_t symbol = load_symbol(loader, row_integer(&rows, 0));
        const uint32_t version = load_version(loader, row_integer(&rows, 1));
        if (symbol == TABLE_NONE || version == TABLE_NONE)
            access_damaged(access, "a function is missing");
        if (access->failed)
            break;
        const NameNumbers *names = &loader->symbols.items[symbol];
        const uint64_t key = 2 * (uint64_t)names->key + 1;
        const bool shared = handle_map_get(&roster, key) != TABLE_NONE;
        access_allocated(access,
                         handle_map_set(arena, &roster, 2 * (uint64_t)names->symbol, version) &&
                             handle_map_set(arena, &roster, key, shared ? AMBIGUOUS : version));
    }
    index = loader->history->rosters.count;
    access_allocated(access,
                     VECTOR_PUSH(arena, &loader->history->rosters, roster) &&
                         handle_map_set(arena, &loader->roster_of_row, (uint64_t)id, index));
    return index;
}

static void load_point(Loader *loader, uint32_t point, CommitId commit, Text module, Text stage) {
    Access *access = &loader->access;
    Totals *totals = &loader->history->totals[point];
    Rows rows = SQL_ROWS(access,
                         "SELECT roster, problem != '', functions, instructions FROM stored_file"
                         " CROSS JOIN stored_derivation d ON d.id = derivation"
                         " CROSS JOIN stored_roster r ON r.id = roster"
                         " WHERE commit_id = ? AND module = ? AND stage = ?",
                         sql_integer(commit), sql_text(module), sql_text(stage));
    for (; rows_next(&rows); totals->files++) {
        totals->unreadable += (uint32_t)row_integer(&rows, 1);
        totals->functions += (uint32_t)row_integer(&rows, 2);
        totals->instructions += (uint32_t)row_integer(&rows, 3);
        const uint32_t roster = load_roster(loader, row_integer(&rows, 0));
        access_allocated(
            access, VECTOR_PUSH(loader->arena, &loader->history->rosters_of_commit[point], roster));
    }
    rows = SQL_ROWS(access,
                    "SELECT steps FROM stored_run WHERE commit_id = ? AND module = ? AND stage = ?",
                    sql_integer(commit), sql_text(module), sql_text(stage));
    for (; rows_next(&rows); totals->cases++)
        totals->steps += (uint64_t)row_integer(&rows, 0);
}

ModuleHistory *store_load_module_history(Store *store, Arena *arena, const CommitList *chain,
                                         Text module, Text stage, Error *error) {
    ModuleHistory *history = ARENA_NEW(arena, ModuleHistory);
    Totals *totals = ARENA_ARRAY(arena, Totals, chain->count);
    HandleVector *rosters = ARENA_ARRAY(arena, HandleVector, chain->count);
    if (!history || !totals || !rosters) {
        error_memory(error);
        return NULL;
    }
    *history = (ModuleHistory){chain->count, totals, rosters};
    Loader loader = {access_enter(store, error), arena, history};
    for (uint32_t i = 0; i < chain->count; i++)
        load_point(&loader, i, chain->items[i].id, module, stage);
    return access_leave(&loader.access) ? history : NULL;
}

const Totals *module_history_totals(const ModuleHistory *history) { return history->totals; }

static const Version *find_version(const ModuleHistory *history, uint32_t point, uint32_t name,
                                   bool is_key) {
    const HandleVector *rosters = &history->rosters_of_commit[point];
    for (uint32_t i = 0; name != TABLE_NONE && i < rosters->count; i++) {
        const uint32_t version =
            handle_map_get(&history->rosters.items[rosters->items[i]], 2 * (uint64_t)name + is_key);
        if (version < AMBIGUOUS)
            return &history->versions.items[version];
    }
    return NULL;
}

void module_history_function(const ModuleHistory *history, const ItemSummary *item,
                             FunctionPoint *points) {
    const uint32_t symbol = interner_find(&history->names, item->symbol);
    const uint32_t key = interner_find(&history->names, item->key);
    const Version *before = NULL;
    for (uint32_t i = 0; i < history->count; i++) {
        const Version *version = find_version(history, i, symbol, false);
        if (!version)
            version = find_version(history, i, key, true);
        points[i] = (FunctionPoint){version ? &version->metrics : NULL, STATUS_SAME};
        if (version && before)
            points[i].status = status_of_hashes(&before->hashes, &version->hashes);
        else if (i > 0 && version != before)
            points[i].status = version ? STATUS_ADDED : STATUS_REMOVED;
        before = version;
    }
}

bool store_load_case_history(Store *store, const CommitList *chain, Text module, Text stage,
                             Text case_name, CasePoint *points, Error *error) {
    Access access = access_enter(store, error);
    for (uint32_t i = 0; i < chain->count; i++) {
        Rows rows = SQL_ROWS(&access,
                             "SELECT outcome, steps, allocations, bytes_allocated, peak_heap,"
                             " library_bytes FROM stored_run"
                             " WHERE commit_id = ? AND module = ? AND stage = ? AND case_name = ?",
                             sql_integer(chain->items[i].id), sql_text(module), sql_text(stage),
                             sql_text(case_name));
        points[i] = (CasePoint){0};
        if (rows_next(&rows))
            points[i] = (CasePoint){.present = true,
                                    .outcome = row_choice(&rows, 0, outcome_names, OUTCOME_COUNT),
                                    .costs = {.steps = (uint64_t)row_integer(&rows, 1),
                                              .allocations = (uint64_t)row_integer(&rows, 2),
                                              .bytes_allocated = (uint64_t)row_integer(&rows, 3),
                                              .peak_heap = (uint64_t)row_integer(&rows, 4),
                                              .library_bytes = (uint64_t)row_integer(&rows, 5)}};
    }
    return access_leave(&access);
}
