/* observed.c: merging the profiles of several cases. */
#include "report/site/observed.h"

enum { LONGEST_TYPES = 200 };

static double real_of(uint64_t bits) {
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

static bool is_less(ValueKind kind, uint64_t left, uint64_t right) {
    switch (kind) {
    case VALUE_FLOAT: return real_of(left) < real_of(right);
    case VALUE_INTEGER: return (int64_t)left < (int64_t)right;
    default: return left < right;
    }
}

static void merge_types(Arena *arena, ObservedValue *value, Text types) {
    if (value->types.length >= LONGEST_TYPES)
        return;
    const char *separator = value->types.length ? "; " : "";
    value->types =
        arena_format(arena, "%.*s%s%.*s", TEXT_FORMAT(value->types), separator, TEXT_FORMAT(types));
}

static void merge_value(Arena *arena, ObservedValue *value, const Observation *seen,
                        const Text *texts) {
    if (seen->types != UINT32_MAX)
        merge_types(arena, value, texts[seen->types]);
    value->allocations += seen->allocations;
    value->bytes_allocated += seen->bytes_allocated;
    if (seen->kind == VALUE_NONE)
        return;
    if (value->kind == VALUE_NONE) { /* the first case to reach the statement */
        value->kind = seen->kind;
        value->least = seen->least;
        value->greatest = seen->greatest;
        value->constant = true;
        if (seen->kind == VALUE_TEXT)
            value->first = arena_copy_text(arena, texts[seen->first]);
    }
    if (value->kind != seen->kind)
        return;
    if (seen->kind == VALUE_TEXT) {
        value->last = arena_copy_text(arena, texts[seen->last]);
        if (!seen->constant || !text_equal(value->first, value->last))
            value->constant = false;
        return;
    }
    if (!seen->constant || seen->least != value->least)
        value->constant = false;
    if (is_less(seen->kind, seen->least, value->least))
        value->least = seen->least;
    if (is_less(seen->kind, value->greatest, seen->greatest))
        value->greatest = seen->greatest;
}

static Observed *observed_new(Arena *arena, const FunctionProfile *function) {
    Observed *observed = ARENA_NEW(arena, Observed);
    *observed = (Observed){
        .block_counts = ARENA_ARRAY(arena, uint64_t, function->block_count),
        .block_cycles = ARENA_ARRAY(arena, uint64_t, function->block_count),
        .edge_counts = ARENA_ARRAY(arena, uint64_t, function->edge_count),
        .values = ARENA_ARRAY(arena, ObservedValue, function->statement_count),
        .block_count = function->block_count,
        .edge_count = function->edge_count,
        .statement_count = function->statement_count,
    };
    return observed;
}

static uint64_t cost_key(StatementId statement, CostPart part) {
    return (uint64_t)statement * COST_PART_COUNT + part;
}

static void merge_cost(Arena *arena, Observed *observed, const StatementCost *cost) {
    const uint64_t key = cost_key(cost->statement, cost->part);
    if (handle_map_get(&observed->cost_numbers, key) == TABLE_NONE) {
        handle_map_set(arena, &observed->cost_numbers, key, observed->costs.count);
        VECTOR_PUSH(arena, &observed->costs, (StatementCost){cost->statement, cost->part});
    }
    StatementCost *sum = &observed->costs.items[handle_map_get(&observed->cost_numbers, key)];
    sum->cycles += cost->cycles;
    sum->events = cost->part == COST_LATENCY ? GREATER(sum->events, cost->events)
                                             : sum->events + cost->events;
    sum->deep_misses += cost->deep_misses;
    sum->is_unknown |= cost->is_unknown;
}

void observed_add(Arena *arena, Observed **observed, uint32_t run, const FunctionProfile *function,
                  const Text *texts) {
    if (!*observed)
        *observed = observed_new(arena, function);
    Observed *sum = *observed;
    sum->steps += function->steps;
    sum->cycles += function->estimate.cycles;
    for (uint32_t i = 0;
         function->block_cycles && i < LESSER(sum->block_count, function->block_count); i++)
        sum->block_cycles[i] += function->block_cycles[i];
    for (uint32_t i = 0; i < function->costs.count; i++)
        merge_cost(arena, sum, &function->costs.items[i]);
    /* A profile from a plugin need not have the sizes that the first one had. */
    for (uint32_t i = 0; i < LESSER(sum->block_count, function->block_count); i++)
        sum->block_counts[i] += function->block_counts[i];
    for (uint32_t i = 0; i < LESSER(sum->edge_count, function->edge_count); i++)
        sum->edge_counts[i] += function->edge_counts[i];
    for (uint32_t i = 0; i < LESSER(sum->statement_count, function->statement_count); i++)
        merge_value(arena, &sum->values[i], &function->observations[i], texts);
    const Visit visit = {.run = run,
                         .calls = function->calls,
                         .steps = function->steps,
                         .cycles = function->estimate.cycles};
    VECTOR_PUSH(arena, &sum->visits, visit);
}

static void spell_number(ValueKind kind, uint64_t bits, Buffer *out) {
    if (kind == VALUE_FLOAT)
        buffer_format(out, "%.6g", real_of(bits));
    else
        buffer_add_signed(out, (int64_t)bits);
}

/* An address means nothing outside its run, so only whether it was null is told. */
static const char *pointer_phrase(const ObservedValue *value) {
    if (!value->greatest)
        return "null";
    return value->least ? "non-null" : "null at times";
}

void observed_spell(const ObservedValue *value, Buffer *out) {
    if (value->types.length)
        buffer_format(out, "was %.*s", TEXT_FORMAT(value->types));
    if (value->kind == VALUE_NONE)
        return;
    if (value->types.length)
        buffer_add_string(out, ": ");
    if (value->kind == VALUE_POINTER) {
        buffer_add_string(out, pointer_phrase(value));
    } else if (value->kind == VALUE_TEXT) {
        if (value->constant || text_equal(value->first, value->last))
            buffer_format(out, "%.*s%s", TEXT_FORMAT(value->first),
                          value->constant ? "" : " at first and last");
        else
            buffer_format(out, "first %.*s, last %.*s", TEXT_FORMAT(value->first),
                          TEXT_FORMAT(value->last));
    } else {
        spell_number(value->kind, value->least, out);
        if (value->constant)
            return;
        buffer_add_string(out, value->kind == VALUE_FLOAT ? " .. " : "..");
        spell_number(value->kind, value->greatest, out);
    }
}

static void spell_share(uint64_t events, uint64_t runs, Buffer *out) {
    const double percent = 100 * LESSER((double)events / (double)runs, 1);
    buffer_format(out, percent < 1 ? "%.1f%%" : "%.0f%%", percent);
}

static void spell_cost(const StatementCost *cost, uint64_t runs, Buffer *out) {
    switch (cost->part) {
    case COST_MEMORY:
        buffer_add_string(out, "misses L1 ");
        spell_share(cost->events, runs, out);
        if (cost->deep_misses) {
            buffer_add_string(out, ", L2 ");
            spell_share(cost->deep_misses, runs, out);
        }
        break;
    case COST_BRANCHES:
        buffer_add_string(out, "mispredicted ");
        spell_share(cost->events, runs, out);
        break;
    case COST_LATENCY:
        buffer_add_string(out, cost->events ? "slowest of a chain of " : "slow");
        if (cost->events)
            buffer_add_count(out, cost->events, "cycle");
        break;
    case COST_SYSTEM_CALLS: buffer_add_count(out, cost->events, "system call"); break;
    case COST_ATOMICS: buffer_add_string(out, "atomic"); break;
    default:
        if (cost->is_unknown)
            buffer_add_string(out, "cost not known");
        else
            buffer_add_count(out, cost->cycles / runs, "cycle");
    }
}

void observed_spell_costs(const Observed *observed, StatementId statement, uint64_t runs,
                          Buffer *out) {
    enum { LEAST_SHARE = 50 }; /* one in so many of the function's cycles */
    if (statement < observed->statement_count && observed->values[statement].allocations) {
        buffer_add_count(out, observed->values[statement].allocations, "allocation");
        buffer_add_string(out, " of ");
        buffer_add_count(out, observed->values[statement].bytes_allocated, "byte");
    }
    for (CostPart part = 0; part < COST_PART_COUNT; part++) {
        const uint32_t number = handle_map_get(&observed->cost_numbers, cost_key(statement, part));
        if (number == TABLE_NONE ||
            observed->costs.items[number].cycles < observed->cycles / LEAST_SHARE)
            continue;
        buffer_add_string(out, out->length ? "; " : "");
        spell_cost(&observed->costs.items[number], runs, out);
    }
}

const uint8_t *observed_heat(Arena *arena, const Observed *observed) {
    const uint64_t *counts = observed->cycles ? observed->block_cycles : observed->block_counts;
    uint64_t most = 0;
    for (BlockId block = 0; block < observed->block_count; block++)
        most = GREATER(most, counts[block]);
    uint8_t *heat = ARENA_ARRAY(arena, uint8_t, observed->block_count);
    for (BlockId block = 0; block < observed->block_count; block++) {
        if (observed->block_counts[block] <= 1)
            continue;
        for (int shift = 7; shift > 0; shift -= 2)
            if (counts[block] > most >> shift)
                heat[block]++;
    }
    return heat;
}
