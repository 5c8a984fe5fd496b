/* races.c: finds the accesses of shared memory that no barrier orders after another thread's.
 *
 * An access is *pending* from where it happens to the next barrier. A read is unordered if a write
 * of the same variable is pending, unless the thread reads what it wrote itself. A write is
 * unordered if a read of something else than that is pending. This finds many pairs that never
 * meet, so the rule on barriers asks only whether there are more of them than before. */
#include "engine/ssa/gpu/lanes.h"

enum { MOST_ACCESSES = 4096, WORD_BITS = 64 };

typedef struct {
    StatementId statement;
    const GpuPlace *place;
    const GpuFacts *facts;
    bool is_own; /* its address differs between threads, and one of their writes has it too */
} SharedAccess;

typedef struct {
    const Kernel *kernel;
    GpuFacts *facts;
    VECTOR(SharedAccess) accesses; /* in the order of their statements */
    uint32_t *numbers;             /* by statement */
    /* A state is two sets of `words` words: what is pending since the last barrier of the block,
     * and since the last of the warp. */
    size_t words;
} RaceFinder;

static bool reads(const SharedAccess *access) { return access->facts->operation != GPU_STORE; }
static bool writes(const SharedAccess *access) { return access->facts->operation != GPU_LOAD; }

static bool has_bit(const uint64_t *set, uint32_t bit) {
    return set[bit / WORD_BITS] >> bit % WORD_BITS & 1;
}

static bool may_share_variable(const SharedAccess *one, const SharedAccess *other) {
    const uint32_t first = one->place->pointer.variable, second = other->place->pointer.variable;
    return !first || !second || first == second;
}

/* Two strides that differ cannot keep each warp to its own part. */
static bool crosses_warps(const SharedAccess *one, const SharedAccess *other) {
    return one->facts->spread == SPREAD_STRIDE && other->facts->spread == SPREAD_STRIDE &&
           one->facts->stride != other->facts->stride;
}

static bool is_unordered(const RaceFinder *finder, const uint64_t *state,
                         const SharedAccess *access) {
    bool follows_write = false, follows_read = false, follows_own_write = false;
    for (uint32_t i = 0; i < finder->accesses.count; i++) {
        const SharedAccess *earlier = &finder->accesses.items[i];
        if (!has_bit(state, i) || !may_share_variable(access, earlier))
            continue;
        if (earlier->facts->operation == GPU_ATOMIC && access->facts->operation == GPU_ATOMIC)
            continue;
        const bool is_same =
            access->is_own && earlier->place->signature == access->place->signature;
        follows_own_write |= is_same && writes(earlier);
        if (is_same || (!has_bit(state + finder->words, i) && !crosses_warps(access, earlier)))
            continue;
        follows_write |= writes(earlier);
        follows_read |= reads(earlier) && (!earlier->is_own || crosses_warps(access, earlier));
    }
    return (reads(access) && follows_write && !follows_own_write) ||
           (writes(access) && follows_read);
}

static void run_block(RaceFinder *finder, BlockId block, uint64_t *state, bool marks) {
    const Uses *uses = &finder->kernel->code->uses;
    for (StatementId id = uses->first_statement[block]; id < uses->first_statement[block + 1];
         id++) {
        const uint32_t number = finder->numbers[id];
        /* A callee may hold a barrier. */
        if (finder->facts[id].operation == GPU_BARRIER || uses_statement(uses, id).calls)
            memset(state, 0, 2 * finder->words * sizeof *state);
        else if (finder->facts[id].operation == GPU_WARP_BARRIER)
            memset(state + finder->words, 0, finder->words * sizeof *state);
        if (number == UINT32_MAX)
            continue;
        if (marks)
            finder->facts[id].is_unordered =
                is_unordered(finder, state, &finder->accesses.items[number]);
        state[number / WORD_BITS] |= UINT64_C(1) << number % WORD_BITS;
        state[finder->words + number / WORD_BITS] |= UINT64_C(1) << number % WORD_BITS;
    }
}

/* ends holds the state at the end of each block. Returns whether one has changed. */
static bool run_round(RaceFinder *finder, uint64_t *ends, uint64_t *state, bool marks) {
    const Flow *flow = &finder->kernel->code->flow;
    const size_t size = 2 * finder->words;
    bool changed = false;
    for (uint32_t i = 0; i < flow->cycles.order.count; i++) {
        const BlockId block = flow->cycles.order.ids[i];
        const BlockSpan sources = graph_predecessors(&flow->graph, block);
        memset(state, 0, size * sizeof *state);
        for (uint32_t k = 0; k < sources.count; k++)
            for (size_t word = 0; word < size; word++)
                state[word] |= ends[sources.ids[k] * size + word];
        run_block(finder, block, state, marks);
        changed |= memcmp(&ends[block * size], state, size * sizeof *state) != 0;
        memcpy(&ends[block * size], state, size * sizeof *state);
    }
    return changed;
}

static void find_own_accesses(RaceFinder *finder, const ValueId *addresses) {
    for (uint32_t i = 0; i < finder->accesses.count; i++) {
        SharedAccess *access = &finder->accesses.items[i];
        if (!finder->kernel->divergence->values[addresses[access->statement]] ||
            access->facts->spread == SPREAD_UNIFORM)
            continue;
        for (uint32_t k = 0; k < finder->accesses.count && !access->is_own; k++)
            access->is_own = finder->accesses.items[k].facts->operation == GPU_STORE &&
                             finder->accesses.items[k].place->signature == access->place->signature;
    }
}

void races_find(Arena *arena, const Kernel *kernel, const GpuPlace *places,
                const ValueId *addresses, GpuFacts *facts) {
    const Uses *uses = &kernel->code->uses;
    RaceFinder finder = {.kernel = kernel,
                         .facts = facts,
                         .numbers = arena_handle_array(arena, uses->statement_count)};
    for (StatementId id = 0; id < uses->statement_count; id++) {
        if (addresses[id] == NO_VALUE || facts[id].space != SPACE_SHARED)
            continue;
        finder.numbers[id] = finder.accesses.count;
        VECTOR_PUSH(arena, &finder.accesses,
                    (SharedAccess){id, &places[addresses[id]], &facts[id]});
    }
    if (!finder.accesses.count || finder.accesses.count > MOST_ACCESSES)
        return;
    find_own_accesses(&finder, addresses);
    finder.words = (finder.accesses.count + WORD_BITS - 1) / WORD_BITS;
    uint64_t *ends =
        ARENA_ARRAY(arena, uint64_t, 2 * finder.words * kernel->code->flow.graph.block_count);
    uint64_t *state = ARENA_ARRAY(arena, uint64_t, 2 * finder.words);
    while (run_round(&finder, ends, state, false))
        continue;
    run_round(&finder, ends, state, true);
}
