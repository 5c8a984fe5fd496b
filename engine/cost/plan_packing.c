/* plan_packing.c: plans, packed. They lie only in a build's folder, and never in a store. A hash at
 * the start stands in for checking each index. */
#include "engine/cost/plan.h"
#include "engine/model/run_packing.h"

#define PLAN_VECTORS(X)                                                                            \
    X(blocks) X(regions) X(loop_entries) X(sites) X(charges) X(chains) X(links) X(inputs)

static void pack_items(const void *items, uint32_t count, size_t size, Buffer *out) {
    pack_unsigned(out, count);
    for (size_t i = 0; i < count * size / sizeof(uint32_t); i++)
        pack_handle(out, ((const uint32_t *)items)[i]);
}

static void *unpack_items(Arena *arena, Unpacker *unpacker, uint32_t *count, size_t size) {
    *count = unpack_count(unpacker);
    uint32_t *words = arena_zeroed_array(arena, *count, size);
    for (size_t i = 0; i < *count * size / sizeof *words; i++)
        words[i] = unpack_handle(unpacker, UINT32_MAX);
    return words;
}

void cost_plan_pack(const CostPlan *plan, Buffer *out) {
    SCOPED(buffer_release) Buffer packed = {0};
    pack_unsigned(&packed, plan->counter_count);
#define PACK(name)                                                                                 \
    pack_items(plan->name.items, plan->name.count, sizeof *plan->name.items, &packed);
    PLAN_VECTORS(PACK)
    pack_unsigned(out, hash_of(buffer_text(&packed), 0));
    buffer_add_text(out, buffer_text(&packed));
}

bool cost_plan_unpack(Arena *arena, Text blob, CostPlan *plan, Error *error) {
    Unpacker unpacker = {.rest = blob};
    const uint64_t hash = unpack_unsigned(&unpacker);
    unpacker.failed |= hash != hash_of(unpacker.rest, 0);
    *plan = (CostPlan){.counter_count = (uint32_t)unpack_unsigned(&unpacker)};
#define UNPACK(name)                                                                               \
    plan->name.items = unpack_items(arena, &unpacker, &plan->name.count, sizeof *plan->name.items);
    PLAN_VECTORS(UNPACK)
    return unpack_end(&unpacker, "plan of costs", error);
}
