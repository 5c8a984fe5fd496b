/* judge.c: walks the table of rules over the functions, the cases and the commit as a whole. */
#include "engine/compare/acceptances.h"
#include "engine/compare/rules/rules.h"
#include "engine/compare/test_edits.h"

#define RULE_AS_FUNCTIONS(constant, name, severity, topic, percent, least, ...) {__VA_ARGS__},
const Rule rule_functions[RULE_COUNT] = {RULES(RULE_AS_FUNCTIONS)};

static bool is_on(const Judge *judge, RuleId rule) { return !judge->settings->rules[rule].off; }

/* For the drafts from `first` on. */
static bool allow_for_toolchain(Judge *judge, uint32_t first, const JudgedCase *judged) {
    for (uint32_t i = first; i < judge->drafts.count; i++)
        if (!draft_allow_for_toolchain(judge, &judge->drafts.items[i], judged))
            return false;
    return true;
}

static bool apply_to_function(Judge *judge, RuleId rule, JudgedFunction *function) {
    const ItemPair *pair = function->pair;
    if (rule_functions[rule].on_code && status_changes_code_or_facts(pair->status)) {
        if (!function_load(judge, function))
            return false;
        return rule_functions[rule].on_code(judge, rule, function);
    }
    if (rule_functions[rule].on_figures && pair->before.item)
        return rule_functions[rule].on_figures(judge, rule, function);
    return true;
}

static bool judge_function(Judge *judge, const ItemPair *pair) {
    SCOPED(arena_release) Arena arena = {0};
    JudgedFunction function = {.arena = &arena, .pair = pair, .first_draft = judge->drafts.count};
    for (RuleId rule = 0; rule < RULE_COUNT; rule++)
        if (is_on(judge, rule) && !apply_to_function(judge, rule, &function))
            return false;
    if (!allow_for_toolchain(judge, function.first_draft, NULL))
        return false;
    costs_note_causes(judge, function.first_draft);
    for (uint32_t i = function.first_draft; i < judge->drafts.count; i++)
        if (!draft_explain_passes(judge, &judge->drafts.items[i], pair))
            return false;
    /* All its findings have the same edit behind them, so only the first quotes it. */
    for (uint32_t i = function.first_draft; i < judge->drafts.count; i++)
        if (judge->drafts.items[i].rule != RULE_IMPROVED && !judge->drafts.items[i].root)
            return draft_explain_edit(judge, &judge->drafts.items[i], pair, NULL);
    return true;
}

/* Writing more of a test makes its function larger, and is no news. */
static bool is_rewritten_test(Judge *judge, const ItemPair *pair, bool *rewritten) {
    const bool is_test = pair->after.file->captured && pair_is_of_tests(pair);
    *rewritten = is_test && pair->status == STATUS_ADDED;
    if (!is_test || pair->status != STATUS_CHANGED)
        return true;
    return test_function_was_edited(judge->comparison, pair, rewritten, judge->error);
}

static bool judge_module(Judge *judge, const ModulePair *module) {
    for (uint32_t i = 0; i < module->pair_count; i++) {
        const ItemPair *pair = &judge->comparison->pairs.items[module->first_pair + i];
        if (!pair->after.item || pair->after.item->kind != ITEM_FUNCTION)
            continue;
        /* Not every function of a new module is news. */
        if (!pair->before.item && !module_is_readable(module, SIDE_BEFORE))
            continue;
        bool rewritten;
        if (!is_rewritten_test(judge, pair, &rewritten))
            return false;
        if (!rewritten && !judge_function(judge, pair))
            return false;
    }
    return true;
}

static bool judge_functions(Judge *judge) {
    const Evidence *evidence = judge->evidence;
    const Comparison *with_base = &evidence->base.comparison;
    for (uint32_t i = 0; with_base->before && i < with_base->modules.count; i++)
        if (!judge_module(judge, &with_base->modules.items[i]))
            return false;
    for (uint32_t i = 0; i < evidence->returned.count; i++) {
        judge->comparison = &evidence->returned.items[i].reference->comparison;
        const uint32_t first_draft = judge->drafts.count;
        if (!judge_module(judge, evidence->returned.items[i].module))
            return false;
        const Text commit = commit_short_name(judge->comparison->before->name);
        for (uint32_t draft = first_draft; draft < judge->drafts.count; draft++)
            draft_explain(judge, &judge->drafts.items[draft], "Its module was last read in %s.",
                          BRIEF(judge, commit));
    }
    judge->comparison = with_base;
    return true;
}

/* A fresh run outranks the stored one, which may come from another irlens or machine. */
static bool load_run(Judge *judge, JudgedCase *judged, Side side, const RunSummary *stored,
                     const FreshRun *fresh) {
    const RunSummary **run = side == SIDE_BEFORE ? &judged->before : &judged->after;
    RunProfile *profile = &judged->profiles[side];
    *run = stored;
    if (run_happened(fresh->summary)) {
        *run = fresh->summary;
        if (fresh->profile.length)
            return run_profile_unpack(judged->arena, fresh->profile, profile, judge->error);
    }
    const Snapshot *snapshot =
        side == SIDE_BEFORE ? judge->comparison->before : judge->comparison->after;
    return snapshot_profile(snapshot, judged->arena, stored, profile, judge->error);
}

static bool judge_case(Judge *judge, const Suspect *suspect) {
    SCOPED(arena_release) Arena arena = {0};
    JudgedCase judged = {.arena = &arena,
                         .difference = suspect->difference,
                         .has_traces = suspect_keeps_traces(judge->evidence, suspect)};
    if (!load_run(judge, &judged, SIDE_BEFORE, suspect->before, &suspect->replayed))
        return false;
    if (!load_run(judge, &judged, SIDE_AFTER, suspect->after, &suspect->revived))
        return false;
    if (suspect->contrast)
        judged.contrast = *suspect->contrast;
    else if (!contrast_summaries(judge, judged.before, judged.after, &judged.contrast))
        return false;
    judged.came_back = suspect->after && suspect->reference != &judge->evidence->base;
    costs_note_functions_no_faster(judge, &judged);
    const uint32_t first_draft = judge->drafts.count;
    for (RuleId rule = 0; rule < RULE_COUNT; rule++) {
        if (!is_on(judge, rule) || !rule_functions[rule].on_case)
            continue;
        if (!rule_functions[rule].on_case(judge, rule, &judged))
            return false;
    }
    for (uint32_t i = first_draft; i < judge->drafts.count; i++) {
        judge->drafts.items[i].came_back = judged.came_back;
        if (!suspect->after && (run_is_test(suspect->before) || suspect->keeps_old_tests))
            draft_explain(judge, &judge->drafts.items[i],
                          "Test files have changed, so the test was run as it was before.");
        else if (!suspect->after)
            draft_explain(judge, &judge->drafts.items[i],
                          "The case has been edited or removed, so its old inputs were run.");
    }
    return allow_for_toolchain(judge, first_draft, &judged);
}

static bool judge_cases(Judge *judge) {
    const Evidence *evidence = judge->evidence;
    for (uint32_t i = 0; i < evidence->suspects.count; i++) {
        const Suspect *suspect = &evidence->suspects.items[i];
        if (!suspect->after && !run_happened(suspect->revived.summary))
            continue;
        judge->comparison = &suspect->reference->comparison;
        if (!judge_case(judge, suspect))
            return false;
    }
    judge->comparison = &evidence->base.comparison;
    return true;
}

static void add_plugin_findings(Judge *judge) {
    const FindingList *supplied = &judge->comparison->after->supplied;
    for (uint32_t i = 0; i < supplied->count; i++) {
        const Finding *finding = &supplied->items[i];
        Draft draft = {.finding = *finding, .rule = RULE_COUNT, .key = finding->function.symbol};
        const ItemPair *pair = finding_function(judge, finding);
        draft.finding.display = pair ? pair->after.item->display : draft.key;
        draft.finding.subject = finding->message;
        VECTOR_PUSH(judge->arena, &judge->drafts, draft);
    }
}

static bool judge_commit(Judge *judge) {
    const uint32_t first_draft = judge->drafts.count;
    for (RuleId rule = 0; rule < RULE_COUNT; rule++) {
        const bool runs = is_on(judge, rule) || rule_functions[rule].runs_when_off;
        if (!runs || !rule_functions[rule].on_commit)
            continue;
        if (!rule_functions[rule].on_commit(judge))
            return false;
    }
    add_plugin_findings(judge);
    return allow_for_toolchain(judge, first_draft, NULL);
}

static void judge_release(Judge *judge) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        arena_release(&judge->remarks[side].arena);
        arena_release(&judge->passes[side].arena);
    }
}

bool rules_apply(Arena *arena, const Evidence *evidence, FindingList *findings, Error *error) {
    SCOPED(judge_release)
    Judge judge = {.arena = arena,
                   .evidence = evidence,
                   .comparison = &evidence->base.comparison,
                   .settings = &evidence->base.comparison.after->settings,
                   .error = error};
    if (!open_findings_review(&judge))
        return false;
    /* Functions come before cases, since a case's cause may be a function's finding. */
    if (!judge_functions(&judge))
        return false;
    if (!judge_cases(&judge))
        return false;
    /* The commit comes last, since drift is what no other finding has told. */
    if (!judge_commit(&judge))
        return false;
    roots_group(&judge);
    *findings = drafts_conclude(&judge);
    acceptances_mark_by_settings(arena, judge.settings, findings);
    return true;
}
