/* stale_output.c: the rule on compiler output that was not made from the commit's sources. */
#include "engine/compare/rules/rules.h"

static void report_stale(Judge *judge, const StaleOutput *stale) {
    Draft draft = draft_new(judge, RULE_STALE_OUTPUT);
    draft.finding.function = (FunctionName){.module = stale->module, .stage = stale->stage};
    draft.finding.subject = stale->source;
    draft.finding.after = stale->digest; /* so that each further edit is a new finding */
    draft.origin = stale->source.length ? stale->source : stale->path;
    draft.inherited = true;
    if (!stale->source.length) {
        draft.finding.subject = stale->path;
        draft_explain(judge, &draft, "Run `irlens capture` until it succeeds.");
        draft_submit(judge, &draft,
                     "Not checked: the last capture failed, and left the files of an earlier one, "
                     "which %s lists.",
                     BRIEF(judge, stale->path));
        return;
    }
    draft_explain(judge, &draft, "Compile or capture it again.");
    draft_submit(judge, &draft, "Not checked: %s has changed since %s was compiled from it.",
                 BRIEF(judge, stale->source), BRIEF(judge, stale->path));
}

bool check_stale_output(Judge *judge) {
    const StaleOutputList *stale = &judge->comparison->after->stale;
    for (uint32_t i = 0; i < stale->count; i++)
        report_stale(judge, &stale->items[i]);
    return true;
}
