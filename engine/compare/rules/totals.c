/* totals.c: the rule total-up: growth that is spread too thinly for any one finding. Each stage is
 * summed by itself, over what both commits have, so that new code is no growth. */
#include "engine/compare/rules/rules.h"
#include "engine/compare/test_edits.h"

enum { FEWEST_GROWN = 3 };

typedef struct {
    int64_t before, after;
    uint32_t grown; /* how many of its parts did */
    int64_t most;   /* growth of one part */
    Text largest;   /* that part's name */
    Text module;    /* and its module */
} Sum;

typedef struct {
    Interner stages;
    VECTOR(Sum) sums; /* by stage */
} SumsByStage;

static void add_part(Arena *arena, SumsByStage *all, Text stage, Text module, Text name,
                     int64_t before, int64_t after) {
    const uint32_t index = interner_add(arena, &all->stages, stage);
    if (index == all->sums.count)
        VECTOR_PUSH(arena, &all->sums, (Sum){0});
    Sum *sum = &all->sums.items[index];
    sum->before += before;
    sum->after += after;
    sum->grown += after > before;
    if (after - before <= sum->most)
        return;
    sum->most = after - before;
    sum->largest = name;
    sum->module = module;
}

static uint64_t key_of(Text module, Text stage, Text name) {
    return hash_of(name, hash_of(stage, hash_of(module, 0)));
}

/* The functions and cases whose growth has a finding of its own. */
static HandleMap find_told(const Judge *judge, Arena *arena) {
    HandleMap told = {0};
    for (uint32_t i = 0; i < judge->drafts.count; i++) {
        const Finding *finding = &judge->drafts.items[i].finding;
        const bool of_case = finding->case_name.length > 0;
        if (finding->severity != SEVERITY_NOTE)
            handle_map_set(arena, &told,
                           key_of(of_case ? finding->case_module : finding->function.module,
                                  finding->function.stage,
                                  of_case ? finding->case_name : finding->function.symbol),
                           0);
    }
    return told;
}

/* A removed function may have been inlined. An added one counts only if the compiler made it. */
static SumsByStage sum_instructions(const Judge *judge, Arena *arena, const HandleMap *told) {
    SumsByStage all = {0};
    const Comparison *comparison = judge->comparison;
    for (const ItemPair *pair = comparison->pairs.items;
         pair < comparison->pairs.items + comparison->pairs.count; pair++) {
        const ModulePair *module = &comparison->modules.items[pair->module];
        const ItemRef item = pair_item(pair);
        const bool is_upgrade =
            module->toolchain_changed && module->sources.state != SOURCES_EDITED;
        if (item.item->kind != ITEM_FUNCTION || item.file->derived || module->unreadable ||
            !module->before || !module->after || pair_is_of_tests(pair))
            continue;
        if (!is_upgrade &&
            (!pair->before.item || handle_map_get(told, key_of(module->module, module->stage,
                                                               item.item->symbol)) != TABLE_NONE))
            continue;
        add_part(arena, &all, module->stage, module->module, item.item->display,
                 pair->before.item ? pair->before.item->metrics.values[METRIC_INSTRUCTIONS] : 0,
                 pair->after.item ? pair->after.item->metrics.values[METRIC_INSTRUCTIONS] : 0);
    }
    return all;
}

/* A native test may have been edited, so it counts only across a change of toolchain. */
static SumsByStage sum_cycles(const Judge *judge, Arena *arena, const HandleMap *told) {
    SumsByStage all = {0};
    const Comparison *comparison = judge->comparison;
    for (const RunPair *pair = comparison->runs.items;
         pair < comparison->runs.items + comparison->runs.count; pair++) {
        const RunSummary *before = pair->before, *after = pair->after;
        if (!pair->same_case || !run_finished(before) || !run_finished(after) ||
            !costs_have_cycles(&before->costs, &after->costs) || after->costs.absent)
            continue;
        const bool is_test =
            run_is_test(after) || run_is_of_test_program(comparison, SIDE_AFTER, after);
        if ((is_test && !comparison->toolchain.count) ||
            handle_map_get(told, key_of(after->module, after->stage, after->case_name)) !=
                TABLE_NONE)
            continue;
        add_part(arena, &all, after->stage, after->module, after->case_name,
                 (int64_t)before->costs.estimate.cycles, (int64_t)after->costs.estimate.cycles);
    }
    return all;
}

static void report_sums(Judge *judge, const SumsByStage *all, const char *unit, const char *parts,
                        uint64_t scale) {
    for (uint32_t i = 0; i < all->sums.count; i++) {
        const Sum *sum = &all->sums.items[i];
        Threshold threshold = judge_threshold(judge, RULE_TOTAL_UP, sum->module);
        threshold.least *= scale;
        if (sum->grown < FEWEST_GROWN || !threshold_passed(threshold, sum->before, sum->after))
            continue;
        Draft draft = draft_new(judge, RULE_TOTAL_UP);
        draft.finding.function =
            (FunctionName){.module = sum->module, .stage = all->stages.texts.items[i]};
        draft.finding.subject = text_of(unit);
        draft_figures(judge, &draft, sum->before, sum->after);
        draft_explain(judge, &draft, "%s %s grew, and %s most (+%s).",
                      phrase_count(sum->grown).text, parts, BRIEF(judge, sum->largest),
                      phrase_count(sum->most).text);
        draft_submit(judge, &draft, "The %s at stage %s add up to %s %s, was %s%s.", parts,
                     BRIEF(judge, draft.finding.function.stage), phrase_count(sum->after).text,
                     unit, phrase_count(sum->before).text,
                     phrase_growth(sum->before, sum->after).text);
    }
}

bool check_totals(Judge *judge) {
    enum { CYCLES_PER_UNIT = 100 };
    SCOPED(arena_release) Arena arena = {0};
    const HandleMap told = find_told(judge, &arena);
    const SumsByStage instructions = sum_instructions(judge, &arena, &told),
                      cycles = sum_cycles(judge, &arena, &told);
    report_sums(judge, &instructions, "instructions", "functions", 1);
    report_sums(judge, &cycles, "cycles", "cases", CYCLES_PER_UNIT);
    return true;
}
