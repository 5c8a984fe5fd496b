/* judge.c: walks the table of rules over the functions, the cases and the commit as a whole. */
#include "engine/compare/rules/rules.h"

#define RULE_AS_FUNCTIONS(constant, name, severity, topic, percent, least, ...) {__VA_ARGS__},
static const Rule rules[RULE_COUNT] = {RULES(RULE_AS_FUNCTIONS)};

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
    if (rules[rule].on_code && status_changes_code_or_facts(pair->status)) {
        if (!function_load(judge, function))
            return false;
        return rules[rule].on_code(judge, rule, function);
    }
    if (rules[rule].on_figures && pair->before.item)
        return rules[rule].on_figures(judge, rule, function);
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
    /* All its findings have the same edit behind them, so only the first quotes it. */
    for (uint32_t i = function.first_draft; i < judge->drafts.count; i++)
        if (judge->drafts.items[i].rule != RULE_IMPROVED)
            return draft_explain_edit(judge, &judge->drafts.items[i], pair, NULL);
    return true;
}

static bool judge_functions(Judge *judge) {
    const Comparison *comparison = judge->comparison;
    if (!comparison->before)
        return true;
    for (uint32_t i = 0; i < comparison->pairs.count; i++) {
        const ItemPair *pair = &comparison->pairs.items[i];
        if (!pair->after.item || pair->after.item->kind != ITEM_FUNCTION)
            continue;
        const bool in_new_module = !comparison->modules.items[pair->module].before;
        if (in_new_module && !pair->before.item)
            continue;
        if (!judge_function(judge, pair))
            return false;
    }
    return true;
}

/* The base's stored run may come from another irlens or machine, so its replay outranks it. */
static bool load_base_run(Judge *judge, const Suspect *suspect, JudgedCase *judged) {
    RunProfile *profile = &judged->profiles[SIDE_BEFORE];
    judged->before = suspect->pair->before;
    if (run_happened(suspect->replayed)) {
        judged->before = suspect->replayed;
        if (suspect->replayed_profile.length)
            return run_profile_unpack(judged->arena, suspect->replayed_profile, profile,
                                      judge->error);
    }
    return snapshot_profile(judge->comparison->before, judged->arena, suspect->pair->before,
                            profile, judge->error);
}

static bool judge_case(Judge *judge, const Suspect *suspect) {
    SCOPED(arena_release) Arena arena = {0};
    JudgedCase judged = {
        .arena = &arena, .after = suspect->pair->after, .difference = suspect->difference};
    if (!load_base_run(judge, suspect, &judged))
        return false;
    if (!snapshot_profile(judge->comparison->after, &arena, judged.after,
                          &judged.profiles[SIDE_AFTER], judge->error))
        return false;
    if (!runs_agree(judge->settings, judged.before, judged.after, &judged.same_result,
                    judge->error))
        return false;
    const uint32_t first_draft = judge->drafts.count;
    for (RuleId rule = 0; rule < RULE_COUNT; rule++) {
        if (!is_on(judge, rule) || !rules[rule].on_case)
            continue;
        if (!rules[rule].on_case(judge, rule, &judged))
            return false;
    }
    return allow_for_toolchain(judge, first_draft, &judged);
}

static bool judge_cases(Judge *judge) {
    for (uint32_t i = 0; i < judge->evidence->suspects.count; i++)
        if (!judge_case(judge, &judge->evidence->suspects.items[i]))
            return false;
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
        if (!is_on(judge, rule) || !rules[rule].on_commit)
            continue;
        if (!rules[rule].on_commit(judge))
            return false;
    }
    add_plugin_findings(judge);
    return allow_for_toolchain(judge, first_draft, NULL);
}

/* Gives an earlier finding the name and the line that its function has now. */
static void follow_function(const Judge *judge, Finding *finding) {
    const ItemPair *pair = comparison_find(judge->comparison, SIDE_BEFORE, finding->function);
    if (!pair)
        pair = finding_function(judge, finding); /* the base may have been unreadable */
    finding->has_difference = false;
    if (!pair || !pair->after.item) {
        finding->statement = NO_STATEMENT;
        if (finding->case_name.length)
            finding->function.symbol = (Text){0};
        return;
    }
    if (status_changes_code(pair->status))
        finding->statement = NO_STATEMENT;
    const ItemSummary *before = pair->before.item, *after = pair->after.item;
    finding->function = item_name(pair->after);
    finding->display = after->display;
    if (!before || !before->source_line || !after->source_line)
        return;
    if (finding->source_line >= before->source_line &&
        text_equal(finding->source_file, after->source_file))
        finding->source_line += after->source_line - before->source_line;
}

/* What could not be read tonight is not known to be fixed. */
static bool is_in_unreadable_module(const Judge *judge, const Finding *finding) {
    const ModulePair *module = comparison_find_module(judge->comparison, finding->function.module,
                                                      finding->function.stage);
    return module && module->after && module->after->problem.length;
}

static bool can_stay_open(const Judge *judge, RuleId rule, const Finding *finding) {
    if (rule == RULE_COUNT || !rules[rule].stands || !is_on(judge, rule))
        return false;
    return finding->severity != SEVERITY_NOTE && !finding_is_ignored(judge->settings, finding);
}

static bool keep_standing_findings(Judge *judge) {
    const FindingList *earlier = &judge->evidence->earlier;
    for (uint32_t i = 0; i < earlier->count; i++) {
        Finding finding = earlier->items[i];
        const RuleId rule = rule_named(finding.rule);
        if (!can_stay_open(judge, rule, &finding))
            continue;
        bool stands = is_in_unreadable_module(judge, &finding);
        if (!stands) {
            follow_function(judge, &finding);
            if (!rules[rule].stands(judge, rule, &finding, &stands))
                return false;
        }
        if (stands)
            VECTOR_PUSH(judge->arena, &judge->standing, finding);
    }
    return true;
}

static void judge_release(Judge *judge) {
    arena_release(&judge->remarks[SIDE_BEFORE].arena);
    arena_release(&judge->remarks[SIDE_AFTER].arena);
}

bool rules_apply(Arena *arena, const Evidence *evidence, FindingList *findings, Error *error) {
    SCOPED(judge_release)
    Judge judge = {.arena = arena,
                   .evidence = evidence,
                   .comparison = &evidence->comparison,
                   .settings = &evidence->comparison.after->settings,
                   .error = error};
    if (!keep_standing_findings(&judge))
        return false;
    /* Functions come before cases, since a case's cause may be a function's finding. */
    if (!judge_functions(&judge))
        return false;
    if (!judge_cases(&judge))
        return false;
    /* The commit comes last, since drift is what no other finding has told. */
    if (!judge_commit(&judge))
        return false;
    *findings = drafts_conclude(&judge);
    return true;
}
