/* open_findings.c: which of the base's findings are still open. What could not be checked is not
 * known to be fixed, so a finding outlasts the absence of its case or its module. */
#include "engine/compare/rules/rules.h"

static uint64_t run_key(Text module, Text stage, Text case_name) {
    return hash_of(case_name, hash_of(stage, hash_of(module, 0)));
}

uint64_t finding_topic(const Finding *finding) {
    const FunctionName *name = &finding->function;
    if (finding->case_name.length)
        return hash_of(finding->rule,
                       run_key(finding->case_module, name->stage, finding->case_name));
    return hash_of(finding->rule, run_key(name->module, name->stage, name->symbol) + 1);
}

/* Gives an earlier finding the name and the line that its function has now. */
static void follow_function(const Judge *judge, Finding *finding) {
    const ItemPair *pair = comparison_find(judge->comparison, SIDE_BEFORE, finding->function);
    if (!pair)
        pair = finding_function(judge, finding); /* the base may have been unreadable */
    if (!pair || !pair->after.item) {
        finding->statement = NO_STATEMENT;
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

static bool has_input(const Finding *finding, const RunSummary *run) {
    return digest_equal(finding->input, run->input);
}

/* The commit's run of the finding's case, under whatever name it has now; or NULL. */
static const RunSummary *find_stored_run(const Evidence *evidence, Finding *finding) {
    const Text stage = finding->function.stage;
    for (uint32_t i = 0; i <= evidence->older.count; i++) {
        const Comparison *comparison =
            i ? &evidence->older.items[i - 1]->comparison : &evidence->base.comparison;
        const RunPair *pair = comparison_find_run(comparison, SIDE_BEFORE, finding->case_module,
                                                  stage, finding->case_name);
        if (pair && digest_equal(finding->input, (Digest){0}))
            finding->input = pair->before->input; /* release 1.0 did not keep it */
        if (pair && pair->after && has_input(finding, pair->after))
            return pair->after;
    }
    const RunPair *pair = comparison_find_run(&evidence->base.comparison, SIDE_AFTER,
                                              finding->case_module, stage, finding->case_name);
    if (pair && digest_equal(finding->input, (Digest){0}))
        finding->input = pair->after->input;
    return pair && has_input(finding, pair->after) ? pair->after : NULL;
}

typedef struct {
    Judge *judge;
    HandleMap runs, losses;    /* by module, stage and input */
    HandleMap retired_modules; /* whose loss has been accepted */
} Review;

static uint64_t input_key(Text module, Text stage, Digest input) {
    return hash_of(digest_text(&input), run_key(module, stage, (Text){0}));
}

/* The finding has the name that its module had on the base, or before it went missing. */
static uint32_t find_by_input(const Review *review, const HandleMap *map, const Finding *finding) {
    const Text stage = finding->function.stage;
    const Text later =
        comparison_later_module(review->judge->comparison, finding->case_module, stage);
    const uint32_t index = handle_map_get(map, input_key(later, stage, finding->input));
    if (index != TABLE_NONE)
        return index;
    return handle_map_get(map, input_key(finding->case_module, stage, finding->input));
}

/* Sets the open finding's run and contrast, and gives it the names that its case has now. */
static void follow_case(const Review *review, OpenFinding *open) {
    const Evidence *evidence = review->judge->evidence;
    Finding *finding = &open->finding;
    const RunSummary *run = find_stored_run(evidence, finding);
    const uint32_t twin = find_by_input(review, &review->runs, finding);
    if (!run && twin != TABLE_NONE)
        run = &evidence->base.comparison.after->runs[twin];
    const uint32_t lost = find_by_input(review, &review->losses, finding);
    const Loss *loss = lost == TABLE_NONE ? NULL : &evidence->losses.items[lost];
    uint32_t suspect = TABLE_NONE;
    if (run) {
        finding->case_module = run->module;
        finding->case_name = run->case_name;
        finding->function.stage = run->stage;
        suspect = evidence->suspect_of_run[run - evidence->base.comparison.after->runs];
    } else if (loss) {
        run = loss_revived_run(evidence, loss);
        suspect = loss->suspect;
        open->is_deleted = loss->kind == LOSS_NO_FUNCTION;
        finding->case_module = loss->home;
    } else {
        finding->case_module = comparison_later_module(
            review->judge->comparison, finding->case_module, finding->function.stage);
    }
    open->run = run_happened(run) ? run : NULL;
    if (suspect != TABLE_NONE)
        open->contrast = evidence->suspects.items[suspect].contrast;
}

static bool module_is_retired(const Review *review, Text module, Text stage) {
    return handle_map_get(&review->retired_modules, run_key(module, stage, (Text){0})) !=
           TABLE_NONE;
}

/* Whether nothing in the commit can tell if the finding is fixed. */
static bool is_out_of_sight(const Judge *judge, RuleId rule, const OpenFinding *open) {
    const Finding *finding = &open->finding;
    if (rule != RULE_COUNT && rule_defaults[rule].topic == TOPIC_COVERAGE)
        return false; /* absence is what such a rule is about */
    if (finding->case_name.length)
        return !open->run;
    if (!finding->function.symbol.length)
        return false;
    const ModulePair *module = comparison_find_module(judge->comparison, finding->function.module,
                                                      finding->function.stage);
    const Stage stage = stage_make(finding->function.stage);
    return !module_is_readable(module, SIDE_AFTER) && !stage_is_residual(&stage);
}

/* Its code was deleted on purpose, or else someone has accepted that it is no longer checked. */
static bool is_given_up(const Review *review, const OpenFinding *open) {
    const Finding *finding = &open->finding;
    const Stage stage = stage_make(finding->function.stage);
    if (open->is_deleted || finding->accepted.length || stage_is_residual(&stage))
        return true;
    const Text module = finding->case_name.length ? finding->case_module : finding->function.module;
    return module_is_retired(review, module, stage.name);
}

static bool review_finding(const Review *review, OpenFinding *open) {
    Judge *judge = review->judge;
    Finding *finding = &open->finding;
    const RuleId rule = rule_named(finding->rule);
    const bool is_off = rule != RULE_COUNT && judge->settings->rules[rule].off;
    if (is_off || finding->severity == SEVERITY_NOTE ||
        finding_is_ignored(judge->settings, finding))
        return true;
    finding->has_difference = false;
    if (finding->case_name.length)
        follow_case(review, open);
    follow_function(judge, finding);
    if (is_out_of_sight(judge, rule, open)) {
        open->stands = !is_given_up(review, open);
        return true;
    }
    if (rule == RULE_COUNT || !rule_functions[rule].stands)
        return true;
    if (!rule_functions[rule].stands(judge, rule, open))
        return false;
    /* A page can be linked only while its function is there. */
    if (finding->case_name.length && !finding_function(judge, finding))
        finding->function.symbol = (Text){0};
    return true;
}

/* Of several findings on one topic, this is the one that stays. They come newest first. */
static bool outranks(const OpenFinding *later, const OpenFinding *first) {
    if (later->stands != first->stands)
        return later->stands;
    if (!later->finding.accepted.length != !first->finding.accepted.length)
        return !later->finding.accepted.length;
    return severity_is_worse(later->finding.severity, first->finding.severity);
}

bool rule_keeps_one_finding(RuleId rule) {
    return rule != RULE_COUNT && (rule_functions[rule].on_case || rule_functions[rule].on_figures ||
                                  rule == RULE_TEST_FAILED || rule == RULE_NOT_COMPARED ||
                                  rule == RULE_CASE_LOST || rule == RULE_FOOTPRINT_UP);
}

static void index_topic(Judge *judge, uint32_t index) {
    OpenFinding *open = &judge->open.items[index];
    if (open->finding.severity == SEVERITY_NOTE ||
        !rule_keeps_one_finding(rule_named(open->finding.rule)))
        return;
    const uint64_t topic = finding_topic(&open->finding);
    const uint32_t rival = handle_map_get(&judge->open_by_topic, topic);
    if (rival != TABLE_NONE && !outranks(open, &judge->open.items[rival])) {
        open->stands = false;
        return;
    }
    if (rival != TABLE_NONE)
        judge->open.items[rival].stands = false;
    handle_map_set(judge->arena, &judge->open_by_topic, topic, index);
}

bool open_findings_review(Judge *judge) {
    const Evidence *evidence = judge->evidence;
    Review review = {.judge = judge};
    const Snapshot *commit = evidence->base.comparison.after;
    for (uint32_t i = 0; evidence->earlier.count && i < commit->run_count; i++) {
        const RunSummary *run = &commit->runs[i];
        handle_map_set(judge->arena, &review.runs, input_key(run->module, run->stage, run->input),
                       i);
    }
    for (uint32_t i = 0; i < evidence->losses.count; i++) {
        const Loss *loss = &evidence->losses.items[i];
        const RunSummary *run = loss->pair->before;
        handle_map_set(judge->arena, &review.losses, input_key(run->module, run->stage, run->input),
                       i);
        handle_map_set(judge->arena, &review.losses, input_key(loss->home, run->stage, run->input),
                       i);
    }
    for (uint32_t i = 0; i < evidence->earlier.count; i++) {
        const Finding *finding = &evidence->earlier.items[i];
        if (finding->accepted.length && rule_named(finding->rule) == RULE_MODULE_LOST)
            handle_map_set(judge->arena, &review.retired_modules,
                           run_key(finding->function.module, finding->function.stage, (Text){0}),
                           i);
        VECTOR_PUSH(judge->arena, &judge->open, (OpenFinding){.finding = *finding});
    }
    for (uint32_t i = 0; i < judge->open.count; i++) {
        OpenFinding *open = &judge->open.items[i];
        if (!review_finding(&review, open))
            return false;
        /* One that was mended is new again if a run shows its fault. */
        if (i >= evidence->first_mended)
            open->stands = open->stands && open->run && run_finished(open->run);
        if (i >= evidence->first_mended && open->stands)
            open->finding.since = (Text){0};
        index_topic(judge, i);
    }
    return true;
}

OpenFinding *open_finding_like(const Judge *judge, const Finding *finding) {
    const uint32_t index = handle_map_get(&judge->open_by_topic, finding_topic(finding));
    return index == TABLE_NONE ? NULL : &judge->open.items[index];
}

/* An acceptance covers what is folded under its finding, so that one stays for as long as they do.
 */
static void keep_accepted_leaders(Judge *judge) {
    OpenFinding *leader = NULL;
    for (uint32_t i = 0; i < judge->open.count; i++) {
        OpenFinding *open = &judge->open.items[i];
        if (!open->finding.folded_under.length)
            leader = open;
        else if (leader && open->stands && leader->finding.accepted.length)
            leader->stands = true;
    }
}

void open_findings_list(Judge *judge, FindingList *findings) {
    keep_accepted_leaders(judge);
    /* Where a leader has been fixed, the first that stood under it takes its place. */
    Text group = {0}, leader = {0};
    for (uint32_t i = 0; i < judge->open.count; i++) {
        if (!judge->open.items[i].stands)
            continue;
        Finding finding = judge->open.items[i].finding;
        if (finding.folded_under.length && text_equal(finding.folded_under, group)) {
            finding.folded_under = leader;
        } else {
            group = finding.folded_under.length ? finding.folded_under : finding.id;
            leader = finding.id;
            finding.folded_under = (Text){0};
        }
        finding.accepted = (Text){0};
        VECTOR_PUSH(judge->arena, findings, finding);
    }
}
