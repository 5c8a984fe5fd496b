/* test_edits.c: holds the lines of each source function in a listing against their earlier selves.
 */
#include "engine/compare/test_edits.h"

#include "engine/model/test_runs.h"

bool pair_is_of_tests(const ItemPair *pair) {
    const ItemRef named = pair_item(pair);
    if (!named.item->source_file.length && named.item->kind == ITEM_GLOBAL)
        return named.file->captured && (named.file->captured->is_test_source ||
                                        source_is_of_tests(NULL, named.file->module));
    return function_is_of_tests(named.file->captured, named.item->source_file, named.item->display);
}

/* Of lines first .. last, without blanks at their ends, empty lines and lines of comment. */
static uint64_t hash_lines(Text source, uint32_t first, uint32_t last) {
    uint64_t hash = 1;
    Text line;
    for (uint32_t number = 1; number <= last && text_split(&source, '\n', &line); number++) {
        line = text_trim(line);
        if (number >= first && line.length && !text_starts_with(line, "//"))
            hash = hash_of(line, hash);
    }
    return hash;
}

/* The source functions of tests that one side's listing was compiled from. */
typedef struct {
    Interner names;
    VECTOR(uint64_t)
    texts; /* by number in names: a hash of its lines; 0 if its source is not archived */
} TestFunctions;

static bool hash_test_functions(Arena *arena, const Snapshot *snapshot, ItemRef item,
                                TestFunctions *functions, Error *error) {
    Listing listing;
    if (!snapshot_listing(snapshot, arena, item, &listing, error))
        return false;
    uint32_t *last_lines = ARENA_ARRAY(arena, uint32_t, listing.scope_count);
    for (uint32_t i = 0; i < listing.place_count; i++) {
        const Place *place = &listing.places[i];
        last_lines[place->scope] = GREATER(last_lines[place->scope], place->line);
    }
    Text file = {0}, source = {0};
    for (uint32_t i = 0; i < listing.scope_count; i++) {
        const Scope *scope = &listing.scopes[i];
        if (i > 0 && !function_is_of_tests(item.file->captured, scope->file, scope->name))
            continue;
        if (interner_add(arena, &functions->names, scope->name) < functions->texts.count)
            continue;
        if (!text_equal(scope->file, file) &&
            !snapshot_source(snapshot, arena, item.file, scope->file, &source, error))
            return false;
        file = scope->file;
        VECTOR_PUSH(arena, &functions->texts,
                    source.length ? hash_lines(source, scope->line, last_lines[i]) : 0);
    }
    return true;
}

/* A helper that only one side has inlined is compared where it is a function of its own, or not at
 * all. */
bool test_function_was_edited(const Comparison *comparison, const ItemPair *pair, bool *edited,
                              Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    TestFunctions before = {0}, after = {0};
    if (!hash_test_functions(&arena, comparison->before, pair->before, &before, error))
        return false;
    if (!hash_test_functions(&arena, comparison->after, pair->after, &after, error))
        return false;
    for (uint32_t i = 0; i < after.texts.count; i++) {
        const uint32_t old = interner_find(&before.names, after.names.texts.items[i]);
        if (old != TABLE_NONE && before.texts.items[old] != after.texts.items[i])
            *edited = true;
    }
    return true;
}

static bool has_changed_table(const Comparison *comparison, const ModulePair *module) {
    for (uint32_t i = 0; module->globals[STATUS_CHANGED] && i < module->pair_count; i++) {
        const ItemPair *pair = &comparison->pairs.items[module->first_pair + i];
        if (pair->status != STATUS_CHANGED || pair->after.item->kind != ITEM_GLOBAL)
            continue;
        /* The compiler's own constants, such as strings, have names that start with a dot. */
        if (pair_is_of_tests(pair) && !text_starts_with(pair->after.item->symbol, "."))
            return true;
    }
    return false;
}

/* A hash of those of the module's archived sources that are the tests' own. */
static bool hash_test_sources(const Snapshot *snapshot, const FileSummary *file, uint64_t *hash,
                              Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    KnownSourceList sources = {0};
    if (!snapshot_known_sources(snapshot, &arena, file, &sources, error))
        return false;
    *hash = 0;
    for (uint32_t i = 0; i < sources.count; i++) {
        Text content;
        if (!source_is_of_tests(file->captured, sources.items[i].name))
            continue;
        if (!snapshot_source(snapshot, &arena, file, sources.items[i].name, &content, error))
            return false;
        *hash += content.length ? hash_lines(content, 1, UINT32_MAX) : 0;
    }
    return true;
}

/* A table also changes with a type of the library's, and then the test is still the same. */
static bool table_was_edited(const Comparison *comparison, const ModulePair *module, bool *edited,
                             Error *error) {
    uint64_t before = 0, after = 0;
    if (!has_changed_table(comparison, module))
        return true;
    if (module->before && !hash_test_sources(comparison->before, module->before, &before, error))
        return false;
    if (!hash_test_sources(comparison->after, module->after, &after, error))
        return false;
    *edited = before != after;
    return true;
}

bool run_is_of_test_program(const Comparison *comparison, Side side, const RunSummary *run) {
    if (run_is_test(run) || !text_is(run->entry.symbol, "main"))
        return false;
    const ItemPair *pair = comparison_find(comparison, side, run->entry);
    if (!pair)
        return false;
    const ManifestFile *captured =
        (side == SIDE_BEFORE ? pair->before : pair->after).file->captured;
    return captured && captured->is_in_test_program;
}

bool test_was_edited(const Comparison *comparison, const RunProfile *profile, bool *edited,
                     Error *error) {
    *edited = false;
    uint32_t last_module = TABLE_NONE;
    for (uint32_t i = 0; i < profile->function_count && !*edited; i++) {
        const ItemPair *pair =
            comparison_find(comparison, SIDE_BEFORE, profile->functions[i].function);
        if (!pair || !pair_is_of_tests(pair))
            continue;
        if (pair->module != last_module &&
            !table_was_edited(comparison, &comparison->modules.items[pair->module], edited, error))
            return false;
        last_module = pair->module;
        if (pair->status == STATUS_CHANGED &&
            !test_function_was_edited(comparison, pair, edited, error))
            return false;
    }
    return true;
}
