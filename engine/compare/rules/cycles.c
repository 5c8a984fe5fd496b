/* cycles.c: puts into words why a case takes more cycles. */
#include "engine/compare/rules/shares.h"
#include "engine/listing/names.h"

enum { MOST_NAMED = 3 };

/* ---- Finding the place */

static int64_t growth_of_part(const Estimate *before, const Estimate *after, CostPart part) {
    return (int64_t)((after ? after->parts[part] : 0) - (before ? before->parts[part] : 0));
}

static int64_t growth_in(const Share *share, CostPart part) {
    const FunctionProfile *before = share->profiles[SIDE_BEFORE],
                          *after = share->profiles[SIDE_AFTER];
    return growth_of_part(before ? &before->estimate : NULL, after ? &after->estimate : NULL, part);
}

/* By statement of the after side, the one that it was before; or NO_STATEMENT. */
static StatementId *find_partners(Arena *arena, const ListingDiff *diff) {
    StatementId *partners = arena_handle_array(arena, diff->after.listing.statement_count);
    for (uint32_t i = 0; i < diff->row_count; i++) {
        const DiffRow *row = &diff->rows[i];
        if (row->before == NO_LINE || row->after == NO_LINE)
            continue;
        const Line *line = &diff->after.listing.lines[row->after];
        if (line->kind == LINE_STATEMENT)
            partners[line->statement] = diff->before.listing.lines[row->before].statement;
    }
    return partners;
}

static void find_statement(Arena *arena, const ListingDiff *diff, CycleGrowth *growth) {
    const FunctionProfile *before = growth->share->profiles[SIDE_BEFORE];
    const FunctionProfile *after = growth->share->profiles[SIDE_AFTER];
    HandleMap earlier_costs = {0};
    for (uint32_t i = 0; before && i < before->costs.count; i++)
        if (before->costs.items[i].part == growth->part)
            handle_map_set(arena, &earlier_costs, before->costs.items[i].statement, i);
    const StatementId *partners = find_partners(arena, diff);
    int64_t most = 0;
    for (uint32_t i = 0; i < after->costs.count; i++) {
        const StatementCost *cost = &after->costs.items[i];
        if (cost->part != growth->part || cost->statement >= diff->after.listing.statement_count)
            continue;
        const uint32_t index = handle_map_get(&earlier_costs, partners[cost->statement]);
        const StatementCost *earlier = index == TABLE_NONE ? NULL : &before->costs.items[index];
        if (earlier && !text_equal(earlier->callee, cost->callee))
            earlier = NULL;
        const int64_t rise = (int64_t)(cost->cycles - (earlier ? earlier->cycles : 0));
        if (rise <= most)
            continue;
        most = rise;
        growth->cost = cost;
        growth->earlier = earlier;
    }
}

static bool find_grown_struct(Judge *judge, Arena *arena, CycleGrowth *growth) {
    const ItemPair *pair = growth->share->pair;
    if (!pair->before.item)
        return true;
    StructSizeList before, after;
    if (!snapshot_struct_sizes(judge->comparison->before, arena, pair->before.file, &before,
                               judge->error) ||
        !snapshot_struct_sizes(judge->comparison->after, arena, pair->after.file, &after,
                               judge->error))
        return false;
    /* Structs of several scopes may share a name, so each name stands for its largest. */
    HandleMap earlier = {0};
    for (uint32_t i = 0; i < before.count; i++) {
        const uint32_t known = handle_map_get(&earlier, hash_of(before.items[i].name, 0));
        if (known == TABLE_NONE || before.items[known].bytes < before.items[i].bytes)
            handle_map_set(arena, &earlier, hash_of(before.items[i].name, 0), i);
    }
    double most = 1;
    for (uint32_t i = 0; i < after.count; i++) {
        const uint32_t index = handle_map_get(&earlier, hash_of(after.items[i].name, 0));
        if (index == TABLE_NONE ||
            (double)after.items[i].bytes <= most * (double)before.items[index].bytes)
            continue;
        growth->structs[SIDE_BEFORE] = &before.items[index];
        growth->structs[SIDE_AFTER] = &after.items[i];
        most = (double)after.items[i].bytes / (double)GREATER(before.items[index].bytes, 1);
    }
    return true;
}

bool cycle_growth_find(Judge *judge, const JudgedCase *judged, const ShareList *shares,
                       CycleGrowth *growth) {
    const Estimate *before = &judged->before->costs.estimate,
                   *after = &judged->after->costs.estimate;
    *growth = (CycleGrowth){0};
    for (CostPart part = 0; part < COST_PART_COUNT; part++)
        if (growth_of_part(before, after, part) > growth_of_part(before, after, growth->part))
            growth->part = part;
    int64_t most = 0;
    for (uint32_t i = 0; i < shares->count; i++) {
        if (growth_in(&shares->items[i], growth->part) <= most ||
            !shares->items[i].pair->after.item)
            continue;
        growth->share = &shares->items[i];
        most = growth_in(growth->share, growth->part);
    }
    if (!growth->share)
        return true;
    ListingDiff diff;
    if (!comparison_diff(judge->comparison, judged->arena, growth->share->pair, &diff,
                         judge->error))
        return false;
    growth->listings[SIDE_BEFORE] = diff.before.listing;
    growth->listings[SIDE_AFTER] = diff.after.listing;
    find_statement(judged->arena, &diff, growth);
    return growth->part != COST_MEMORY || find_grown_struct(judge, judged->arena, growth);
}

/* ---- Words */

/* " at list.c:12"; empty if the statement has no line. */
static const char *say_where(Judge *judge, const Listing *listing, StatementId statement) {
    const uint32_t own = statement_own_place(listing, statement);
    if (own == NO_PLACE)
        return "";
    const Place *place = &listing->places[own];
    const Text file = listing->scopes[place->scope].file;
    return arena_format(judge->arena, " at %.*s:%u", TEXT_FORMAT(file), place->line).bytes;
}

/* The back end calls the library for some intrinsics and instructions, which name themselves. */
static Text name_callee(Judge *judge, const Listing *listing, const StatementCost *cost) {
    Text symbol = cost->callee;
    const Line *line = &listing->lines[listing->statements[cost->statement].line];
    for (uint32_t i = 0; !cost->callee.length && i < line->token_count; i++) {
        const Word *word = &listing->words[listing->tokens[line->first_token + i].word];
        if (word->word_class == WORD_OPCODE)
            symbol = word->text;
        if (word->word_class == WORD_SYMBOL) {
            symbol = word->symbol;
            break;
        }
    }
    if (!cost->callee.length && listing->statements[cost->statement].traits & TRAIT_CALL)
        return TEXT("memcpy"); /* of a struct that it passes by value */
    if (text_skip(&symbol, "llvm."))
        symbol = text_slice(symbol, 0, text_find(symbol, "."));
    return text_brief(judge->arena, name_qualified(judge->arena, symbol));
}

static double share_of_runs(const CycleGrowth *growth, Side side, uint64_t events) {
    const StatementCost *cost = side == SIDE_AFTER ? growth->cost : growth->earlier;
    const FunctionProfile *profile = growth->share->profiles[side];
    const BlockId block = growth->listings[side].statements[cost->statement].block;
    if (block >= profile->block_count || !profile->block_counts[block])
        return 0;
    return 100 * LESSER((double)events / (double)profile->block_counts[block], 1);
}

static bool are_copies(const Listing *listing, const StatementCost *one,
                       const StatementCost *other) {
    if (one->part != other->part || !text_equal(one->callee, other->callee))
        return false;
    if (other->statement >= listing->statement_count)
        return false;
    const Place *left = statement_place(listing, one->statement);
    const Place *right = statement_place(listing, other->statement);
    return one == other || (left && left == right);
}

/* The cost of the statement with that of its copies, which unrolling a loop makes. */
static StatementCost sum_copies(const CycleGrowth *growth, Side side) {
    const StatementCost *cost = side == SIDE_AFTER ? growth->cost : growth->earlier;
    StatementCost sum = {0};
    for (uint32_t i = 0; cost && i < growth->share->profiles[side]->costs.count; i++) {
        const StatementCost *other = &growth->share->profiles[side]->costs.items[i];
        if (!are_copies(&growth->listings[side], cost, other))
            continue;
        sum.cycles += other->cycles;
        sum.events += other->events;
    }
    return sum;
}

static const char *say_earlier_events(Judge *judge, const CycleGrowth *growth, uint64_t events) {
    const uint64_t earlier = sum_copies(growth, SIDE_BEFORE).events;
    if (earlier == 0 || earlier == events)
        return "";
    return arena_format(judge->arena, ", was %s", phrase_count((int64_t)earlier).text).bytes;
}

/* "The cache" is the second level, where that accounts for many of the misses. */
static void say_misses(const CycleGrowth *growth, const char *where, Buffer *out) {
    const StatementCost *cost = growth->cost, *earlier = growth->earlier;
    const uint32_t traits = growth->listings[SIDE_AFTER].statements[cost->statement].traits;
    const char *access = traits & TRAIT_LOAD ? "load" : traits & TRAIT_STORE ? "store" : "access";
    const bool is_deep = 4 * cost->deep_misses >= cost->events;
    const double share =
        share_of_runs(growth, SIDE_AFTER, is_deep ? cost->deep_misses : cost->events);
    const uint64_t earlier_misses = !earlier ? 0 : is_deep ? earlier->deep_misses : earlier->events;
    const double earlier_share = earlier ? share_of_runs(growth, SIDE_BEFORE, earlier_misses) : 0;
    if (earlier_misses && share < 1.25 * earlier_share) {
        buffer_format(out, "a cache miss of the %s%s now costs %s cycles, was %s", access, where,
                      phrase_count((int64_t)(cost->cycles / GREATER(cost->events, 1))).text,
                      phrase_count((int64_t)(earlier->cycles / GREATER(earlier->events, 1))).text);
        return;
    }
    buffer_format(out, "the %s%s now misses the %s %.*f%% of the time", access, where,
                  is_deep ? "cache" : "first-level cache", share < 1 ? 2 : 0, share);
    if (earlier)
        buffer_format(out, " (was %.0f%%)", earlier_share);
}

static void say_grown_struct(Judge *judge, const CycleGrowth *growth, Buffer *out) {
    const StructSize *was = growth->structs[SIDE_BEFORE], *now = growth->structs[SIDE_AFTER];
    if (now)
        buffer_format(out, ", as `%s` grew from %s to %s bytes", BRIEF(judge, now->name),
                      phrase_count((int64_t)was->bytes).text,
                      phrase_count((int64_t)now->bytes).text);
}

static void say_statement(Judge *judge, const CycleGrowth *growth, Buffer *out) {
    const Listing *listing = &growth->listings[SIDE_AFTER];
    const StatementCost *cost = growth->cost;
    const char *where = say_where(judge, listing, cost->statement);
    const StatementCost sum = sum_copies(growth, SIDE_AFTER);
    const Phrase events = phrase_count((int64_t)sum.events);
    const char *ending = plural_ending(sum.events);
    const char *earlier = say_earlier_events(judge, growth, sum.events);
    switch (growth->part) {
    case COST_LATENCY:
        if (cost->events)
            buffer_format(out,
                          "each iteration of the compiled loop waits %s cycle%s for a chain of "
                          "results, longest%s",
                          phrase_count((int64_t)cost->events).text, plural_ending(cost->events),
                          *where ? where : " in it");
        else
            buffer_format(out, "it waits for slow operations%s%s", *where ? ", longest" : "",
                          where);
        break;
    case COST_ATOMICS:
        buffer_format(out, "the atomic operation or fence%s runs %s time%s%s", where, events.text,
                      ending, earlier);
        break;
    case COST_MEMORY:
        say_misses(growth, where, out);
        say_grown_struct(judge, growth, out);
        break;
    case COST_BRANCHES:
        buffer_format(out, "the %s%s is now mispredicted %.0f%% of the time",
                      listing->statements[cost->statement].traits & TRAIT_CALL ? "indirect call"
                                                                               : "branch",
                      where, GREATER(share_of_runs(growth, SIDE_AFTER, cost->events), 1));
        break;
    case COST_LIBRARY:
        buffer_format(out, "`%s`%s is called %s time%s%s, for %s cycles each",
                      name_callee(judge, listing, cost).bytes, where, events.text, ending, earlier,
                      phrase_count((int64_t)(sum.cycles / GREATER(sum.events, 1))).text);
        break;
    default:
        buffer_format(out, "`%s`%s makes %s of them%s", name_callee(judge, listing, cost).bytes,
                      where, events.text, earlier);
    }
}

/* The first statement with a line, in the block that takes most cycles. */
static const char *say_hottest(Judge *judge, const CycleGrowth *growth) {
    const Listing *listing = &growth->listings[SIDE_AFTER];
    const FunctionProfile *profile = growth->share->profiles[SIDE_AFTER];
    StatementId hottest = NO_STATEMENT;
    uint64_t most = 0;
    for (StatementId id = 0; id < listing->statement_count; id++) {
        const BlockId block = listing->statements[id].block;
        if (block >= profile->block_count || profile->block_cycles[block] <= most ||
            !statement_place(listing, id))
            continue;
        most = profile->block_cycles[block];
        hottest = id;
    }
    return hottest == NO_STATEMENT ? "" : say_where(judge, listing, hottest);
}

void cycle_growth_explain(Judge *judge, const CycleGrowth *growth, Draft *draft) {
    if (!growth->share)
        return;
    draft->finding.part = text_of(cost_part_names[growth->part]);
    const FunctionProfile *before = growth->share->profiles[SIDE_BEFORE];
    const double cycles = (double)growth->share->profiles[SIDE_AFTER]->estimate.cycles;
    const double ratio =
        before && before->estimate.cycles ? cycles / (double)before->estimate.cycles : 0;
    SCOPED(buffer_release) Buffer sentence = {0};
    buffer_format(&sentence, "`%s` takes ", BRIEF(judge, growth->share->pair->after.item->display));
    if (ratio >= 2)
        buffer_format(&sentence, "%.1f times the cycles", ratio);
    else if (ratio >= 1.01)
        buffer_format(&sentence, "%.0f%% more cycles", 100 * (ratio - 1));
    else
        buffer_format(&sentence, "%s cycles", phrase_count((int64_t)cycles).text);
    buffer_format(&sentence, ", and the part that grew is %s", cost_part_names[growth->part]);
    if (growth->cost) {
        buffer_add_string(&sentence, ": ");
        say_statement(judge, growth, &sentence);
    } else {
        const char *where = say_hottest(judge, growth);
        buffer_format(&sentence, "%s%s", *where ? "; it is busiest" : "", where);
    }
    draft_explain(judge, draft, "%s.", buffer_string(&sentence));
}

/* ---- Functions that the table lacks */

typedef struct {
    Text symbol;
    int64_t growth;
} UnknownCallee;

static int compare_callees(const void *left, const void *right) {
    const UnknownCallee *a = left, *b = right;
    if (a->growth != b->growth)
        return a->growth > b->growth ? -1 : 1;
    return text_compare(a->symbol, b->symbol);
}

void unknown_calls_name(Judge *judge, const JudgedCase *judged, Draft *draft) {
    Interner symbols = {0};
    VECTOR(UnknownCallee) callees = {0};
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (uint32_t i = 0; i < judged->profiles[side].function_count; i++) {
            const StatementCostList *costs = &judged->profiles[side].functions[i].costs;
            for (uint32_t j = 0; j < costs->count; j++) {
                const StatementCost *cost = &costs->items[j];
                if (!cost->is_unknown)
                    continue;
                const uint32_t number = interner_add(judged->arena, &symbols, cost->callee);
                if (number == callees.count)
                    VECTOR_PUSH(judged->arena, &callees, (UnknownCallee){cost->callee});
                callees.items[number].growth +=
                    (side == SIDE_AFTER ? 1 : -1) * (int64_t)cost->events;
            }
        }
    VECTOR_SORT(&callees, compare_callees);
    uint32_t count = 0;
    while (count < LESSER(callees.count, MOST_NAMED) && callees.items[count].growth > 0)
        count++;
    SCOPED(buffer_release) Buffer list = {0};
    for (uint32_t i = 0; i < count; i++)
        buffer_format(&list, "%s`%s` (+%s)", list_separator(i, count),
                      BRIEF(judge, name_qualified(judged->arena, callees.items[i].symbol)),
                      phrase_count(callees.items[i].growth).text);
    if (count)
        draft_explain(judge, draft, "The new calls are of %s. Their work is not in the cycles.",
                      buffer_string(&list));
}
