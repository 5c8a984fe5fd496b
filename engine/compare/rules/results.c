/* results.c: the rules on what cases do: new-trap, result-changed, expectation-failed and
 * stages-disagree. */
#include "engine/compare/rules/rules.h"

enum { MOST_NAMED = 3, SHOWN_BEFORE_DIFFERENCE = 30 };

static Text describe_end(Judge *judge, const RunSummary *run) {
    if (run->outcome == OUTCOME_RETURNED)
        return arena_format(judge->arena, "returns%s%s", run->returned.length ? " " : "",
                            BRIEF(judge, run->returned));
    if (run->outcome == OUTCOME_EXITED)
        return arena_format(judge->arena, "exits%s%s", run->returned.length ? " with " : "",
                            BRIEF(judge, run->returned));
    return arena_format(judge->arena, "%s (%s)",
                        run->outcome == OUTCOME_LIMIT ? "hits a limit" : "traps",
                        BRIEF(judge, run->message));
}

/* The line of output in which byte `at` lies. */
static Text describe_output(Judge *judge, Text output, size_t at) {
    size_t start = at;
    while (start > 0 && output.bytes[start - 1] != '\n' && at - start < SHOWN_BEFORE_DIFFERENCE)
        start--;
    const Text rest = text_from(output, start);
    if (rest.length == 0)
        return output.length ? TEXT("prints nothing more") : TEXT("prints nothing");
    return arena_format(judge->arena, "prints \"%s%s\"",
                        start && output.bytes[start - 1] != '\n' ? "..." : "",
                        BRIEF(judge, text_slice(rest, 0, text_find(rest, "\n"))));
}

/* Sets `before` and `after` to the first visible part in which two results differ, each as a
 * predicate ("returns 7"). *in_memory if there is none. */
static bool contrast(Judge *judge, const RunSummary *before, const RunSummary *after,
                     Finding *finding, bool *in_memory) {
    Text old, new;
    if (!mask_text(judge->arena, judge->settings->masks, before->output, &old, judge->error))
        return false;
    if (!mask_text(judge->arena, judge->settings->masks, after->output, &new, judge->error))
        return false;
    *in_memory = false;
    finding->before = describe_end(judge, before);
    finding->after = describe_end(judge, after);
    if (!text_equal(finding->before, finding->after))
        return true;
    if (!text_equal(old, new)) {
        size_t at = 0;
        while (at < LESSER(old.length, new.length) && old.bytes[at] == new.bytes[at])
            at++;
        finding->before = describe_output(judge, old, at);
        finding->after = describe_output(judge, new, at);
        return true;
    }
    *in_memory = true;
    finding->before = arena_format(judge->arena, "result %.8s", digest_hex(before->result).digits);
    finding->after = arena_format(judge->arena, "result %.8s", digest_hex(after->result).digits);
    return true;
}

static void point_at(Judge *judge, Draft *draft, const RunPlace *place) {
    draft_blame(judge, draft, place->function);
    draft->finding.statement = place->statement;
    if (place->source_line) {
        draft->finding.source_file = arena_copy_text(judge->arena, place->source_file);
        draft->finding.source_line = place->source_line;
    }
}

/* Names the changed functions that the case ran; with `blame`, the only one is at fault. */
static bool name_changed_functions(Judge *judge, const JudgedCase *judged, bool blame,
                                   Draft *draft) {
    const RunProfile *profile = &judged->profiles[SIDE_AFTER];
    const ItemPair *changed[MOST_NAMED];
    const FunctionProfile *first = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < profile->function_count; i++) {
        const ItemPair *pair =
            comparison_find(judge->comparison, SIDE_AFTER, profile->functions[i].function);
        if (!pair || !status_changes_code_or_facts(pair->status))
            continue;
        if (count == 0)
            first = &profile->functions[i];
        if (count < MOST_NAMED)
            changed[count] = pair;
        count++;
    }
    if (count == 0) {
        if (profile->function_count)
            draft_explain(judge, draft, "No function that it ran has changed%s.",
                          judge->comparison->globals[STATUS_CHANGED] ? ", but a global has" : "");
        return true;
    }
    SCOPED(buffer_release) Buffer list = {0};
    for (uint32_t i = 0; i < LESSER(count, MOST_NAMED); i++)
        buffer_format(&list, "%s%s", list_separator(i, count),
                      BRIEF(judge, changed[i]->after.item->display));
    if (count > MOST_NAMED)
        buffer_format(&list, " and %u more", count - MOST_NAMED);
    draft_explain(judge, draft, "Of the code that it ran, %s changed.", buffer_string(&list));
    if (count > 1)
        return true;
    if (blame)
        draft_blame(judge, draft, item_name(changed[0]->after));
    return draft_explain_edit(judge, draft, changed[0], first);
}

static void explain_difference(Judge *judge, const JudgedCase *judged, Draft *draft) {
    const RunDifference *difference = &judged->difference;
    if (difference->description.length)
        draft_explain(judge, draft, "%s %.*s.", difference->found ? "It" : "In the replay,",
                      TEXT_FORMAT(difference->description));
    draft->finding.has_difference = difference->found;
    draft->finding.step_before = difference->step_before;
    draft->finding.step_after = difference->step_after;
}

static void allow_for_fitting(Judge *judge, const RunSummary *left, const RunSummary *right,
                              Draft *draft) {
    if (!left->fitted_entry && !right->fitted_entry)
        return;
    if (draft->finding.severity == SEVERITY_ERROR)
        draft->finding.severity = SEVERITY_WARNING;
    draft_explain(judge, draft,
                  "The case enters an internal function, which the optimizer may have fitted to "
                  "its callers.");
}

bool check_trap(Judge *judge, RuleId rule, JudgedCase *judged) {
    const RunSummary *before = judged->before, *after = judged->after;
    if (before->outcome == after->outcome || (run_finished(before) && run_finished(after)))
        return true;
    Draft draft = draft_about_case(judge, run_finished(after) ? RULE_IMPROVED : rule, after);
    draft.finding.before = describe_end(judge, before);
    draft.finding.after = describe_end(judge, after);
    if (!run_finished(after)) {
        if (after->stack_depth)
            point_at(judge, &draft, &after->stack[0]);
        explain_difference(judge, judged, &draft);
        if (!name_changed_functions(judge, judged, after->stack_depth == 0, &draft))
            return false;
        allow_for_fitting(judge, before, after, &draft);
    }
    draft_submit(judge, &draft, "Case %s now %.*s%s%s; on the base it %.*s.",
                 BRIEF(judge, after->case_name), TEXT_FORMAT(draft.finding.after),
                 draft.finding.display.length ? " in " : "", BRIEF(judge, draft.finding.display),
                 TEXT_FORMAT(draft.finding.before));
    return true;
}

bool trap_stands(Judge *judge, RuleId rule, const Finding *finding, bool *stands) {
    (void)rule;
    const RunSummary *run = finding_run(judge, finding);
    *stands = run && !run_finished(run);
    return true;
}

/* A digest of the result that leaves out what is masked. */
static bool masked_result(Judge *judge, const RunSummary *run, Digest *digest) {
    Text output;
    *digest = run->result;
    if (judge->settings->masks.count == 0)
        return true;
    if (!mask_text(judge->arena, judge->settings->masks, run->output, &output, judge->error))
        return false;
    if (!text_equal(output, run->output))
        *digest = digest_combine(run->state, digest_of(output));
    return true;
}

static bool is_about_same_run(const Finding *left, const Finding *right) {
    return text_equal(left->case_name, right->case_name) &&
           text_equal(left->case_module, right->case_module) &&
           text_equal(left->function.stage, right->function.stage);
}

/* The finding, not accepted, that a run with this result sets right; or NULL. */
static const Finding *undone_finding(const Judge *judge, const Finding *finding, Digest result) {
    const FindingList *earlier = &judge->evidence->earlier;
    for (uint32_t i = 0; i < earlier->count; i++) {
        const Finding *old = &earlier->items[i];
        if (old->severity == SEVERITY_NOTE || old->accepted.length)
            continue;
        if (text_equal(old->rule, finding->rule) && is_about_same_run(old, finding) &&
            digest_equal(old->evidence, result))
            return old;
    }
    return NULL;
}

bool check_result(Judge *judge, RuleId rule, JudgedCase *judged) {
    const RunSummary *before = judged->before, *after = judged->after;
    /* A run that is cut short has no result, and one that traps now or did is check_trap's. */
    if (judged->same_result || !run_finished(before) || !run_finished(after))
        return true;
    Draft draft = draft_about_case(judge, rule, after);
    const char *entry = BRIEF(judge, draft.finding.display), *name = BRIEF(judge, after->case_name);
    bool in_memory;
    Digest result;
    if (!contrast(judge, before, after, &draft.finding, &in_memory))
        return false;
    if (!masked_result(judge, before, &draft.finding.evidence))
        return false;
    if (!masked_result(judge, after, &result))
        return false;
    if (judged->difference.found)
        point_at(judge, &draft, &judged->difference.place);
    explain_difference(judge, judged, &draft);
    if (!name_changed_functions(judge, judged, !judged->difference.found, &draft))
        return false;
    allow_for_fitting(judge, before, after, &draft);
    const Finding *undone = undone_finding(judge, &draft.finding, result);
    if (undone) {
        draft.finding.severity = SEVERITY_NOTE;
        draft_submit(judge, &draft, "Case %s gives again the result that it gave before %s.", name,
                     BRIEF(judge, undone->since));
    } else if (in_memory) {
        draft_submit(judge, &draft,
                     "Case %s gives another result: %s leaves other values in memory.", name,
                     entry);
    } else {
        draft_submit(judge, &draft,
                     "Case %s gives another result: %s %.*s, and on the base it %.*s.", name, entry,
                     TEXT_FORMAT(draft.finding.after), TEXT_FORMAT(draft.finding.before));
    }
    return true;
}

/* Once the case has been given other inputs, its old result says nothing. */
bool result_stands(Judge *judge, RuleId rule, const Finding *finding, bool *stands) {
    (void)rule;
    const RunPair *pair = comparison_find_run(judge->comparison, finding->case_module,
                                              finding->function.stage, finding->case_name);
    Digest result;
    if (!pair || (pair->before && !pair->same_case))
        return true;
    if (!masked_result(judge, pair->after, &result))
        return false;
    *stands = !digest_equal(result, finding->evidence);
    return true;
}

bool check_expectations(Judge *judge) {
    const Snapshot *snapshot = judge->comparison->after;
    for (uint32_t i = 0; i < snapshot->run_count; i++) {
        const RunSummary *run = &snapshot->runs[i];
        if (!run_happened(run) || run->missed_expectation.length == 0)
            continue;
        Draft draft = draft_about_case(judge, RULE_EXPECTATION_FAILED, run);
        draft.finding.after = run->missed_expectation;
        if (!run_finished(run)) {
            draft_explain(judge, &draft, "It %s.", BRIEF(judge, describe_end(judge, run)));
            if (run->stack_depth)
                point_at(judge, &draft, &run->stack[0]);
        }
        draft_submit(judge, &draft, "Case %s misses its expectation (%.*s).",
                     BRIEF(judge, run->case_name), TEXT_FORMAT(run->missed_expectation));
    }
    return true;
}

static bool compare_stages(Judge *judge, const RunSummary *first, const RunSummary *second) {
    bool agree, in_memory;
    if (!runs_agree(judge->settings, first, second, &agree, judge->error))
        return false;
    if (agree || (!run_finished(first) && !run_finished(second)))
        return true;
    Draft draft = draft_about_case(judge, RULE_STAGES_DISAGREE, second);
    if (!contrast(judge, first, second, &draft.finding, &in_memory))
        return false;
    draft_explain(judge, &draft,
                  "Undefined behaviour is the usual cause; a fault in the compiler is a rare one.");
    allow_for_fitting(judge, first, second, &draft);
    const char *name = BRIEF(judge, second->case_name);
    if (in_memory)
        draft_submit(judge, &draft, "Case %s leaves other values in memory at %s than at %s.", name,
                     BRIEF(judge, second->stage), BRIEF(judge, first->stage));
    else
        draft_submit(judge, &draft, "Case %s %.*s at %s, but %.*s at %s.", name,
                     TEXT_FORMAT(draft.finding.after), BRIEF(judge, second->stage),
                     TEXT_FORMAT(draft.finding.before), BRIEF(judge, first->stage));
    return true;
}

/* Each stage is held against the first. One that hit a limit was only slower. */
bool check_stages(Judge *judge) {
    const Snapshot *snapshot = judge->comparison->after;
    HandleMap first_runs = {0};
    for (uint32_t i = 0; i < snapshot->run_count; i++) {
        const RunSummary *run = &snapshot->runs[i];
        if (!run_happened(run) || run->outcome == OUTCOME_LIMIT)
            continue;
        const uint64_t key =
            hash_of(digest_text(&run->input), hash_of(run->case_name, hash_of(run->module, 0)));
        const uint32_t first = handle_map_get(&first_runs, key);
        if (first == TABLE_NONE)
            handle_map_set(judge->arena, &first_runs, key, i);
        else if (!compare_stages(judge, &snapshot->runs[first], run))
            return false;
    }
    return true;
}
