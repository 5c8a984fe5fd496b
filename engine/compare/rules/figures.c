/* figures.c: the rules on a function's metrics: size-up, stack-up, spills-up and registers-up. */
#include "engine/compare/rules/rules.h"

const CodeMeasure code_measures[CODE_MEASURE_COUNT] = {
    {RULE_SIZE_UP, METRIC_INSTRUCTIONS, "has", "instructions"},
    {RULE_STACK_UP, METRIC_STACK_BYTES, "takes", "bytes of stack"},
    {RULE_SPILLS_UP, METRIC_SPILLS, "has", "spills"},
    {RULE_REGISTERS_UP, METRIC_REGISTERS, "uses", "registers"},
};

static const CodeMeasure *measure_of(RuleId rule) {
    const CodeMeasure *measure = code_measures;
    while (measure->rule != rule)
        measure++;
    return measure;
}

/* Bounds the time that each of many callers of one large, removed group of functions can take. */
enum { MOST_CALLS_FOLLOWED = 4096 };

/* Whether a figure passes the threshold even with what the function has absorbed: the figures of
 * its callees, direct or not, that are no longer anywhere else. */
static bool grew_by_itself(const Judge *judge, const JudgedFunction *function, MetricId metric,
                           Threshold threshold) {
    const Comparison *comparison = judge->comparison;
    VECTOR(ItemRef) callers = {0};
    HandleMap seen = {0};
    int64_t before = function->pair->before.item->metrics.values[metric];
    const int64_t after = function->pair->after.item->metrics.values[metric];
    uint32_t followed = 0;
    VECTOR_PUSH(function->arena, &callers, function->pair->before);
    while (callers.count && threshold_passed(threshold, before, after)) {
        const ItemRef caller = callers.items[--callers.count];
        for (uint32_t i = 0; i < caller.item->callee_count; i++) {
            if (caller.item != function->pair->before.item && ++followed > MOST_CALLS_FOLLOWED)
                break;
            const ItemPair *callee =
                comparison_resolve(comparison, SIDE_BEFORE, caller, caller.item->callees[i]);
            if (!callee || callee->after.item)
                continue;
            const uint64_t key = (uint64_t)(callee - comparison->pairs.items);
            if (handle_map_get(&seen, key) != TABLE_NONE)
                continue;
            handle_map_set(function->arena, &seen, key, 0);
            VECTOR_PUSH(function->arena, &callers, callee->before);
            before += callee->before.item->metrics.values[metric];
        }
    }
    return threshold_passed(threshold, before, after);
}

/* What one source function adds to a listing's statements. */
typedef struct {
    int64_t growth;
    uint32_t scope; /* on the after side */
    bool was_there;
} Part;

/* The function that was called from the listing's own code to bring a statement here, or 0. */
static uint32_t called_scope(const Listing *listing, const Place *place) {
    while (place->inlined_at != NO_PLACE &&
           listing->places[place->inlined_at].inlined_at != NO_PLACE)
        place = &listing->places[place->inlined_at];
    return place->inlined_at == NO_PLACE ? 0 : place->scope;
}

static void weigh_parts(Arena *arena, const Listing *listing, Side side, Interner *names,
                        Part *parts) {
    for (StatementId i = 0; i < listing->statement_count; i++) {
        if (listing->statements[i].place == NO_PLACE)
            continue;
        const uint32_t scope =
            called_scope(listing, &listing->places[listing->statements[i].place]);
        const uint32_t number =
            interner_add(arena, names, scope ? listing->scopes[scope].name : TEXT(""));
        Part *part = &parts[number];
        if (side == SIDE_AFTER) {
            part->growth++;
            part->scope = scope;
        } else {
            part->growth--;
            part->was_there = true;
        }
    }
}

/* Blames an inlined function if at least two thirds of the growth lie in it. */
static void explain_size(Judge *judge, JudgedFunction *function, int64_t growth, Draft *draft) {
    const Listing *before = &function->before.listing, *after = &function->after.listing;
    Interner names = {0};
    Part *parts =
        ARENA_ARRAY(function->arena, Part, (size_t)before->scope_count + after->scope_count + 1);
    weigh_parts(function->arena, before, SIDE_BEFORE, &names, parts);
    weigh_parts(function->arena, after, SIDE_AFTER, &names, parts);
    const Part *most = parts;
    for (uint32_t i = 1; i < names.texts.count; i++)
        if (parts[i].growth > most->growth)
            most = &parts[i];
    const bool inlined = most->scope != 0 && 3 * most->growth >= 2 * growth;
    draft_originate(judge, draft, after, inlined ? most->scope : 0);
    if (inlined)
        draft_explain(judge, draft, "%s of the new ones come from %s, which is %sinlined in it.",
                      most->growth >= growth ? "All" : phrase_count(most->growth).text,
                      BRIEF(judge, after->scopes[most->scope].name), most->was_there ? "" : "now ");
}

static bool metric_differs(const Metrics *before, const Metrics *after, MetricId metric) {
    if (!metrics_has(before, metric) || !metrics_has(after, metric))
        return false;
    return before->values[metric] != after->values[metric];
}

/* Other figures that rose with it often tell why. */
static void name_other_figures(Judge *judge, const ItemPair *pair, MetricId metric, Draft *draft) {
    static const struct {
        MetricId of, other;
    } related[] = {
        {METRIC_INSTRUCTIONS, METRIC_LOOPS},      {METRIC_INSTRUCTIONS, METRIC_VECTOR_OPERATIONS},
        {METRIC_INSTRUCTIONS, METRIC_CALLS},      {METRIC_STACK_BYTES, METRIC_SPILLS},
        {METRIC_SPILLS, METRIC_PEAK_LIVE_VALUES}, {METRIC_REGISTERS, METRIC_PEAK_LIVE_VALUES},
    };
    const Metrics *before = &pair->before.item->metrics, *after = &pair->after.item->metrics;
    for (size_t i = 0; i < COUNT_OF(related); i++) {
        const MetricId other = related[i].other;
        if (related[i].of == metric && metric_differs(before, after, other))
            draft_explain(judge, draft, "%s: %s, was %s.", metric_headings[other],
                          phrase_count(after->values[other]).text,
                          phrase_count(before->values[other]).text);
    }
}

static bool has_regression(const Judge *judge, const JudgedFunction *function) {
    for (uint32_t i = function->first_draft; i < judge->drafts.count; i++)
        if (judge->drafts.items[i].rule != RULE_IMPROVED)
            return true;
    return false;
}

static StatementId first_spill(const Listing *listing) {
    for (StatementId i = 0; i < listing->statement_count; i++)
        if (listing->statements[i].traits & TRAIT_SPILL)
            return i;
    return NO_STATEMENT;
}

static bool explain_growth(Judge *judge, JudgedFunction *function, MetricId metric, Draft *draft) {
    if (!function_load(judge, function))
        return false;
    const Listing *listing = &function->after.listing;
    if (metric == METRIC_INSTRUCTIONS)
        explain_size(judge, function, (int64_t)draft->magnitude, draft);
    if (metric == METRIC_SPILLS)
        draft_locate(judge, draft, listing, first_spill(listing));
    if (metric == METRIC_SPILLS && function->pair->after.item->kernel)
        draft_explain_register_limit(judge, draft, function->pair->after);
    name_other_figures(judge, function->pair, metric, draft);
    return draft_explain_edit(judge, draft, function->pair, NULL);
}

bool check_metric(Judge *judge, RuleId rule, JudgedFunction *function) {
    const CodeMeasure *measure = measure_of(rule);
    const ItemPair *pair = function->pair;
    const Metrics *old = &pair->before.item->metrics, *new = &pair->after.item->metrics;
    const int64_t before = old->values[measure->metric], after = new->values[measure->metric];
    if (!metric_differs(old, new, measure->metric))
        return true;
    const Threshold threshold = judge_threshold(judge, rule, function->pair->after.file->module);
    bool worse = threshold_passed(threshold, before, after);
    if (worse && rule != RULE_REGISTERS_UP)
        worse = grew_by_itself(judge, function, measure->metric, threshold);
    /* Code that shrank because it lost its vector loop is no good news. */
    bool better = threshold_passed(threshold, after, before) && !has_regression(judge, function);
    if (rule == RULE_REGISTERS_UP)
        better &= occupancy_direction(judge, pair) > 0;
    if (!worse && !better)
        return true;
    Draft draft = draft_about_function(judge, worse ? rule : RULE_IMPROVED, pair->after);
    draft.finding.subject = text_of(metric_names[measure->metric]);
    draft_figures(judge, &draft, before, after);
    if (better && draft.finding.source_line) /* one source may be compiled into many modules */
        draft.origin = arena_format(judge->arena, "%.*s %.*s",
                                    TEXT_FORMAT(draft.finding.source_file), TEXT_FORMAT(draft.key));
    int64_t bytes; /* ptxas counts the bytes of spills, and other tools the spills */
    const bool in_bytes =
        rule == RULE_SPILLS_UP && metrics_find(new, TEXT("spill_store_bytes"), &bytes);
    const char *unit = in_bytes ? "bytes of spills" : measure->unit;
    if (worse && !explain_growth(judge, function, measure->metric, &draft))
        return false;
    draft_submit(judge, &draft, "%s %s %s %s, was %s%s.", BRIEF(judge, draft.finding.display),
                 measure->verb, phrase_count(after).text, unit, phrase_count(before).text,
                 phrase_growth(before, after).text);
    return true;
}

bool metric_stands(Judge *judge, RuleId rule, OpenFinding *open) {
    const Finding *finding = &open->finding;
    const ItemPair *pair = finding_function(judge, finding);
    open->stands =
        pair &&
        threshold_passed(judge_threshold(judge, rule, finding->function.module), finding->baseline,
                         pair->after.item->metrics.values[measure_of(rule)->metric]);
    return true;
}
