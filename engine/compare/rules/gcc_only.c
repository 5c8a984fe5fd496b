/* gcc_only.c: the rule on an edit that only gcc compiles. A project of gcc's has two stages: gcc's
 * assembly, which is shipped, and clang's IR, on which the cases run. An edit under `#ifndef
 * __clang__` changes the first and not the second, so no case has run it. */
#include "engine/compare/rules/rules.h"

typedef struct {
    Judge *judge;
    Arena *arena;
    const ModulePair *assembly, *ir;
    bool *explained; /* by pair of the assembly, from its first: a change of the IR is behind it */
} Stages;

static bool is_by_gcc(const FileSummary *file) {
    return !file->stage.format->runs_in_vm &&
           (text_starts_with(file->compiler, "gcc") || text_starts_with(file->compiler, "GCC:"));
}

static bool is_comparable(const ModulePair *module) {
    return module->before && module->after && !module->unreadable && !module->toolchain_changed;
}

/* The stage of the same module and label that runs, or NULL. A module's stages are neighbours. */
static const ModulePair *find_ir(const Comparison *comparison, const ModulePair *assembly) {
    const ModulePair *start = comparison->modules.items, *end = start + comparison->modules.count;
    const ModulePair *other = assembly;
    while (other > start && text_equal(other[-1].module, assembly->module))
        other--;
    for (; other < end && text_equal(other->module, assembly->module); other++) {
        const FileSummary *file = other->after;
        if (file && file->stage.format->runs_in_vm && !file->derived &&
            text_equal(file->stage.label, assembly->after->stage.label))
            return other;
    }
    return NULL;
}

static const ItemPair *pair_of(const Stages *stages, const ModulePair *module, uint32_t index) {
    return &stages->judge->comparison->pairs.items[module->first_pair + index];
}

static const ItemPair *find_in(const Stages *stages, const ModulePair *module, Text symbol) {
    const FunctionName name = {.module = module->module, .stage = module->stage, .symbol = symbol};
    return comparison_find(stages->judge->comparison, SIDE_AFTER, name);
}

/* gcc calls its copies and parts of f "f.constprop.0", "f.cold" and the like. */
static const ItemPair *find_in_ir(const Stages *stages, const ItemPair *pair) {
    const Text symbol = pair->after.item->symbol;
    return find_in(stages, stages->ir, text_slice(symbol, 0, text_find(symbol, ".")));
}

static bool ir_is_unchanged(const Stages *stages) {
    for (uint32_t i = 0; i < stages->ir->pair_count; i++)
        if (pair_of(stages, stages->ir, i)->status != STATUS_SAME)
            return false;
    return true;
}

/* gcc may have inlined what clang calls, so a change in a callee counts. */
static bool changed_in_ir(const ItemPair *ir) {
    return ir && (ir->status != STATUS_SAME || ir->reach[SIDE_BEFORE] != ir->reach[SIDE_AFTER]);
}

/* A function that clang inlined everywhere, or that gcc fitted to its callers, changed in the IR
 * if a caller of it did. */
static void find_explained(Stages *stages) {
    const ModulePair *assembly = stages->assembly;
    stages->explained = ARENA_ARRAY(stages->arena, bool, assembly->pair_count);
    HandleVector pending = {0};
    for (uint32_t i = 0; i < assembly->pair_count; i++) {
        const ItemPair *pair = pair_of(stages, assembly, i);
        stages->explained[i] = pair->after.item && changed_in_ir(find_in_ir(stages, pair));
        if (stages->explained[i])
            VECTOR_PUSH(stages->arena, &pending, i);
    }
    while (pending.count) {
        const ItemPair *caller = pair_of(stages, assembly, pending.items[--pending.count]);
        for (uint32_t i = 0; i < caller->after.item->callee_count; i++) {
            const Text symbol = caller->after.item->callees[i];
            const ItemPair *callee = find_in(stages, assembly, symbol);
            if (!callee || find_in(stages, stages->ir, symbol))
                continue;
            const uint32_t index = (uint32_t)(callee - pair_of(stages, assembly, 0));
            if (!stages->explained[index])
                VECTOR_PUSH(stages->arena, &pending, index);
            stages->explained[index] = true;
        }
    }
}

static bool have_same_callees(const ItemSummary *before, const ItemSummary *after) {
    if (before->callee_count != after->callee_count)
        return false;
    for (uint32_t i = 0; i < after->callee_count; i++)
        if (!text_equal(before->callees[i], after->callees[i]))
            return false;
    return true;
}

/* Whether it names another function or variable of its module. */
static bool names_neighbour(const Stages *stages, const ItemPair *pair, const Listing *listing) {
    for (uint32_t i = 0; i < listing->word_count; i++) {
        const Word *word = &listing->words[i];
        if (word->word_class != WORD_SYMBOL || word->local ||
            text_equal(word->symbol, pair->after.item->symbol))
            continue;
        if (find_in(stages, stages->ir, word->symbol) ||
            find_in(stages, stages->assembly, word->symbol))
            return true;
    }
    return false;
}

/* A function *stands alone* if the rest of its module has no say in its code: gcc cannot fit it to
 * its callers, and it neither names nor inlines anything of the module. */
static bool find_if_alone(const Stages *stages, const ItemPair *pair, bool *is_alone) {
    *is_alone = false;
    const ItemPair *ir = find_in(stages, stages->ir, pair->after.item->symbol);
    if (!ir || pair->status != STATUS_CHANGED || pair->after.item->internal)
        return true;
    if (!have_same_callees(pair->before.item, pair->after.item))
        return true;
    const Judge *judge = stages->judge;
    SCOPED(arena_release) Arena arena = {0};
    Listing by_clang, by_gcc;
    if (!snapshot_listing(judge->comparison->after, &arena, ir->after, &by_clang, judge->error))
        return false;
    if (!snapshot_listing(judge->comparison->after, &arena, pair->after, &by_gcc, judge->error))
        return false;
    /* Without debug info there is no scope, and what was inlined is not known. */
    *is_alone = by_clang.scope_count == 1 && !names_neighbour(stages, ir, &by_clang) &&
                !names_neighbour(stages, pair, &by_gcc);
    return true;
}

/* Any edit can make gcc inline or allocate otherwise in the functions around it. So where the IR
 * changed too, a function counts only if one of its own lines was edited, or if it stands alone. */
static bool check_item(const Stages *stages, const ItemPair *pair, bool ir_changed) {
    Judge *judge = stages->judge;
    const bool is_function = pair->after.item->kind == ITEM_FUNCTION;
    if (!is_function && !find_in_ir(stages, pair)) /* a table or a string that gcc made */
        return true;
    Draft draft = draft_about_function(judge, RULE_GCC_ONLY_CHANGE, pair->after);
    if (is_function && !draft_explain_edit(judge, &draft, pair, NULL))
        return false;
    if (is_function && ir_changed && !draft.finding.cause.length) {
        bool is_alone;
        if (!find_if_alone(stages, pair, &is_alone))
            return false;
        if (!is_alone)
            return true;
    }
    draft.origin = stages->assembly->module;
    draft.inherited = true;
    draft_explain(judge, &draft,
                  "Cases run on the IR. If the edit is under a test such as `#ifdef __clang__`, "
                  "check it with a build by gcc.");
    draft_submit(judge, &draft,
                 "%s changed in gcc's assembly but not in clang's IR, so gcc's new "
                 "code never ran.",
                 BRIEF(judge, draft.finding.display));
    return true;
}

static bool check_module(Judge *judge, const ModulePair *assembly) {
    SCOPED(arena_release) Arena arena = {0};
    Stages stages = {.judge = judge,
                     .arena = &arena,
                     .assembly = assembly,
                     .ir = find_ir(judge->comparison, assembly)};
    if (!stages.ir || !is_comparable(stages.ir))
        return true;
    find_explained(&stages);
    const bool ir_changed = !ir_is_unchanged(&stages);
    for (uint32_t i = 0; i < assembly->pair_count; i++) {
        const ItemPair *pair = pair_of(&stages, assembly, i);
        const bool is_new_function =
            pair->status == STATUS_ADDED && pair->after.item->kind == ITEM_FUNCTION;
        if (stages.explained[i] || (pair->status != STATUS_CHANGED && !is_new_function))
            continue;
        if (!check_item(&stages, pair, ir_changed))
            return false;
    }
    return true;
}

bool check_gcc_only_changes(Judge *judge) {
    for (uint32_t i = 0; i < judge->comparison->modules.count; i++) {
        const ModulePair *module = &judge->comparison->modules.items[i];
        if (is_comparable(module) && is_by_gcc(module->after) && !check_module(judge, module))
            return false;
    }
    return true;
}
