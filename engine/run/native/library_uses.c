/* library_uses.c: the calls of functions that are not counted, and what they did.
 *
 * The kernel tells how many reads and writes a test made, and not where. Calls of read and write
 * explain some. Each flush is taken to explain one more, and the other calls on streams share the
 * rest. None gets more than it could have made, so those of uncounted code are left over. */
#include "engine/run/native/native.h"

enum { STREAM_BUFFER = 4096 };

static uint64_t calls_of(const RanFunction *function, const Tally *tally) {
    if (tally->call_counter == NO_COUNTER)
        return function->block_counts[tally->block];
    return function->counters[tally->call_counter];
}

static uint64_t amount_of(const RanFunction *function, const Tally *tally) {
    if (tally->amount_counter == NO_COUNTER)
        return tally->amount * calls_of(function, tally);
    return function->counters[tally->amount_counter];
}

void library_uses_sum_amounts(const RanFunction *function, FunctionProfile *profile) {
    for (uint32_t i = 0; i < function->plan->tallies.count; i++) {
        const Tally *tally = &function->plan->tallies.items[i];
        const LibraryFunction *row = library_function_at(tally->function);
        if (!row || tally->is_repeated || !is_charged(function, tally->owner))
            continue;
        if (row->traits & LIBRARY_ALLOCATES) {
            profile->allocations += calls_of(function, tally);
            profile->bytes_allocated += amount_of(function, tally);
        } else if (!(row->traits & LIBRARY_COUNTS_ITEMS)) {
            profile->library_bytes += amount_of(function, tally);
        }
    }
}

/* The most transfers that calls of each kind can have made. */
typedef enum { BY_DIRECT_CALLS, BY_FLUSHES, BY_STREAMS, CAUSE_COUNT } TransferCause;

static TransferCause cause_of(const LibraryFunction *row) {
    if (row && row->traits & LIBRARY_TRANSFERS)
        return BY_DIRECT_CALLS;
    if (row && row->traits & LIBRARY_FLUSHES)
        return BY_FLUSHES;
    return row && row->traits & LIBRARY_STREAM ? BY_STREAMS : CAUSE_COUNT;
}

static uint64_t most_transfers(const LibraryUse *use) {
    return use->calls + (cause_of(use->function) == BY_STREAMS ? use->amount / STREAM_BUFFER : 0);
}

/* Adds the most transfers of its calls, charged or not, to `most`. */
static void list_uses(CountsLoader *loader, RanFunction *function, uint64_t most[CAUSE_COUNT + 1]) {
    const CountedFunction *plan = function->plan;
    const CountedSymbol *symbols = function->module->plan.symbols.items;
    for (uint32_t i = 0; i < plan->tallies.count; i++) {
        const Tally *tally = &plan->tallies.items[i];
        const LibraryUse use = {.statement = tally->statement,
                                .block = tally->block,
                                .callee = symbols[tally->callee].name,
                                .function = library_function_at(tally->function),
                                .cycles_per_call = tally->cycles,
                                .calls = calls_of(function, tally),
                                .amount = amount_of(function, tally)};
        if (!use.calls || tally->is_inlined ||
            loader_find_callee(loader, function, tally->callee) != TABLE_NONE)
            continue;
        most[cause_of(use.function)] += most_transfers(&use);
        if (is_charged(function, tally->owner))
            VECTOR_PUSH(loader->scratch, &function->uses, use);
    }
    for (uint32_t i = 0; i < plan->calls.count; i++) {
        const CountedCall *call = &plan->calls.items[i];
        const uint64_t calls = function->block_counts[call->block];
        if (!calls || call->unknown == NO_STATEMENT || !is_charged(function, call->owner))
            continue;
        if (loader_find_callee(loader, function, call->callee) == TABLE_NONE)
            VECTOR_PUSH(loader->scratch, &function->uses,
                        (LibraryUse){.statement = call->unknown,
                                     .block = call->block,
                                     .callee = symbols[call->callee].name,
                                     .cycles_per_call = UNKNOWN_CALL,
                                     .calls = calls});
    }
}

void library_uses_find(CountsLoader *loader, uint64_t transfers) {
    uint64_t most[CAUSE_COUNT + 1] = {0};
    for (uint32_t i = 0; i < loader->functions.count; i++)
        list_uses(loader, &loader->functions.items[i], most);
    double shares[CAUSE_COUNT + 1] = {0};
    for (TransferCause cause = 0; cause < CAUSE_COUNT; cause++) {
        const uint64_t explained = LESSER(transfers, most[cause]);
        transfers -= explained;
        if (explained && cause != BY_DIRECT_CALLS) /* their rows have a system call already */
            shares[cause] = (double)explained / (double)most[cause];
    }
    for (uint32_t i = 0; i < loader->functions.count; i++) {
        const LibraryUseList *uses = &loader->functions.items[i].uses;
        for (LibraryUse *use = uses->items; use && use < uses->items + uses->count; use++)
            use->transfers =
                (uint64_t)(shares[cause_of(use->function)] * (double)most_transfers(use) + 0.5);
    }
}
