/* drift.c: the rule drift: a figure that has passed its threshold since the pinned base, in steps
 * too small for any one night to report. */
#include "engine/compare/rules/rules.h"

static uint64_t figure_key(const Finding *finding) {
    const bool of_case = finding->case_name.length > 0;
    const bool of_time = of_case && text_is(finding->subject, run_measures[MEASURE_CYCLES].name);
    const Text figure = of_time ? text_of(run_measures[MEASURE_STEPS].name) : finding->subject;
    uint64_t key = hash_of(figure, hash_of(finding->function.stage, of_case));
    key = hash_of(of_case ? finding->case_module : finding->function.module, key);
    return hash_of(of_case ? finding->case_name : finding->function.symbol, key);
}

/* The figures of which a new or an earlier finding tells already. */
static HandleMap reported_figures(Judge *judge) {
    HandleMap reported = {0};
    for (uint32_t i = 0; i < judge->drafts.count; i++)
        if (judge->drafts.items[i].rule != RULE_IMPROVED && !judge->drafts.items[i].is_aside)
            handle_map_set(judge->arena, &reported, figure_key(&judge->drafts.items[i].finding), i);
    for (uint32_t i = 0; i < judge->open.count; i++)
        if (judge->open.items[i].stands)
            handle_map_set(judge->arena, &reported, figure_key(&judge->open.items[i].finding), i);
    return reported;
}

typedef struct {
    RuleId rule;
    const char *name, *unit;
    int64_t before, after;
} Figure;

static bool has_drifted(const Judge *judge, Text module, const Figure *figure) {
    const RuleSetting *rule = &settings_of_module(judge->settings, module)->rules[figure->rule];
    return !rule->off && threshold_passed(rule->threshold, figure->before, figure->after);
}

static void report_drift(Judge *judge, const HandleMap *reported, Draft draft,
                         const Figure *figure) {
    const Comparison *pinned = judge->evidence->pinned;
    const Finding *finding = &draft.finding;
    draft.finding.subject = text_of(figure->name);
    if (handle_map_get(reported, figure_key(finding)) != TABLE_NONE)
        return;
    draft_figures(judge, &draft, figure->before, figure->after);
    draft.moving = true;
    const ModulePair *module =
        comparison_find_module(pinned, finding->function.module, finding->function.stage);
    if (module && module->toolchain_changed) {
        draft_explain(judge, &draft, "The toolchain has changed since.");
        draft.origin = TEXT("the toolchain");
        draft.inherited = true;
    }
    const bool of_case = finding->case_name.length > 0;
    draft_submit(
        judge, &draft, "%s%s has drifted to %s %s, from %s at the pinned base %s%s.",
        of_case ? "Case " : "", BRIEF(judge, of_case ? finding->case_name : finding->display),
        phrase_count(figure->after).text, figure->unit, phrase_count(figure->before).text,
        BRIEF(judge, pinned->before->name), phrase_growth(figure->before, figure->after).text);
}

static void check_run(Judge *judge, const HandleMap *reported, const RunPair *pair) {
    if (!pair->same_case)
        return;
    for (size_t i = 0; i < RUN_MEASURE_COUNT; i++) {
        const RunMeasure *measure = &run_measures[i];
        const Figure figure = {.rule = measure->rule,
                               .name = measure->name,
                               .unit = measure->unit,
                               .before = run_measure_total(measure, pair->before),
                               .after = run_measure_total(measure, pair->after)};
        if (i != MEASURE_TIMED && has_drifted(judge, pair->after->module, &figure) &&
            run_cost_change(judge->settings, measure, pair->before, pair->after) == COST_RISEN)
            report_drift(judge, reported, draft_about_case(judge, RULE_DRIFT, pair->after),
                         &figure);
    }
}

static void check_function(Judge *judge, const HandleMap *reported, const ItemPair *pair) {
    if (!pair->before.item || !pair->after.item || pair->after.item->kind != ITEM_FUNCTION)
        return;
    const Metrics *before = &pair->before.item->metrics, *after = &pair->after.item->metrics;
    for (size_t i = 0; i < CODE_MEASURE_COUNT; i++) {
        const CodeMeasure *measure = &code_measures[i];
        const Figure figure = {.rule = measure->rule,
                               .name = metric_names[measure->metric],
                               .unit = measure->unit,
                               .before = before->values[measure->metric],
                               .after = after->values[measure->metric]};
        if (metrics_has(before, measure->metric) &&
            has_drifted(judge, pair->after.file->module, &figure))
            report_drift(judge, reported, draft_about_function(judge, RULE_DRIFT, pair->after),
                         &figure);
    }
}

static void report_missing_base(Judge *judge) {
    Draft draft = draft_new(judge, RULE_DRIFT);
    draft.finding.severity = SEVERITY_NOTE;
    draft_submit(judge, &draft, "Drift was not measured: the pinned base %s is not in the store.",
                 BRIEF(judge, judge->settings->pinned_base));
}

bool check_drift(Judge *judge) {
    const Comparison *pinned = judge->evidence->pinned;
    if (!pinned) {
        if (judge->settings->pinned_base.length)
            report_missing_base(judge);
        return true;
    }
    const HandleMap reported = reported_figures(judge);
    for (uint32_t i = 0; i < pinned->runs.count; i++)
        check_run(judge, &reported, &pinned->runs.items[i]);
    for (uint32_t i = 0; i < pinned->pairs.count; i++)
        check_function(judge, &reported, &pinned->pairs.items[i]);
    return true;
}
