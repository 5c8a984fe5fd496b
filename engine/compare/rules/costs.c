/* costs.c: the rules on what a case costs: steps-up, allocations-up and bytes-up. */
#include "engine/compare/rules/rules.h"

enum { MOST_NAMED = 3 };

/* One function's share of the difference. */
typedef struct {
    const ItemPair *pair;
    const FunctionProfile *profiles[2]; /* by Side; NULL where it did not run */
    int64_t growth;
} Share;

typedef VECTOR(Share) ShareList;

static int compare_shares(const void *left, const void *right) {
    const Share *a = left, *b = right;
    if (a->growth != b->growth)
        return a->growth > b->growth ? -1 : 1;
    return a->pair < b->pair ? -1 : 1;
}

/* Largest first. sign is -1 to look for what shrank. */
static ShareList find_shares(const Judge *judge, const JudgedCase *judged,
                             const RunMeasure *measure, int sign) {
    ShareList shares = {0};
    HandleMap by_pair = {0};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const int side_sign = side == SIDE_AFTER ? sign : -sign;
        for (uint32_t i = 0; i < judged->profiles[side].function_count; i++) {
            const FunctionProfile *profile = &judged->profiles[side].functions[i];
            const ItemPair *pair = comparison_find(judge->comparison, side, profile->function);
            if (!pair)
                continue;
            const uint64_t key = (uint64_t)(pair - judge->comparison->pairs.items);
            if (handle_map_get(&by_pair, key) == TABLE_NONE) {
                handle_map_set(judged->arena, &by_pair, key, shares.count);
                VECTOR_PUSH(judged->arena, &shares, (Share){.pair = pair});
            }
            Share *share = &shares.items[handle_map_get(&by_pair, key)];
            share->profiles[side] = profile;
            share->growth += side_sign * run_measure_share(measure, profile);
        }
    }
    VECTOR_SORT(&shares, compare_shares);
    return shares;
}

/* Those that grew by at least a twentieth of the largest. */
static uint32_t count_notable_shares(const ShareList *shares) {
    uint32_t count = 0;
    for (; count < LESSER(shares->count, MOST_NAMED); count++) {
        const int64_t growth = shares->items[count].growth;
        if (growth <= 0 || growth < shares->items[0].growth / 20)
            break;
    }
    return count;
}

static void name_shares(Judge *judge, const ShareList *shares, int sign, Draft *draft) {
    const uint32_t count = count_notable_shares(shares);
    SCOPED(buffer_release) Buffer list = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Share *share = &shares->items[i];
        const FunctionProfile *before = share->profiles[SIDE_BEFORE];
        const FunctionProfile *after = share->profiles[SIDE_AFTER];
        buffer_format(&list, "%s%s (%c%s", list_separator(i, count),
                      BRIEF(judge, pair_item(share->pair).item->display), sign > 0 ? '+' : '-',
                      phrase_count(share->growth).text);
        if (before && after && before->calls != after->calls)
            buffer_format(&list, "; called %s times, was %s",
                          phrase_count((int64_t)after->calls).text,
                          phrase_count((int64_t)before->calls).text);
        buffer_add_string(&list, before ? ")" : "; not called before)");
    }
    if (count)
        draft_explain(judge, draft, "The difference is in %s.", buffer_string(&list));
}

/* The changed function with the largest share; failing that, whichever has. Unchanged code only
 * does more because changed code tells it to. */
static const Share *find_culprit(const ShareList *shares) {
    const Share *largest = NULL;
    for (uint32_t i = 0; i < shares->count; i++) {
        const Share *share = &shares->items[i];
        if (!share->profiles[SIDE_AFTER])
            continue;
        if (share->pair->status == STATUS_CHANGED)
            return share;
        if (!largest)
            largest = share;
    }
    return largest;
}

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

static bool rule_explains_steps(RuleId rule) {
    return rule == RULE_VECTORIZATION_LOST || rule == RULE_INLINING_LOST ||
           rule == RULE_TYPE_UNSTABLE;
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

static bool explain_rise(Judge *judge, const JudgedCase *judged, const RunMeasure *measure,
                         const Share *culprit, Draft *draft) {
    const bool of_steps = measure->rule == RULE_STEPS_UP;
    if (of_steps && adopt_cause(judge, draft)) {
        Listing listing;
        if (!draft->finding.has_ratio)
            return true;
        if (!snapshot_listing(judge->comparison->after, judged->arena, culprit->pair->after,
                              &listing, judge->error))
            return false;
        test_blame_library(judge, &listing, draft);
        return true;
    }
    if (!locate_cost(judge, judged->arena, culprit, !of_steps, draft))
        return false;
    return draft_explain_edit(judge, draft, culprit->pair, culprit->profiles[SIDE_AFTER]);
}

/* Whether the cost moved by its threshold under every address layout that was tried. */
static bool holds_in_all_layouts(const Judge *judge, const JudgedCase *judged,
                                 const RunMeasure *measure, int sign) {
    const Side low = sign > 0 ? SIDE_BEFORE : SIDE_AFTER,
               high = sign > 0 ? SIDE_AFTER : SIDE_BEFORE;
    const int64_t most_of_low = run_measure_cost(measure, &judged->contrast.greatest[low]);
    const int64_t least_of_high = run_measure_cost(measure, &judged->contrast.least[high]);
    return threshold_passed(judge_threshold(judge, measure->rule, judged->after->module),
                            most_of_low, least_of_high);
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

static void report_unsteady_cost(Judge *judge, const JudgedCase *judged, const RunMeasure *measure,
                                 const char *doubt) {
    Draft draft = draft_about_case(judge, RULE_TEST_UNSTEADY, judged->after);
    const int64_t before = run_measure_total(measure, judged->before);
    const int64_t after = run_measure_total(measure, judged->after);
    draft.finding.subject = text_of(measure->name);
    draft_figures(judge, &draft, before, after);
    draft_submit(judge, &draft, "Test %s is unsteady: it %s %s %s, was %s, but %s.",
                 BRIEF(judge, judged->after->case_name), measure->verb, phrase_count(after).text,
                 measure->unit, phrase_count(before).text, doubt);
}

static bool report_cost(Judge *judge, const JudgedCase *judged, const RunMeasure *measure,
                        int sign) {
    const int64_t before = run_measure_total(measure, judged->before);
    const int64_t after = run_measure_total(measure, judged->after);
    Draft draft = draft_about_case(judge, sign > 0 ? measure->rule : RULE_IMPROVED, judged->after);
    draft.finding.subject = text_of(measure->name);
    draft_figures(judge, &draft, before, after);
    const bool is_confirmed = holds_in_all_layouts(judge, judged, measure, sign);
    const bool is_test = run_is_test(judged->after);
    const char *doubt = is_test ? test_cost_doubt(judge, judged, measure, sign) : NULL;
    if (sign < 0 && (!is_confirmed || doubt))
        return true;
    if (is_test && (!is_confirmed || doubt)) {
        report_unsteady_cost(judge, judged, measure,
                             doubt ? doubt : "some of its repeats stay within the threshold");
        return true;
    }
    draft.finding.has_ratio = is_test && sign > 0;
    if (draft.finding.has_ratio && judged->after->repeats.count < 2) {
        draft.finding.severity = LESSER(draft.finding.severity, SEVERITY_WARNING);
        draft_explain(judge, &draft,
                      "It ran only once, since it was held against another base then.");
    }
    if (sign > 0 && !judged->came_back && is_told(judge, measure, &draft.finding, after))
        return true;
    if (!is_confirmed) {
        draft.finding.severity = SEVERITY_NOTE;
        draft_explain(judge, &draft, "That depends on where its objects lie in memory.");
    }
    const ShareList shares = find_shares(judge, judged, measure, sign);
    name_shares(judge, &shares, sign, &draft);
    const Share *culprit = find_culprit(&shares);
    if (culprit) {
        draft_blame(judge, &draft, item_name(culprit->pair->after));
        draft.one_cause = true;
        if (culprit != shares.items && culprit->pair->status == STATUS_CHANGED)
            draft_explain(judge, &draft, "The code that changed is %s.",
                          BRIEF(judge, draft.finding.display));
        if (sign > 0 && !explain_rise(judge, judged, measure, culprit, &draft))
            return false;
    }
    if (judge->comparison != &judge->evidence->base.comparison)
        draft_explain(judge, &draft, "Its last good run was in %s.",
                      BRIEF(judge, commit_short_name(judge->comparison->before->name)));
    if (draft.finding.has_ratio) {
        test_explain_refusal(judge, judged->after->refusal, &draft);
        test_suggest_bisect(judge, judged->after, &draft);
    }
    draft_submit(judge, &draft, "%s %s %s %s %s, was %s%s.", is_test ? "Test" : "Case",
                 BRIEF(judge, judged->after->case_name), measure->verb, phrase_count(after).text,
                 measure->unit, phrase_count(before).text, phrase_growth(before, after).text);
    return true;
}

/* A rule with two measures reports the first that grew, or else the first that shrank. */
bool check_cost(Judge *judge, RuleId rule, JudgedCase *judged) {
    const RunMeasure *shrunk = NULL;
    for (size_t i = 0; i < RUN_MEASURE_COUNT; i++) {
        const RunMeasure *measure = &run_measures[i];
        if (measure->rule != rule)
            continue;
        if (run_measure_grew(judge->settings, measure, judged->before, judged->after))
            return report_cost(judge, judged, measure, 1);
        if (!shrunk && run_measure_grew(judge->settings, measure, judged->after, judged->before))
            shrunk = measure;
    }
    if (shrunk && !result_has_changed(judged->contrast.change))
        return report_cost(judge, judged, shrunk, -1);
    return true;
}

bool cost_stands(Judge *judge, RuleId rule, OpenFinding *open) {
    const Finding *finding = &open->finding;
    for (size_t i = 0; i < RUN_MEASURE_COUNT; i++) {
        if (!text_is(finding->subject, run_measures[i].name))
            continue;
        const int64_t cost = run_measure_total(&run_measures[i], open->run);
        open->stands = !run_finished(open->run) ||
                       threshold_passed(judge_threshold(judge, rule, finding->case_module),
                                        finding->baseline, cost);
    }
    return true;
}
