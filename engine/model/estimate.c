/* estimate.c: estimates, named and packed. */
#include "engine/model/estimate.h"

#include "engine/model/run_packing.h"

#define AS_NAME(name, member) name,
const char *const estimate_figure_names[ESTIMATE_FIGURE_COUNT] = {ESTIMATE_FIGURES(AS_NAME)};

const char *const cost_part_names[COST_PART_COUNT] = {
    "instructions", "latency", "atomics", "memory", "branches", "library", "system calls"};

void estimate_add(Estimate *sum, const Estimate *term) {
    for (size_t i = 0; i < ESTIMATE_FIGURE_COUNT; i++)
        sum->figures[i] += term->figures[i];
}

void estimate_pack(const Estimate *estimate, Buffer *out) {
    for (size_t i = 0; i < ESTIMATE_FIGURE_COUNT; i++)
        pack_unsigned(out, estimate->figures[i]);
}

Estimate estimate_unpack(Unpacker *unpacker) {
    Estimate estimate;
    for (size_t i = 0; i < ESTIMATE_FIGURE_COUNT; i++)
        estimate.figures[i] = unpack_unsigned(unpacker);
    return estimate;
}

void statement_costs_pack(const StatementCostList *costs, Buffer *out) {
    pack_unsigned(out, costs->count);
    for (uint32_t i = 0; i < costs->count; i++) {
        const StatementCost *cost = &costs->items[i];
        pack_unsigned(out, cost->statement);
        pack_unsigned(out, cost->part);
        pack_unsigned(out, cost->cycles);
        pack_unsigned(out, cost->events);
        pack_unsigned(out, cost->deep_misses);
        pack_text(out, cost->callee);
        pack_unsigned(out, cost->is_unknown);
    }
}

StatementCostList statement_costs_unpack(Arena *arena, Unpacker *unpacker) {
    StatementCostList costs;
    costs.count = costs.capacity = unpack_count(unpacker);
    costs.items = ARENA_ARRAY(arena, StatementCost, costs.count);
    for (uint32_t i = 0; i < costs.count; i++) {
        StatementCost *cost = &costs.items[i];
        cost->statement = (StatementId)unpack_below(unpacker, NO_STATEMENT);
        cost->part = (CostPart)unpack_below(unpacker, COST_PART_COUNT);
        cost->cycles = unpack_unsigned(unpacker);
        cost->events = unpack_unsigned(unpacker);
        cost->deep_misses = unpack_unsigned(unpacker);
        cost->callee = unpack_text(unpacker);
        cost->is_unknown = unpack_below(unpacker, 2);
    }
    return costs;
}
