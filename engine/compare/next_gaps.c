/* next_gaps.c: the gaps that a commit hands on. */
#include "engine/compare/evidence.h"
#include "engine/compare/run_pairs.h"

static Gap gap_of_run(const Reference *reference, const RunSummary *run) {
    const Text home = comparison_later_module(&reference->comparison, run->module, run->stage);
    return (Gap){.module = run->module,
                 .home = home,
                 .stage = run->stage,
                 .case_name = run->case_name,
                 .input = run->input,
                 .commit = reference->comparison.before->name};
}

static Gap gap_of_loss(const Evidence *evidence, const Loss *loss) {
    Gap gap = gap_of_run(loss->reference, loss->pair->before);
    gap.untried = loss->kind == LOSS_NO_MODULE;
    if (loss->suspect != TABLE_NONE && !loss_revived_run(evidence, loss))
        gap.untried = loss->is_orphan || evidence->suspects.items[loss->suspect].lacks_shards;
    gap.is_orphan = loss->is_orphan;
    return gap;
}

/* A case that has been given other inputs leaves a gap only while a finding is open on its old
 * ones. */
static void add_losses(Arena *arena, const Evidence *evidence, const FindingList *findings,
                       GapList *gaps) {
    GapList replaced = {0};
    for (uint32_t i = 0; i < evidence->losses.count; i++) {
        const Loss *loss = &evidence->losses.items[i];
        GapList *list = loss->kind == LOSS_REPLACED ? &replaced : gaps;
        if (run_finished(loss->pair->before))
            VECTOR_PUSH(arena, list, gap_of_loss(evidence, loss));
    }
    gaps_mark_open(&replaced, findings);
    for (uint32_t i = 0; i < replaced.count; i++)
        if (replaced.items[i].open || replaced.items[i].untried)
            VECTOR_PUSH(arena, gaps, replaced.items[i]);
}

static void add_stopped_runs(Arena *arena, const Reference *base, GapList *gaps) {
    for (uint32_t i = 0; i < base->comparison.runs.count; i++) {
        const RunPair *pair = &base->comparison.runs.items[i];
        if (!pair->same_case || !run_finished(pair->before))
            continue;
        if (!run_happened(pair->after) || run_finished(pair->after))
            continue;
        Gap gap = gap_of_run(base, pair->before);
        gap.untried = true;
        VECTOR_PUSH(arena, gaps, gap);
    }
}

static void add_lost_modules(Arena *arena, const Comparison *comparison, GapList *gaps) {
    for (uint32_t i = 0; i < comparison->modules.count; i++) {
        const ModulePair *module = &comparison->modules.items[i];
        if (!module_is_readable(module, SIDE_BEFORE) || module_is_readable(module, SIDE_AFTER))
            continue;
        if (module->renamed_to || module->before->derived)
            continue;
        VECTOR_PUSH(arena, gaps,
                    (Gap){.module = module->module,
                          .home = module->module,
                          .stage = module->stage,
                          .commit = comparison->before->name});
    }
}

static bool rule_measures_runs(RuleId rule) {
    for (size_t i = 0; i < RUN_MEASURE_COUNT; i++)
        if (run_measures[i].rule == rule)
            return true;
    return false;
}

/* The earlier findings that hold a run's result or cost against an older one. */
static FindingList list_regressions(Arena *arena, const Evidence *evidence) {
    FindingList regressions = {0};
    for (uint32_t i = 0; i < evidence->earlier.count; i++) {
        Finding finding = evidence->earlier.items[i];
        const RuleId rule = rule_named(finding.rule);
        if (finding.accepted.length || !(rule == RULE_RESULT_CHANGED || rule_measures_runs(rule)))
            continue;
        finding.case_module = comparison_later_module(&evidence->base.comparison,
                                                      finding.case_module, finding.function.stage);
        /* Gaps come in another order, so the first of a group that returns is to lead it. */
        if (!finding.folded_under.length)
            finding.folded_under = finding.id;
        VECTOR_PUSH(arena, &regressions, finding);
    }
    return regressions;
}

GapList evidence_next_gaps(Arena *arena, const Evidence *evidence, const FindingList *findings) {
    GapList gaps = {0};
    for (uint32_t i = 0; i < evidence->lasting_gaps.count; i++)
        VECTOR_PUSH(arena, &gaps, evidence->lasting_gaps.items[i]);
    add_losses(arena, evidence, findings, &gaps);
    add_stopped_runs(arena, &evidence->base, &gaps);
    add_lost_modules(arena, &evidence->base.comparison, &gaps);
    gaps_mark_open(&gaps, findings);
    const FindingList regressions = list_regressions(arena, evidence);
    gaps_keep_mended(arena, &gaps, &regressions, findings);
    return gaps;
}
