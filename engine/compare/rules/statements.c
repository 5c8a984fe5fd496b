/* statements.c: the rules that count statements of an unwelcome kind, and point at the first new
 * one. divergence-up and barrier-divergent are here, and those on types in instability.c. */
#include "engine/compare/rules/statements.h"

static const BlockFacts *block_facts(const LoadedCode *code, StatementId statement) {
    static const BlockFacts none = {.divergent_control = NO_BLOCK};
    const BlockId block = code->listing.statements[statement].block;
    return code->annotations.has_divergence && block < code->annotations.block_count
               ? &code->annotations.blocks[block]
               : &none;
}

const StatementFacts *statement_facts(const LoadedCode *code, StatementId statement) {
    static const StatementFacts none = {.lost_at = NO_STATEMENT, .divergence_cause = NO_STATEMENT};
    return statement < code->annotations.statement_count ? &code->annotations.statements[statement]
                                                         : &none;
}

/* The statement by which a block with several successors chooses, or NO_STATEMENT. */
static StatementId block_choice(const Listing *listing, BlockId block) {
    const ListingBlock *found = &listing->blocks[block];
    for (uint32_t i = 0; found->edge_count > 1 && i < found->statement_count; i++)
        if (listing->statements[found->first_statement + i].traits & TRAIT_BRANCH)
            return found->first_statement + i;
    return NO_STATEMENT;
}

static bool is_choice(const LoadedCode *code, StatementId statement) {
    const Statement *found = &code->listing.statements[statement];
    return found->traits & TRAIT_BRANCH && found->block != NO_BLOCK &&
           block_choice(&code->listing, found->block) == statement;
}

static bool is_divergent_branch(const LoadedCode *code, StatementId statement) {
    const GpuFacts *lanes = statement_facts(code, statement)->gpu;
    if (lanes && lanes->split == SPLIT_NEVER)
        return false; /* it differs between warps, but not within one */
    return block_facts(code, statement)->divergent_branch && is_choice(code, statement);
}

static bool is_divergent_barrier(const LoadedCode *code, StatementId statement) {
    return code->listing.statements[statement].traits & TRAIT_BARRIER &&
           block_facts(code, statement)->divergent_control != NO_BLOCK;
}

/* Every iteration yields a union with Nothing, which is taken apart at once and costs nothing. */
bool statement_is_unstable(const LoadedCode *code, StatementId statement) {
    const StatementFacts *facts = statement_facts(code, statement);
    return lattice_kind_is_unstable(facts->kind) &&
           !text_starts_with(facts->text, "Union{Nothing, Tuple{");
}

static bool is_dispatch(const LoadedCode *code, StatementId statement) {
    return code->listing.statements[statement].traits & TRAIT_DISPATCH;
}

static bool is_box(const LoadedCode *code, StatementId statement) {
    return code->listing.statements[statement].traits & TRAIT_BOX;
}

static StatementTest *const unwelcome[RULE_COUNT] = {
    [RULE_DIVERGENCE_UP] = is_divergent_branch,
    [RULE_BARRIER_DIVERGENT] = is_divergent_barrier,
    [RULE_TYPE_UNSTABLE] = statement_is_unstable,
    [RULE_DISPATCH_UP] = is_dispatch,
    [RULE_BOX_NEW] = is_box,
};

static uint32_t count_unwelcome(RuleId rule, const LoadedCode *code) {
    uint32_t count =
        rule == RULE_TYPE_UNSTABLE && lattice_kind_is_unstable(code->annotations.returned.kind);
    for (StatementId i = 0; i < code->listing.statement_count; i++)
        count += unwelcome[rule](code, i);
    return count;
}

static bool is_newly_unwelcome(RuleId rule, const JudgedFunction *function, StatementTest *was,
                               StatementId statement) {
    if (!unwelcome[rule](&function->after, statement))
        return false;
    const StatementId old = function->partners[statement];
    if (old == NO_STATEMENT)
        return !was;
    if (unwelcome[rule](&function->before, old))
        return false;
    return !was || was(&function->before, old);
}

Increase find_increase(RuleId rule, JudgedFunction *function, StatementTest *was) {
    Increase increase = {.before = count_unwelcome(rule, &function->before),
                         .after = count_unwelcome(rule, &function->after),
                         .first = NO_STATEMENT};
    if (increase.after <= increase.before)
        return increase;
    function_find_partners(function);
    for (StatementId i = 0; i < function->after.listing.statement_count; i++) {
        if (is_newly_unwelcome(rule, function, was, i)) {
            increase.first = i;
            break;
        }
    }
    return increase;
}

Draft draft_about_increase(Judge *judge, RuleId rule, const JudgedFunction *function,
                           Increase increase) {
    Draft draft = draft_about_function(judge, rule, function->pair->after);
    const Listing *listing = &function->after.listing;
    draft_locate(judge, &draft, listing, increase.first);
    if (increase.first != NO_STATEMENT)
        draft_place(judge, &draft, listing, statement_place_in_own_file(listing, increase.first));
    draft_figures(judge, &draft, increase.before, increase.after);
    return draft;
}

static void explain_divergence(Judge *judge, const LoadedCode *code, StatementId branch,
                               Draft *draft) {
    StatementId source = branch;
    /* The bound guards against a cycle of causes. */
    for (uint32_t i = 0; i < code->listing.statement_count; i++) {
        const StatementId cause = statement_facts(code, source)->divergence_cause;
        if (cause == NO_STATEMENT)
            break;
        source = cause;
    }
    if (statement_facts(code, source)->divergence == DIVERGENCE_SOURCE)
        draft_explain(judge, draft, "The condition depends on %s, which differs between threads.",
                      statement_cite(judge, &code->listing, source));
}

bool check_branches(Judge *judge, RuleId rule, JudgedFunction *function) {
    Increase increase = find_increase(rule, function, is_choice);
    if (increase.first == NO_STATEMENT || !function->before.annotations.has_divergence)
        return check_new_work(judge, rule, function);
    Draft draft = draft_about_increase(judge, rule, function, increase);
    explain_divergence(judge, &function->after, increase.first, &draft);
    draft_submit(judge, &draft,
                 "A branch in %s was uniform and now diverges (divergent branches: %u, was %u).",
                 BRIEF(judge, draft.finding.display), increase.after, increase.before);
    return true;
}

bool check_barriers(Judge *judge, RuleId rule, JudgedFunction *function) {
    Increase increase = find_increase(rule, function, NULL);
    if (increase.first == NO_STATEMENT)
        return true;
    const LoadedCode *code = &function->after;
    Draft draft = draft_about_increase(judge, rule, function, increase);
    const StatementId branch =
        block_choice(&code->listing, block_facts(code, increase.first)->divergent_control);
    if (branch != NO_STATEMENT) {
        draft_explain(judge, &draft, "It is guarded by %s.",
                      statement_cite(judge, &code->listing, branch));
        explain_divergence(judge, code, branch, &draft);
    }
    draft_submit(judge, &draft,
                 "A barrier in %s is now under divergent control, so some threads may never "
                 "reach it (such barriers: %u, was %u).",
                 BRIEF(judge, draft.finding.display), increase.after, increase.before);
    return true;
}

bool statements_stand(Judge *judge, RuleId rule, OpenFinding *open) {
    const Finding *finding = &open->finding;
    if (text_is(finding->subject, KERNEL_SUBJECT))
        return kernel_finding_stands(judge, rule, open);
    const ItemPair *pair = finding_function(judge, finding);
    SCOPED(arena_release) Arena arena = {0};
    LoadedCode code;
    if (!code_load(judge, &arena, SIDE_AFTER, pair ? pair->after : (ItemRef){0}, &code))
        return false;
    open->stands = count_unwelcome(rule, &code) > finding->baseline;
    return true;
}
