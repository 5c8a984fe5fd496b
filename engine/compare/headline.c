/* headline.c: goes by stored findings alone, so that it also serves a verdict of an earlier
 * release.
 */
#include "engine/compare/headline.h"

#include "engine/compare/rule_list.h"
#include "engine/compare/run_pairs.h"
#include "engine/listing/displays.h"

/* What a function does, after its name; and the same as the cause of a cost, where it can be one.
 */
static const struct {
    const char *effect, *cause;
} wordings[RULE_COUNT] = {
    [RULE_NEW_TRAP] = {"no longer runs to its end"},
    [RULE_RESULT_CHANGED] = {"gives another result"},
    [RULE_STAGES_DISAGREE] = {"gives different results at two stages"},
    [RULE_BARRIER_DIVERGENT] = {"has a barrier that some threads may never reach"},
    [RULE_BARRIER_LOST] = {"has lost a barrier between a write and a read of shared memory"},
    [RULE_VECTORIZATION_LOST] = {"has a loop that is no longer vectorized",
                                 "its loop is no longer vectorized"},
    [RULE_TYPE_UNSTABLE] = {"has a value whose type is no longer known",
                            "the type of a value is no longer known"},
    [RULE_BOX_NEW] = {"now boxes a variable", "a variable is now boxed"},
    [RULE_DISPATCH_UP] = {"makes more dynamic calls", "it makes more dynamic calls"},
    [RULE_VECTOR_ACCESS_LOST] = {"has lost a vector access"},
    [RULE_UNCOALESCED] = {"has an access that is no longer coalesced"},
    [RULE_BANK_CONFLICTS_UP] = {"has more bank conflicts"},
    [RULE_READ_ONLY_LOST] = {"has lost a read-only load"},
    [RULE_DOUBLE_PRECISION_NEW] = {"now computes in double precision"},
    [RULE_ATOMICS_NEW] = {"has new atomic operations"},
    [RULE_LOCAL_MEMORY_NEW] = {"now uses local memory"},
    [RULE_DIVERGENCE_UP] = {"has a branch that now diverges"},
    [RULE_ALLOCATIONS_UP] = {"makes more allocations", "it makes more allocations"},
    [RULE_BYTES_UP] = {"allocates or copies more bytes"},
    [RULE_UNKNOWN_CALLS_UP] = {"makes more calls whose cost is not known"},
    [RULE_SPILLS_UP] = {"spills more registers", "it spills more registers"},
    [RULE_OCCUPANCY_DOWN] = {"can run fewer warps at a time"},
    [RULE_REGISTERS_UP] = {"needs more registers"},
    [RULE_INLINING_LOST] = {"calls a function that was inlined before",
                            "a call is no longer inlined"},
    [RULE_STACK_UP] = {"needs more stack"},
    [RULE_SIZE_UP] = {"has grown"},
};

/* Plain instructions are left out, since "it runs more of them" tells nothing. */
static const char *const causes_of_parts[COST_PART_COUNT] = {
    [COST_LATENCY] = "it waits longer for results",
    [COST_ATOMICS] = "it spends more time on atomic operations",
    [COST_MEMORY] = "it misses the cache more",
    [COST_BRANCHES] = "more of its branches are mispredicted",
    [COST_LIBRARY] = "it spends more time in library calls",
    [COST_SYSTEM_CALLS] = "it spends more time in system calls"};

static bool is_about_time(RuleId rule) { return rule == RULE_STEPS_UP || rule == RULE_CYCLES_UP; }

static void add_name(const Finding *finding, Buffer *out) {
    enum { LONGEST_NAME = 70 };
    SCOPED(arena_release) Arena arena = {0};
    const Text stem = display_split(finding->display).stem;
    /* An operator of Julia's says nothing without its arguments. */
    const bool is_word = stem.length && (byte_is_letter(*stem.bytes) || strchr("_<", *stem.bytes));
    Text name = is_word ? stem : finding->display;
    if (name.length > LONGEST_NAME && text_find(text_from(name, 1), "<") != TEXT_NOT_FOUND)
        name = arena_format(&arena, "%.*s<…>", (int)text_find(text_from(name, 1), "<") + 1,
                            name.bytes);
    buffer_format(out, "`%.*s`", TEXT_FORMAT(text_brief(&arena, name)));
}

/* The name of a test may hold blanks. */
static void add_case(const Finding *finding, bool is_test, Buffer *out) {
    SCOPED(arena_release) Arena arena = {0};
    const Text name = text_brief(&arena, finding->case_name);
    if (is_test)
        buffer_format(out, " test `%.*s`", TEXT_FORMAT(name));
    else
        buffer_format(out, " case %.*s", TEXT_FORMAT(name));
}

static bool find_own_cost(const Snapshot *snapshot, const RunSummary *run, const Finding *finding,
                          double *cost, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    RunProfile profile;
    if (!snapshot_profile(snapshot, &arena, run, &profile, error))
        return false;
    const bool of_steps = text_is(finding->subject, run_measures[MEASURE_STEPS].name);
    for (uint32_t i = 0; i < profile.function_count; i++) {
        const FunctionProfile *function = &profile.functions[i];
        if (text_equal(function->function.symbol, finding->function.symbol))
            *cost += (double)(of_steps ? function->steps : function->estimate.cycles);
    }
    return true;
}

static Text spell_rise(Arena *arena, double ratio) {
    if (ratio >= 2)
        return arena_format(arena, "%.1f times the", ratio);
    return arena_format(arena, "%.0f%% more", (ratio - 1) * 100);
}

/* The finding's figures are those of its case. They are said of the function only if they hold for
 * it too. */
static bool add_slowdown(const Verdict *verdict, const Finding *finding, double ratio, Buffer *out,
                         Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    const Text module =
        finding->case_module.length ? finding->case_module : finding->function.module;
    const RunPair *run = comparison_find_run(&verdict->comparison, SIDE_AFTER, module,
                                             finding->function.stage, finding->case_name);
    double before = 0, after = 0;
    if (run && run->before &&
        (!find_own_cost(verdict->before, run->before, finding, &before, error) ||
         !find_own_cost(verdict->after, run->after, finding, &after, error)))
        return false;
    const Text rise = spell_rise(&arena, ratio);
    const bool is_work = rule_named(finding->rule) == RULE_STEPS_UP;
    if (before > 0 && text_equal(spell_rise(&arena, after / before), rise)) {
        buffer_add_string(out, is_work ? " does" : " takes");
    } else {
        buffer_add_string(out, " makes");
        add_case(finding, finding->has_ratio, out);
        buffer_add_string(out, is_work ? " do" : " take");
    }
    buffer_format(out, " %s %s", rise.bytes, is_work ? "work" : "cycles");
    return true;
}

/* What else was found in the function, or the part of its time that grew; or NULL. */
static const char *find_cause_of_cost(const Verdict *verdict, const Finding *worst) {
    RuleId first = RULE_COUNT;
    for (uint32_t i = 0; i < verdict->findings.count; i++) {
        const Finding *other = &verdict->findings.items[i];
        const RuleId rule = rule_named(other->rule);
        if (rule < first && wordings[rule].cause && text_equal(other->display, worst->display))
            first = rule;
    }
    if (first != RULE_COUNT)
        return wordings[first].cause;
    for (CostPart part = 0; part < COST_PART_COUNT; part++)
        if (text_is(worst->part, cost_part_names[part]))
            return causes_of_parts[part];
    return NULL;
}

static void add_cause(const Verdict *verdict, const Finding *worst, Buffer *out) {
    const char *cause =
        is_about_time(rule_named(worst->rule)) ? find_cause_of_cost(verdict, worst) : NULL;
    if (cause)
        buffer_format(out, ", because %s", cause);
    else if (worst->edit.length)
        buffer_format(out, ", because of the edit at %.*s", TEXT_FORMAT(worst->edit));
    else if (worst->source_line)
        buffer_format(out, ", at %.*s:%u", TEXT_FORMAT(worst->source_file), worst->source_line);
}

/* 0 unless the finding is about time and has both figures. */
static double find_slowdown(const Finding *finding) {
    int64_t before, after;
    if (!is_about_time(rule_named(finding->rule)) || !text_to_signed(finding->before, &before) ||
        !text_to_signed(finding->after, &after) || before <= 0)
        return 0;
    return (double)after / (double)before;
}

static bool add_effect(const Verdict *verdict, const Finding *worst, Buffer *out, Error *error) {
    const RuleId rule = rule_named(worst->rule);
    add_name(worst, out);
    if (is_about_time(rule))
        return add_slowdown(verdict, worst, find_slowdown(worst), out, error);
    if (rule == RULE_TEST_FAILED) {
        buffer_add_string(out, " makes");
        add_case(worst, true, out);
        buffer_add_string(out, " fail");
        return true;
    }
    buffer_format(out, " %s", wordings[rule].effect);
    if (worst->case_name.length) {
        buffer_add_string(out, " in");
        add_case(worst, worst->has_ratio, out);
    }
    return true;
}

static bool has_wording(const Finding *finding) {
    const RuleId rule = rule_named(finding->rule);
    if (rule == RULE_COUNT || !finding->display.length)
        return false;
    if (rule == RULE_TEST_FAILED)
        return finding->edit.length > 0;
    return wordings[rule].effect || find_slowdown(finding) > 0;
}

bool headline_add(const Verdict *verdict, Buffer *out, Error *error) {
    const Finding *worst = verdict->findings.items;
    while (worst->severity == SEVERITY_NOTE)
        worst++;
    if (!has_wording(worst)) {
        const Text message = worst->message;
        buffer_add_text(out, text_slice(message, 0, message.length - text_ends_with(message, ".")));
        return true;
    }
    if (!add_effect(verdict, worst, out, error))
        return false;
    add_cause(verdict, worst, out);
    return true;
}
