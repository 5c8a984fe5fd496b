/* estimator.c: a region takes as long as the slowest of three things that go on side by side:
 * issuing its instructions, its longest chain, and its traffic with memory. Mispredictions, atomics
 * and the library stop all three, and are added. */
#include "engine/cost/estimator.h"

/* Sums over one region. */
typedef struct {
    double slots, issue, stalls;
    double transfer, far_misses, far_wait, mispredictions;
    double miss_weight; /* by which its accesses share its cycles of memory */
    ChainTime chain;    /* the longest, if every load hits */
    double chain_with_hits, chain_with_misses; /* the longest in all iterations */
    double latency, memory;                    /* what those add to the issuing */
    bool is_bound_by_chain;
} RegionSums;

typedef struct {
    Arena *arena, *scratch;
    const CostEvidence *evidence;
    const CostPlan *plan;
    FunctionProfile *profile;
    RegionSums *regions;
    double *waits; /* by group of sites */
} Estimator;

static uint64_t whole(double figure) { return (uint64_t)LESSER(figure + 0.5, 1e18); }

static double count_of(const Estimator *estimator, BlockId block) {
    return (double)estimator->profile->block_counts[block];
}

static RegionSums *region_with(const Estimator *estimator, BlockId block) {
    return &estimator->regions[estimator->plan->blocks.items[block].region];
}

static void add_cycles(Estimator *estimator, BlockId block, CostPart part, uint64_t cycles) {
    estimator->profile->block_cycles[block] += cycles;
    estimator->profile->estimate.parts[part] += cycles;
    estimator->profile->estimate.cycles += cycles;
}

static void add_cost(Estimator *estimator, BlockId block, double cycles, StatementCost cost) {
    cost.cycles = whole(cycles);
    if (!cost.cycles)
        return;
    add_cycles(estimator, block, cost.part, cost.cycles);
    VECTOR_PUSH(estimator->arena, &estimator->profile->costs, cost);
}

static void add_code_cost(Estimator *estimator, BlockId block, double cycles, StatementCost cost) {
    add_cost(estimator, block, cycles * estimator->evidence->share, cost);
}

/* ---- Sums */

static void sum_blocks(Estimator *estimator) {
    for (BlockId id = 0; id < estimator->plan->blocks.count; id++) {
        const PlannedBlock *block = &estimator->plan->blocks.items[id];
        RegionSums *region = region_with(estimator, id);
        const double runs = count_of(estimator, id) / TICKS;
        region->slots += runs * block->slots;
        region->issue += runs * block->issue_time;
        region->stalls += runs * block->stall_time;
    }
}

static AccessCounts counts_of_access(const Estimator *estimator, const PlannedSite *site) {
    AccessCounts counts;
    memcpy(&counts, estimator->evidence->site_counters + site->counter, sizeof counts);
    counts.transfer *= site->writes ? 2 : 1; /* the line goes back too */
    return counts;
}

static double wait_of(const AccessCounts *counts) {
    return (double)counts->near_misses * L2_WAIT + (double)counts->far_wait;
}

static double miss_weight_of(const AccessCounts *counts) {
    return (double)counts->transfer + wait_of(counts);
}

/* A branch that always went one way was only confused with another. */
static uint64_t mispredictions_of(const Estimator *estimator, const PlannedSite *site) {
    const PlannedBlock *block = &estimator->plan->blocks.items[site->block];
    const uint64_t *edges = estimator->profile->edge_counts + block->first_edge;
    const uint64_t counted = estimator->evidence->site_counters[site->counter];
    if (site->kind == SITE_CALL)
        return counted;
    uint64_t total = 0, commonest = 0;
    for (uint32_t i = 0; i < block->edge_count; i++) {
        total += edges[i];
        commonest = GREATER(commonest, edges[i]);
    }
    return LESSER(counted, 2 * (total - commonest));
}

static void sum_sites(Estimator *estimator) {
    for (uint32_t i = 0; i < estimator->plan->sites.count; i++) {
        const PlannedSite *site = &estimator->plan->sites.items[i];
        RegionSums *region = region_with(estimator, site->block);
        if (count_of(estimator, site->block) == 0)
            continue;
        if (site->kind != SITE_ACCESS) {
            region->mispredictions += (double)mispredictions_of(estimator, site);
            continue;
        }
        const AccessCounts counts = counts_of_access(estimator, site);
        region->transfer += (double)counts.transfer;
        region->far_misses += (double)counts.far_misses;
        region->far_wait += (double)counts.far_wait;
        region->miss_weight += miss_weight_of(&counts);
        const double wait = wait_of(&counts) / count_of(estimator, site->block);
        estimator->waits[site->key] = GREATER(estimator->waits[site->key], wait);
    }
}

/* The cycles for which a chain that takes this long in each iteration holds its loop up. */
static double chain_total(const Estimator *estimator, const PlannedChain *chain, double cycles) {
    const PlannedRegion *loop = &estimator->plan->regions.items[chain->region];
    const double entries = (double)region_entries(estimator->plan, loop, estimator->profile);
    return cycles * count_of(estimator, loop->header) -
           (chain->resumes ? 0 : entries * LOOP_OVERLAP);
}

static void sum_chains(Estimator *estimator) {
    const CostPlan *plan = estimator->plan;
    for (uint32_t i = 0; i < plan->chains.count; i++) {
        const PlannedChain *chain = &plan->chains.items[i];
        RegionSums *region = &estimator->regions[chain->region];
        if (count_of(estimator, plan->regions.items[chain->region].header) == 0)
            continue;
        ChainTime time = chain_time(estimator->scratch, plan, chain, estimator->profile, NULL);
        if (chain_total(estimator, chain, time.cycles) > region->chain_with_hits) {
            region->chain = time;
            region->chain_with_hits = chain_total(estimator, chain, time.cycles);
        }
        if (region->miss_weight > 0)
            time =
                chain_time(estimator->scratch, plan, chain, estimator->profile, estimator->waits);
        const double total = chain_total(estimator, chain, time.cycles);
        region->chain_with_misses = GREATER(region->chain_with_misses, total);
    }
}

/* ---- What bounds each region */

/* Far misses that no chain waits for. Those within one window of instructions overlap, and so does
 * the work of that window. A misprediction ends a window. */
static double wait_for_memory(const RegionSums *region, double work) {
    if (region->far_misses == 0)
        return 0;
    const double windows = GREATER(region->slots / REORDER_WINDOW + region->mispredictions, 1);
    const double overlap = LESSER(GREATER(region->far_misses / windows, 1), MISSES_UNDER_WAY);
    const double stalled_share = LESSER(region->far_misses / overlap / windows, 1);
    return GREATER(region->far_wait / overlap - work * stalled_share, 0);
}

static void bound_region(Estimator *estimator, uint32_t index) {
    RegionSums *region = &estimator->regions[index];
    const double chain = region->chain_with_hits;
    region->is_bound_by_chain = chain > region->issue + region->stalls;
    const double work = GREATER(region->issue + region->stalls, chain);
    region->latency = work - region->issue;
    double total = work + wait_for_memory(region, work);
    total = GREATER(total, GREATER(region->transfer, region->chain_with_misses));
    region->memory = total - work;
    if (region->is_bound_by_chain)
        add_code_cost(estimator, estimator->plan->regions.items[index].header, region->latency,
                      (StatementCost){region->chain.slowest, COST_LATENCY,
                                      .events = whole(region->chain.cycles)});
}

/* ---- Who pays */

static void charge_blocks(Estimator *estimator) {
    for (BlockId id = 0; id < estimator->plan->blocks.count; id++) {
        const PlannedBlock *block = &estimator->plan->blocks.items[id];
        const double runs = count_of(estimator, id) / TICKS;
        add_cycles(estimator, id, COST_INSTRUCTIONS,
                   whole(runs * block->issue_time * estimator->evidence->share));
        if (!region_with(estimator, id)->is_bound_by_chain)
            add_code_cost(estimator, id, runs * block->stall_time,
                          (StatementCost){block->slowest, COST_LATENCY});
    }
}

static void charge_site(Estimator *estimator, const PlannedSite *site) {
    Estimate *estimate = &estimator->profile->estimate;
    if (site->kind != SITE_ACCESS) {
        const uint64_t wrong = mispredictions_of(estimator, site);
        estimate->mispredictions += wrong;
        add_code_cost(estimator, site->block, (double)wrong * MISPREDICTION,
                      (StatementCost){site->statement, COST_BRANCHES, .events = wrong});
        return;
    }
    const RegionSums *region = region_with(estimator, site->block);
    const AccessCounts counts = counts_of_access(estimator, site);
    if (region->miss_weight == 0)
        return;
    const double cycles = region->memory * miss_weight_of(&counts) / region->miss_weight;
    estimate->cache_misses += counts.misses;
    add_code_cost(estimator, site->block, cycles,
                  (StatementCost){site->statement, COST_MEMORY, .events = counts.misses,
                                  .deep_misses = counts.deep_misses});
}

static void charge_fixed(Estimator *estimator, const PlannedCharge *charge) {
    const uint64_t runs = estimator->profile->block_counts[charge->block];
    add_code_cost(estimator, charge->block, (double)runs * charge->cycles,
                  (StatementCost){charge->statement, charge->part, .events = runs});
}

static void charge_library(Estimator *estimator, const LibraryUse *use) {
    const LibraryFunction *function = use->function;
    Estimate *estimate = &estimator->profile->estimate;
    double cycles = (double)use->calls * use->cycles_per_call;
    uint64_t system_calls = use->transfers;
    if (function) {
        cycles += (double)use->amount * function->cycles_per_unit;
        system_calls += use->calls * function->system_calls;
    } else {
        estimate->unknown_calls += use->calls;
    }
    estimate->system_calls += system_calls;
    add_cost(estimator, use->block, cycles,
             (StatementCost){use->statement, COST_LIBRARY, .events = use->calls,
                             .callee = use->callee, .is_unknown = !function});
    add_cost(estimator, use->block, (double)system_calls * SYSTEM_CALL,
             (StatementCost){use->statement, COST_SYSTEM_CALLS, .events = system_calls,
                             .callee = use->callee});
}

void estimate_function(Arena *arena, const CostEvidence *evidence, FunctionProfile *profile) {
    SCOPED(arena_release) Arena scratch = {0};
    const CostPlan *plan = evidence->plan;
    Estimator estimator = {.arena = arena,
                           .scratch = &scratch,
                           .evidence = evidence,
                           .plan = plan,
                           .profile = profile,
                           .regions = ARENA_ARRAY(&scratch, RegionSums, plan->regions.count),
                           .waits = ARENA_ARRAY(&scratch, double, plan->sites.count)};
    profile->block_cycles = ARENA_ARRAY(arena, uint64_t, profile->block_count);
    sum_blocks(&estimator);
    sum_sites(&estimator);
    sum_chains(&estimator);
    for (uint32_t i = 0; i < plan->regions.count; i++)
        bound_region(&estimator, i);
    charge_blocks(&estimator);
    for (uint32_t i = 0; i < plan->sites.count; i++)
        if (count_of(&estimator, plan->sites.items[i].block) > 0)
            charge_site(&estimator, &plan->sites.items[i]);
    for (uint32_t i = 0; i < plan->charges.count; i++)
        charge_fixed(&estimator, &plan->charges.items[i]);
    for (uint32_t i = 0; i < evidence->uses.count; i++)
        charge_library(&estimator, &evidence->uses.items[i]);
}
