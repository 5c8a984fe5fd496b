/* judge.c: walks the table of rules over the functions, the cases and the commit as a whole. */
#include "engine/compare/rules/rules.h"

#define RULE_AS_FUNCTIONS(constant, name, severity, topic, percent, least, ...) {__VA_ARGS__},
static const Rule rules[RULE_COUNT] = {RULES(RULE_AS_FUNCTIONS)};

static bool is_on(const Judge *judge, RuleId rule) { return !judge->settings->rules[rule].off; }

static bool judge_function(Judge *judge, const ItemPair *pair) {
    SCOPED(arena_release) Arena arena = {0};
    JudgedFunction function = {.arena = &arena, .pair = pair, .first_draft = judge->drafts.count};
    bool fine = true;
    for (RuleId rule = 0; fine && rule < RULE_COUNT; rule++) {
        if (is_on(judge, rule) && rules[rule].on_code && pair->status >= STATUS_FACTS)
            fine = function_load(judge, &function) && rules[rule].on_code(judge, rule, &function);
        else if (is_on(judge, rule) && rules[rule].on_figures && pair->before.item)
            fine = rules[rule].on_figures(judge, rule, &function);
    }
    /* Once is enough, as they all have the same edit behind them. */
    for (uint32_t i = function.first_draft; fine && i < judge->drafts.count; i++) {
        if (judge->drafts.items[i].rule != RULE_IMPROVED) {
            fine = draft_explain_edit(judge, &judge->drafts.items[i], pair, NULL);
            break;
        }
    }
    judge->arena->failed |= arena.failed;
    arena_release(&arena);
    return fine;
}

static bool judge_functions(Judge *judge) {
    const Comparison *comparison = judge->comparison;
    for (uint32_t i = 0; comparison->before && i < comparison->pairs.count; i++) {
        const ItemPair *pair = &comparison->pairs.items[i];
        const bool is_new_module =
            !pair->before.item && !comparison->modules.items[pair->module].before;
        if (pair->after.item && pair->after.item->kind == ITEM_FUNCTION && !is_new_module &&
            !judge_function(judge, pair))
            return false;
    }
    return true;
}

/* The base's run may come from another irlens or machine, so it is trusted only once replayed. */
static bool load_case(Judge *judge, const RunPair *pair, Replay *replay, JudgedCase *judged) {
    const Replayer *replayer = judge->hearing->replayer;
    if (replayer && !replayer->replay(replayer->context, judged->arena, pair->before, pair->after,
                                      replay, judge->error))
        return false;
    judged->difference = replay->difference;
    if (replay->replayed && run_happened(&replay->before)) {
        judged->before = &replay->before;
        judged->profiles[SIDE_BEFORE] = replay->profile;
    } else if (!snapshot_profile(judge->comparison->before, judged->arena, pair->before,
                                 &judged->profiles[SIDE_BEFORE], judge->error)) {
        return false;
    }
    return snapshot_profile(judge->comparison->after, judged->arena, pair->after,
                            &judged->profiles[SIDE_AFTER], judge->error) &&
           runs_agree(judge, judged->before, judged->after, &judged->same_result);
}

static bool judge_case(Judge *judge, const RunPair *pair) {
    bool agree;
    if (!runs_agree(judge, pair->before, pair->after, &agree))
        return false;
    if (agree && !costs_differ(judge, pair->before, pair->after))
        return true;
    SCOPED(arena_release) Arena arena = {0};
    Replay replay = {0};
    JudgedCase judged = {.arena = &arena, .before = pair->before, .after = pair->after};
    bool fine = load_case(judge, pair, &replay, &judged);
    for (RuleId rule = 0; fine && rule < RULE_COUNT; rule++)
        if (is_on(judge, rule) && rules[rule].on_case)
            fine = rules[rule].on_case(judge, rule, &judged);
    judge->arena->failed |= arena.failed;
    arena_release(&arena);
    return fine;
}

static bool judge_cases(Judge *judge) {
    for (uint32_t i = 0; i < judge->comparison->runs.count; i++) {
        const RunPair *pair = &judge->comparison->runs.items[i];
        if (pair->same_case && run_happened(pair->before) && run_happened(pair->after) &&
            !judge_case(judge, pair))
            return false;
    }
    return true;
}

static bool judge_commit(Judge *judge) {
    for (RuleId rule = 0; rule < RULE_COUNT; rule++)
        if (is_on(judge, rule) && rules[rule].on_commit && !rules[rule].on_commit(judge))
            return false;
    const FindingList *supplied = &judge->comparison->after->supplied;
    for (uint32_t i = 0; i < supplied->count; i++) {
        Draft draft = {supplied->items[i], RULE_COUNT, supplied->items[i].function.symbol};
        const ItemPair *pair = finding_function(judge, &draft.finding);
        draft.finding.display = pair ? pair->after.item->display : draft.key;
        draft.finding.subject = draft.finding.message;
        if (!VECTOR_PUSH(judge->arena, &judge->drafts, draft))
            return error_memory(judge->error);
    }
    return true;
}

/* Gives an earlier finding the name and the line that its function has now. */
static void follow_function(const Judge *judge, Finding *finding) {
    const ItemPair *pair = comparison_find(judge->comparison, SIDE_BEFORE, finding->function);
    pair = pair ? pair : finding_function(judge, finding); /* the base may have been unreadable */
    finding->has_difference = false;
    if (!pair || !pair->after.item || pair->status >= STATUS_CHANGED)
        finding->statement = NO_STATEMENT;
    if (!pair || !pair->after.item) {
        finding->function.symbol = finding->case_name.length ? (Text){0} : finding->function.symbol;
        return;
    }
    const ItemSummary *before = pair->before.item, *after = pair->after.item;
    finding->function = item_name(pair->after);
    finding->display = after->display;
    if (before && before->source_line && after->source_line &&
        finding->source_line >= before->source_line &&
        text_equal(finding->source_file, after->source_file))
        finding->source_line += after->source_line - before->source_line;
}

/* What could not be read tonight is not known to be fixed. */
static bool is_out_of_sight(const Judge *judge, const Finding *finding) {
    const ModulePair *module = comparison_find_module(judge->comparison, finding->function.module,
                                                      finding->function.stage);
    return module && module->after && module->after->problem.length;
}

static bool confirm_earlier(Judge *judge) {
    const FindingList *earlier = &judge->hearing->earlier;
    for (uint32_t i = 0; i < earlier->count; i++) {
        Finding finding = earlier->items[i];
        const RuleId rule = rule_named(finding.rule);
        if (rule == RULE_COUNT || !rules[rule].stands || !is_on(judge, rule) ||
            finding.severity == SEVERITY_NOTE || finding_is_ignored(judge->settings, &finding))
            continue;
        bool stands = is_out_of_sight(judge, &finding);
        if (!stands)
            follow_function(judge, &finding);
        if (!stands && !rules[rule].stands(judge, rule, &finding, &stands))
            return false;
        if (stands && !VECTOR_PUSH(judge->arena, &judge->standing, finding))
            return error_memory(judge->error);
    }
    return true;
}

bool judge_hearing(Arena *arena, const Hearing *hearing, FindingList *findings, Error *error) {
    Judge judge = {.arena = arena,
                   .hearing = hearing,
                   .comparison = hearing->comparison,
                   .settings = &hearing->comparison->after->settings,
                   .error = error};
    *findings = (FindingList){0};
    /* In this order, since a case's cause may be a function's finding, and drift is what is left.
     */
    const bool fine = confirm_earlier(&judge) && judge_functions(&judge) && judge_cases(&judge) &&
                      judge_commit(&judge) && (!arena->failed || error_memory(error)) &&
                      drafts_conclude(&judge, findings);
    arena_release(&judge.remarks[SIDE_BEFORE].arena);
    arena_release(&judge.remarks[SIDE_AFTER].arena);
    return fine && (!arena->failed || error_memory(error));
}
