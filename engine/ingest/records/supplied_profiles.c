/* supplied_profiles.c: reads the record `profile`. */
#include "engine/ingest/records/supplied_profiles.h"

#include <inttypes.h>

/* "Float64 all 40 times", or "Int64 once, Float64 39 times" */
static bool read_types(RecordReader *reader, SuppliedProfiles *run, json_t *types,
                       uint32_t *index) {
    if (!types)
        return true;
    if (!json_is_object(types))
        return record_fail(reader, "expected an object as 'types'");
    SCOPED(buffer_release) Buffer text = {0};
    for (void *at = json_object_iter(types); at; at = json_object_iter_next(types, at)) {
        uint64_t count = 0;
        if (!record_count(reader, types, json_object_iter_key(at), REQUIRED, &count))
            return false;
        buffer_format(&text, "%s%s ", text.length ? ", " : "", json_object_iter_key(at));
        if (count == 1)
            buffer_add_string(&text, "once");
        else
            buffer_format(&text, "%s%" PRIu64 " times", json_object_size(types) == 1 ? "all " : "",
                          count);
    }
    if (text.length)
        *index = interner_add_copy(run->arena, &run->texts, buffer_text(&text));
    return true;
}

typedef struct {
    StatementId statement;
    BlockId block;
    uint64_t count;
} Executed;

/* The cycles of a statement that names a callee are a library's, and the rest its own. */
static bool read_costs(RecordReader *reader, SuppliedProfiles *run, const json_t *entry,
                       Executed executed, FunctionProfile *profile) {
    Observation *seen = &profile->observations[executed.statement];
    uint64_t steps = executed.count, cycles = 0;
    Text callee = {0};
    if (!record_count(reader, entry, "steps", OPTIONAL, &steps) ||
        !record_count(reader, entry, "cycles", OPTIONAL, &cycles) ||
        !record_count(reader, entry, "allocations", OPTIONAL, &seen->allocations) ||
        !record_count(reader, entry, "bytes_allocated", OPTIONAL, &seen->bytes_allocated) ||
        !record_text(reader, entry, "callee", OPTIONAL, &callee))
        return false;
    profile->steps += steps;
    profile->allocations += seen->allocations;
    profile->bytes_allocated += seen->bytes_allocated;
    profile->estimate.cycles += cycles;
    profile->estimate.parts[callee.length ? COST_LIBRARY : COST_INSTRUCTIONS] += cycles;
    if (executed.block != NO_BLOCK)
        profile->block_cycles[executed.block] += cycles;
    if (callee.length && cycles)
        VECTOR_PUSH(run->arena, &profile->costs,
                    (StatementCost){executed.statement, COST_LIBRARY, cycles, executed.count,
                                    .callee = arena_copy_text(run->arena, callee)});
    return true;
}

static uint64_t bits_of(const json_t *number, ValueKind kind) {
    const double real = json_number_value(number);
    uint64_t bits = (uint64_t)json_integer_value(number);
    if (kind == VALUE_FLOAT)
        memcpy(&bits, &real, sizeof bits);
    return bits;
}

/* False if the values were not all numbers. */
static bool read_range(const json_t *entry, Observation *seen) {
    const json_t *least = json_object_get(entry, "least"),
                 *greatest = json_object_get(entry, "greatest");
    if (!json_is_number(least) || !json_is_number(greatest))
        return false;
    seen->kind = json_is_integer(least) && json_is_integer(greatest) ? VALUE_INTEGER : VALUE_FLOAT;
    seen->first = seen->least = bits_of(least, seen->kind);
    seen->last = seen->greatest = bits_of(greatest, seen->kind);
    seen->constant = seen->least == seen->greatest;
    return true;
}

static bool read_observation(RecordReader *reader, SuppliedProfiles *run, uint32_t item,
                             const json_t *entry, FunctionProfile *profile) {
    StatementId statement;
    uint64_t count = 0;
    Text first = {0}, last = {0};
    if (!record_statement(reader, json_object_get(entry, "statement"), item, &statement) ||
        !record_count(reader, entry, "count", REQUIRED, &count) ||
        !record_text(reader, entry, "first", OPTIONAL, &first) ||
        !record_text(reader, entry, "last", OPTIONAL, &last))
        return false;
    const BlockId block = reader->subject->listings[item]->statements[statement].block;
    if (block != NO_BLOCK && count > profile->block_counts[block])
        profile->block_counts[block] = count;
    Observation *seen = &profile->observations[statement];
    if (!read_costs(reader, run, entry, (Executed){statement, block, count}, profile))
        return false;
    if (!read_range(entry, seen) && first.bytes) {
        seen->kind = VALUE_TEXT;
        seen->first = seen->least = interner_add_copy(run->arena, &run->texts, first);
        seen->last = seen->greatest =
            last.bytes ? interner_add_copy(run->arena, &run->texts, last) : seen->first;
        seen->constant = count == 1 || json_is_true(json_object_get(entry, "constant"));
    }
    return read_types(reader, run, json_object_get(entry, "types"), &seen->types);
}

static bool read_edge(RecordReader *reader, uint32_t item, const json_t *entry,
                      FunctionProfile *profile) {
    const Listing *listing = reader->subject->listings[item];
    const json_t *count = json_array_get(entry, 2);
    StatementId from, to;
    if (!json_is_integer(count) || json_integer_value(count) < 0)
        return record_fail(reader, "expected [from, to, count] as an edge");
    if (!record_statement(reader, json_array_get(entry, 0), item, &from) ||
        !record_statement(reader, json_array_get(entry, 1), item, &to))
        return false;
    const BlockId source = listing->statements[from].block, target = listing->statements[to].block;
    if (source == NO_BLOCK || (source == target && to > from))
        return true;
    /* A throw may go where no edge does. */
    const ListingBlock *block = &listing->blocks[source];
    for (uint32_t edge = block->first_edge; edge < block->first_edge + block->edge_count; edge++) {
        if (listing->edges[edge] == target) {
            profile->edge_counts[edge] += (uint64_t)json_integer_value(count);
            break;
        }
    }
    return true;
}

bool supplied_profile_read(RecordReader *reader, SuppliedProfiles *run) {
    Arena *arena = run->arena;
    const json_t *statements, *edges;
    uint32_t item;
    if (!record_function(reader, "function", &item) ||
        !record_array(reader, "statements", &statements) || !record_array(reader, "edges", &edges))
        return false;
    if (handle_map_get(&run->profiled, item) != TABLE_NONE)
        return record_fail(reader, "the run has a profile of this function already");
    const Listing *listing = reader->subject->listings[item];
    FunctionProfile profile = {.function = record_function_name(reader->subject, item),
                               .calls = 1,
                               .block_counts = ARENA_ARRAY(arena, uint64_t, listing->block_count),
                               .block_cycles = ARENA_ARRAY(arena, uint64_t, listing->block_count),
                               .edge_counts = ARENA_ARRAY(arena, uint64_t, listing->edge_count),
                               .observations =
                                   ARENA_ARRAY(arena, Observation, listing->statement_count),
                               .block_count = listing->block_count,
                               .edge_count = listing->edge_count,
                               .statement_count = listing->statement_count};
    handle_map_set(arena, &run->profiled, item, 0);
    for (StatementId i = 0; i < listing->statement_count; i++)
        profile.observations[i].types = UINT32_MAX;
    for (size_t i = 0; i < json_array_size(statements); i++)
        if (!read_observation(reader, run, item, json_array_get(statements, i), &profile))
            return false;
    for (size_t i = 0; i < json_array_size(edges); i++)
        if (!read_edge(reader, item, json_array_get(edges, i), &profile))
            return false;
    if (!record_count(reader, reader->record, "calls", OPTIONAL, &profile.calls))
        return false;
    VECTOR_PUSH(arena, &run->functions, profile);
    return true;
}
