/* measures.h: the figures that the rules on costs watch, against the base and against a pinned one.
 */
#pragma once

#include "engine/compare/rule_list.h"
#include "engine/model/metrics.h"
#include "engine/model/run.h"

/* Of a run. A sentence reads "Case x VERB 12 UNIT". */
typedef struct {
    RuleId rule;
    const char *name, *verb, *unit;
    size_t in_costs, in_profile; /* offsets into RunCosts and FunctionProfile */
} RunMeasure;

/* Of a function. A sentence reads "f VERB 12 UNIT". */
typedef struct {
    RuleId rule;
    MetricId metric;
    const char *verb, *unit;
} CodeMeasure;

enum { RUN_MEASURE_COUNT = 4, CODE_MEASURE_COUNT = 4 };

extern const RunMeasure run_measures[RUN_MEASURE_COUNT];
extern const CodeMeasure code_measures[CODE_MEASURE_COUNT];

int64_t run_measure_total(const RunMeasure *measure, const RunSummary *run);
