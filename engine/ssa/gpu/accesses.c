/* accesses.c: from the Lanes of an address to the sectors that a request takes, or its conflicts.
 */
#include "engine/ssa/gpu/lanes.h"

enum { SECTOR = 32, BANK_COUNT = 32, BANK_WIDTH = 4, WIDEST_ACCESS = 16, MOST_NEIGHBOURS = 64 };

/* The addresses of the lanes that take part, counted from the lowest. */
typedef struct {
    uint64_t bytes[LANE_COUNT];
    bool is_active[LANE_COUNT];
} Request;

/* run_time stands for R, the factor that is not known. */
static Request request_of(const Lanes *address, uint32_t active, uint64_t run_time) {
    Request request;
    int64_t lowest = INT64_MAX;
    for (unsigned lane = 0; lane < LANE_COUNT; lane++) {
        request.bytes[lane] =
            lane_of(address->offsets, lane) + run_time * lane_of(address->scaled, lane);
        request.is_active[lane] = active >> lane & 1;
        if (request.is_active[lane])
            lowest = LESSER(lowest, (int64_t)request.bytes[lane]);
    }
    for (unsigned lane = 0; lane < LANE_COUNT; lane++)
        request.bytes[lane] -= (uint64_t)lowest;
    return request;
}

/* Whether no lane from `first` up to this one takes the same unit of memory. */
static bool is_first_in_unit(const Request *request, unsigned first, unsigned lane, uint64_t unit) {
    for (unsigned other = first; other < lane; other++)
        if (request->is_active[other] &&
            request->bytes[other] / unit == request->bytes[lane] / unit)
            return false;
    return request->is_active[lane];
}

/* Lanes that sit out leave gaps, which are not the fault of the access. */
static void count_sectors(const Lanes *address, uint32_t active, GpuFacts *facts) {
    enum { FAR_APART = 1 << 20 };
    const Request request = request_of(address, active, FAR_APART);
    const Request whole = request_of(address, UINT32_MAX, FAR_APART);
    unsigned sectors = 0, bytes = 0;
    for (unsigned lane = 0; lane < LANE_COUNT; lane++) {
        sectors += is_first_in_unit(&request, 0, lane, SECTOR);
        bytes += is_first_in_unit(&whole, 0, lane, 1) ? facts->width : 0;
    }
    facts->cost = (uint8_t)sectors;
    facts->least_cost = (uint8_t)LESSER((bytes + SECTOR - 1) / SECTOR, sectors);
}

/* Wide accesses are served for a half or a quarter of the warp at a time. */
static void count_conflicts(const Lanes *address, uint32_t active, GpuFacts *facts) {
    if (address->scaled && address->offsets)
        return;
    const Request request = request_of(address, active, 1);
    const unsigned width = facts->width > 2 * BANK_WIDTH ? WIDEST_ACCESS
                           : facts->width > BANK_WIDTH   ? 2 * BANK_WIDTH
                                                         : BANK_WIDTH;
    const unsigned at_a_time = BANK_COUNT * BANK_WIDTH / width;
    facts->cost = facts->least_cost = 1;
    for (unsigned first = 0; first < LANE_COUNT; first += at_a_time) {
        uint8_t served[BANK_COUNT] = {0};
        for (unsigned lane = first; lane < first + at_a_time; lane++) {
            uint8_t *count = &served[request.bytes[lane] / width % at_a_time];
            *count += is_first_in_unit(&request, first, lane, width);
            facts->cost = GREATER(facts->cost, *count);
        }
    }
}

static void describe_spread(const Lanes *address, GpuFacts *facts) {
    facts->spread = address->scaled ? SPREAD_RUN_TIME_STRIDE : SPREAD_UNIFORM;
    if (address->scaled || !address->offsets)
        return;
    const uint64_t stride = address->offsets->of[1];
    facts->spread = (int64_t)stride == (int32_t)stride ? SPREAD_STRIDE : SPREAD_PATTERN;
    for (unsigned lane = 0; lane < LANE_COUNT; lane++)
        if (address->offsets->of[lane] != lane * stride)
            facts->spread = SPREAD_PATTERN;
    if (facts->spread == SPREAD_STRIDE)
        facts->stride = (int32_t)stride;
}

static void describe_access(const Lanes *address, uint32_t active, GpuFacts *facts) {
    if (address->state != LANES_KNOWN || !facts->width || facts->width > SECTOR)
        return;
    if (facts->space != SPACE_GLOBAL && facts->space != SPACE_SHARED)
        return;
    describe_spread(address, facts);
    if (facts->space == SPACE_GLOBAL)
        count_sectors(address, active, facts);
    else
        count_conflicts(address, active, facts);
}

/* The back end makes one vector access of those that together fill an aligned unit. */
static void join_neighbours(const Uses *uses, const GpuPlace *places, const ValueId *addresses,
                            StatementId leader, uint32_t unit, GpuFacts *facts) {
    const GpuFacts own = facts[leader];
    const StatementId *bounds = &uses->first_statement[uses->block[leader]];
    const StatementId first = GREATER(bounds[0] + MOST_NEIGHBOURS, leader) - MOST_NEIGHBOURS;
    StatementId members[WIDEST_ACCESS];
    uint32_t count = 0;
    for (StatementId id = first;
         id < LESSER(bounds[1], leader + MOST_NEIGHBOURS) && count < COUNT_OF(members); id++)
        if (facts[id].operation == own.operation && facts[id].width == own.width &&
            addresses[id] != NO_VALUE &&
            places[addresses[id]].signature - places[addresses[leader]].signature < unit)
            members[count++] = id;
    for (uint32_t i = 0; i < count && count * own.width >= unit; i++) {
        facts[members[i]].width = (uint8_t)unit;
        facts[members[i]].is_vector = true;
    }
}

/* Takes what the adapter says, and gives the address of each access. */
static ValueId *collect(Arena *arena, const Kernel *kernel, const GpuPlace *places,
                        GpuFacts *facts) {
    const Uses *uses = &kernel->code->uses;
    ValueId *addresses = arena_handle_array(arena, uses->statement_count);
    uint32_t *units = ARENA_ARRAY(arena, uint32_t, uses->statement_count);
    for (StatementId id = 0; id < uses->statement_count; id++) {
        const GpuStatement stated = kernel->gpu->statement(uses->ssa.function, id);
        const ValueSpan operands = uses_statement(uses, id).operands;
        if (!lattice_reaches(kernel->lattice, uses->block[id]))
            continue;
        facts[id] = stated.facts;
        if (!gpu_facts_are_of_access(&facts[id]) || stated.address >= operands.count)
            continue;
        addresses[id] = operands.ids[stated.address];
        units[id] = LESSER(stated.alignment, WIDEST_ACCESS);
        const GpuPointer *pointer = &places[addresses[id]].pointer;
        if (facts[id].space == SPACE_UNKNOWN)
            facts[id].space = pointer->space;
        if (pointer->is_read_only && facts[id].operation == GPU_LOAD)
            facts[id].caching = CACHING_READ_ONLY;
    }
    for (StatementId id = 0; id < uses->statement_count; id++)
        if (units[id] > facts[id].width && facts[id].operation != GPU_ATOMIC)
            join_neighbours(uses, places, addresses, id, units[id], facts);
    return addresses;
}

GpuFacts *accesses_compute(Arena *arena, const Kernel *kernel) {
    const Uses *uses = &kernel->code->uses;
    GpuFacts *facts = ARENA_ARRAY(arena, GpuFacts, uses->statement_count);
    SCOPED(arena_release) Arena scratch = {0};
    const WarpValues values = {.kernel = kernel,
                               .any = lanes_compute(&scratch, kernel, false),
                               .first = lanes_compute(&scratch, kernel, true)};
    const uint32_t *active = branches_find_active_lanes(&scratch, &values);
    const GpuPlace *places = places_compute(&scratch, kernel);
    const ValueId *addresses = collect(&scratch, kernel, places, facts);
    for (StatementId id = 0; id < uses->statement_count; id++) {
        const BlockId block = uses->block[id];
        if (addresses[id] != NO_VALUE) {
            const Lanes address = lanes_seen_from(kernel, values.any, addresses[id], block);
            describe_access(&address, active[block], &facts[id]);
        } else if (uses_statement(uses, id).terminator &&
                   graph_branches(&kernel->code->flow.graph, block)) {
            facts[id] = (GpuFacts){.operation = GPU_BRANCH, .split = branch_split(&values, id)};
        }
    }
    races_find(&scratch, kernel, places, addresses, facts);
    return facts;
}
