/* run_pairs.c: compares the summaries of two runs. */
#include "engine/compare/run_pairs.h"

#include <math.h>

bool runs_agree(const Settings *settings, const RunSummary *left, const RunSummary *right,
                bool *agree, Error *error) {
    settings = settings_of_module(settings, right->module);
    *agree = digest_equal(left->result, right->result);
    if (*agree)
        return true;
    /* Two methods of a plugin make their digests in different ways. */
    const bool has_same_state =
        left->costs.method == right->costs.method
            ? digest_equal(left->state, right->state)
            : left->outcome == right->outcome && text_equal(left->returned, right->returned);
    *agree = has_same_state && left->costs.method != right->costs.method &&
             text_equal(left->output, right->output);
    /* Masks apply to the output alone. */
    if (!has_same_state || settings->masks.count == 0 || text_equal(left->output, right->output))
        return true;
    SCOPED(arena_release) Arena arena = {0};
    Text first, second;
    if (!mask_text(&arena, settings->masks, left->output, &first, error))
        return false;
    if (!mask_text(&arena, settings->masks, right->output, &second, error))
        return false;
    *agree = text_equal(first, second);
    return true;
}

#define MEASURED(member) offsetof(RunCosts, member), offsetof(FunctionProfile, member)

const RunMeasure run_measures[RUN_MEASURE_COUNT] = {
    [MEASURE_STEPS] = {RULE_STEPS_UP, "steps", "takes", "steps", MEASURED(steps)},
    [MEASURE_CYCLES] = {RULE_CYCLES_UP, "cycles", "takes", "cycles", MEASURED(estimate.cycles)},
    [MEASURE_TIMED] = {RULE_CYCLES_UP, "timed_cycles", "was timed at", "cycles",
                       offsetof(RunCosts, timed_cycles),
                       offsetof(FunctionProfile, estimate.cycles)},
    {RULE_ALLOCATIONS_UP, "allocations", "makes", "allocations", MEASURED(allocations)},
    {RULE_BYTES_UP, "bytes_allocated", "allocates", "bytes", MEASURED(bytes_allocated)},
    {RULE_BYTES_UP, "library_bytes", "copies or scans", "bytes in library calls",
     MEASURED(library_bytes)},
    {RULE_UNKNOWN_CALLS_UP, "unknown_calls", "makes", "calls of functions whose cost is not known",
     MEASURED(estimate.unknown_calls)},
};

const Threshold slight_rise = {.percent = 3, .least = 1000};

/* Capped, so that the difference of two figures cannot overflow. */
static int64_t figure_at(const void *figures, size_t offset) {
    uint64_t figure;
    memcpy(&figure, (const char *)figures + offset, sizeof figure);
    return (int64_t)LESSER(figure, INT64_MAX / 2);
}

int64_t run_measure_cost(const RunMeasure *measure, const RunCosts *costs) {
    return figure_at(costs, measure->in_costs);
}

int64_t run_measure_total(const RunMeasure *measure, const RunSummary *run) {
    return run_measure_cost(measure, &run->costs);
}

int64_t run_measure_share(const RunMeasure *measure, const FunctionProfile *function) {
    return figure_at(function, measure->in_profile);
}

static bool has_risen(Threshold threshold, const RunMeasure *measure, const RunCosts *from,
                      const RunCosts *to) {
    if (!run_costs_have(from, measure->in_costs) || !run_costs_have(to, measure->in_costs))
        return false;
    return threshold_passed(threshold, run_measure_cost(measure, from),
                            run_measure_cost(measure, to));
}

static bool is_slower_by(double percent, const RunCosts *from, const RunCosts *to) {
    return has_risen((Threshold){.percent = percent}, &run_measures[MEASURE_CYCLES], from, to);
}

/* The time that a function of unknown cost takes is not in the cycles. */
static bool is_faster_by(double percent, const RunCosts *before, const RunCosts *after) {
    return is_slower_by(percent, after, before) && costs_timed_ratio(before, after) < 1 &&
           after->estimate.unknown_calls <= before->estimate.unknown_calls;
}

typedef struct {
    size_t measure; /* that tells of it */
    CostChange change;
} TimeChange;

/* Steps lead where they explain the cycles, unless cycles-up is the stricter rule. */
static TimeChange counted_change(const Settings *settings, const RunCosts *before,
                                 const RunCosts *after) {
    const RuleSetting *steps = &settings->rules[RULE_STEPS_UP],
                      *cycles = &settings->rules[RULE_CYCLES_UP];
    const RunMeasure *in_steps = &run_measures[MEASURE_STEPS],
                     *in_cycles = &run_measures[MEASURE_CYCLES];
    const bool has_cycles = costs_have_cycles(before, after);
    const bool more_steps = !steps->off && has_risen(steps->threshold, in_steps, before, after);
    const bool more_cycles =
        has_cycles && !cycles->off && has_risen(cycles->threshold, in_cycles, before, after);
    const bool explains =
        more_steps && (!has_cycles || is_slower_by(steps->threshold.percent, before, after));
    if (more_cycles && (!explains || severity_is_worse(cycles->severity, steps->severity)))
        return (TimeChange){MEASURE_CYCLES, COST_RISEN};
    if (more_steps)
        return (TimeChange){MEASURE_STEPS, explains ? COST_RISEN : COST_HARMLESS};
    if (has_cycles && has_risen(slight_rise, in_cycles, before, after))
        return (TimeChange){MEASURE_CYCLES, COST_SLIGHTLY_RISEN};
    if (has_risen(steps->threshold, in_steps, after, before) &&
        (!has_cycles || is_faster_by(steps->threshold.percent, before, after)))
        return (TimeChange){MEASURE_STEPS, COST_FALLEN};
    if (has_cycles && has_risen(cycles->threshold, in_cycles, after, before) &&
        is_faster_by(0, before, after))
        return (TimeChange){MEASURE_CYCLES, COST_FALLEN};
    return (TimeChange){0};
}

double costs_timed_ratio(const RunCosts *before, const RunCosts *after) {
    return before->timed_cycles ? (double)after->timed_cycles / (double)before->timed_cycles : 0;
}

/* Timing varies from process to process. So the more a count has risen, the more of that the
 * timing must show, lest noise confirm a count that is wrong. */
static bool timing_confirms(const Settings *settings, size_t index, const RunCosts *before,
                            const RunCosts *after) {
    const double surely_no_noise = 1.3;
    const RunMeasure *measure =
        &run_measures[costs_have_cycles(before, after) ? MEASURE_CYCLES : index];
    const double counted = (double)run_measure_cost(measure, after) /
                           (double)GREATER(run_measure_cost(measure, before), 1);
    const double threshold = 1 + settings->rules[run_measures[index].rule].threshold.percent / 100;
    return costs_timed_ratio(before, after) >
           GREATER(threshold, LESSER(sqrt(counted), surely_no_noise));
}

/* A count misses vector widths and caches. A rise this large on one processor needs no count. */
static bool timing_convicts(const Settings *settings, const RunCosts *before,
                            const RunCosts *after) {
    const RuleSetting *rule = &settings->rules[RULE_CYCLES_UP];
    const Threshold threshold = {GREATER(150, rule->threshold.percent), rule->threshold.least / 10};
    return !rule->off && before->processor == after->processor &&
           has_risen(threshold, &run_measures[MEASURE_TIMED], before, after);
}

static TimeChange time_change(const Settings *settings, const RunCosts *before,
                              const RunCosts *after) {
    const TimeChange counted = counted_change(settings, before, after);
    const double timed = costs_timed_ratio(before, after), slightly = 1 + slight_rise.percent / 100;
    if (timed == 0)
        return counted;
    if (counted.change == COST_RISEN && timing_confirms(settings, counted.measure, before, after))
        return counted;
    if (timing_convicts(settings, before, after))
        return (TimeChange){MEASURE_TIMED, COST_RISEN};
    if (counted.change == COST_RISEN)
        return (TimeChange){counted.measure, COST_HARMLESS};
    if (counted.change == COST_FALLEN && timed * slightly > 1)
        return (TimeChange){0};
    return counted.change == COST_SLIGHTLY_RISEN && timed < slightly ? (TimeChange){0} : counted;
}

CostChange cost_change(const Settings *settings, const RunMeasure *measure, const RunCosts *before,
                       const RunCosts *after) {
    if (before->method != after->method)
        return COST_LEVEL;
    if (run_measure_is_of_time(measure)) {
        const TimeChange time = time_change(settings, before, after);
        return measure == &run_measures[time.measure] ? time.change : COST_LEVEL;
    }
    const Threshold threshold = settings->rules[measure->rule].threshold;
    const bool has_cycles = costs_have_cycles(before, after);
    if (measure->rule == RULE_UNKNOWN_CALLS_UP)
        return has_cycles && has_risen(threshold, measure, before, after) ? COST_RISEN : COST_LEVEL;
    if (has_risen(threshold, measure, after, before))
        return !has_cycles || is_faster_by(slight_rise.percent, before, after) ? COST_FALLEN
                                                                               : COST_LEVEL;
    if (!has_risen(threshold, measure, before, after))
        return COST_LEVEL;
    /* A loop that became a call of memcpy trades steps for bytes, and is no regression. */
    const bool is_copying = measure->in_costs == offsetof(RunCosts, library_bytes);
    return is_copying && has_cycles && !is_slower_by(slight_rise.percent, before, after)
               ? COST_LEVEL
               : COST_RISEN;
}

CostChange run_cost_change(const Settings *settings, const RunMeasure *measure,
                           const RunSummary *before, const RunSummary *after) {
    if (!run_finished(before) || !run_finished(after) || !text_equal(before->stage, after->stage))
        return COST_LEVEL;
    if (before->repeats.needs_others || after->repeats.needs_others)
        return COST_LEVEL;
    return cost_change(settings_of_module(settings, after->module), measure, &before->costs,
                       &after->costs);
}

bool costs_differ(const Settings *settings, const RunSummary *before, const RunSummary *after) {
    for (size_t i = 0; i < RUN_MEASURE_COUNT; i++)
        if (run_cost_change(settings, &run_measures[i], before, after) != COST_LEVEL)
            return true;
    return false;
}
