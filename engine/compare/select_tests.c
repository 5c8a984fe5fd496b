/* select_tests.c: the part of selecting that is about tests. Native ones were repeated when they
 * ran, so there is nothing left to confirm of them. */
#include "engine/compare/run_pairs.h"
#include "engine/compare/selector.h"
#include "engine/compare/test_edits.h"

typedef struct {
    const EarlierTests *tests; /* NULL if the reference's tests were not tried */
    const TestRun *run;        /* NULL if they did not build, or this one was not among them */
} EarlierRun;

static uint64_t earlier_key(Text commit, Digest input) {
    return hash_of(digest_text(&input), hash_of(commit, 0));
}

void selector_index_earlier_tests(Selector *selector) {
    const EarlierTestsList *all = &selector->evidence->base.comparison.after->earlier_tests;
    for (uint32_t i = 0; i < all->count; i++) {
        const EarlierTests *tests = &all->items[i];
        for (uint32_t j = 0; j < tests->runs.count; j++) {
            const TestRun *run = &tests->runs.items[j];
            handle_map_set(selector->arena, &selector->earlier_by_input,
                           earlier_key(tests->commit, run->summary.input),
                           selector->earlier_runs.count);
            VECTOR_PUSH(selector->arena, &selector->earlier_runs, run);
        }
    }
}

static EarlierRun find_earlier(const Selector *selector, const Comparison *comparison,
                               const RunSummary *before) {
    EarlierRun earlier = {0};
    const EarlierTestsList *all = &comparison->after->earlier_tests;
    for (uint32_t i = 0; i < all->count; i++)
        if (text_equal(all->items[i].commit, comparison->before->name))
            earlier.tests = &all->items[i];
    const uint32_t index = handle_map_get(&selector->earlier_by_input,
                                          earlier_key(comparison->before->name, before->input));
    if (index != TABLE_NONE)
        earlier.run = selector->earlier_runs.items[index];
    return earlier;
}

static Text why_earlier_is_of_no_use(Arena *arena, EarlierRun earlier) {
    if (earlier.run)
        return arena_format(arena, "its earlier version %.*s",
                            TEXT_FORMAT(earlier.run->summary.message));
    if (earlier.tests && earlier.tests->failure.length)
        return arena_format(arena, "its earlier version no longer builds (%s)",
                            text_brief(arena, earlier.tests->failure).bytes);
    return TEXT("its earlier version could not be run");
}

/* Only a change of the library makes it matter that a test was not compared. */
static const ItemPair *find_library_change(const Comparison *comparison,
                                           const RunProfile *profile) {
    for (uint32_t i = 0; i < profile->function_count; i++) {
        const ItemPair *pair =
            comparison_find(comparison, SIDE_BEFORE, profile->functions[i].function);
        if (pair && status_changes_code(pair->status) && pair->before.item->source_file.length &&
            !pair_is_of_tests(pair) && !text_starts_with(pair->before.item->source_file, "/"))
            return pair;
    }
    return NULL;
}

static void add_loss(Selector *selector, const Reference *reference, const RunPair *pair,
                     Loss loss) {
    loss.reference = reference;
    loss.pair = pair;
    loss.is_of_test = true;
    loss.home = pair->after ? pair->after->module : pair->before->module;
    loss.is_new = reference == &selector->evidence->base;
    VECTOR_PUSH(selector->arena, &selector->evidence->losses, loss);
}

/* Returns the suspect that holds the earlier version's run. */
static uint32_t compare_earlier(Selector *selector, const Reference *reference, const RunPair *pair,
                                const TestRun *run) {
    Evidence *evidence = selector->evidence;
    const Suspect suspect = {.reference = reference,
                             .before = pair->before,
                             .revived = {.summary = &run->summary, .profile = run->profile}};
    VECTOR_PUSH(selector->arena, &evidence->suspects, suspect);
    return evidence->suspects.count - 1;
}

bool select_test(Selector *selector, const Reference *reference, const RunPair *pair) {
    const Comparison *comparison = &reference->comparison;
    const bool has_partner = run_happened(pair->after);
    if (has_partner && (!run_finished(pair->before) || !run_finished(pair->after)))
        return select_pair(selector, reference, pair);
    if (!run_finished(pair->before))
        return true;
    Loss loss = {.kind = pair->after ? LOSS_NOT_RUN : LOSS_ABSENT, .suspect = TABLE_NONE};
    const EarlierRun earlier = find_earlier(selector, comparison, pair->before);
    if (earlier.run && run_finished(&earlier.run->summary)) {
        loss.suspect = compare_earlier(selector, reference, pair, earlier.run);
        if (has_partner)
            selector_note_compared(selector, reference, pair->after);
        else
            add_loss(selector, reference, pair, loss);
        return true;
    }
    /* With no earlier version tried, either no test file has changed or none can be had. */
    const bool differs = has_partner && costs_differ(selector->settings, pair->before, pair->after);
    if (has_partner && !differs && !earlier.tests)
        return select_pair(selector, reference, pair);
    SCOPED(arena_release) Arena scratch = {0};
    RunProfile profile;
    if (!snapshot_profile(comparison->before, &scratch, pair->before, &profile, selector->error))
        return false;
    if (has_partner) {
        bool edited;
        if (!test_was_edited(comparison, &profile, &edited, selector->error))
            return false;
        if (!edited)
            return select_pair(selector, reference, pair);
        loss.kind = LOSS_REPLACED;
    }
    loss.changed = find_library_change(comparison, &profile);
    loss.reason = why_earlier_is_of_no_use(selector->arena, earlier);
    add_loss(selector, reference, pair, loss);
    return true;
}

/* A framework finds a new test by itself, so no function of the old ones need change. */
static bool reaches_new_test(const Selector *selector, const Comparison *comparison,
                             const RunSummary *run, bool *reaches) {
    SCOPED(arena_release) Arena scratch = {0};
    RunProfile profile;
    if (!snapshot_profile(comparison->after, &scratch, run, &profile, selector->error))
        return false;
    for (uint32_t i = 0; i < profile.function_count && !*reaches; i++) {
        const ItemPair *pair =
            comparison_find(comparison, SIDE_AFTER, profile.functions[i].function);
        *reaches = pair && pair->status == STATUS_ADDED && pair_is_of_tests(pair);
    }
    return true;
}

bool select_test_program(Selector *selector, const Reference *reference, const RunPair *pair) {
    const Comparison *comparison = &reference->comparison;
    if (!run_succeeded(pair->before) || !run_succeeded(pair->after))
        return select_pair(selector, reference, pair);
    SCOPED(arena_release) Arena scratch = {0};
    RunProfile profile;
    if (!snapshot_profile(comparison->before, &scratch, pair->before, &profile, selector->error))
        return false;
    bool edited;
    if (!test_was_edited(comparison, &profile, &edited, selector->error))
        return false;
    if (!edited && !reaches_new_test(selector, comparison, pair->after, &edited))
        return false;
    if (!edited)
        return select_pair(selector, reference, pair);
    Evidence *evidence = selector->evidence;
    const Suspect suspect = {.reference = reference,
                             .before = pair->before,
                             .module = pair->after->module,
                             .host = pair->after->module,
                             .keeps_old_tests = true};
    add_loss(selector, reference, pair,
             (Loss){.kind = LOSS_REPLACED,
                    .suspect = evidence->suspects.count,
                    .changed = find_library_change(comparison, &profile)});
    VECTOR_PUSH(selector->arena, &evidence->suspects, suspect);
    return true;
}
