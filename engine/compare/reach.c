/* reach.c: holds the blocks that ran against the statements that changed. A function is reached if
 * that is so of the function with its key at any stage, or of a copy of its source that was
 * inlined. */
#include "engine/compare/reach.h"

#include "engine/compare/test_edits.h"
#include "engine/listing/names.h"
#include "engine/model/manifest.h"

typedef struct {
    uint64_t source; /* a hash of the source function, or 0 */
    bool *ran;       /* by block; NULL if no case entered it */
    uint32_t block_count;
} Reached;

typedef struct {
    Arena *arena;
    const Comparison *comparison;
    const Reach *reach; /* by pair; so far it only tells which ones changed */
    Reached *seen;      /* by pair */
    HandleMap reached;  /* hashes of functions' keys and of source functions */
    Error *error;
} Survey;

static uint64_t function_key(ItemRef item) {
    return hash_of(item.item->key, hash_of(item.file->module, 0));
}

static uint64_t source_key(const Scope *scope) {
    return hash_of(scope->name, hash_of(scope->file, scope->line));
}

static bool note_profile(Survey *survey, const RunSummary *run) {
    const Comparison *comparison = survey->comparison;
    SCOPED(arena_release) Arena arena = {0};
    RunProfile profile;
    if (!snapshot_profile(comparison->after, &arena, run, &profile, survey->error))
        return false;
    for (uint32_t i = 0; i < profile.function_count; i++) {
        const FunctionProfile *function = &profile.functions[i];
        const ItemPair *pair = comparison_find(comparison, SIDE_AFTER, function->function);
        if (!pair)
            continue;
        const size_t index = (size_t)(pair - comparison->pairs.items);
        if (survey->reach[index] == REACH_UNCHANGED)
            continue;
        Reached *seen = &survey->seen[index];
        if (!seen->ran) {
            seen->ran = ARENA_ARRAY(survey->arena, bool, function->block_count);
            seen->block_count = function->block_count;
        }
        for (BlockId block = 0; block < LESSER(function->block_count, seen->block_count); block++)
            seen->ran[block] |= function->block_counts[block] > 0;
    }
    return true;
}

/* False if the statement did not run. */
static bool note_statement(Survey *survey, const Listing *listing, StatementId id,
                           const Reached *seen) {
    const Statement *statement = &listing->statements[id];
    if (statement->block < seen->block_count && !seen->ran[statement->block])
        return false;
    for (uint32_t place = statement->place; place != NO_PLACE;
         place = listing->places[place].inlined_at)
        handle_map_set(survey->arena, &survey->reached,
                       source_key(&listing->scopes[listing->places[place].scope]), 0);
    return true;
}

/* A function that only lost lines, or whose constants changed, is reached if it ran at all. */
static bool ran_changed_statement(Survey *survey, const ListingDiff *diff, const Reached *seen) {
    const Listing *listing = &diff->after.listing;
    bool reached = false, has_changed_statement = false;
    for (uint32_t i = 0; i < diff->row_count; i++) {
        const DiffRow *row = &diff->rows[i];
        if (row->weight != WEIGHT_CODE || row->after == NO_LINE)
            continue;
        const StatementId statement = listing->lines[row->after].statement;
        if (statement == NO_STATEMENT)
            continue;
        has_changed_statement = true;
        reached |= note_statement(survey, listing, statement, seen);
    }
    return reached || !has_changed_statement;
}

static bool note_function(Survey *survey, const ItemPair *pair, Reached *seen) {
    const Comparison *comparison = survey->comparison;
    SCOPED(arena_release) Arena arena = {0};
    /* Under a new toolchain nearly every statement changes, so aligning them is not worth the time.
     */
    const bool is_all_new =
        pair->status == STATUS_ADDED || comparison->modules.items[pair->module].toolchain_changed;
    ListingDiff diff;
    const Listing *listing = &diff.after.listing;
    bool reached = seen->ran != NULL;
    if (seen->ran && !is_all_new) {
        if (!comparison_diff(comparison, &arena, pair, &diff, survey->error))
            return false;
        reached = ran_changed_statement(survey, &diff, seen);
    } else {
        if (!snapshot_listing(comparison->after, &arena, pair->after, &diff.after.listing,
                              survey->error))
            return false;
        for (StatementId i = 0; seen->ran && i < listing->statement_count; i++)
            note_statement(survey, listing, i, seen);
    }
    if (reached)
        handle_map_set(survey->arena, &survey->reached, function_key(pair->after), 0);
    if (listing->scope_count)
        seen->source = source_key(&listing->scopes[0]);
    return true;
}

/* Its IR changes with the project's types and tests, but nobody of the project edited it. */
static bool is_not_the_projects(const ItemPair *pair) {
    const ManifestFile *captured = pair->after.file->captured;
    const ItemSummary *item = pair->after.item;
    if (!captured)
        return false;
    if (captured->is_in_test_program && text_ends_with(item->display, "::main"))
        return true; /* libtest's */
    return source_is_foreign(item->source_file) && !pair_is_of_tests(pair);
}

static bool is_changed_function(const ItemPair *pair) {
    if (pair->status != STATUS_CHANGED && pair->status != STATUS_ADDED)
        return false;
    /* Julia's cases run at the stages before those whose names it generates. */
    const ItemSummary *item = pair->after.item;
    return item->kind == ITEM_FUNCTION && !pair->after.file->derived &&
           !name_looks_generated(item->symbol) && !is_not_the_projects(pair);
}

static Reach conclude(const Survey *survey, const ItemPair *pair, const Reached *seen) {
    if (handle_map_get(&survey->reached, function_key(pair->after)) != TABLE_NONE)
        return REACH_CHANGE;
    if (handle_map_get(&survey->reached, seen->source) != TABLE_NONE)
        return REACH_CHANGE;
    return seen->ran ? REACH_ENTERED : REACH_NONE;
}

bool reach_measure(const Comparison *comparison, Reach *reach, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    HandleVector changed = {0};
    for (uint32_t i = 0; comparison->before && i < comparison->pairs.count; i++) {
        if (!is_changed_function(&comparison->pairs.items[i]))
            continue;
        reach[i] = REACH_NONE;
        VECTOR_PUSH(&arena, &changed, i);
    }
    if (changed.count == 0 || comparison->after->run_count == 0)
        return true;
    Survey survey = {.arena = &arena,
                     .comparison = comparison,
                     .reach = reach,
                     .seen = ARENA_ARRAY(&arena, Reached, comparison->pairs.count),
                     .error = error};
    for (uint32_t i = 0; i < comparison->after->run_count; i++)
        if (!note_profile(&survey, &comparison->after->runs[i]))
            return false;
    for (uint32_t i = 0; i < changed.count; i++) {
        const uint32_t pair = changed.items[i];
        if (!note_function(&survey, &comparison->pairs.items[pair], &survey.seen[pair]))
            return false;
    }
    for (uint32_t i = 0; i < changed.count; i++) {
        const uint32_t pair = changed.items[i];
        reach[pair] = conclude(&survey, &comparison->pairs.items[pair], &survey.seen[pair]);
    }
    return true;
}
