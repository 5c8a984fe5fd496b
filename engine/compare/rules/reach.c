/* reach.c: the rule not-reached: changed code that no case runs, at any stage, on its own or
 * inlined in a caller. */
#include "engine/compare/rules/rules.h"
#include "engine/listing/names.h"

typedef struct {
    bool watched;    /* it changed, and cases could run it */
    uint64_t source; /* a hash of the source function, or 0 */
    bool *ran;       /* by block; NULL if no case entered it */
    uint32_t block_count;
} Reached;

typedef struct {
    Arena *arena;
    Reached *seen;     /* by pair */
    HandleMap reached; /* hashes of functions' keys and of source functions */
} Reach;

static uint64_t function_key(ItemRef item) {
    return hash_of(item.item->key, hash_of(item.file->module, 0));
}

static uint64_t source_key(const Scope *scope) {
    return hash_of(scope->name, hash_of(scope->file, scope->line));
}

static bool note_profile(Judge *judge, Reach *reach, const RunSummary *run) {
    SCOPED(arena_release) Arena arena = {0};
    RunProfile profile;
    if (!snapshot_profile(judge->comparison->after, &arena, run, &profile, judge->error))
        return false;
    for (uint32_t i = 0; i < profile.function_count; i++) {
        const FunctionProfile *function = &profile.functions[i];
        const ItemPair *pair = comparison_find(judge->comparison, SIDE_AFTER, function->function);
        if (!pair)
            continue;
        Reached *seen = &reach->seen[pair - judge->comparison->pairs.items];
        if (!seen->watched)
            continue;
        if (!seen->ran) {
            seen->ran = ARENA_ARRAY(reach->arena, bool, function->block_count);
            seen->block_count = function->block_count;
        }
        for (BlockId block = 0; block < LESSER(function->block_count, seen->block_count); block++)
            seen->ran[block] |= function->block_counts[block] > 0;
    }
    return true;
}

/* A function that only lost lines, or whose constants changed, is reached if it ran at all. */
static void note_changes(Reach *reach, const ItemPair *pair, const ListingDiff *diff,
                         const Reached *seen) {
    const Listing *listing = &diff->after.listing;
    bool reached = false, has_changed_statement = false;
    for (const DiffRow *row = diff->rows; row < diff->rows + diff->row_count; row++) {
        if (row->weight != WEIGHT_CODE || row->after == NO_LINE)
            continue;
        const Line *line = &listing->lines[row->after];
        if (line->statement == NO_STATEMENT)
            continue;
        has_changed_statement = true;
        if (line->block < seen->block_count && !seen->ran[line->block])
            continue;
        reached = true;
        for (uint32_t place = listing->statements[line->statement].place; place != NO_PLACE;
             place = listing->places[place].inlined_at)
            handle_map_set(reach->arena, &reach->reached,
                           source_key(&listing->scopes[listing->places[place].scope]), 0);
    }
    if (reached || !has_changed_statement)
        handle_map_set(reach->arena, &reach->reached, function_key(pair->after), 0);
}

static bool note_function(Judge *judge, Reach *reach, const ItemPair *pair, Reached *seen) {
    SCOPED(arena_release) Arena arena = {0};
    ListingDiff diff;
    if (seen->ran) {
        if (!comparison_diff(judge->comparison, &arena, pair, &diff, judge->error))
            return false;
        note_changes(reach, pair, &diff, seen);
    } else if (!snapshot_listing(judge->comparison->after, &arena, pair->after, &diff.after.listing,
                                 judge->error)) {
        return false;
    }
    if (diff.after.listing.scope_count)
        seen->source = source_key(&diff.after.listing.scopes[0]);
    return true;
}

static void report_unreached(Judge *judge, const Reach *reach, const ItemPair *pair,
                             const Reached *seen) {
    if (handle_map_get(&reach->reached, function_key(pair->after)) != TABLE_NONE)
        return;
    if (handle_map_get(&reach->reached, seen->source) != TABLE_NONE)
        return;
    /* Julia's cases run at the stages before its LLVM IR. */
    if (!seen->ran && name_looks_generated(pair->after.item->symbol))
        return;
    Draft draft = draft_about_function(judge, RULE_NOT_REACHED, pair->after);
    draft.origin = pair->after.file->module;
    draft.inherited = true;
    draft_submit(judge, &draft, "%s changed, and no case reaches %s.",
                 BRIEF(judge, draft.finding.display), seen->ran ? "the changed code" : "it");
}

static bool is_watched(const Comparison *comparison, const ItemPair *pair) {
    if (pair->status != STATUS_CHANGED || pair->after.item->kind != ITEM_FUNCTION)
        return false;
    const FileSummary *file = pair->after.file;
    if (!file->stage.format->runs_in_vm || file->derived)
        return false;
    /* Under a new toolchain nearly every function changes. */
    return !comparison->modules.items[pair->module].toolchain_changed;
}

bool check_reach(Judge *judge) {
    const Comparison *comparison = judge->comparison;
    SCOPED(arena_release) Arena arena = {0};
    Reach reach = {.arena = &arena, .seen = ARENA_ARRAY(&arena, Reached, comparison->pairs.count)};
    HandleVector watched = {0};
    for (uint32_t i = 0; i < comparison->pairs.count; i++) {
        reach.seen[i].watched = is_watched(comparison, &comparison->pairs.items[i]);
        if (reach.seen[i].watched)
            VECTOR_PUSH(&arena, &watched, i);
    }
    if (watched.count == 0)
        return true;
    for (uint32_t i = 0; i < comparison->after->run_count; i++)
        if (!note_profile(judge, &reach, &comparison->after->runs[i]))
            return false;
    for (uint32_t i = 0; comparison->after->run_count && i < watched.count; i++) {
        const uint32_t pair = watched.items[i];
        if (!note_function(judge, &reach, &comparison->pairs.items[pair], &reach.seen[pair]))
            return false;
    }
    for (uint32_t i = 0; i < watched.count; i++) {
        const uint32_t pair = watched.items[i];
        report_unreached(judge, &reach, &comparison->pairs.items[pair], &reach.seen[pair]);
    }
    return true;
}
