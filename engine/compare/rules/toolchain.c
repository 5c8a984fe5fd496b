/* toolchain.c: the rule toolchain-changed, and what such a change excuses. */
#include "engine/compare/rules/rules.h"

bool check_toolchain(Judge *judge) {
    const Comparison *comparison = judge->comparison;
    if (comparison->toolchain.count == 0)
        return true;
    enum { MOST_NAMED = 4 };
    const ToolchainChange *first = comparison->toolchain.items;
    Draft draft = draft_new(judge, RULE_TOOLCHAIN_CHANGED);
    draft.finding.before = first->before;
    draft.finding.after = first->after;
    for (uint32_t i = 1; i < comparison->toolchain.count && i < MOST_NAMED; i++)
        draft_explain(judge, &draft, "The %s changed too, from %s to %s.", first[i].aspect,
                      BRIEF(judge, first[i].before), BRIEF(judge, first[i].after));
    uint32_t modules = 0;
    for (uint32_t i = 0; i < comparison->modules.count; i++)
        modules += comparison->modules.items[i].toolchain_changed;
    draft_explain(
        judge, &draft,
        "In the %s module%s concerned, each rule on cost is told once, and at most warns.",
        phrase_count(modules).text, plural_ending(modules));
    draft_submit(judge, &draft, "The %s changed from %s to %s.", first->aspect,
                 BRIEF(judge, first->before), BRIEF(judge, first->after));
    return true;
}

static bool follows_toolchain(const Judge *judge, const Draft *draft) {
    if (draft->rule == RULE_COUNT || rule_defaults[draft->rule].topic != TOPIC_COST)
        return false;
    const FunctionName *name = &draft->finding.function;
    const ModulePair *own = comparison_find_module(judge->comparison, name->module, name->stage);
    const ModulePair *of_case =
        comparison_find_module(judge->comparison, draft->finding.case_module, name->stage);
    return (own && own->toolchain_changed) || (of_case && of_case->toolchain_changed);
}

bool draft_allow_for_toolchain(Judge *judge, Draft *draft, const JudgedCase *judged) {
    (void)judged;
    if (!follows_toolchain(judge, draft))
        return true;
    draft->finding.severity = LESSER(draft->finding.severity, SEVERITY_WARNING);
    draft->origin = TEXT("the toolchain");
    draft->inherited = true;
    return true;
}
