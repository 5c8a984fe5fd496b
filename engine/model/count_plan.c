/* count_plan.c: plans, packed. They lie only in a build's folder, and never in a store. */
#include "engine/model/count_plan.h"

#include "engine/model/run_packing.h"

static void pack_counted_function(const CountedFunction *function, Buffer *out) {
    pack_unsigned(out, function->symbol);
    pack_unsigned(out, function->blocks.count);
    for (uint32_t i = 0; i < function->blocks.count; i++)
        for (WorkOwner owner = 0; owner < WORK_OWNER_COUNT; owner++)
            pack_unsigned(out, function->blocks.items[i].steps[owner]);
    pack_unsigned(out, function->edge_targets.count);
    for (uint32_t i = 0; i < function->edge_targets.count; i++)
        pack_unsigned(out, function->edge_targets.items[i]);
    pack_unsigned(out, function->calls.count);
    for (uint32_t i = 0; i < function->calls.count; i++) {
        const CountedCall *call = &function->calls.items[i];
        pack_unsigned(out, call->block);
        pack_unsigned(out, call->callee);
        pack_unsigned(out, call->owner);
        pack_handle(out, call->unknown);
    }
    pack_text(out, function->cost_plan);
    pack_unsigned(out, function->site_counter_count);
    pack_unsigned(out, function->tallies.count);
    for (uint32_t i = 0; i < function->tallies.count; i++) {
        const Tally *tally = &function->tallies.items[i];
        pack_unsigned(out, tally->statement);
        pack_unsigned(out, tally->block);
        pack_unsigned(out, tally->owner);
        pack_unsigned(out, tally->callee);
        pack_unsigned(out, tally->function);
        pack_unsigned(out, tally->cycles);
        pack_unsigned(out, tally->is_inlined);
        pack_unsigned(out, tally->is_repeated);
        pack_unsigned(out, tally->call_counter != NO_COUNTER);
        pack_unsigned(out, tally->amount_counter != NO_COUNTER);
        pack_unsigned(out, tally->amount);
    }
}

void count_plan_pack(const CountPlan *plan, Buffer *out) {
    pack_digest(out, plan->digest);
    pack_unsigned(out, plan->symbols.count);
    pack_unsigned(out, plan->functions.count);
    for (uint32_t i = 0; i < plan->symbols.count; i++) {
        const CountedSymbol *symbol = &plan->symbols.items[i];
        pack_text(out, symbol->name);
        pack_handle(out, symbol->function);
        pack_unsigned(out, symbol->is_local);
    }
    for (uint32_t i = 0; i < plan->functions.count; i++)
        pack_counted_function(&plan->functions.items[i], out);
}

/* Reads a vector's count, and makes it that long. */
#define UNPACK_LENGTH(arena, unpacker, vector)                                                     \
    ((vector)->count = (vector)->capacity = unpack_count(unpacker),                                \
     (vector)->items = arena_zeroed_array(arena, (vector)->count, sizeof *(vector)->items))

static void unpack_counted_function(Arena *arena, Unpacker *unpacker, uint32_t symbol_count,
                                    CountedFunction *function) {
    function->symbol = (uint32_t)unpack_below(unpacker, symbol_count);
    UNPACK_LENGTH(arena, unpacker, &function->blocks);
    const uint32_t block_count = function->blocks.count;
    unpacker->failed |= block_count == 0;
    for (uint32_t i = 0; i < block_count; i++)
        for (WorkOwner owner = 0; owner < WORK_OWNER_COUNT; owner++)
            function->blocks.items[i].steps[owner] = (uint32_t)unpack_below(unpacker, UINT32_MAX);
    UNPACK_LENGTH(arena, unpacker, &function->edge_targets);
    for (uint32_t i = 0; i < function->edge_targets.count; i++)
        function->edge_targets.items[i] = (BlockId)unpack_below(unpacker, block_count);
    UNPACK_LENGTH(arena, unpacker, &function->calls);
    for (uint32_t i = 0; i < function->calls.count; i++) {
        CountedCall *call = &function->calls.items[i];
        call->block = (BlockId)unpack_below(unpacker, block_count);
        call->callee = (uint32_t)unpack_below(unpacker, symbol_count);
        call->owner = (WorkOwner)unpack_below(unpacker, WORK_OWNER_COUNT);
        call->unknown = unpack_handle(unpacker, NO_STATEMENT);
    }
    function->cost_plan = unpack_text(unpacker);
    function->site_counter_count = (uint32_t)unpack_below(unpacker, INT32_MAX);
    function->counter_count =
        FIRST_EDGE_COUNTER + function->edge_targets.count + function->site_counter_count;
    UNPACK_LENGTH(arena, unpacker, &function->tallies);
    for (uint32_t i = 0; i < function->tallies.count; i++) {
        Tally *tally = &function->tallies.items[i];
        tally->statement = (StatementId)unpack_below(unpacker, NO_STATEMENT);
        tally->block = (BlockId)unpack_below(unpacker, block_count);
        tally->owner = (WorkOwner)unpack_below(unpacker, WORK_OWNER_COUNT);
        tally->callee = (uint32_t)unpack_below(unpacker, symbol_count);
        tally->function = (uint32_t)unpack_below(unpacker, UINT32_MAX);
        tally->cycles = (uint32_t)unpack_below(unpacker, UINT32_MAX);
        tally->is_inlined = unpack_below(unpacker, 2);
        tally->is_repeated = unpack_below(unpacker, 2);
        tally->call_counter = unpack_below(unpacker, 2) ? function->counter_count++ : NO_COUNTER;
        tally->amount_counter = unpack_below(unpacker, 2) ? function->counter_count++ : NO_COUNTER;
        tally->amount = unpack_unsigned(unpacker);
    }
}

bool count_plan_unpack(Arena *arena, Text blob, CountPlan *plan, Error *error) {
    Unpacker unpacker = {.rest = blob};
    *plan = (CountPlan){.digest = unpack_digest(&unpacker)};
    UNPACK_LENGTH(arena, &unpacker, &plan->symbols);
    UNPACK_LENGTH(arena, &unpacker, &plan->functions);
    for (uint32_t i = 0; i < plan->symbols.count; i++) {
        CountedSymbol *symbol = &plan->symbols.items[i];
        symbol->name = unpack_text(&unpacker);
        symbol->function = unpack_handle(&unpacker, plan->functions.count);
        symbol->is_local = unpack_below(&unpacker, 2);
    }
    for (uint32_t i = 0; i < plan->functions.count; i++) {
        CountedFunction *function = &plan->functions.items[i];
        unpack_counted_function(arena, &unpacker, plan->symbols.count, function);
        function->first_counter = plan->counter_count;
        plan->counter_count += function->counter_count;
    }
    return unpack_end(&unpacker, "plan of counters", error);
}
