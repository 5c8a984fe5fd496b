/* gpu_facts.c: those facts in words, and in a blob. */
#include "engine/model/gpu_facts.h"

const char *const memory_space_names[SPACE_COUNT] = {"unknown", "global", "shared", "local",
                                                     "constant"};
const char *const address_spread_names[SPREAD_COUNT] = {"unknown", "uniform", "stride", "pattern",
                                                        "run-time stride"};

static void spell_cost(const GpuFacts *facts, Buffer *out) {
    const bool is_bound = facts->spread == SPREAD_RUN_TIME_STRIDE;
    if (facts->space == SPACE_GLOBAL) {
        buffer_add_string(out, is_bound ? ", up to " : ", ");
        buffer_add_count(out, facts->cost, "sector");
        if (facts->cost > facts->least_cost)
            buffer_format(out, " where %u would do", facts->least_cost);
    } else if (facts->cost > 1) {
        buffer_format(out, ", %s%u-way bank conflict", is_bound ? "at least a " : "", facts->cost);
    } else if (!is_bound) {
        buffer_add_string(out, ", no bank conflict");
    }
}

void gpu_facts_spell(const GpuFacts *facts, Buffer *out) {
    if (facts->operation == GPU_BRANCH && facts->split == SPLIT_INTERLEAVED)
        buffer_add_string(out, "neighbouring lanes part");
    if (!gpu_facts_are_of_access(facts) || facts->spread == SPREAD_UNKNOWN)
        return;
    if (facts->spread == SPREAD_STRIDE)
        buffer_format(out, "stride %d", facts->stride);
    else if (facts->spread == SPREAD_UNIFORM)
        buffer_add_string(out, "one address");
    else
        buffer_add_string(out, address_spread_names[facts->spread]);
    if (facts->cost && facts->spread != SPREAD_UNIFORM)
        spell_cost(facts, out);
}

void gpu_facts_pack(const GpuFacts *facts, Buffer *out) {
    pack_unsigned(out, facts->operation);
    if (facts->operation == GPU_BRANCH)
        pack_unsigned(out, facts->split);
    if (!gpu_facts_are_of_access(facts))
        return;
    const uint8_t small[] = {facts->space, facts->spread,    facts->caching,
                             facts->width, facts->is_vector, facts->is_unordered,
                             facts->cost,  facts->least_cost};
    for (size_t i = 0; i < COUNT_OF(small); i++)
        pack_unsigned(out, small[i]);
    pack_signed(out, facts->stride);
}

static uint8_t unpack_below(Unpacker *unpacker, unsigned limit) {
    const uint64_t number = unpack_unsigned(unpacker);
    unpacker->failed |= number >= limit;
    return number < limit ? (uint8_t)number : 0;
}

GpuFacts gpu_facts_unpack(Unpacker *unpacker) {
    GpuFacts facts = {.operation = unpack_below(unpacker, GPU_OPERATION_COUNT)};
    if (facts.operation == GPU_BRANCH)
        facts.split = unpack_below(unpacker, SPLIT_COUNT);
    if (!gpu_facts_are_of_access(&facts))
        return facts;
    facts.space = unpack_below(unpacker, SPACE_COUNT);
    facts.spread = unpack_below(unpacker, SPREAD_COUNT);
    facts.caching = unpack_below(unpacker, CACHING_COUNT);
    facts.width = unpack_below(unpacker, UINT8_MAX + 1);
    facts.is_vector = unpack_below(unpacker, 2);
    facts.is_unordered = unpack_below(unpacker, 2);
    facts.cost = unpack_below(unpacker, UINT8_MAX + 1);
    facts.least_cost = unpack_below(unpacker, UINT8_MAX + 1);
    facts.stride = (int32_t)unpack_signed(unpacker);
    return facts;
}
