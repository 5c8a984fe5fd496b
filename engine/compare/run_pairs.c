/* run_pairs.c: compares the summaries of two runs. */
#include "engine/compare/run_pairs.h"

bool runs_agree(const Settings *settings, const RunSummary *left, const RunSummary *right,
                bool *agree, Error *error) {
    settings = settings_of_module(settings, right->module);
    *agree = digest_equal(left->result, right->result);
    if (*agree || settings->masks.count == 0)
        return true;
    /* Masks apply to the output alone. */
    if (!digest_equal(left->state, right->state) || text_equal(left->output, right->output))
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
    {RULE_STEPS_UP, "steps", "takes", "steps", MEASURED(steps)},
    {RULE_ALLOCATIONS_UP, "allocations", "makes", "allocations", MEASURED(allocations)},
    {RULE_BYTES_UP, "bytes_allocated", "allocates", "bytes", MEASURED(bytes_allocated)},
    {RULE_BYTES_UP, "library_bytes", "copies or scans", "bytes in library calls",
     MEASURED(library_bytes)},
};

enum { BYTES_PER_STEP = 64 }; /* the most that a step of a copying loop is worth */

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

bool run_measure_grew(const Settings *settings, const RunMeasure *measure, const RunSummary *before,
                      const RunSummary *after) {
    if (!run_finished(before) || !run_finished(after) || !text_equal(before->stage, after->stage))
        return false;
    if (before->repeats.needs_others || after->repeats.needs_others)
        return false;
    const int64_t old = run_measure_total(measure, before);
    const int64_t new = run_measure_total(measure, after);
    settings = settings_of_module(settings, after->module);
    if (!threshold_passed(settings->rules[measure->rule].threshold, old, new))
        return false;
    if (measure->in_costs != offsetof(RunCosts, library_bytes))
        return true;
    /* A loop that became a call of memcpy trades steps for bytes, and is no regression. */
    if (after->costs.steps >= before->costs.steps)
        return true;
    const uint64_t steps_saved = before->costs.steps - after->costs.steps;
    return steps_saved < (uint64_t)(new - old) / BYTES_PER_STEP;
}

bool costs_differ(const Settings *settings, const RunSummary *before, const RunSummary *after) {
    for (size_t i = 0; i < RUN_MEASURE_COUNT; i++) {
        if (run_measure_grew(settings, &run_measures[i], before, after))
            return true;
        if (run_measure_grew(settings, &run_measures[i], after, before))
            return true;
    }
    return false;
}
