/* costs.c: the rules on what a case costs: steps-up, cycles-up, allocations-up, bytes-up and
 * unknown-calls-up. */
#include "engine/compare/rules/shares.h"

/* An added statement is a likelier cause than an edited one, and that than one which stayed. */
static double suspicion_of(const DiffRow *row) {
    if (row->kind == ROW_ADDED)
        return 4;
    return row->weight == WEIGHT_CODE ? 2 : 1;
}

/* Points at the changed statement that ran most often; with only_calls, at such a call. */
static bool locate_cost(Judge *judge, Arena *arena, const Share *culprit, bool only_calls,
                        Draft *draft) {
    const FunctionProfile *profile = culprit->profiles[SIDE_AFTER];
    ListingDiff diff;
    if (!comparison_diff(judge->comparison, arena, culprit->pair, &diff, judge->error))
        return false;
    const Listing *listing = &diff.after.listing;
    double best = 0;
    for (uint32_t i = 0; i < diff.row_count; i++) {
        const DiffRow *row = &diff.rows[i];
        if (row->after == NO_LINE)
            continue;
        const Line *line = &listing->lines[row->after];
        if (line->kind != LINE_STATEMENT || line->block >= profile->block_count)
            continue;
        if (!statement_place(listing, line->statement))
            continue;
        if (only_calls && !(listing->statements[line->statement].traits & TRAIT_CALL))
            continue;
        const double rating = suspicion_of(row) * (double)profile->block_counts[line->block];
        if (rating > best) {
            best = rating;
            draft_locate(judge, draft, listing, line->statement);
        }
    }
    if (draft->finding.has_ratio)
        test_blame_library(judge, listing, draft);
    return true;
}

/* Points at the statement that allocates most, if the profile tells. */
static bool locate_allocations(Judge *judge, Arena *arena, const Share *culprit, Draft *draft) {
    const FunctionProfile *profile = culprit->profiles[SIDE_AFTER];
    StatementId most = 0;
    for (StatementId i = 0; i < profile->statement_count; i++)
        if (profile->observations[i].bytes_allocated > profile->observations[most].bytes_allocated)
            most = i;
    Listing listing;
    if (!profile->statement_count || !profile->observations[most].allocations ||
        !snapshot_listing(judge->comparison->after, arena, culprit->pair->after, &listing,
                          judge->error))
        return false;
    draft_locate(judge, draft, &listing, most);
    draft_explain(judge, draft, "Its largest source makes %s of the allocations.",
                  phrase_count((int64_t)profile->observations[most].allocations).text);
    return true;
}

static bool rule_explains_steps(RuleId rule) {
    return rule == RULE_VECTORIZATION_LOST || rule == RULE_INLINING_LOST;
}

static uint64_t function_hash(FunctionName name) {
    return hash_of(name.symbol, hash_of(name.stage, hash_of(name.module, 0)));
}

void costs_note_causes(Judge *judge, uint32_t first) {
    for (uint32_t i = first; i < judge->drafts.count; i++) {
        const Draft *draft = &judge->drafts.items[i];
        if (rule_explains_steps(draft->rule)) {
            handle_map_set(judge->arena, &judge->causes, function_hash(draft->finding.function), i);
            return;
        }
    }
}

/* A finding about the function's own code tells best why it costs more. False if it has none. */
static bool adopt_cause(Judge *judge, Draft *draft) {
    const uint32_t index = handle_map_get(&judge->causes, function_hash(draft->finding.function));
    if (index == TABLE_NONE)
        return false;
    const Draft *cause = &judge->drafts.items[index];
    draft->finding.statement = cause->finding.statement;
    draft->finding.source_file = cause->finding.source_file;
    draft->finding.source_line = cause->finding.source_line;
    draft->edit = cause->edit;
    draft_explain(judge, draft, "See its %.*s.", TEXT_FORMAT(cause->finding.rule));
    return true;
}

/* One cost of one case that has moved. */
typedef struct {
    const JudgedCase *judged;
    const RunMeasure *measure;
    CostChange change;
    int sign;            /* 1 for a rise, -1 for a fall */
    Threshold threshold; /* that it passed */
    int64_t before, after;
} MovedCost;

static bool explain_rise(Judge *judge, const MovedCost *moved, const Share *culprit,
                         const CycleGrowth *growth, Draft *draft) {
    const JudgedCase *judged = moved->judged;
    const bool of_time = run_measure_is_of_time(moved->measure);
    const bool has_statement = growth->cost && growth->share == culprit;
    if (has_statement && moved->measure->rule == RULE_CYCLES_UP) {
        draft_locate(judge, draft, &growth->listings[SIDE_AFTER], growth->cost->statement);
        if (draft->finding.has_ratio)
            test_blame_library(judge, &growth->listings[SIDE_AFTER], draft);
    } else if (of_time && adopt_cause(judge, draft)) {
        Listing listing;
        if (!draft->finding.has_ratio)
            return true;
        if (!snapshot_listing(judge->comparison->after, judged->arena, culprit->pair->after,
                              &listing, judge->error))
            return false;
        test_blame_library(judge, &listing, draft);
        return true;
    } else if (!of_time && locate_allocations(judge, judged->arena, culprit, draft)) {
        /* A plugin has said where they are. */
    } else if (!locate_cost(judge, judged->arena, culprit, !of_time, draft)) {
        return false;
    }
    if (!draft_explain_edit(judge, draft, culprit->pair, culprit->profiles[SIDE_AFTER]))
        return false;
    if (!draft->edit.length && growth->structs[SIDE_AFTER])
        draft->edit = arena_copy_text(judge->arena, growth->structs[SIDE_AFTER]->name);
    return true;
}

/* Whether the cost moved by its threshold under every address layout that was tried. */
static bool holds_in_all_layouts(const MovedCost *moved) {
    const RunContrast *contrast = &moved->judged->contrast;
    const Side low = moved->sign > 0 ? SIDE_BEFORE : SIDE_AFTER,
               high = moved->sign > 0 ? SIDE_AFTER : SIDE_BEFORE;
    const int64_t most_of_low = run_measure_cost(moved->measure, &contrast->greatest[low]);
    const int64_t least_of_high = run_measure_cost(moved->measure, &contrast->least[high]);
    return threshold_passed(moved->threshold, most_of_low, least_of_high);
}

/* An old case is held against the same reference each night, so its rise may have been told. */
static bool is_told(const Judge *judge, const RunMeasure *measure, const Finding *finding,
                    int64_t cost) {
    const OpenFinding *open = open_finding_like(judge, finding);
    if (!open || !open->stands || !text_equal(open->finding.before, finding->before))
        return false;
    int64_t told;
    if (!text_equal(open->finding.subject, finding->subject) ||
        !text_to_signed(open->finding.after, &told))
        return false;
    return !threshold_passed(judge_threshold(judge, measure->rule, finding->case_module), told,
                             cost);
}

static void report_unsteady_cost(Judge *judge, const MovedCost *moved, const char *doubt) {
    const RunMeasure *measure = moved->measure;
    Draft draft = draft_about_case(judge, RULE_TEST_UNSTEADY, moved->judged->after);
    draft.finding.subject = text_of(measure->name);
    draft_figures(judge, &draft, moved->before, moved->after);
    draft_submit(judge, &draft, "Test %s is unsteady: it %s %s %s, was %s, but %s.",
                 BRIEF(judge, moved->judged->after->case_name), measure->verb,
                 phrase_count(moved->after).text, measure->unit, phrase_count(moved->before).text,
                 doubt);
}

/* A finding on steps gives the cycles too, and one on cycles the steps. */
static void give_other_figure(Judge *judge, const MovedCost *moved, Draft *draft) {
    const JudgedCase *judged = moved->judged;
    const bool of_steps = moved->measure->rule == RULE_STEPS_UP;
    const bool is_timed = costs_timed_ratio(&judged->before->costs, &judged->after->costs) > 0;
    const bool tells_steps = moved->measure == &run_measures[MEASURE_CYCLES];
    const RunMeasure *other = &run_measures[tells_steps ? MEASURE_STEPS : MEASURE_CYCLES];
    const int64_t before = run_measure_total(other, judged->before);
    const int64_t after = run_measure_total(other, judged->after);
    draft_explain(judge, draft, "It %s %s %s, was %s%s%s.",
                  of_steps || tells_steps ? "takes" : "is counted at", phrase_count(after).text,
                  other->unit, phrase_count(before).text, phrase_growth(before, after).text,
                  !is_timed && moved->change == COST_HARMLESS ? ", so that is no error" : "");
    draft->finding.baseline_cycles =
        run_measure_total(&run_measures[MEASURE_CYCLES], judged->before);
}

static void give_timing(Judge *judge, const MovedCost *moved, Draft *draft) {
    const double ratio =
        costs_timed_ratio(&moved->judged->before->costs, &moved->judged->after->costs);
    if (moved->measure == &run_measures[MEASURE_TIMED]) {
        /* The figures of a timing differ from run to run, so they are no part of an id. */
        draft->id_figures[SIDE_BEFORE] = draft->id_figures[SIDE_AFTER] = TEXT("timed");
    } else if (ratio > 0) {
        draft_explain(judge, draft, "Timed natively, it takes %.*f times as long%s.",
                      ratio < 2 ? 2 : 1, ratio,
                      moved->change == COST_HARMLESS ? ", so that is no error" : "");
    }
}

/* Timing alone counts only if it has a cause in the code. */
static bool module_code_changed(const Judge *judge, const RunSummary *run) {
    for (uint32_t i = 0; i < judge->comparison->modules.count; i++) {
        const ModulePair *module = &judge->comparison->modules.items[i];
        if (text_equal(module->module, run->module) &&
            module->functions[STATUS_CHANGED] + module->functions[STATUS_ADDED])
            return true;
    }
    return false;
}

/* Misses and mispredictions come from the data, so the code that has them need not have changed. */
static const Share *choose_culprit(const MovedCost *moved, const ShareList *shares,
                                   const CycleGrowth *growth) {
    const bool is_of_data = growth->part == COST_MEMORY || growth->part == COST_BRANCHES;
    if (moved->measure->rule == RULE_CYCLES_UP && growth->share && is_of_data)
        return growth->share;
    return shares_find_culprit(shares);
}

static bool explain_cost(Judge *judge, const MovedCost *moved, Draft *draft) {
    const JudgedCase *judged = moved->judged;
    const ShareList shares = shares_find(judge, judged, moved->measure, moved->sign);
    CycleGrowth growth = {0};
    if (run_measure_is_of_time(moved->measure) &&
        costs_have_cycles(&judged->before->costs, &judged->after->costs)) {
        give_other_figure(judge, moved, draft);
        const bool is_slower = (double)judged->after->costs.estimate.cycles >
                               1.01 * (double)judged->before->costs.estimate.cycles;
        if (is_slower && !cycle_growth_find(judge, judged, &shares, &growth))
            return false;
        cycle_growth_explain(judge, &growth, draft);
    }
    if (run_measure_is_of_time(moved->measure))
        give_timing(judge, moved, draft);
    if (moved->measure->rule == RULE_UNKNOWN_CALLS_UP)
        unknown_calls_name(judge, judged, draft);
    shares_name(judge, &shares, moved->sign, draft);
    const Share *culprit = choose_culprit(moved, &shares, &growth);
    if (!culprit)
        return true;
    draft_blame(judge, draft, item_name(culprit->pair->after));
    draft->one_cause = true;
    if (culprit != shares.items && culprit->pair->status == STATUS_CHANGED)
        draft_explain(judge, draft, "The code that changed is %s.",
                      BRIEF(judge, draft->finding.display));
    return moved->sign < 0 || explain_rise(judge, moved, culprit, &growth, draft);
}

/* Why a native test's change in cost is not to be trusted; or NULL. */
static const char *find_doubt(const Judge *judge, const MovedCost *moved) {
    const char *doubt = test_cost_doubt(judge, moved->judged, moved->measure, moved->sign);
    if (!doubt && !holds_in_all_layouts(moved))
        return "some of its repeats stay within the threshold";
    return doubt;
}

static bool report_cost(Judge *judge, const MovedCost *moved) {
    const JudgedCase *judged = moved->judged;
    const RunMeasure *measure = moved->measure;
    const bool is_test = run_is_test(judged->after), is_rise = moved->change == COST_RISEN;
    const bool is_confirmed = holds_in_all_layouts(moved);
    const char *doubt = is_test ? find_doubt(judge, moved) : NULL;
    if (doubt && is_rise)
        report_unsteady_cost(judge, moved, doubt);
    if (doubt || (!is_rise && !is_confirmed))
        return true;
    if (measure == &run_measures[MEASURE_TIMED] && !module_code_changed(judge, judged->after))
        return true;
    Draft draft =
        draft_about_case(judge, moved->sign > 0 ? measure->rule : RULE_IMPROVED, judged->after);
    draft.finding.subject = text_of(measure->name);
    draft_figures(judge, &draft, moved->before, moved->after);
    draft.finding.has_ratio = is_test && moved->sign > 0;
    draft.is_aside = !is_rise;
    if (!is_rise || !is_confirmed)
        draft.finding.severity = SEVERITY_NOTE;
    if (is_rise && is_test && judged->after->repeats.count < 2) {
        draft.finding.severity = LESSER(draft.finding.severity, SEVERITY_WARNING);
        draft_explain(judge, &draft,
                      "It ran only once, since it was held against another base then.");
    }
    if (moved->sign > 0 && !judged->came_back &&
        is_told(judge, measure, &draft.finding, moved->after))
        return true;
    if (!is_confirmed)
        draft_explain(judge, &draft, "That depends on where its objects lie in memory.");
    if (!explain_cost(judge, moved, &draft))
        return false;
    if (judge->comparison != &judge->evidence->base.comparison)
        draft_explain(judge, &draft, "Its last good run was in %s.",
                      BRIEF(judge, commit_short_name(judge->comparison->before->name)));
    if (is_rise && is_test) {
        test_explain_refusal(judge, judged->after->refusal, &draft);
        test_suggest_bisect(judge, judged->after, &draft);
    }
    draft_submit(judge, &draft, "%s %s %s %s %s, was %s%s.", is_test ? "Test" : "Case",
                 BRIEF(judge, judged->after->case_name), measure->verb,
                 phrase_count(moved->after).text, measure->unit, phrase_count(moved->before).text,
                 phrase_growth(moved->before, moved->after).text);
    return true;
}

/* A rule with two measures reports the first that grew, or else the first that shrank. */
bool check_cost(Judge *judge, RuleId rule, JudgedCase *judged) {
    MovedCost fallen = {0};
    for (size_t i = 0; i < RUN_MEASURE_COUNT; i++) {
        const RunMeasure *measure = &run_measures[i];
        if (measure->rule != rule)
            continue;
        MovedCost moved = {
            .judged = judged,
            .measure = measure,
            .change = run_cost_change(judge->settings, measure, judged->before, judged->after),
            .threshold = judge_threshold(judge, rule, judged->after->module),
            .before = run_measure_total(measure, judged->before),
            .after = run_measure_total(measure, judged->after)};
        moved.sign = moved.change == COST_FALLEN ? -1 : 1;
        if (moved.change == COST_SLIGHTLY_RISEN)
            moved.threshold = slight_rise;
        if (moved.change == COST_FALLEN && !fallen.measure)
            fallen = moved;
        if (moved.change != COST_FALLEN && moved.change != COST_LEVEL)
            return report_cost(judge, &moved);
    }
    if (fallen.measure && !result_has_changed(judged->contrast.change))
        return report_cost(judge, &fallen);
    return true;
}

void costs_note_functions_no_faster(Judge *judge, const JudgedCase *judged) {
    const RunCosts *before = &judged->before->costs, *after = &judged->after->costs;
    if (!costs_have_cycles(before, after) && costs_timed_ratio(before, after) == 0)
        return;
    const bool is_faster =
        costs_timed_ratio(before, after) < 1 &&
        threshold_passed((Threshold){.percent = slight_rise.percent},
                         (int64_t)after->estimate.cycles, (int64_t)before->estimate.cycles);
    if (is_faster && after->estimate.unknown_calls <= before->estimate.unknown_calls)
        return;
    /* A plugin gives costs at one stage, and they speak for all stages of the module. */
    if (after->absent)
        handle_map_set(judge->arena, &judge->no_faster, hash_of(judged->after->module, 0), 0);
    const RunProfile *profile = &judged->profiles[SIDE_AFTER];
    for (uint32_t i = 0; i < profile->function_count; i++)
        handle_map_set(judge->arena, &judge->no_faster,
                       function_hash(profile->functions[i].function), 0);
}

bool costs_belie(const Judge *judge, const Draft *draft) {
    if (draft->rule != RULE_IMPROVED || draft->finding.case_name.length)
        return false;
    if (handle_map_get(&judge->no_faster, hash_of(draft->finding.function.module, 0)) != TABLE_NONE)
        return true;
    return handle_map_get(&judge->no_faster, function_hash(draft->finding.function)) != TABLE_NONE;
}

/* A finding on steps is about time, so it lasts for as long as the cycles stay up. */
bool cost_stands(Judge *judge, RuleId rule, OpenFinding *open) {
    const Finding *finding = &open->finding;
    Threshold threshold = judge_threshold(judge, rule, finding->case_module);
    for (size_t i = 0; i < RUN_MEASURE_COUNT; i++) {
        if (!text_is(finding->subject, run_measures[i].name))
            continue;
        int64_t baseline = finding->baseline, cost = run_measure_total(&run_measures[i], open->run);
        if (i == MEASURE_STEPS && finding->baseline_cycles && open->run->costs.estimate.cycles) {
            baseline = finding->baseline_cycles;
            cost = run_measure_total(&run_measures[MEASURE_CYCLES], open->run);
            threshold.least = 0;
        }
        if (i == MEASURE_TIMED) /* halfway back is more than noise could bring */
            threshold = (Threshold){.percent = 60};
        const bool is_known = run_costs_have(&open->run->costs, run_measures[i].in_costs);
        open->stands =
            !run_finished(open->run) || !is_known || threshold_passed(threshold, baseline, cost);
    }
    return true;
}
