/* tests.c: the rules on native tests, test-failed and test-unsteady, and what the rules on costs do
 * differently for one. */
#include "engine/compare/rules/rules.h"
#include "engine/compare/test_edits.h"
#include "engine/model/test_runs.h"

enum { QUOTED_LINES = 4 };

/* Its last lines that are not empty, on one line. */
static void quote_output(Judge *judge, Text output, Draft *draft) {
    Text lines[QUOTED_LINES];
    uint32_t count = 0;
    for (Text line; text_split(&output, '\n', &line);)
        if (text_trim(line).length)
            lines[count++ % QUOTED_LINES] = text_trim(line);
    SCOPED(buffer_release) Buffer quotes = {0};
    for (uint32_t i = count - LESSER(count, QUOTED_LINES); i < count; i++)
        buffer_format(&quotes, "%s\"%s\"", quotes.length ? ", " : "",
                      BRIEF(judge, lines[i % QUOTED_LINES]));
    /* In a finding a backquote starts code, and glibc's assert prints one alone. */
    for (size_t i = 0; i < quotes.length; i++)
        if (quotes.bytes[i] == '`')
            quotes.bytes[i] = '\'';
    if (count)
        draft_explain(judge, draft, "Its output ends with %s.", buffer_string(&quotes));
}

/* Of the changed functions that a run reached, or 0 if there is none. */
static uint64_t hash_changed_functions(const Comparison *comparison, const RunProfile *profile,
                                       bool with_tests) {
    uint64_t hash = 0;
    for (uint32_t i = 0; comparison->before && i < profile->function_count; i++) {
        const ItemPair *pair =
            comparison_find(comparison, SIDE_AFTER, profile->functions[i].function);
        if (pair && status_changes_code_or_facts(pair->status) &&
            (with_tests || !pair_is_of_tests(pair)))
            hash += hash_of(digest_text(&pair->after.item->hashes.facts), 0);
    }
    return hash;
}

static bool is_git_hash(Text commit) { return commit_short_name(commit).length < commit.length; }

static void add_shell_word(Buffer *out, Text word) {
    buffer_add_byte(out, '\'');
    for (size_t i = 0; i < word.length; i++) {
        if (word.bytes[i] == '\'')
            buffer_add_string(out, "'\\''");
        else
            buffer_add_byte(out, word.bytes[i]);
    }
    buffer_add_byte(out, '\'');
}

void test_suggest_bisect(Judge *judge, const RunSummary *run, Draft *draft) {
    const Snapshot *before = judge->comparison->before, *after = judge->comparison->after;
    if (!before || !is_git_hash(before->name) || !is_git_hash(after->name))
        return;
    if (!after->parents.length || text_starts_with(after->parents, before->name.bytes))
        return;
    SCOPED(buffer_release) Buffer name = {0};
    add_shell_word(&name, run->case_name);
    draft_explain(judge, draft, "To find the commit, run `irlens bisect %.*s..%.*s --case %s`.",
                  TEXT_FORMAT(commit_short_name(before->name)),
                  TEXT_FORMAT(commit_short_name(after->name)), buffer_string(&name));
}

void test_explain_refusal(Judge *judge, Text refusal, Draft *draft) {
    if (refusal.length)
        draft_explain(judge, draft, "The interpreter cannot follow it: %s.", BRIEF(judge, refusal));
}

/* Runs that first differ in the test's own code only show the failure there, and not its cause. */
static bool name_changes(Judge *judge, const JudgedCase *judged, Draft *draft) {
    const RunDifference *difference = &judged->difference;
    const ItemPair *pair = finding_function(judge, &draft->finding);
    const bool is_placed = difference->found && pair && !pair_is_of_tests(pair);
    if (!draft_name_changed_functions(judge, judged, !difference->found, draft))
        return false;
    return draft_explain_library_edit(judge, draft, &judged->profiles[SIDE_AFTER], !is_placed);
}

static bool report_failure(Judge *judge, const RunPair *pair) {
    const RunSummary *run = pair->after;
    SCOPED(arena_release) Arena arena = {0};
    JudgedCase judged = {.arena = &arena, .after = run};
    const RunProfile *profile = &judged.profiles[SIDE_AFTER];
    if (!snapshot_profile(judge->comparison->after, &arena, run, &judged.profiles[SIDE_AFTER],
                          judge->error))
        return false;
    Draft draft = draft_about_case(judge, RULE_TEST_FAILED, run);
    const OpenFinding *open = open_finding_like(judge, &draft.finding);
    if (open && open->stands)
        return true; /* it failed before, and the base lacked it */
    draft.finding.before = text_of(pair->before ? outcome_names[pair->before->outcome] : "absent");
    draft.finding.after = text_of(outcome_names[run->outcome]);
    /* Accepting this failure must not accept a later one. */
    draft.id_figures[SIDE_AFTER] =
        arena_format(judge->arena, "%016llx",
                     (unsigned long long)hash_changed_functions(judge->comparison, profile, true));
    quote_output(judge, run->output, &draft);
    const uint32_t number = judge->evidence->suspect_of_run[run - judge->comparison->after->runs];
    const Suspect *suspect = number == TABLE_NONE ? NULL : &judge->evidence->suspects.items[number];
    if (suspect) {
        judged.difference = suspect->difference;
        judged.has_traces = suspect_keeps_traces(judge->evidence, suspect);
        draft_point_at_difference(judge, &judged, &draft);
    }
    if (judge->comparison->before && !name_changes(judge, &judged, &draft))
        return false;
    test_explain_refusal(
        judge, suspect && suspect->refusal.length ? suspect->refusal : run->refusal, &draft);
    const uint64_t cause = hash_changed_functions(judge->comparison, profile, false);
    if (cause) {
        draft.origin = arena_format(judge->arena, "%016llx", (unsigned long long)cause);
        draft.one_cause = true;
    }
    if (pair->before)
        test_suggest_bisect(judge, run, &draft);
    draft_submit(judge, &draft, "Test %s fails: it %.*s.", BRIEF(judge, run->case_name),
                 TEXT_FORMAT(run->message));
    return true;
}

bool check_failed_tests(Judge *judge) {
    const Comparison *comparison = judge->comparison;
    for (uint32_t i = 0; i < comparison->after->run_count; i++) {
        const RunPair *pair = &comparison->runs.items[i];
        const bool failed_on_base = pair->before && pair->before->outcome == OUTCOME_FAILED;
        if (pair->after->outcome == OUTCOME_FAILED && !failed_on_base &&
            !report_failure(judge, pair))
            return false;
    }
    return true;
}

bool check_unsteady_tests(Judge *judge) {
    const Snapshot *snapshot = judge->comparison->after;
    for (uint32_t i = 0; i < snapshot->run_count; i++) {
        const RunSummary *run = &snapshot->runs[i];
        if (run->outcome != OUTCOME_PASSED || run->repeats.failures == 0)
            continue;
        Draft draft = draft_about_case(judge, RULE_TEST_UNSTEADY, run);
        quote_output(judge, run->output, &draft);
        draft_submit(judge, &draft, "Test %s is unsteady: it failed in %u of %u runs.",
                     BRIEF(judge, run->case_name), run->repeats.failures, run->repeats.count);
    }
    return true;
}

/* A profile names no globals, so any changed one of a module that the test ran in counts. */
static bool reached_a_change(const Comparison *comparison, const RunProfile *profile) {
    for (uint32_t i = 0; i < profile->function_count; i++) {
        const ItemPair *pair =
            comparison_find(comparison, SIDE_AFTER, profile->functions[i].function);
        if (!pair || status_changes_code(pair->status))
            return true;
        const uint32_t *globals = comparison->modules.items[pair->module].globals;
        if (globals[STATUS_CHANGED] || globals[STATUS_ADDED])
            return true;
    }
    return comparison->globals[STATUS_CHANGED] > 0;
}

static int64_t spread_of(const RunMeasure *measure, const RunContrast *contrast, Side side) {
    return run_measure_cost(measure, &contrast->greatest[side]) -
           run_measure_cost(measure, &contrast->least[side]);
}

const char *test_cost_doubt(const Judge *judge, const JudgedCase *judged, const RunMeasure *measure,
                            int sign) {
    const RunContrast *contrast = &judged->contrast;
    const Side low = sign > 0 ? SIDE_BEFORE : SIDE_AFTER,
               high = sign > 0 ? SIDE_AFTER : SIDE_BEFORE;
    const int64_t gap = run_measure_cost(measure, &contrast->least[high]) -
                        run_measure_cost(measure, &contrast->greatest[low]);
    if (gap <= GREATER(spread_of(measure, contrast, low), spread_of(measure, contrast, high)))
        return "its repeats differ by as much";
    if (!reached_a_change(judge->comparison, &judged->profiles[SIDE_AFTER]))
        return "no code or data that it reached has changed";
    return NULL;
}

void test_blame_library(Judge *judge, const Listing *listing, Draft *draft) {
    draft->names_function = true;
    const ItemPair *pair = finding_function(judge, &draft->finding);
    if (!pair || draft->finding.statement >= listing->statement_count)
        return;
    /* From the innermost call outwards, past the system's headers and up to the test's own code. */
    for (uint32_t at = listing->statements[draft->finding.statement].place; at != NO_PLACE;
         at = listing->places[at].inlined_at) {
        const Place *place = &listing->places[at];
        const Scope *scope = &listing->scopes[place->scope];
        if (source_is_foreign(scope->file) || place->line == 0)
            continue;
        draft_place(judge, draft, listing, at);
        if (function_is_of_tests(pair->after.file->captured, scope->file, scope->name))
            return;
        /* All instances of a template are one cause. */
        const Text generic = text_slice(scope->name, 0, text_find(scope->name, "<"));
        draft->origin = arena_format(judge->arena, "%.*s %.*s", TEXT_FORMAT(scope->file),
                                     TEXT_FORMAT(generic.length ? generic : scope->name));
        if (place->inlined_at != NO_PLACE) {
            draft_explain(judge, draft, "The work is that of %s, inlined into %s.",
                          BRIEF(judge, scope->name), BRIEF(judge, draft->finding.display));
            draft->finding.display = arena_copy_text(judge->arena, scope->name);
        }
        return;
    }
}
