/* toolchain.c: the rule toolchain-changed, and what such a change excuses. A higher cost is put
 * down to the toolchain only if all the code behind it is known to be written as it was. */
#include "engine/compare/rules/rules.h"

static void report_definitions(Judge *judge) {
    const uint32_t count = judge->comparison->redefined_count;
    Draft draft = draft_new(judge, RULE_TOOLCHAIN_CHANGED);
    draft.finding.subject = TEXT("definitions");
    draft_explain(judge, &draft, "That excuses no finding. irlens does not keep the values.");
    draft_submit(judge, &draft, "A definition (-D or --cfg) changed in %s module%s.",
                 phrase_count(count).text, plural_ending(count));
}

static void report_toolchain(Judge *judge) {
    enum { MOST_NAMED = 4 };
    const Comparison *comparison = judge->comparison;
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
    draft_explain(judge, &draft,
                  "That concerns %s module%s. Where the sources are unchanged, each rule on cost "
                  "gives one warning, for its worst case.",
                  phrase_count(modules).text, plural_ending(modules));
    draft_submit(judge, &draft, "The %s changed from %s to %s.", first->aspect,
                 BRIEF(judge, first->before), BRIEF(judge, first->after));
}

bool check_toolchain(Judge *judge) {
    if (judge->comparison->toolchain.count)
        report_toolchain(judge);
    if (judge->comparison->redefined_count)
        report_definitions(judge);
    return true;
}

/* What is known of the modules behind a finding. */
typedef struct {
    bool toolchain_changed;
    const ModulePair *edited;  /* one whose code may differ for a reason of the project's own */
    const ModulePair *unknown; /* one whose sources are not known */
} Causes;

static bool code_differs(const ModulePair *module) {
    for (Status status = STATUS_CHANGED; status < STATUS_COUNT; status++)
        if (module->functions[status] || module->globals[status])
            return true;
    return false;
}

static bool is_edited(const ModulePair *module) {
    const bool is_new = !module->before && !module->renamed_from;
    if (is_new || !module->after || module->sources.state == SOURCES_EDITED)
        return true;
    if (module->toolchain_changed)
        return module->sources.state == SOURCES_REDEFINED && code_differs(module);
    return code_differs(module);
}

static void weigh_module(Causes *causes, const ModulePair *module) {
    if (!module)
        return;
    causes->toolchain_changed |= module->toolchain_changed;
    if (!causes->edited && is_edited(module))
        causes->edited = module;
    if (!causes->unknown && module->sources.state == SOURCES_UNKNOWN && code_differs(module))
        causes->unknown = module;
}

/* A profile names no module of which the case only read a global. */
static bool weigh_globals(Judge *judge, Causes *causes, const ItemPair *function) {
    const Comparison *comparison = judge->comparison;
    SCOPED(arena_release) Arena arena = {0};
    Listing listing;
    if (!snapshot_listing(comparison->after, &arena, function->after, &listing, judge->error))
        return false;
    for (uint32_t i = 0; i < listing.word_count; i++) {
        const Text symbol = listing.words[i].symbol;
        if (!symbol.length)
            continue;
        const ItemPair *used = comparison_resolve(comparison, SIDE_AFTER, function->after, symbol);
        if (used && used->after.item->kind == ITEM_GLOBAL)
            weigh_module(causes, &comparison->modules.items[used->module]);
    }
    return true;
}

static bool weigh_profile(Judge *judge, Causes *causes, const RunProfile *profile, Side side) {
    const Comparison *comparison = judge->comparison;
    for (uint32_t i = 0; i < profile->function_count; i++) {
        const ItemPair *pair = comparison_find(comparison, side, profile->functions[i].function);
        if (!pair)
            continue;
        weigh_module(causes, &comparison->modules.items[pair->module]);
        const bool may_read_edit = side == SIDE_AFTER && comparison->edited_data_count;
        if (may_read_edit && !causes->edited && !weigh_globals(judge, causes, pair))
            return false;
    }
    return true;
}

static bool find_causes(Judge *judge, const Finding *finding, const JudgedCase *judged,
                        Causes *causes) {
    const FunctionName *name = &finding->function;
    weigh_module(causes, comparison_find_module(judge->comparison, name->module, name->stage));
    weigh_module(causes,
                 comparison_find_module(judge->comparison, finding->case_module, name->stage));
    if (!judged)
        return true;
    if (!weigh_profile(judge, causes, &judged->profiles[SIDE_BEFORE], SIDE_BEFORE))
        return false;
    return weigh_profile(judge, causes, &judged->profiles[SIDE_AFTER], SIDE_AFTER);
}

static void explain_no_excuse(Judge *judge, Draft *draft, const ModulePair *module) {
    if (module->sources.state == SOURCES_EDITED)
        draft_explain(judge, draft, "The toolchain changed, but so did %s.",
                      BRIEF(judge, module->sources.edited));
    else if (module->sources.state == SOURCES_REDEFINED)
        draft_explain(judge, draft, "The toolchain changed, but so did a definition that %s uses.",
                      BRIEF(judge, module->module));
    else
        draft_explain(judge, draft, "The toolchain changed, but so did the module %s.",
                      BRIEF(judge, module->module));
}

bool draft_allow_for_toolchain(Judge *judge, Draft *draft, const JudgedCase *judged) {
    if (draft->rule == RULE_COUNT || rule_defaults[draft->rule].topic != TOPIC_COST)
        return true;
    if (!judge->comparison->toolchain.count)
        return true;
    Causes causes = {0};
    if (!find_causes(judge, &draft->finding, judged, &causes))
        return false;
    if (!causes.toolchain_changed)
        return true;
    const bool is_error = draft->finding.severity == SEVERITY_ERROR;
    if (causes.edited) {
        if (is_error)
            explain_no_excuse(judge, draft, causes.edited);
        return true;
    }
    if (is_error && causes.unknown)
        draft_explain(judge, draft,
                      "The toolchain changed, but the sources of %s may have too. To let irlens "
                      "know, use `irlens capture`, or compile with -g and give --source-root.",
                      BRIEF(judge, causes.unknown->module));
    else
        draft->finding.severity = LESSER(draft->finding.severity, SEVERITY_WARNING);
    if (draft->finding.severity == SEVERITY_ERROR)
        return true;
    draft->origin = TEXT("the toolchain");
    draft->inherited = true;
    return true;
}
