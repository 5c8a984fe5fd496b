/* coverage.c: the rules on what was checked: unreadable, module-lost, case-lost and case-stale. */
#include "engine/compare/rules/rules.h"

static void report_unreadable(Judge *judge, FunctionName name, Text path, Text problem) {
    Draft draft = draft_new(judge, RULE_UNREADABLE);
    draft.finding.function = name;
    draft.finding.subject = path.length ? path : problem;
    draft_submit(judge, &draft, "Not checked: %.*s%s", TEXT_FORMAT(problem),
                 text_ends_with(problem, "?") ? "" : ".");
}

bool check_unreadable(Judge *judge) {
    const Snapshot *snapshot = judge->comparison->after;
    for (uint32_t i = 0; i < snapshot->file_count; i++) {
        const FileSummary *file = &snapshot->files[i];
        const FunctionName name = {.module = file->module, .stage = file->stage.name};
        if (file->problem.length)
            report_unreadable(judge, name, file->path, file->problem);
    }
    for (uint32_t i = 0; i < snapshot->problems.count; i++) {
        const InputProblem *problem = &snapshot->problems.items[i];
        const FunctionName name = {.module = problem->module};
        report_unreadable(judge, name, problem->path, problem->message);
    }
    return true;
}

static bool has_functions(const ModulePair *module) {
    for (Status status = 0; status < STATUS_COUNT; status++)
        if (status != STATUS_REMOVED && module->functions[status])
            return true;
    return false;
}

/* A module whose functions have all moved elsewhere is not lost, nor is one that irlens made. */
static bool is_lost(const ModulePair *module) {
    if (!module->functions[STATUS_REMOVED] || has_functions(module) || module->before->derived)
        return false;
    return !module->after || module->after->item_count == 0;
}

bool check_lost_modules(Judge *judge) {
    for (uint32_t i = 0; i < judge->comparison->modules.count; i++) {
        const ModulePair *module = &judge->comparison->modules.items[i];
        if (!is_lost(module))
            continue;
        const uint32_t count = module->functions[STATUS_REMOVED];
        Draft draft = draft_new(judge, RULE_MODULE_LOST);
        draft.finding.function = (FunctionName){.module = module->module, .stage = module->stage};
        draft_figures(judge, &draft, count, 0);
        draft_submit(judge, &draft, "%s %s; on the base it had %s function%s.",
                     BRIEF(judge, module->before->path),
                     module->after ? "holds no function" : "is gone", phrase_count(count).text,
                     plural_ending(count));
    }
    return true;
}

bool module_loss_stands(Judge *judge, RuleId rule, const Finding *finding, bool *stands) {
    (void)rule;
    const ModulePair *module = comparison_find_module(judge->comparison, finding->function.module,
                                                      finding->function.stage);
    *stands = !module || !module->after || module->after->item_count == 0;
    return true;
}

static uint64_t input_key(const RunSummary *run) {
    return hash_of(run->stage, hash_of(digest_text(&run->input), 0));
}

/* When a file is renamed, its cases go with it. */
static HandleMap index_new_cases(Judge *judge) {
    HandleMap cases = {0};
    for (uint32_t i = 0; i < judge->comparison->runs.count; i++) {
        const RunPair *pair = &judge->comparison->runs.items[i];
        if (!pair->before && run_happened(pair->after))
            handle_map_set(judge->arena, &cases, input_key(pair->after), i);
    }
    return cases;
}

static void report_lost_case(Judge *judge, const RunPair *pair, const ModulePair *module) {
    const RunSummary *before = pair->before, *after = pair->after;
    Draft draft = draft_about_case(judge, RULE_CASE_LOST, before);
    draft.finding.before = text_of(outcome_names[before->outcome]);
    draft.finding.after = text_of(after ? outcome_names[after->outcome] : "absent");
    draft.origin = before->module;
    draft.inherited = false;
    if (after) {
        draft_explain(judge, &draft, "The interpreter says: %.*s.", TEXT_FORMAT(after->message));
    } else if (module && (module->unreadable || !module->after)) {
        draft_explain(judge, &draft, "Its module is %s.", module->after ? "unreadable" : "gone");
        draft.inherited = true;
    } else if (!draft.finding.display.length) {
        draft_explain(judge, &draft, "Its function, %s, is no longer defined.",
                      BRIEF(judge, before->entry.symbol));
    }
    draft_submit(judge, &draft, "Case %s ran on the base and no longer does.",
                 BRIEF(judge, before->case_name));
}

bool check_lost_cases(Judge *judge) {
    const HandleMap new_cases = index_new_cases(judge);
    for (uint32_t i = 0; i < judge->comparison->runs.count; i++) {
        const RunPair *pair = &judge->comparison->runs.items[i];
        if (!run_happened(pair->before) || run_happened(pair->after))
            continue;
        if (pair->after && pair->after->stale.length)
            continue;
        if (!pair->after && handle_map_get(&new_cases, input_key(pair->before)) != TABLE_NONE)
            continue;
        const ModulePair *module =
            comparison_find_module(judge->comparison, pair->before->module, pair->before->stage);
        const bool of_residual = module && module->before && module->before->derived;
        if (!of_residual)
            report_lost_case(judge, pair, module);
    }
    return true;
}

bool case_loss_stands(Judge *judge, RuleId rule, const Finding *finding, bool *stands) {
    (void)rule;
    *stands = !run_happened(finding_run(judge, finding));
    return true;
}

bool check_stale_cases(Judge *judge) {
    const Snapshot *snapshot = judge->comparison->after;
    for (uint32_t i = 0; i < snapshot->run_count; i++) {
        const RunSummary *run = &snapshot->runs[i];
        if (run->stale.length == 0)
            continue;
        Draft draft = draft_about_case(judge, RULE_CASE_STALE, run);
        draft.inherited = true; /* all cases of a function go stale together */
        draft_submit(judge, &draft, "Case %s no longer fits the code, and was not run: %.*s",
                     BRIEF(judge, run->case_name), TEXT_FORMAT(run->stale));
    }
    return true;
}
