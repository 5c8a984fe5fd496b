/* losses.c: the rules on what was not checked: not-compared, unreadable, module-lost, case-lost,
 * case-stale and not-reached. */
#include "engine/compare/rules/rules.h"
#include "engine/compare/test_edits.h"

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
    if (module->renamed_to)
        return false;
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

bool module_loss_stands(Judge *judge, RuleId rule, OpenFinding *open) {
    const Finding *finding = &open->finding;
    (void)rule;
    const ModulePair *module = comparison_find_module(judge->comparison, finding->function.module,
                                                      finding->function.stage);
    open->stands = !module || !module->after || module->after->item_count == 0;
    return true;
}

/* A lost case may have been renamed since its reference. */
static Draft draft_about_loss(Judge *judge, RuleId rule, const Loss *loss) {
    const RunSummary *before = loss->pair->before, *after = loss->pair->after;
    Draft draft = draft_about_case(judge, rule, after ? after : before);
    draft.finding.case_module = loss->home;
    draft.finding.input = before->input;
    draft.finding.before = text_of(outcome_names[before->outcome]);
    draft.finding.after = text_of(loss->pair->same_case ? outcome_names[after->outcome] : "absent");
    return draft;
}

static void explain_loss(Judge *judge, const Loss *loss, Draft *draft) {
    const RunSummary *after = loss->pair->after;
    if (loss->is_of_test) {
        Text reason = loss->reason;
        if (loss->suspect != TABLE_NONE)
            reason = judge->evidence->suspects.items[loss->suspect].refusal;
        static const char *const fates[] = {[LOSS_NOT_RUN] = "is skipped",
                                            [LOSS_REPLACED] = "was edited",
                                            [LOSS_ABSENT] = "is gone"};
        draft_explain(judge, draft, "The test %s%s%.*s.", fates[loss->kind],
                      reason.length ? ", and " : "", TEXT_FORMAT(reason));
        return;
    }
    if (loss->kind == LOSS_NOT_RUN && after->stale.length) {
        draft_explain(judge, draft, "It no longer fits the code: %.*s", TEXT_FORMAT(after->stale));
        return;
    }
    if (loss->kind == LOSS_NOT_RUN) {
        draft_explain(judge, draft, "The interpreter says: %.*s.", TEXT_FORMAT(after->message));
        return;
    }
    const Suspect *suspect = &judge->evidence->suspects.items[loss->suspect];
    const char *fate = loss->kind == LOSS_REPLACED ? "Its inputs have changed" : "It is gone";
    const Text reason =
        suspect->revived.summary ? suspect->revived.summary->message : suspect->refusal;
    draft_explain(judge, draft, "%s, and its old inputs cannot be run: %.*s.", fate,
                  TEXT_FORMAT(reason));
}

/* An optimizer may inline an internal function or change its parameters, for its own reasons. */
static bool may_be_optimized_away(const Loss *loss) {
    const RunSummary *run = loss->pair->before;
    if (!run->fitted_entry)
        return false;
    if (loss->kind == LOSS_ABSENT)
        return true;
    const ItemPair *changed = loss->changed;
    return loss->kind == LOSS_NOT_RUN && !changed->after.item &&
           text_equal(changed->before.item->symbol, run->entry.symbol);
}

bool check_unchecked_changes(Judge *judge) {
    const Evidence *evidence = judge->evidence;
    for (uint32_t i = 0; i < evidence->losses.count; i++) {
        const Loss *loss = &evidence->losses.items[i];
        if (!loss_hides_change(evidence, loss))
            continue;
        const RunSummary *before = loss->pair->before;
        const ItemRef changed = pair_item(loss->changed);
        Draft draft = draft_about_loss(judge, RULE_NOT_COMPARED, loss);
        /* Accepting one loss must not accept a later one of the same case. */
        const Digest state = digest_combine(digest_combine(before->input, before->result),
                                            changed.item->hashes.facts);
        draft.id_figures[SIDE_BEFORE] = arena_format(judge->arena, "%s", digest_hex(state).digits);
        const OpenFinding *open = open_finding_like(judge, &draft.finding);
        if (open && open->stands && digest_equal(open->finding.input, before->input))
            continue;
        draft_blame(judge, &draft, item_name(changed));
        draft.one_cause = true;
        explain_loss(judge, loss, &draft);
        /* Editing a test is no error in itself. */
        if (loss->is_of_test || may_be_optimized_away(loss))
            draft.finding.severity = LESSER(draft.finding.severity, SEVERITY_WARNING);
        draft_submit(judge, &draft,
                     "Case %s can no longer be compared, and %s, which it checked, has %s.",
                     BRIEF(judge, draft.finding.case_name), BRIEF(judge, changed.item->display),
                     loss->changed->after.item ? "changed" : "been removed");
    }
    return true;
}

bool unchecked_change_stands(Judge *judge, RuleId rule, OpenFinding *open) {
    (void)judge, (void)rule;
    open->stands = !open->run && !open->is_deleted;
    return true;
}

static void report_lost_case(Judge *judge, const Loss *loss) {
    const RunSummary *before = loss->pair->before;
    Draft draft = draft_about_loss(judge, RULE_CASE_LOST, loss);
    draft.origin = before->module;
    draft.inherited = false;
    if (run_is_test(before)) {
        draft.finding.severity = SEVERITY_NOTE;
        draft.inherited = true;
        draft_submit(judge, &draft, "Test %s ran on the base, and is %s.",
                     BRIEF(judge, before->case_name), loss->pair->after ? "skipped" : "gone");
        return;
    }
    if (loss->kind == LOSS_NOT_RUN) {
        explain_loss(judge, loss, &draft);
    } else if (loss->kind == LOSS_NO_MODULE || loss->is_orphan) {
        const ModulePair *module =
            comparison_find_module(judge->comparison, before->module, before->stage);
        draft_explain(judge, &draft, "Its module is %s.",
                      module && module->unreadable ? "unreadable" : "gone");
        draft.inherited = true;
    } else if (loss->kind == LOSS_NO_FUNCTION) {
        draft_explain(judge, &draft, "Its function, %s, is no longer defined.",
                      BRIEF(judge, before->entry.symbol));
        draft.finding.severity = SEVERITY_NOTE;
    }
    if (loss_revived_run(judge->evidence, loss))
        draft_explain(judge, &draft,
                      "Until this is accepted, its archived copy is run on each commit.");
    draft_submit(judge, &draft, "Case %s ran on the base and no longer does.",
                 BRIEF(judge, before->case_name));
}

bool check_lost_cases(Judge *judge) {
    for (uint32_t i = 0; i < judge->evidence->losses.count; i++) {
        const Loss *loss = &judge->evidence->losses.items[i];
        const bool is_stale = loss->kind == LOSS_NOT_RUN && loss->pair->after->stale.length;
        if (loss->is_new && loss->kind != LOSS_REPLACED && !is_stale)
            report_lost_case(judge, loss);
    }
    return true;
}

/* It is over once a case of that name runs, with whatever inputs. */
bool case_loss_stands(Judge *judge, RuleId rule, OpenFinding *open) {
    (void)rule;
    const Finding *finding = &open->finding;
    const RunPair *pair = comparison_find_run(judge->comparison, SIDE_AFTER, finding->case_module,
                                              finding->function.stage, finding->case_name);
    open->stands = !open->is_deleted && !(pair && run_happened(pair->after));
    return true;
}

bool check_stale_cases(Judge *judge) {
    const Snapshot *snapshot = judge->comparison->after;
    for (uint32_t i = 0; i < snapshot->run_count; i++) {
        const RunSummary *run = &snapshot->runs[i];
        if (run->stale.length == 0 && run->carried.length == 0)
            continue;
        Draft draft = draft_about_case(judge, RULE_CASE_STALE, run);
        draft.inherited = true; /* all cases of a function go stale together */
        if (run->stale.length)
            draft_submit(judge, &draft, "Case %s no longer fits the code, and was not run: %.*s",
                         BRIEF(judge, run->case_name), TEXT_FORMAT(run->stale));
        else
            draft_submit(judge, &draft,
                         "Case %s ran with its objects carried over to a changed struct: %.*s",
                         BRIEF(judge, run->case_name), TEXT_FORMAT(run->carried));
    }
    return true;
}

/* Under a new toolchain nearly every function changes, and only LLVM IR can be given cases. */
bool check_reach(Judge *judge) {
    const Comparison *comparison = judge->comparison;
    for (uint32_t i = 0; i < comparison->pairs.count; i++) {
        const Reach reach = judge->evidence->reach[i];
        const ItemPair *pair = &comparison->pairs.items[i];
        if (reach == REACH_UNCHANGED || reach == REACH_CHANGE || pair->status != STATUS_CHANGED)
            continue;
        if (!pair->after.file->stage.format->runs_in_vm ||
            comparison->modules.items[pair->module].toolchain_changed)
            continue;
        const bool is_captured = pair->after.file->captured != NULL;
        if (is_captured && pair_is_of_tests(pair))
            continue;
        Draft draft = draft_about_function(judge, RULE_NOT_REACHED, pair->after);
        draft.origin = is_captured ? pair->after.item->source_file : pair->after.file->module;
        draft.inherited = true;
        draft_submit(judge, &draft, "%s changed, and no case reaches %s.",
                     BRIEF(judge, draft.finding.display),
                     reach == REACH_ENTERED ? "the changed code" : "it");
    }
    return true;
}
