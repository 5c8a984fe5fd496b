/* occupancy.c: the rule occupancy-down, and what limits a kernel's registers. */
#include "engine/compare/rules/rules.h"

enum { REGISTERS_OF_MULTIPROCESSOR = 65536, REGISTERS_OF_THREAD = 255, REGISTER_UNIT = 8 };

/* 0 if it is absent. */
static int64_t figure(const Metrics *metrics, const char *name) {
    int64_t value = 0;
    metrics_find(metrics, text_of(name), &value);
    return value;
}

static void explain_if_changed(Judge *judge, Draft *draft, const char *what, int64_t before,
                               int64_t after) {
    if (after != before)
        draft_explain(judge, draft, "%s: %s, was %s.", what, phrase_count(after).text,
                      phrase_count(before).text);
}

/* Registers are known only where ptxas's report was kept, which must be so on both sides. */
int occupancy_direction(const Judge *judge, const ItemPair *pair) {
    const Metrics *old = &pair->before.item->metrics, *new = &pair->after.item->metrics;
    if (!metrics_has(old, METRIC_OCCUPANCY) || !metrics_has(new, METRIC_OCCUPANCY) ||
        metrics_has(old, METRIC_REGISTERS) != metrics_has(new, METRIC_REGISTERS))
        return 0;
    const Threshold threshold =
        judge_threshold(judge, RULE_OCCUPANCY_DOWN, pair->after.file->module);
    if (threshold_passed(threshold, new->values[METRIC_OCCUPANCY], old->values[METRIC_OCCUPANCY]))
        return -1;
    return new->values[METRIC_OCCUPANCY] > old->values[METRIC_OCCUPANCY];
}

bool check_occupancy(Judge *judge, RuleId rule, JudgedFunction *function) {
    const ItemPair *pair = function->pair;
    const Metrics *old = &pair->before.item->metrics, *new = &pair->after.item->metrics;
    const bool takes_more = new->values[METRIC_REGISTERS] > old->values[METRIC_REGISTERS] ||
                            new->values[METRIC_SHARED_BYTES] > old->values[METRIC_SHARED_BYTES];
    if (!takes_more || occupancy_direction(judge, pair) >= 0)
        return true;
    const int64_t before = old->values[METRIC_OCCUPANCY], after = new->values[METRIC_OCCUPANCY];
    Draft draft = draft_about_function(judge, rule, pair->after);
    draft_figures(judge, &draft, before, after);
    explain_if_changed(judge, &draft, "Registers", old->values[METRIC_REGISTERS],
                       new->values[METRIC_REGISTERS]);
    explain_if_changed(judge, &draft, "Bytes of shared memory", old->values[METRIC_SHARED_BYTES],
                       new->values[METRIC_SHARED_BYTES]);
    if (pair->after.file->stage.format->has_ptxas_figures && !figure(new, BLOCK_THREADS_METRIC))
        draft_explain(judge, &draft,
                      "It has no `__launch_bounds__`, so this is for blocks of 256 threads.");
    draft_submit(judge, &draft, "Fewer warps of %s can run at a time: its occupancy is %s, was %s.",
                 BRIEF(judge, draft.finding.display), phrase_count(after).text,
                 phrase_count(before).text);
    return true;
}

bool occupancy_stands(Judge *judge, RuleId rule, OpenFinding *open) {
    const Finding *finding = &open->finding;
    const ItemPair *pair = finding_function(judge, finding);
    open->stands = pair && threshold_passed(judge_threshold(judge, rule, finding->function.module),
                                            pair->after.item->metrics.values[METRIC_OCCUPANCY],
                                            finding->baseline);
    return true;
}

void draft_explain_register_limit(Judge *judge, Draft *draft, ItemRef kernel) {
    const Metrics *metrics = &kernel.item->metrics;
    const long long used = metrics->values[METRIC_REGISTERS],
                    stated = figure(metrics, MOST_REGISTERS_METRIC);
    const long long threads = figure(metrics, BLOCK_THREADS_METRIC),
                    blocks = figure(metrics, LEAST_BLOCKS_METRIC);
    if (!used || !kernel.file->stage.format->has_ptxas_figures)
        return;
    const long long share =
        threads > 0 ? REGISTERS_OF_MULTIPROCESSOR / threads / GREATER(blocks, 1) : INT32_MAX;
    const bool fills_share = used + REGISTER_UNIT > share && share < REGISTERS_OF_THREAD;
    if (stated && used + REGISTER_UNIT > stated)
        draft_explain(judge, draft, "`__maxnreg__(%lld)` caps its registers.", stated);
    else if (fills_share && blocks)
        draft_explain(judge, draft, "`__launch_bounds__(%lld, %lld)` caps it at %lld registers.",
                      threads, blocks, used);
    else if (fills_share)
        draft_explain(judge, draft, "`__launch_bounds__(%lld)` caps it at %lld registers.", threads,
                      used);
    else if (used + 1 >= REGISTERS_OF_THREAD)
        draft_explain(judge, draft, "It uses all %d registers that a thread can have.",
                      REGISTERS_OF_THREAD);
    else if (text_contains(kernel.file->flags, "maxrregcount"))
        draft_explain(judge, draft, "`-maxrregcount` caps it at %lld registers.", used);
    else
        draft_explain(judge, draft,
                      "ptxas holds it to %lld registers, by `-maxrregcount` or by its own choice.",
                      used);
}
