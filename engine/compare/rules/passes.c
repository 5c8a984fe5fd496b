/* passes.c: names the pass behind a finding, where a dump of the passes is stored. */
#include "engine/compare/rules/rules.h"
#include "engine/passes/parting.h"

/* *history is NULL if the file has no dump. It lasts until another is asked for on that side. */
static bool load_history(Judge *judge, Side side, const FileSummary *file,
                         const PassHistory **history) {
    const Snapshot *snapshot =
        side == SIDE_BEFORE ? judge->comparison->before : judge->comparison->after;
    const SnapshotDump *dump = file ? snapshot_find_dump(snapshot, file) : NULL;
    *history = dump ? &judge->passes[side].history : NULL;
    if (!dump || judge->passes[side].dump == dump)
        return true;
    arena_release(&judge->passes[side].arena);
    judge->passes[side].dump = dump;
    return snapshot_passes(snapshot, &judge->passes[side].arena, dump, &judge->passes[side].history,
                           judge->error);
}

static void explain_contribution(Judge *judge, Draft *draft, const Contribution *found,
                                 const char *unit, bool has_base) {
    const Phrase after = phrase_count(found->after), before = phrase_count(found->before);
    if (!found->pass.length)
        draft_explain(judge, draft,
                      "That is so before any pass has run: it starts with %s %s, was %s.",
                      after.text, unit, before.text);
    else if (has_base)
        draft_explain(judge, draft, "The pass that differs most is %s, which adds %s %s, was %s.",
                      BRIEF(judge, found->pass), after.text, unit, before.text);
    else
        draft_explain(judge, draft, "The pass that adds most is %s, with %s %s.",
                      BRIEF(judge, found->pass), after.text, unit);
}

bool draft_explain_passes(Judge *judge, Draft *draft, const ItemPair *pair) {
    const bool of_vectors = draft->rule == RULE_VECTORIZATION_LOST;
    if ((!of_vectors && draft->rule != RULE_SIZE_UP) || !pair->after.file->stage.format->runs_in_vm)
        return true;
    const PassHistory *histories[SIDE_COUNT];
    const PassFunction *functions[SIDE_COUNT] = {0};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const ItemRef item = side == SIDE_BEFORE ? pair->before : pair->after;
        if (!load_history(judge, side, item.file, &histories[side]))
            return false;
        functions[side] =
            histories[side] ? pass_history_find(histories[side], item.item->symbol) : NULL;
        /* A filtered dump shows other functions only at its start. */
        if (functions[side] && functions[side]->versions.count < 2)
            functions[side] = NULL;
    }
    Contribution found;
    if (!functions[SIDE_AFTER])
        return true;
    if (contribution_find(histories, functions, of_vectors, of_vectors ? -1 : 1, &found) &&
        (functions[SIDE_BEFORE] || !of_vectors))
        explain_contribution(judge, draft, &found,
                             of_vectors ? "vector instructions" : "instructions",
                             functions[SIDE_BEFORE] != NULL);
    else if (of_vectors && !contribution_find((const PassHistory *[]){NULL, histories[SIDE_AFTER]},
                                              (const PassFunction *[]){NULL, functions[SIDE_AFTER]},
                                              true, 1, &found))
        draft_explain(judge, draft,
                      "Neither LoopVectorizePass nor any other pass gives it vector instructions.");
    return true;
}

bool case_find_pass_blame(Judge *judge, const RunSummary *run, Text *sentences) {
    const ModulePair *module = comparison_find_module(judge->comparison, run->module, run->stage);
    const PassHistory *history;
    *sentences = (Text){0};
    if (!load_history(judge, SIDE_AFTER, module ? module->after : NULL, &history))
        return false;
    for (uint32_t i = 0; history && i < history->blames.count; i++)
        if (text_equal(history->blames.items[i].case_name, run->case_name))
            *sentences = history->blames.items[i].sentences;
    return true;
}
