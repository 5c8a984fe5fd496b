/* chain_time.c: how long one iteration of a chain takes. The chain is run for a few iterations,
 * with the time at which each link is ready in place of its value. */
#include "engine/cost/estimator.h"

enum { SETTLING_ITERATIONS = 4, TIMED_ITERATIONS = 6 };

typedef struct {
    const CostPlan *plan;
    const PlannedRegion *region;
    const FunctionProfile *profile;
    const double *waits;
    bool resumes;
    double repeats;                /* how often the loop went round again */
    double *times, *earlier_times; /* by link */
} ChainRun;

static double wait_of(const ChainRun *run, const ChainLink *link) {
    return run->waits && link->site_group != TABLE_NONE ? run->waits[link->site_group] : 0;
}

static double frequency_of(const ChainRun *run, const ChainLink *link) {
    const uint64_t *counts = run->profile->block_counts;
    return LESSER((double)counts[link->block] / (double)counts[run->region->header], 1);
}

/* A value from outside the chain is ready at once. So a chain that is often cut stays short. */
static double merge_time(const ChainRun *run, const ChainLink *link) {
    const bool is_carrier = link->kind == LINK_CARRIER;
    const double *times = is_carrier ? run->earlier_times : run->times;
    const double arrivals =
        is_carrier ? run->repeats : (double)run->profile->block_counts[link->block];
    /* A loop that never goes round hands its result to its next entry, if to anything. */
    if (is_carrier && arrivals <= 0 && run->resumes && link->input_count)
        return times[run->plan->inputs.items[link->first_input].link];
    double sum = 0;
    uint32_t last_edge = TABLE_NONE;
    for (uint32_t i = 0; i < link->input_count && arrivals > 0; i++) {
        const LinkInput *input = &run->plan->inputs.items[link->first_input + i];
        if (input->edge != last_edge) /* a phi names a switch once for each of its cases */
            sum += times[input->link] * (double)run->profile->edge_counts[input->edge] / arrivals;
        last_edge = input->edge;
    }
    return sum;
}

static double link_time(const ChainRun *run, const ChainLink *link) {
    if (link->kind == LINK_PHI || link->kind == LINK_CARRIER)
        return merge_time(run, link);
    const LinkInput *inputs = &run->plan->inputs.items[link->first_input];
    const bool overwrites = link->kind == LINK_STORE && link->input_count;
    double ready = 0;
    for (uint32_t i = overwrites; i < link->input_count; i++)
        ready = GREATER(ready, run->times[inputs[i].link] + (double)inputs[i].latency / TICKS);
    if (!overwrites)
        return ready + wait_of(run, link);
    const double frequency = frequency_of(run, link);
    return frequency * ready + (1 - frequency) * run->times[inputs[0].link];
}

static StatementId find_slowest(const ChainRun *run, const ChainLink *links, uint32_t count) {
    StatementId slowest = links[0].statement;
    double longest = 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < links[i].input_count; j++) {
            const double latency = run->plan->inputs.items[links[i].first_input + j].latency;
            if (latency * frequency_of(run, &links[i]) <= longest)
                continue;
            longest = latency * frequency_of(run, &links[i]);
            slowest = links[i].statement;
        }
    return slowest;
}

ChainTime chain_time(Arena *scratch, const CostPlan *plan, const PlannedChain *chain,
                     const FunctionProfile *profile, const double *waits) {
    const ChainLink *links = &plan->links.items[chain->first_link];
    const uint32_t count = chain->link_count;
    ChainRun run = {.plan = plan,
                    .region = &plan->regions.items[chain->region],
                    .profile = profile,
                    .waits = waits,
                    .resumes = chain->resumes,
                    .times = ARENA_ARRAY(scratch, double, count),
                    .earlier_times = ARENA_ARRAY(scratch, double, count)};
    run.repeats = (double)profile->block_counts[run.region->header] -
                  (double)region_entries(plan, run.region, profile);
    double settled = 0, latest = 0;
    for (uint32_t iteration = 1; iteration <= SETTLING_ITERATIONS + TIMED_ITERATIONS; iteration++) {
        memcpy(run.earlier_times, run.times, count * sizeof *run.times);
        latest = 0;
        for (uint32_t i = 0; i < count; i++) {
            run.times[i] = link_time(&run, &links[i]);
            latest = GREATER(latest, run.times[i]);
        }
        if (iteration == SETTLING_ITERATIONS)
            settled = latest;
    }
    return (ChainTime){(latest - settled) / TIMED_ITERATIONS, find_slowest(&run, links, count)};
}

uint64_t region_entries(const CostPlan *plan, const PlannedRegion *region,
                        const FunctionProfile *profile) {
    uint64_t entries = 0;
    for (uint32_t i = 0; i < region->entry_count; i++)
        entries += profile->edge_counts[plan->loop_entries.items[region->first_entry + i]];
    return entries;
}
