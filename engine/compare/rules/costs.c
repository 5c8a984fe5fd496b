/* costs.c: the rules on what a case costs: steps-up, allocations-up and bytes-up. */
#include "engine/compare/rules/measures.h"
#include "engine/compare/rules/rules.h"

#define MEASURED(member) offsetof(RunCosts, member), offsetof(FunctionProfile, member)

const RunMeasure run_measures[RUN_MEASURE_COUNT] = {
    {RULE_STEPS_UP, "steps", "takes", "steps", MEASURED(steps)},
    {RULE_ALLOCATIONS_UP, "allocations", "makes", "allocations", MEASURED(allocations)},
    {RULE_BYTES_UP, "bytes_allocated", "allocates", "bytes", MEASURED(bytes_allocated)},
    {RULE_BYTES_UP, "library_bytes", "copies or scans", "bytes in library calls",
     MEASURED(library_bytes)},
};

enum {
    MOST_NAMED = 3,
    BYTES_PER_STEP = 64, /* the most that a step of a copying loop is worth */
};

static int64_t figure_at(const void *figures, size_t offset) {
    uint64_t figure;
    memcpy(&figure, (const char *)figures + offset, sizeof figure);
    return figure < INT64_MAX / 2 ? (int64_t)figure : INT64_MAX / 2;
}

int64_t run_measure_total(const RunMeasure *measure, const RunSummary *run) {
    return figure_at(&run->costs, measure->in_costs);
}

/* A loop that became a call of memcpy trades steps for bytes, and is no regression. */
static bool has_grown(const Judge *judge, const RunMeasure *measure, const RunSummary *before,
                      const RunSummary *after) {
    const int64_t old = run_measure_total(measure, before), new = run_measure_total(measure, after);
    if (!run_finished(before) || !run_finished(after) ||
        !threshold_passed(judge_threshold(judge, measure->rule), old, new))
        return false;
    return measure->in_costs != offsetof(RunCosts, library_bytes) ||
           after->costs.steps >= before->costs.steps ||
           before->costs.steps - after->costs.steps < (uint64_t)(new - old) / BYTES_PER_STEP;
}

bool costs_differ(const Judge *judge, const RunSummary *before, const RunSummary *after) {
    for (const RunMeasure *measure = run_measures; measure < run_measures + RUN_MEASURE_COUNT;
         measure++)
        if (has_grown(judge, measure, before, after) || has_grown(judge, measure, after, before))
            return true;
    return false;
}

/* One function's share of the difference. */
typedef struct {
    const ItemPair *pair;
    const FunctionProfile *profiles[2]; /* by Side; NULL where it did not run */
    int64_t growth;
} Share;

typedef VECTOR(Share) ShareList;

static int compare_shares(const void *left, const void *right) {
    const Share *a = left, *b = right;
    return a->growth != b->growth ? (a->growth > b->growth ? -1 : 1) : a->pair < b->pair ? -1 : 1;
}

/* Largest first. sign is -1 to look for what shrank. */
static ShareList find_shares(const Judge *judge, const JudgedCase *judged,
                             const RunMeasure *measure, int sign) {
    ShareList shares = {0};
    HandleMap by_pair = {0};
    for (Side side = SIDE_BEFORE; side <= SIDE_AFTER; side++) {
        for (uint32_t i = 0; i < judged->profiles[side].function_count; i++) {
            const FunctionProfile *profile = &judged->profiles[side].functions[i];
            const ItemPair *pair = comparison_find(judge->comparison, side, profile->function);
            if (!pair)
                continue;
            const uint64_t key = (uint64_t)(pair - judge->comparison->pairs.items);
            if (handle_map_get(&by_pair, key) == TABLE_NONE &&
                (!handle_map_set(judged->arena, &by_pair, key, shares.count) ||
                 !VECTOR_PUSH(judged->arena, &shares, (Share){pair})))
                return (ShareList){0};
            Share *share = &shares.items[handle_map_get(&by_pair, key)];
            share->profiles[side] = profile;
            share->growth +=
                (side == SIDE_AFTER ? sign : -sign) * figure_at(profile, measure->in_profile);
        }
    }
    VECTOR_SORT(&shares, compare_shares);
    return shares;
}

static void name_shares(Judge *judge, const ShareList *shares, int sign, Draft *draft) {
    uint32_t count = 0;
    while (count < shares->count && count < MOST_NAMED && shares->items[count].growth > 0 &&
           shares->items[count].growth >= shares->items[0].growth / 20)
        count++;
    SCOPED(buffer_release) Buffer list = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Share *share = &shares->items[i];
        const FunctionProfile *before = share->profiles[SIDE_BEFORE],
                              *after = share->profiles[SIDE_AFTER];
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
    judge->arena->failed |= list.failed;
    buffer_release(&list);
}

/* The changed function with the largest share; failing that, whichever has. Unchanged code only
 * does more because changed code tells it to. */
static const Share *find_culprit(const ShareList *shares) {
    const Share *largest = NULL;
    for (const Share *share = shares->items; share && share < shares->items + shares->count;
         share++) {
        if (!share->profiles[SIDE_AFTER])
            continue;
        if (share->pair->status == STATUS_CHANGED)
            return share;
        largest = largest ? largest : share;
    }
    return largest;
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
    for (const DiffRow *row = diff.rows; row < diff.rows + diff.row_count; row++) {
        const Line *line = row->after == NO_LINE ? NULL : &listing->lines[row->after];
        if (!line || line->kind != LINE_STATEMENT || line->block >= profile->block_count ||
            !statement_place(listing, line->statement) ||
            (only_calls && !(listing->statements[line->statement].traits & TRAIT_CALL)))
            continue;
        const double count = (double)profile->block_counts[line->block];
        const double rating = row->kind == ROW_ADDED       ? 4 * count
                              : row->weight == WEIGHT_CODE ? 2 * count
                                                           : count;
        if (rating > best) {
            best = rating;
            draft_locate(judge, draft, listing, line->statement);
        }
    }
    return true;
}

/* A finding about the function's own code tells best why it costs more. */
static bool adopt_cause(Judge *judge, Draft *draft) {
    const FunctionName *name = &draft->finding.function;
    for (uint32_t i = 0; i < judge->drafts.count; i++) {
        const Draft *other = &judge->drafts.items[i];
        const Finding *found = &other->finding;
        if ((other->rule != RULE_VECTORIZATION_LOST && other->rule != RULE_INLINING_LOST &&
             other->rule != RULE_TYPE_UNSTABLE) ||
            !text_equal(found->function.symbol, name->symbol) ||
            !text_equal(found->function.module, name->module) ||
            !text_equal(found->function.stage, name->stage))
            continue;
        draft->finding.statement = found->statement;
        draft->finding.source_file = found->source_file;
        draft->finding.source_line = found->source_line;
        draft_explain(judge, draft, "See its %.*s.", TEXT_FORMAT(found->rule));
        return true;
    }
    return false;
}

static bool report_cost(Judge *judge, const JudgedCase *judged, const RunMeasure *measure,
                        int sign) {
    const int64_t before = run_measure_total(measure, judged->before);
    const int64_t after = run_measure_total(measure, judged->after);
    Draft draft = draft_about_case(judge, sign > 0 ? measure->rule : RULE_IMPROVED, judged->after);
    draft.finding.subject = text_of(measure->name);
    draft_figures(judge, &draft, before, after);
    const ShareList shares = find_shares(judge, judged, measure, sign);
    const Share *culprit = find_culprit(&shares);
    name_shares(judge, &shares, sign, &draft);
    if (culprit)
        draft_blame(judge, &draft, item_name(culprit->pair->after));
    if (culprit && culprit != shares.items && culprit->pair->status == STATUS_CHANGED)
        draft_explain(judge, &draft, "The code that changed is %s.",
                      BRIEF(judge, draft.finding.display));
    const bool of_steps = measure->rule == RULE_STEPS_UP;
    if (culprit && sign > 0 && !(of_steps && adopt_cause(judge, &draft)) &&
        (!locate_cost(judge, judged->arena, culprit, !of_steps, &draft) ||
         !draft_explain_edit(judge, &draft, culprit->pair, culprit->profiles[SIDE_AFTER])))
        return false;
    return draft_submit(judge, &draft, "Case %s %s %s %s, was %s%s.",
                        BRIEF(judge, judged->after->case_name), measure->verb,
                        phrase_count(after).text, measure->unit, phrase_count(before).text,
                        phrase_growth(before, after).text);
}

/* A rule with two measures reports the first that grew, or else the first that shrank. */
bool check_cost(Judge *judge, RuleId rule, JudgedCase *judged) {
    const RunMeasure *shrunk = NULL;
    for (const RunMeasure *measure = run_measures; measure < run_measures + RUN_MEASURE_COUNT;
         measure++) {
        if (measure->rule != rule)
            continue;
        if (has_grown(judge, measure, judged->before, judged->after))
            return report_cost(judge, judged, measure, 1);
        if (!shrunk && has_grown(judge, measure, judged->after, judged->before))
            shrunk = measure;
    }
    return !shrunk || !judged->same_result || report_cost(judge, judged, shrunk, -1);
}

bool cost_stands(Judge *judge, RuleId rule, const Finding *finding, bool *stands) {
    const RunPair *pair = comparison_find_run(judge->comparison, finding->case_module,
                                              finding->function.stage, finding->case_name);
    if (!pair || (pair->before && !pair->same_case))
        return true;
    for (const RunMeasure *measure = run_measures; measure < run_measures + RUN_MEASURE_COUNT;
         measure++)
        if (text_is(finding->subject, measure->name))
            *stands = !run_finished(pair->after) ||
                      threshold_passed(judge_threshold(judge, rule), finding->baseline,
                                       run_measure_total(measure, pair->after));
    return true;
}
