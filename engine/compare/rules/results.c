/* results.c: the rules on what cases do: new-trap, new-case-traps, result-changed,
 * expectation-failed and stages-disagree. */
#include "engine/compare/rules/rules.h"
#include "engine/compare/test_edits.h"

enum { MOST_NAMED = 3 };

bool contrast_summaries(Judge *judge, const RunSummary *before, const RunSummary *after,
                        RunContrast *contrast) {
    *contrast = (RunContrast){.least = {before->costs, after->costs},
                              .greatest = {before->costs, after->costs}};
    if (run_is_test(after)) {
        *contrast = (RunContrast){.least = {before->repeats.least, after->repeats.least},
                                  .greatest = {before->repeats.greatest, after->repeats.greatest}};
        return true;
    }
    bool agree;
    if (!runs_agree(judge->settings, before, after, &agree, judge->error))
        return false;
    if (agree)
        return true;
    contrast->change = RESULT_CHANGED;
    contrast->in_summary = true;
    Text *deeds = contrast->deeds;
    deeds[SIDE_BEFORE] = run_describe_end(judge->arena, before);
    deeds[SIDE_AFTER] = run_describe_end(judge->arena, after);
    if (!text_equal(deeds[SIDE_BEFORE], deeds[SIDE_AFTER]))
        return true;
    const Masks masks = settings_of_module(judge->settings, after->module)->masks;
    Text old, new;
    if (!mask_text(judge->arena, masks, before->output, &old, judge->error))
        return false;
    if (!mask_text(judge->arena, masks, after->output, &new, judge->error))
        return false;
    if (!text_equal(old, new)) {
        outputs_describe(judge->arena, old, new, deeds);
        return true;
    }
    contrast->in_summary = false;
    deeds[SIDE_BEFORE] = deeds[SIDE_AFTER] = (Text){0};
    return true;
}

/* Where no summary shows what differs, the id is made of digests, so that a further change of the
 * same field or of another is a new finding. */
static void set_deeds(Judge *judge, const RunSummary *before, const RunSummary *after,
                      const RunContrast *contrast, Draft *draft) {
    const bool results_differ = !digest_equal(before->result, after->result);
    const Digest results[SIDE_COUNT] = {before->result, after->result};
    Text shown[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++) {
        shown[side] = contrast->deeds[side];
        if (contrast->in_summary)
            continue;
        const Digest digest = results_differ ? results[side] : contrast->digests[side];
        draft->id_figures[side] =
            arena_format(judge->arena, "result %.8s", digest_hex(digest).digits);
        if (shown[side].length == 0)
            shown[side] = draft->id_figures[side];
    }
    draft->finding.before = shown[SIDE_BEFORE];
    draft->finding.after = shown[SIDE_AFTER];
}

static void point_at(Judge *judge, Draft *draft, const RunPlace *place) {
    draft_blame(judge, draft, place->function);
    draft->finding.statement = place->statement;
    if (place->source_line) {
        draft->finding.source_file = arena_copy_text(judge->arena, place->source_file);
        draft->finding.source_line = place->source_line;
    }
}

/* All cases that first differ at one place have one cause. */
static void originate_at(Judge *judge, Draft *draft, const RunPlace *place) {
    draft->one_cause = true;
    if (place->source_line)
        draft->origin = arena_format(judge->arena, "%.*s:%u", TEXT_FORMAT(place->source_file),
                                     place->source_line);
    else
        draft->origin =
            arena_format(judge->arena, "%.*s #%u", TEXT_FORMAT(draft->origin), place->statement);
}

bool draft_name_changed_functions(Judge *judge, const JudgedCase *judged, bool blame,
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
    if (blame) {
        draft_blame(judge, draft, item_name(changed[0]->after));
        draft->one_cause = true;
    }
    return draft_explain_edit(judge, draft, changed[0], first);
}

static void explain_difference(Judge *judge, const JudgedCase *judged, Draft *draft) {
    const RunDifference *difference = &judged->difference;
    if (difference->description.length)
        draft_explain(judge, draft, "%s %.*s.", difference->found ? "It" : "In the replay,",
                      TEXT_FORMAT(difference->description));
    draft->finding.has_difference = difference->found && judged->has_traces;
    draft->finding.step_before = difference->step_before;
    draft->finding.step_after = difference->step_after;
}

void draft_point_at_difference(Judge *judge, const JudgedCase *judged, Draft *draft) {
    if (judged->difference.found) {
        point_at(judge, draft, &judged->difference.place);
        originate_at(judge, draft, &judged->difference.place);
    }
    explain_difference(judge, judged, draft);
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

/* Makes the draft a note, if addresses alone decide what it tells of. */
static void allow_for_addresses(Judge *judge, const RunContrast *contrast, Draft *draft) {
    if (contrast->change != RESULT_VARIES)
        return;
    draft->finding.severity = SEVERITY_NOTE;
    draft_explain(judge, draft, "That depends on where its objects lie in memory, on both sides.");
}

bool check_trap(Judge *judge, RuleId rule, JudgedCase *judged) {
    const RunSummary *before = judged->before, *after = judged->after;
    if (run_is_test(after))
        return true;
    if (before->outcome == after->outcome || (run_finished(before) && run_finished(after)))
        return true;
    Draft draft = draft_about_case(judge, run_finished(after) ? RULE_IMPROVED : rule, after);
    draft.finding.before = run_describe_end(judge->arena, before);
    draft.finding.after = run_describe_end(judge->arena, after);
    if (!run_finished(after)) {
        if (after->stack_depth)
            point_at(judge, &draft, &after->stack[0]);
        if (judged->difference.found)
            originate_at(judge, &draft, &judged->difference.place);
        else if (after->stack_depth)
            originate_at(judge, &draft, &after->stack[0]);
        explain_difference(judge, judged, &draft);
        if (!draft_name_changed_functions(judge, judged, after->stack_depth == 0, &draft))
            return false;
        allow_for_fitting(judge, before, after, &draft);
        allow_for_addresses(judge, &judged->contrast, &draft);
    }
    draft_submit(judge, &draft, "Case %s now %.*s%s%s; %s it %.*s.", BRIEF(judge, after->case_name),
                 TEXT_FORMAT(draft.finding.after), draft.finding.display.length ? " in " : "",
                 BRIEF(judge, draft.finding.display), judge_reference_phrase(judge),
                 TEXT_FORMAT(draft.finding.before));
    return true;
}

bool trap_stands(Judge *judge, RuleId rule, OpenFinding *open) {
    (void)judge, (void)rule;
    open->stands = !run_finished(open->run);
    return true;
}

/* A case with an expectation that it misses is check_expectations's. */
bool check_new_cases(Judge *judge) {
    const Snapshot *snapshot = judge->comparison->after;
    for (uint32_t i = 0; i < snapshot->run_count; i++) {
        const RunSummary *run = &snapshot->runs[i];
        if (judge->evidence->compared_with[i] || !run_happened(run) || run_finished(run))
            continue;
        if (run_is_test(run) || run->stop_expected || run->missed_expectation.length)
            continue;
        Draft draft = draft_about_case(judge, RULE_NEW_CASE_TRAPS, run);
        draft.finding.after = run_describe_end(judge->arena, run);
        if (run->stack_depth) {
            point_at(judge, &draft, &run->stack[0]);
            originate_at(judge, &draft, &run->stack[0]);
        }
        draft_explain(judge, &draft,
                      "If that is intended, give the case \"expect\": {\"outcome\": \"%s\"}.",
                      outcome_names[run->outcome]);
        draft_submit(judge, &draft, "Case %s is new and %.*s, so it checks no result or cost.",
                     BRIEF(judge, run->case_name), TEXT_FORMAT(draft.finding.after));
    }
    return true;
}

/* A digest of the result that leaves out what is masked. */
static bool masked_result(Judge *judge, const RunSummary *run, Digest *digest) {
    Text output;
    *digest = run->result;
    const Masks masks = settings_of_module(judge->settings, run->module)->masks;
    if (masks.count == 0)
        return true;
    if (!mask_text(judge->arena, masks, run->output, &output, judge->error))
        return false;
    if (!text_equal(output, run->output))
        *digest = digest_combine(run->state, digest_of(output));
    return true;
}

/* Notes what the case gave before, so that a later commit can tell when that is back. */
static bool keep_evidence(Judge *judge, const JudgedCase *judged, Finding *finding) {
    Digest before, after;
    if (!masked_result(judge, judged->before, &before))
        return false;
    if (!masked_result(judge, judged->after, &after))
        return false;
    finding->evidence =
        digest_equal(before, after) ? digest_combine(before, judged->before->effects) : before;
    finding->parts = judged->contrast.digests[SIDE_BEFORE];
    return true;
}

/* The digests of whole results differ also by addresses and by harmless new globals, so the parts
 * that have just changed count too. */
bool result_stands(Judge *judge, RuleId rule, OpenFinding *open) {
    (void)rule;
    const Finding *finding = &open->finding;
    Digest result;
    if (!masked_result(judge, open->run, &result))
        return false;
    if (digest_equal(finding->evidence, result) ||
        digest_equal(finding->evidence, digest_combine(result, open->run->effects)))
        return true;
    const RunContrast *contrast = open->contrast;
    const bool has_changed = contrast && result_has_changed(contrast->change);
    open->stands = !has_changed || !digest_equal(finding->parts, contrast->digests[SIDE_AFTER]);
    return true;
}

static bool explain_result(Judge *judge, const JudgedCase *judged, Draft *draft) {
    draft_point_at_difference(judge, judged, draft);
    if (!draft_name_changed_functions(judge, judged, !judged->difference.found, draft))
        return false;
    allow_for_fitting(judge, judged->before, judged->after, draft);
    allow_for_addresses(judge, &judged->contrast, draft);
    if (judged->contrast.change == RESULT_INTERNAL) {
        draft->finding.severity = LESSER(draft->finding.severity, SEVERITY_WARNING);
        draft_explain(judge, draft,
                      "Only stderr or a global that no caller can read differs, which may be no "
                      "defect.");
    }
    return true;
}

/* Whether the run gives what it gave before an open finding that nobody has accepted. */
static bool undoes(const OpenFinding *open, const JudgedCase *judged) {
    return open && !open->stands && !open->finding.accepted.length && open->run == judged->after;
}

bool check_result(Judge *judge, RuleId rule, JudgedCase *judged) {
    const RunSummary *before = judged->before, *after = judged->after;
    const RunContrast *contrast = &judged->contrast;
    /* A run that is cut short has no result, and one that traps now or did is check_trap's. */
    if (contrast->change == RESULT_SAME || !run_finished(before) || !run_finished(after))
        return true;
    Draft draft = draft_about_case(judge, rule, after);
    const char *entry = BRIEF(judge, draft.finding.display), *name = BRIEF(judge, after->case_name);
    set_deeds(judge, before, after, contrast, &draft);
    if (!keep_evidence(judge, judged, &draft.finding))
        return false;
    if (!explain_result(judge, judged, &draft))
        return false;
    const OpenFinding *open = open_finding_like(judge, &draft.finding);
    if (undoes(open, judged)) {
        draft.finding.severity = SEVERITY_NOTE;
        draft_submit(judge, &draft, "Case %s gives again the result that it gave before %s.", name,
                     BRIEF(judge, open->finding.since));
    } else if (contrast->deeds[SIDE_AFTER].length == 0) {
        draft_submit(judge, &draft,
                     "Case %s gives another result: %s leaves other values in memory.", name,
                     entry);
    } else {
        draft_submit(judge, &draft, "Case %s gives another result: %s %.*s, and %s it %.*s.", name,
                     entry, TEXT_FORMAT(draft.finding.after), judge_reference_phrase(judge),
                     TEXT_FORMAT(draft.finding.before));
    }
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
        /* Its output changes with each new test, and result-changed tells what the library did. */
        if (run_succeeded(run) && run_is_of_test_program(judge->comparison, SIDE_AFTER, run))
            draft.finding.severity = SEVERITY_NOTE;
        if (!run_finished(run)) {
            draft_explain(judge, &draft, "It %s.",
                          BRIEF(judge, run_describe_end(judge->arena, run)));
            if (run->stack_depth)
                point_at(judge, &draft, &run->stack[0]);
        }
        draft_submit(judge, &draft, "Case %s misses its expectation (%.*s).",
                     BRIEF(judge, run->case_name), TEXT_FORMAT(run->missed_expectation));
    }
    return true;
}

static bool compare_stages(Judge *judge, const RunSummary *first, const RunSummary *second) {
    RunContrast contrast;
    if (!contrast_summaries(judge, first, second, &contrast))
        return false;
    if (contrast.change == RESULT_SAME || (!run_finished(first) && !run_finished(second)))
        return true;
    Draft draft = draft_about_case(judge, RULE_STAGES_DISAGREE, second);
    set_deeds(judge, first, second, &contrast, &draft);
    Text blame;
    if (!case_find_pass_blame(judge, second, &blame) ||
        (!blame.length && !case_find_pass_blame(judge, first, &blame)))
        return false;
    if (blame.length)
        draft_explain(judge, &draft, "%.*s", TEXT_FORMAT(blame));
    if (!text_contains(blame, "undefined behaviour"))
        draft_explain(
            judge, &draft,
            "Undefined behaviour is the usual cause; a fault in the compiler is a rare one.");
    allow_for_fitting(judge, first, second, &draft);
    const char *name = BRIEF(judge, second->case_name);
    if (!contrast.in_summary)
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
