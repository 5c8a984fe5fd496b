/* next_gaps.c: the gaps that a commit hands on. */
#include "engine/compare/evidence.h"
#include "engine/compare/run_pairs.h"

/* What the new and open findings are about, less the notes and the accepted ones. */
typedef struct {
    HandleMap any;
    HandleMap regressions; /* cases whose finding only a run can close */
} Subjects;

static uint64_t module_key(Text module, Text stage) { return hash_of(module, hash_of(stage, 0)); }
static uint64_t case_key(Text stage, Digest input) {
    return hash_of(digest_text(&input), hash_of(stage, 1));
}

static Subjects index_findings(Arena *arena, const FindingList *findings) {
    Subjects subjects = {0};
    for (uint32_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        if (finding->severity == SEVERITY_NOTE || finding->accepted.length)
            continue;
        const FunctionName *name = &finding->function;
        if (!finding->case_name.length) {
            handle_map_set(arena, &subjects.any, module_key(name->module, name->stage), i);
            continue;
        }
        const uint64_t key = case_key(name->stage, finding->input);
        handle_map_set(arena, &subjects.any, key, i);
        const RuleId rule = rule_named(finding->rule);
        if (rule != RULE_COUNT && rule_defaults[rule].topic != TOPIC_COVERAGE)
            handle_map_set(arena, &subjects.regressions, key, i);
    }
    return subjects;
}

static Gap gap_of_run(const Reference *reference, const RunSummary *run) {
    const Text home = comparison_later_module(&reference->comparison, run->module, run->stage);
    return (Gap){.module = run->module,
                 .home = home,
                 .stage = run->stage,
                 .case_name = run->case_name,
                 .input = run->input,
                 .commit = reference->comparison.before->name};
}

static void add_losses(Arena *arena, const Evidence *evidence, const Subjects *subjects,
                       GapList *gaps) {
    for (uint32_t i = 0; i < evidence->losses.count; i++) {
        const Loss *loss = &evidence->losses.items[i];
        if (!run_finished(loss->pair->before))
            continue;
        Gap gap = gap_of_run(loss->reference, loss->pair->before);
        const bool revived = loss_revived_run(evidence, loss) != NULL;
        const bool has_regressed =
            handle_map_get(&subjects->regressions, case_key(gap.stage, gap.input)) != TABLE_NONE;
        /* The case that replaced it takes over, unless only this one can show a fix. */
        if (revived && loss->kind == LOSS_REPLACED && !has_regressed)
            continue;
        /* It is tried until it has once checked the code, or has been told to have missed a change.
         */
        if (revived)
            gap.pending = has_regressed;
        else
            gap.pending = loss->kind != LOSS_NO_FUNCTION && !loss->changed;
        VECTOR_PUSH(arena, gaps, gap);
    }
}

static void add_stopped_runs(Arena *arena, const Reference *base, GapList *gaps) {
    for (uint32_t i = 0; i < base->comparison.runs.count; i++) {
        const RunPair *pair = &base->comparison.runs.items[i];
        if (!pair->same_case || !run_finished(pair->before))
            continue;
        if (!run_happened(pair->after) || run_finished(pair->after))
            continue;
        Gap gap = gap_of_run(base, pair->before);
        gap.pending = true;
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

GapList evidence_next_gaps(Arena *arena, const Evidence *evidence, const FindingList *findings) {
    const Subjects subjects = index_findings(arena, findings);
    GapList gaps = {0};
    for (uint32_t i = 0; i < evidence->lasting_gaps.count; i++)
        VECTOR_PUSH(arena, &gaps, evidence->lasting_gaps.items[i]);
    add_losses(arena, evidence, &subjects, &gaps);
    add_stopped_runs(arena, &evidence->base, &gaps);
    add_lost_modules(arena, &evidence->base.comparison, &gaps);
    for (uint32_t i = 0; i < gaps.count; i++) {
        Gap *gap = &gaps.items[i];
        const uint64_t key = gap->case_name.length ? case_key(gap->stage, gap->input)
                                                   : module_key(gap->module, gap->stage);
        gap->open = handle_map_get(&subjects.any, key) != TABLE_NONE;
    }
    return gaps;
}
