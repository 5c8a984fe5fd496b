/* footprint.c: the rule footprint-up, on the bytes of a binary, of its sections, and of the data in
 * other compiler output. */
#include "engine/compare/rules/rules.h"
#include "engine/compare/sizes.h"
#include "engine/compare/test_edits.h"

enum { MOST_NAMED = 5 };

/* "Symbols: table +4,096 (new) and main +12." Leaves out what is below a hundredth of `growth`. */
static void explain_parts(Judge *judge, Draft *draft, const char *heading, SizeChanges parts,
                          int64_t growth) {
    uint32_t count = 0;
    while (count < LESSER(parts.count, MOST_NAMED) &&
           size_growth(&parts.items[count]) > growth / 100)
        count++;
    SCOPED(buffer_release) Buffer list = {0};
    for (uint32_t i = 0; i < count; i++) {
        const SizeChange *part = &parts.items[i];
        buffer_format(&list, "%s%s +%s%s", list_separator(i, count), BRIEF(judge, part->name),
                      phrase_count(size_growth(part)).text, part->before ? "" : " (new)");
    }
    if (count)
        draft_explain(judge, draft, "%s: %s.", heading, buffer_string(&list));
}

static void submit(Judge *judge, Draft *draft, const char *what, const SizeChange *change) {
    draft_figures(judge, draft, change->before, change->after);
    if (!change->before)
        draft_submit(judge, draft, "%s is new, and takes %s bytes.", what,
                     phrase_count(change->after).text);
    else
        draft_submit(judge, draft, "%s takes %s bytes, was %s%s.", what,
                     phrase_count(change->after).text, phrase_count(change->before).text,
                     phrase_growth(change->before, change->after).text);
}

static const SizeChange *first_passing(SizeChanges changes, Threshold threshold) {
    for (uint32_t i = 0; i < changes.count; i++)
        if (threshold_passed(threshold, changes.items[i].before, changes.items[i].after))
            return &changes.items[i];
    return NULL;
}

/* One finding tells of the whole file or, if that stays under the threshold, of one section. */
static void check_binary(Judge *judge, const ModulePair *module, const ItemPair *file,
                         Threshold threshold) {
    const SizeChange total = size_of(file, text_of(metric_names[METRIC_BYTES]));
    const SizeChanges sections = sizes_of_sections(judge->arena, file);
    const bool is_whole = threshold_passed(threshold, total.before, total.after);
    const SizeChange *grown = is_whole ? &total : first_passing(sections, threshold);
    if (!grown)
        return;
    Draft draft = draft_about_function(judge, RULE_FOOTPRINT_UP, file->after);
    draft.finding.display = module->after->path;
    draft.finding.subject = total.name;
    const char *what = BRIEF(judge, module->after->path);
    if (is_whole) {
        explain_parts(judge, &draft, "Sections", sections, size_growth(grown));
    } else {
        draft.finding.subject =
            arena_format(judge->arena, SECTION_METRIC_PREFIX "%.*s", TEXT_FORMAT(grown->name));
        what = arena_format(judge->arena, "The section %s of %s", BRIEF(judge, grown->name), what)
                   .bytes;
    }
    explain_parts(judge, &draft, "Symbols",
                  sizes_of_symbols(judge->arena, judge->comparison, module), size_growth(grown));
    submit(judge, &draft, what, grown);
}

/* Inlining hands a function's constants on to its callers, which makes none of them larger. */
static int64_t most_constant_bytes(const Comparison *comparison, const ModulePair *module) {
    int64_t most = 0;
    for (uint32_t i = 0; i < module->pair_count; i++) {
        const ItemSummary *item = comparison->pairs.items[module->first_pair + i].before.item;
        if (item)
            most = GREATER(most, item->metrics.values[METRIC_CONSTANT_BYTES]);
    }
    return most;
}

static void check_data(Judge *judge, const ModulePair *module, Threshold threshold) {
    const int64_t known_constants = most_constant_bytes(judge->comparison, module);
    for (uint32_t i = 0; i < module->pair_count; i++) {
        const ItemPair *pair = &judge->comparison->pairs.items[module->first_pair + i];
        if (!pair->after.item || (pair->after.file->captured && pair_is_of_tests(pair)))
            continue;
        const bool is_global = pair->after.item->kind == ITEM_GLOBAL;
        const MetricId metric = is_global ? METRIC_BYTES : METRIC_CONSTANT_BYTES;
        const SizeChange change = size_of(pair, text_of(metric_names[metric]));
        if (!threshold_passed(threshold, is_global ? change.before : known_constants, change.after))
            continue;
        Draft draft = draft_about_function(judge, RULE_FOOTPRINT_UP, pair->after);
        draft.finding.subject = change.name;
        const Text what =
            arena_format(judge->arena, is_global ? "The global %s" : "The constant data of %s",
                         BRIEF(judge, draft.finding.display));
        submit(judge, &draft, what.bytes, &change);
    }
}

/* If it had not, a new module is only another view of old code. */
static bool base_has_stage(const Judge *judge, const ModulePair *module) {
    const Comparison *comparison = judge->comparison;
    bool has_stage = false;
    for (uint32_t i = 0; i < comparison->modules.count && !has_stage; i++)
        has_stage = comparison->modules.items[i].before &&
                    text_equal(comparison->modules.items[i].stage, module->stage);
    return has_stage;
}

static bool may_pass(const Comparison *comparison, const ModulePair *module, Threshold threshold) {
    for (uint32_t i = 0; i < module->pair_count; i++) {
        const ItemSummary *item = comparison->pairs.items[module->first_pair + i].after.item;
        if (item &&
            (uint64_t)GREATER(item->metrics.values[METRIC_BYTES],
                              item->metrics.values[METRIC_CONSTANT_BYTES]) >= threshold.least)
            return true;
    }
    return false;
}

bool check_footprint(Judge *judge) {
    const Comparison *comparison = judge->comparison;
    for (uint32_t i = 0; comparison->before && i < comparison->modules.count; i++) {
        const ModulePair *module = &comparison->modules.items[i];
        const Threshold threshold = judge_threshold(judge, RULE_FOOTPRINT_UP, module->module);
        if (!module->after || module->unreadable || module->after->derived ||
            !may_pass(comparison, module, threshold))
            continue;
        const uint32_t first_draft = judge->drafts.count;
        const ItemPair *file = sizes_whole_file(comparison, module);
        if (file && file->before.item && file->after.item)
            check_binary(judge, module, file, threshold);
        else if (!file && (module->before || base_has_stage(judge, module)))
            check_data(judge, module, threshold);
        for (uint32_t draft = first_draft; draft < judge->drafts.count; draft++)
            if (!draft_allow_for_toolchain(judge, &judge->drafts.items[draft], NULL))
                return false;
    }
    return true;
}

bool footprint_stands(Judge *judge, RuleId rule, OpenFinding *open) {
    const Finding *finding = &open->finding;
    const ItemPair *pair = finding_function(judge, finding);
    const Threshold threshold = judge_threshold(judge, rule, finding->function.module);
    open->stands = pair && threshold_passed(threshold, finding->baseline,
                                            size_of(pair, finding->subject).after);
    return true;
}
