/* run_pairs.h: how two runs of one case differ, in their results and in what they cost. */
#pragma once

#include "engine/compare/settings.h"
#include "engine/model/run.h"

/* The run exists, and was neither stale, skipped nor beyond the interpreter. */
static inline bool run_happened(const RunSummary *run) {
    return run && run->outcome != OUTCOME_UNSUPPORTED && run->outcome != OUTCOME_SKIPPED;
}
static inline bool run_finished(const RunSummary *run) {
    return outcome_is_normal_end(run->outcome) || run->outcome == OUTCOME_PASSED;
}
/* Of a run of main in the VM. */
static inline bool run_succeeded(const RunSummary *run) {
    return outcome_is_normal_end(run->outcome) && text_is(run->returned, "0");
}

/* The earlier side lacks the case, or could not run it as the later one can. */
static inline bool run_is_arrival(const RunSummary *before, const RunSummary *after) {
    return !before || (!run_happened(before) && run_happened(after));
}

/* Whether the two give the same result once the settings' masks have been applied. */
bool runs_agree(const Settings *settings, const RunSummary *left, const RunSummary *right,
                bool *agree, Error *error);

/* A cost of a run that a rule watches. A sentence reads "Case x VERB 12 UNIT". */
typedef struct {
    RuleId rule;
    const char *name, *verb, *unit;
    size_t in_costs, in_profile; /* offsets into RunCosts and FunctionProfile */
} RunMeasure;

enum { MEASURE_STEPS, MEASURE_CYCLES, MEASURE_TIMED, RUN_MEASURE_COUNT = 7 };

extern const RunMeasure run_measures[RUN_MEASURE_COUNT];

int64_t run_measure_cost(const RunMeasure *measure, const RunCosts *costs);
int64_t run_measure_total(const RunMeasure *measure, const RunSummary *run);
int64_t run_measure_share(const RunMeasure *measure, const FunctionProfile *function);

static inline bool run_measure_is_of_time(const RunMeasure *measure) {
    return measure->rule == RULE_STEPS_UP || measure->rule == RULE_CYCLES_UP;
}

/* If not, steps stand in for them. */
static inline bool costs_have_cycles(const RunCosts *before, const RunCosts *after) {
    return before->estimate.cycles && after->estimate.cycles;
}

/* How many times as long the later run was timed to take; 0 unless both were timed. */
double costs_timed_ratio(const RunCosts *before, const RunCosts *after);

/* Of steps, cycles and timed cycles, at most one is other than COST_LEVEL. */
typedef enum {
    COST_LEVEL,
    COST_RISEN,          /* beyond its threshold */
    COST_HARMLESS,       /* a count did, and the cycles or the timing did not */
    COST_SLIGHTLY_RISEN, /* cycles did by slight_rise, and stay within their threshold */
    COST_FALLEN,         /* beyond its threshold, and the case is faster */
} CostChange;

extern const Threshold slight_rise;

/* settings are those of the case's module. */
CostChange cost_change(const Settings *settings, const RunMeasure *measure, const RunCosts *before,
                       const RunCosts *after);
/* COST_LEVEL unless both runs finished, at one stage. */
CostChange run_cost_change(const Settings *settings, const RunMeasure *measure,
                           const RunSummary *before, const RunSummary *after);
/* Whether any cost is other than level. */
bool costs_differ(const Settings *settings, const RunSummary *before, const RunSummary *after);
