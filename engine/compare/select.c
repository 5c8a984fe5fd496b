/* select.c: pairs each case and module with its last good state, and picks the cases to run again.
 */
#include "engine/compare/evidence.h"
#include "engine/compare/reach.h"
#include "engine/compare/run_pairs.h"
#include "engine/compare/selector.h"
#include "engine/compare/test_edits.h"
#include "engine/listing/names.h"

static uint32_t run_index(const Selector *selector, const RunSummary *run) {
    return (uint32_t)(run - selector->evidence->base.comparison.after->runs);
}

static bool effects_differ(const RunSummary *before, const RunSummary *after) {
    return run_finished(before) && run_finished(after) &&
           !digest_equal(before->effects, after->effects);
}

void selector_note_compared(Selector *selector, const Reference *reference, const RunSummary *run) {
    selector->evidence->compared_with[run_index(selector, run)] = reference;
}

bool select_pair(Selector *selector, const Reference *reference, const RunPair *pair) {
    Evidence *evidence = selector->evidence;
    const uint32_t index = run_index(selector, pair->after);
    selector_note_compared(selector, reference, pair->after);
    bool agree;
    if (!runs_agree(selector->settings, pair->before, pair->after, &agree, selector->error))
        return false;
    if (agree && !effects_differ(pair->before, pair->after) &&
        !costs_differ(selector->settings, pair->before, pair->after))
        return true;
    evidence->suspect_of_run[index] = evidence->suspects.count;
    const Suspect suspect = {.reference = reference, .before = pair->before, .after = pair->after};
    VECTOR_PUSH(selector->arena, &evidence->suspects, suspect);
    return true;
}

static const ItemPair *changed_global(const Comparison *comparison, const ModulePair *module) {
    if (!module->globals[STATUS_CHANGED])
        return NULL;
    for (uint32_t i = 0; i < module->pair_count; i++) {
        const ItemPair *pair = &comparison->pairs.items[module->first_pair + i];
        if (pair->status == STATUS_CHANGED && pair->after.item->kind == ITEM_GLOBAL)
            return pair;
    }
    return NULL;
}

/* A profile names no globals, so any changed one of a module that the case ran in counts. For
 * an orphan, code that is only missing does not: the commit may be half built. */
static const ItemPair *find_change(const Comparison *comparison, const Loss *loss,
                                   const RunProfile *profile) {
    const RunSummary *run = loss->pair->before;
    const ItemPair *global = NULL;
    for (uint32_t i = 0; i <= profile->function_count; i++) {
        const FunctionName name = i ? profile->functions[i - 1].function : run->entry;
        const ItemPair *pair = comparison_find(comparison, SIDE_BEFORE, name);
        if (!pair || (loss->is_orphan && !pair->after.item))
            continue;
        if (status_changes_code(pair->status))
            return pair;
        if (!global)
            global = changed_global(comparison, &comparison->modules.items[pair->module]);
    }
    return global;
}

/* In C++ a function gets another symbol with other parameters. */
static bool have_one_name(Text left, Text right) {
    SCOPED(arena_release) Arena arena = {0};
    return text_equal(name_qualified(&arena, left), name_qualified(&arena, right));
}

/* The function that an old case is to enter. False if it is gone. */
static bool choose_entry(const Comparison *comparison, const RunPair *pair, Suspect *suspect) {
    const ItemPair *entry = comparison_find(comparison, SIDE_BEFORE, pair->before->entry);
    if (!entry)
        return true; /* in a module that is unreadable; trying it gives the reason */
    if (entry->after.item) {
        if (entry->renamed)
            suspect->function = entry->after.item->symbol;
        return true;
    }
    if (!pair->after)
        return false;
    suspect->function = pair->after->entry.symbol;
    const ItemPair *heir = comparison_find(comparison, SIDE_AFTER, pair->after->entry);
    if (heir && !heir->before.item && have_one_name(pair->before->entry.symbol, suspect->function))
        return true;
    /* Renamed and edited at once, a function is known only by the case that now calls it. */
    suspect->successor = pair->after;
    return true;
}

/* A test's module may be gone while the function that its case enters lives on in another. */
static bool choose_host(const Comparison *comparison, const RunSummary *run, Suspect *suspect) {
    const ItemPair *entry = comparison_find(comparison, SIDE_BEFORE, run->entry);
    if (!entry || !entry->after.item || text_is(run->entry.symbol, "main"))
        return false;
    suspect->host = entry->after.file->module;
    return true;
}

static LossKind classify_loss(const Comparison *comparison, const RunPair *pair, Suspect *suspect) {
    if (pair->same_case)
        return LOSS_NOT_RUN;
    const RunSummary *before = pair->before;
    const ModulePair *module = comparison_find_module(comparison, suspect->module, before->stage);
    if (!module_is_readable(module, SIDE_AFTER) && !choose_host(comparison, before, suspect))
        return LOSS_NO_MODULE;
    if (!choose_entry(comparison, pair, suspect))
        return LOSS_NO_FUNCTION;
    return pair->after ? LOSS_REPLACED : LOSS_ABSENT;
}

static bool select_loss(Selector *selector, const Reference *reference, const RunPair *pair) {
    Evidence *evidence = selector->evidence;
    const Comparison *comparison = &reference->comparison;
    const Stage stage = stage_make(pair->before->stage);
    if (stage_is_residual(&stage))
        return true; /* irlens made it, and its parent stage has the same case */
    Suspect suspect = {.reference = reference, .before = pair->before};
    Loss loss = {.reference = reference,
                 .pair = pair,
                 .is_new = reference == &evidence->base,
                 .suspect = TABLE_NONE};
    loss.home = comparison_later_module(comparison, pair->before->module, stage.name);
    suspect.module = loss.home;
    suspect.host = loss.home;
    loss.kind = classify_loss(comparison, pair, &suspect);
    loss.is_orphan = !text_equal(suspect.host, loss.home);
    const bool can_hide_change = loss.kind != LOSS_NO_MODULE && loss.kind != LOSS_NO_FUNCTION;
    if (can_hide_change && run_finished(pair->before)) {
        SCOPED(arena_release) Arena scratch = {0};
        RunProfile profile;
        if (!snapshot_profile(comparison->before, &scratch, pair->before, &profile,
                              selector->error))
            return false;
        loss.changed = find_change(comparison, &loss, &profile);
        if (loss.kind != LOSS_NOT_RUN) {
            loss.suspect = evidence->suspects.count;
            VECTOR_PUSH(selector->arena, &evidence->suspects, suspect);
        }
    }
    VECTOR_PUSH(selector->arena, &evidence->losses, loss);
    return true;
}

static bool select_run(Selector *selector, const Reference *reference, const RunPair *pair) {
    if (run_is_test(pair->before))
        return select_test(selector, reference, pair);
    if (!pair->same_case || !run_happened(pair->after))
        return select_loss(selector, reference, pair);
    if (run_is_of_test_program(&reference->comparison, SIDE_AFTER, pair->after))
        return select_test_program(selector, reference, pair);
    return select_pair(selector, reference, pair);
}

static bool select_from_base(Selector *selector) {
    const Reference *base = &selector->evidence->base;
    for (uint32_t i = 0; i < base->comparison.runs.count; i++) {
        const RunPair *pair = &base->comparison.runs.items[i];
        if (!run_happened(pair->before))
            continue;
        if (!select_run(selector, base, pair))
            return false;
    }
    return true;
}

static void keep_gap(Selector *selector, const Gap *gap) {
    Gap kept = *gap;
    kept.home =
        comparison_later_module(&selector->evidence->base.comparison, gap->home, gap->stage);
    VECTOR_PUSH(selector->arena, &selector->evidence->lasting_gaps, kept);
}

static bool select_case_gap(Selector *selector, const Reference *reference, const Gap *gap) {
    const Evidence *evidence = selector->evidence;
    const RunPair *pair = comparison_find_run(&reference->comparison, SIDE_BEFORE, gap->module,
                                              gap->stage, gap->case_name);
    if (!pair || !run_finished(pair->before))
        return true; /* that commit has been built again since */
    if (!pair->same_case || !run_happened(pair->after)) {
        /* Accepting the loss of a case does not cover its return, with other inputs or unfit. */
        const RunPair *base_pairs = evidence->base.comparison.runs.items;
        const bool is_back =
            pair->after &&
            run_is_arrival(base_pairs[run_index(selector, pair->after)].before, pair->after);
        if (gap->untried || gap->open || is_back)
            return select_run(selector, reference, pair);
        keep_gap(selector, gap);
        return true;
    }
    const uint32_t index = run_index(selector, pair->after);
    const RunPair *with_base = &evidence->base.comparison.runs.items[index];
    const bool ran_on_base = evidence->compared_with[index] == &evidence->base;
    if (ran_on_base && run_finished(with_base->before))
        return true; /* the base has a better state of it, under another name */
    if (!run_finished(pair->after))
        keep_gap(selector, gap);
    /* A case that trapped on the base and still does has been told of. */
    if (ran_on_base && !run_finished(pair->after))
        return true;
    return select_run(selector, reference, pair);
}

static void select_module_gap(Selector *selector, const Reference *reference, const Gap *gap) {
    const Comparison *comparison = &reference->comparison;
    const Text name = comparison_later_module(comparison, gap->module, gap->stage);
    const ModulePair *module = comparison_find_module(comparison, name, gap->stage);
    if (!module_is_readable(module, SIDE_AFTER)) {
        keep_gap(selector, gap);
        return;
    }
    const ModulePair *with_base =
        comparison_find_module(&selector->evidence->base.comparison, name, gap->stage);
    if (!module_is_readable(with_base, SIDE_BEFORE) && !with_base->renamed_from)
        VECTOR_PUSH(selector->arena, &selector->evidence->returned,
                    (ReturnedModule){.reference = reference, .module = module});
}

static bool select_from_gaps(Selector *selector) {
    const GapList *gaps = &selector->evidence->base_gaps;
    for (uint32_t i = 0; i < gaps->count; i++) {
        const Gap *gap = &gaps->items[i];
        const Reference *reference = evidence_reference(selector->evidence, gap->commit);
        if (!reference)
            keep_gap(selector, gap); /* nothing in the commit can close it */
        else if (gap->case_name.length == 0)
            select_module_gap(selector, reference, gap);
        else if (!select_case_gap(selector, reference, gap))
            return false;
    }
    return true;
}

bool select_evidence(Arena *arena, Evidence *evidence, Error *error) {
    const Comparison *comparison = &evidence->base.comparison;
    const uint32_t run_count = comparison->after->run_count;
    evidence->compared_with = ARENA_ARRAY(arena, const Reference *, run_count);
    evidence->suspect_of_run = arena_handle_array(arena, run_count);
    Selector selector = {.arena = arena,
                         .evidence = evidence,
                         .settings = &comparison->after->settings,
                         .error = error};
    selector_index_earlier_tests(&selector);
    if (!select_from_base(&selector))
        return false;
    if (!select_from_gaps(&selector))
        return false;
    evidence->reach = ARENA_ARRAY(arena, Reach, comparison->pairs.count);
    return reach_measure(comparison, evidence->reach, error);
}

const RunSummary *loss_revived_run(const Evidence *evidence, const Loss *loss) {
    if (loss->suspect == TABLE_NONE)
        return NULL;
    const RunSummary *run = evidence->suspects.items[loss->suspect].revived.summary;
    return run_happened(run) ? run : NULL;
}

bool loss_hides_change(const Evidence *evidence, const Loss *loss) {
    if (!loss->changed || loss_revived_run(evidence, loss))
        return false;
    if (loss->suspect == TABLE_NONE)
        return true;
    /* A wrong guess means that its function was deleted, and that its name went to another's case.
     */
    const Suspect *suspect = &evidence->suspects.items[loss->suspect];
    return !suspect->successor && !suspect->lacks_shards;
}
