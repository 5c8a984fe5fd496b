/* rewrites.c: each function is tallied on a worker, and the tallies are added up in order. */
#include "engine/compare/rewrites.h"

#include <stdlib.h>

#include "engine/base/workers.h"
#include "engine/compare/rewrite_patterns.h"

/* Rewrites, with what it takes to add to them. */
typedef struct {
    Arena *arena;
    Rewrites sums;
    Interner stages, opcodes, patterns;
} RewriteTally;

static StageTotals *totals_of(RewriteTally *tally, Text stage) {
    const uint32_t index = interner_add(tally->arena, &tally->stages, stage);
    if (index == tally->sums.stages.count)
        VECTOR_PUSH(tally->arena, &tally->sums.stages, (StageTotals){stage});
    return &tally->sums.stages.items[index];
}

static OpcodeCount *opcode_named(RewriteTally *tally, Text name) {
    const uint32_t index = interner_add_copy(tally->arena, &tally->opcodes, name);
    if (index == tally->sums.opcodes.count)
        VECTOR_PUSH(tally->arena, &tally->sums.opcodes,
                    (OpcodeCount){tally->opcodes.texts.items[index]});
    return &tally->sums.opcodes.items[index];
}

static Rewrite *rewrite_named(RewriteTally *tally, Text pattern) {
    const uint32_t index = interner_add_copy(tally->arena, &tally->patterns, pattern);
    if (index == tally->sums.rewrites.count)
        VECTOR_PUSH(tally->arena, &tally->sums.rewrites,
                    (Rewrite){tally->patterns.texts.items[index]});
    return &tally->sums.rewrites.items[index];
}

/* The cycles that hold a vector instruction outside the cycles within them. */
static int64_t count_vector_loops(Arena *arena, const Listing *listing,
                                  const Annotations *annotations) {
    bool *has_vectors = ARENA_ARRAY(arena, bool, annotations->cycle_count);
    int64_t count = 0;
    for (const Statement *statement = listing->statements;
         statement < listing->statements + listing->statement_count; statement++) {
        const CycleId cycle = statement->block < annotations->block_count
                                  ? annotations->blocks[statement->block].cycle
                                  : NO_CYCLE;
        if (cycle == NO_CYCLE || !(statement->traits & TRAIT_VECTOR) || has_vectors[cycle])
            continue;
        has_vectors[cycle] = true;
        count++;
    }
    return count;
}

static int64_t count_inlined_calls(Arena *arena, const Listing *listing) {
    HandleMap calls = {0};
    for (uint32_t i = 0; i < listing->place_count; i++)
        if (listing->places[i].inlined_at != NO_PLACE)
            handle_map_set(arena, &calls, listing->places[i].inlined_at, 0);
    return calls.count;
}

static bool tally_side(RewriteTally *tally, const Snapshot *snapshot, Side side, ItemRef item,
                       const Listing *listing, Error *error) {
    Annotations annotations;
    if (!item.item)
        return true;
    if (!snapshot_annotations(snapshot, tally->arena, item, &annotations, error))
        return false;
    StageTotals *totals = totals_of(tally, item.file->stage.name);
    totals->instructions[side] += item.item->metrics.values[METRIC_INSTRUCTIONS];
    totals->vector_loops[side] += count_vector_loops(tally->arena, listing, &annotations);
    totals->inlined_calls[side] += count_inlined_calls(tally->arena, listing);
    for (StatementId i = 0; i < listing->statement_count; i++) {
        const Text opcode = listed_opcode(listing, listing->statements[i].line);
        if (opcode.length)
            opcode_named(tally, opcode)->counts[side]++;
    }
    return true;
}

static void tally_rows(RewriteTally *tally, const ItemPair *pair, const ListingDiff *diff) {
    const Text *patterns = rewrite_patterns(tally->arena, diff);
    for (uint32_t i = 0; i < diff->row_count; i++) {
        const DiffRow *row = &diff->rows[i];
        if (!patterns[i].length)
            continue;
        Rewrite *rewrite = rewrite_named(tally, patterns[i]);
        if (rewrite->lines++)
            continue;
        rewrite->functions = 1;
        rewrite->pair = pair;
        rewrite->is_of_facts = row->weight == WEIGHT_FACT;
        rewrite->statement =
            row->after == NO_LINE ? NO_STATEMENT : diff->after.listing.lines[row->after].statement;
        rewrite->example[SIDE_BEFORE] =
            line_quote(tally->arena, &diff->before.listing, row->before);
        rewrite->example[SIDE_AFTER] = line_quote(tally->arena, &diff->after.listing, row->after);
    }
}

typedef struct {
    Arena arena;
    RewriteTally tally;
} FunctionTally;

typedef struct {
    const Comparison *comparison;
    FunctionTally *functions; /* by pair */
    RewriteTally whole;
} Census;

static bool tally_function(void *context, size_t index, Error *error) {
    const Census *census = context;
    const Comparison *comparison = census->comparison;
    const ItemPair *pair = &comparison->pairs.items[index];
    const ModulePair *module = &comparison->modules.items[pair->module];
    RewriteTally *tally = &census->functions[index].tally;
    tally->arena = &census->functions[index].arena;
    if (pair_item(pair).item->kind != ITEM_FUNCTION || !module->before || !module->after ||
        module->unreadable || module->after->derived)
        return true;
    ListingDiff diff;
    if (!comparison_diff(comparison, tally->arena, pair, &diff, error))
        return false;
    if (pair->status == STATUS_FACTS || pair->status == STATUS_CHANGED)
        tally_rows(tally, pair, &diff);
    return tally_side(tally, comparison->before, SIDE_BEFORE, pair->before, &diff.before.listing,
                      error) &&
           tally_side(tally, comparison->after, SIDE_AFTER, pair->after, &diff.after.listing,
                      error);
}

static void add_rewrite(RewriteTally *whole, const Rewrite *part) {
    Rewrite *sum = rewrite_named(whole, part->pattern);
    if (!sum->lines) {
        sum->pair = part->pair;
        sum->statement = part->statement;
        sum->is_of_facts = part->is_of_facts;
        for (Side side = 0; side < SIDE_COUNT; side++)
            sum->example[side] = arena_copy_text(whole->arena, part->example[side]);
    }
    sum->lines += part->lines;
    sum->functions++;
    whole->sums.lines += part->lines;
}

static bool add_function(void *context, size_t index, Error *error) {
    (void)error;
    Census *census = context;
    const Rewrites *part = &census->functions[index].tally.sums;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        for (uint32_t i = 0; i < part->stages.count; i++) {
            StageTotals *totals = totals_of(&census->whole, part->stages.items[i].stage);
            totals->instructions[side] += part->stages.items[i].instructions[side];
            totals->vector_loops[side] += part->stages.items[i].vector_loops[side];
            totals->inlined_calls[side] += part->stages.items[i].inlined_calls[side];
        }
        for (uint32_t i = 0; i < part->opcodes.count; i++)
            opcode_named(&census->whole, part->opcodes.items[i].name)->counts[side] +=
                part->opcodes.items[i].counts[side];
    }
    for (uint32_t i = 0; i < part->rewrites.count; i++)
        add_rewrite(&census->whole, &part->rewrites.items[i]);
    arena_release(&census->functions[index].arena);
    return true;
}

static void census_release(Census *census) {
    for (uint32_t i = 0; i < census->comparison->pairs.count; i++)
        arena_release(&census->functions[i].arena);
}

static int compare_rewrites(const void *left, const void *right) {
    const Rewrite *a = left, *b = right;
    return a->lines != b->lines ? (a->lines < b->lines) - (a->lines > b->lines)
                                : text_compare(a->pattern, b->pattern);
}

static int compare_opcodes(const void *left, const void *right) {
    const OpcodeCount *a = left, *b = right;
    const int64_t first = llabs(a->counts[SIDE_AFTER] - a->counts[SIDE_BEFORE]),
                  second = llabs(b->counts[SIDE_AFTER] - b->counts[SIDE_BEFORE]);
    return first != second ? (first < second) - (first > second) : text_compare(a->name, b->name);
}

bool rewrites_find(Arena *arena, const Comparison *comparison, unsigned threads, Rewrites *found,
                   Error *error) {
    enum { FUNCTIONS_AHEAD = 16 };
    SCOPED(census_release)
    Census census = {
        comparison, ARENA_ARRAY(arena, FunctionTally, comparison->pairs.count), {arena}};
    const Jobs jobs = {.context = &census,
                       .count = comparison->pairs.count,
                       .threads = threads,
                       .window = FUNCTIONS_AHEAD,
                       .produce = tally_function,
                       .consume = add_function};
    if (!workers_run(&jobs, error))
        return false;
    *found = census.whole.sums;
    VECTOR_SORT(&found->rewrites, compare_rewrites);
    VECTOR_SORT(&found->opcodes, compare_opcodes);
    return true;
}
