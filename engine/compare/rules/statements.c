/* statements.c: the rules that count statements of an unwelcome kind, and point at the first new
 * one: divergence-up, barrier-divergent, type-unstable, dispatch-up and box-new. */
#include "engine/compare/rules/rules.h"

typedef bool StatementTest(const LoadedCode *code, StatementId statement);

static const BlockFacts *block_facts(const LoadedCode *code, StatementId statement) {
    static const BlockFacts none = {.divergent_control = NO_BLOCK};
    const BlockId block = code->listing.statements[statement].block;
    return code->annotations.has_divergence && block < code->annotations.block_count
               ? &code->annotations.blocks[block]
               : &none;
}

static const StatementFacts *statement_facts(const LoadedCode *code, StatementId statement) {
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

static bool kind_is_stable(uint8_t kind) {
    return kind == LATTICE_CONST || kind == LATTICE_PARTIAL || kind == LATTICE_CONCRETE;
}

/* Every iteration yields a union with Nothing, which is taken apart at once and costs nothing. */
static bool is_unstable(const LoadedCode *code, StatementId statement) {
    const StatementFacts *facts = statement_facts(code, statement);
    return lattice_kind_is_unstable(facts->kind) &&
           !text_starts_with(facts->text, "Union{Nothing, Tuple{");
}

static bool is_stable(const LoadedCode *code, StatementId statement) {
    return kind_is_stable(statement_facts(code, statement)->kind);
}

static bool is_phi(const LoadedCode *code, StatementId statement) {
    return code->listing.statements[statement].traits & TRAIT_PHI;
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
    [RULE_TYPE_UNSTABLE] = is_unstable,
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

typedef struct {
    uint32_t before, after; /* counts */
    StatementId first;      /* or NO_STATEMENT, which it is too unless the count rose */
} Increase;

/* If `was` is given, only a statement whose earlier self passes it is new. */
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

static Increase find_increase(RuleId rule, JudgedFunction *function, StatementTest *was) {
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

static Draft draft_about_increase(Judge *judge, RuleId rule, const JudgedFunction *function,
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

/* Where the instability that a statement inherits starts. */
static StatementId start_of_instability(const LoadedCode *code, StatementId statement) {
    const StatementId start = statement_facts(code, statement)->lost_at;
    return start == NO_STATEMENT ? statement : start;
}

/* The stable phis of the before side that have no later self of their type; the last of each type.
 */
static HandleVector find_changed_phis(const JudgedFunction *function) {
    const LoadedCode *before = &function->before, *after = &function->after;
    bool *kept = ARENA_ARRAY(function->arena, bool, before->listing.statement_count);
    for (StatementId i = 0; i < after->listing.statement_count; i++) {
        const StatementId old = function->partners[i];
        if (old != NO_STATEMENT)
            kept[old] =
                text_equal(statement_facts(after, i)->text, statement_facts(before, old)->text);
    }
    HandleVector phis = {0};
    Interner types = {0};
    for (StatementId old = before->listing.statement_count; old-- > 0;) {
        const Text type = statement_facts(before, old)->text;
        if (kept[old] || !type.length || !is_phi(before, old) || !is_stable(before, old))
            continue;
        if (interner_add(function->arena, &types, type) == phis.count)
            VECTOR_PUSH(function->arena, &phis, old);
    }
    return phis;
}

/* The optimizer splits a loop variable that turns into a union, so its phi may find no partner. It
 * was then a phi of one of the union's members. Sets the partner, and returns the new phi. */
static StatementId find_split_variable(JudgedFunction *function) {
    const LoadedCode *before = &function->before, *after = &function->after;
    const HandleVector changed = find_changed_phis(function);
    for (StatementId i = 0; i < after->listing.statement_count; i++) {
        if (function->partners[i] != NO_STATEMENT || !is_phi(after, i) || !is_unstable(after, i))
            continue;
        for (uint32_t j = 0; j < changed.count; j++) {
            const StatementId old = changed.items[j];
            const Text type = arena_copy_text(function->arena, statement_facts(before, old)->text);
            if (text_contains(statement_facts(after, i)->text, type.bytes)) {
                function->partners[i] = old;
                return i;
            }
        }
    }
    return NO_STATEMENT;
}

/* Whether a statement defines a value or variable that `user` reads. */
static bool feeds(const Listing *listing, StatementId statement, StatementId user) {
    const Line *line = &listing->lines[listing->statements[statement].line],
               *use = &listing->lines[listing->statements[user].line];
    for (uint32_t i = 0; i < line->token_count; i++) {
        const Token *definition = &listing->tokens[line->first_token + i];
        if (!definition->defines)
            continue;
        for (uint32_t j = 0; j < use->token_count; j++) {
            const Token *operand = &listing->tokens[use->first_token + j];
            if (operand->word == definition->word && !operand->defines)
                return true;
        }
    }
    return false;
}

/* By its type or, where the text gives no types, by its code. */
static bool assignment_changed(Judge *judge, const JudgedFunction *function,
                               StatementId statement) {
    const LoadedCode *before = &function->before, *after = &function->after;
    const StatementId old = function->partners[statement];
    if (old == NO_STATEMENT)
        return true;
    const Text type = statement_facts(after, statement)->text;
    if (type.length)
        return !text_equal(type, statement_facts(before, old)->text);
    const char *code = statement_quote(judge, &after->listing, statement);
    return strcmp(code, statement_quote(judge, &before->listing, old)) != 0;
}

/* A variable turns unstable where it is read, though each assignment is stable. The one to mend is
 * the assignment that changed. Returns it, or NO_STATEMENT. */
static StatementId find_changed_assignment(Judge *judge, const JudgedFunction *function,
                                           StatementId read) {
    const LoadedCode *after = &function->after;
    if (!function->partners || after->listing.statements[read].traits & (TRAIT_CALL | TRAIT_PHI))
        return NO_STATEMENT;
    StatementId changed = NO_STATEMENT;
    uint32_t assignments = 0;
    for (StatementId i = after->listing.statement_count; i-- > 0;) {
        if (!feeds(&after->listing, i, read))
            continue;
        assignments++;
        if (assignment_changed(judge, function, i))
            changed = i;
    }
    return assignments > 1 ? changed : NO_STATEMENT;
}

bool check_types(Judge *judge, RuleId rule, JudgedFunction *function) {
    const LoadedCode *before = &function->before, *after = &function->after;
    const StatementFacts *old = &before->annotations.returned, *new = &after->annotations.returned;
    const bool in_result = kind_is_stable(old->kind) && lattice_kind_is_unstable(new->kind);
    Increase increase = find_increase(rule, function, in_result ? NULL : is_stable);
    if (!in_result) {
        if (increase.first == NO_STATEMENT && increase.after > increase.before)
            increase.first = find_split_variable(function);
        if (increase.first == NO_STATEMENT)
            return true;
        old = statement_facts(before, function->partners[increase.first]);
        new = statement_facts(after, increase.first);
    }
    StatementId start = start_of_instability(after, increase.first);
    if (in_result && new->lost_at != NO_STATEMENT)
        start = new->lost_at;
    StatementId cause = NO_STATEMENT;
    if (start != NO_STATEMENT)
        cause = find_changed_assignment(judge, function, start);
    increase.first = cause == NO_STATEMENT ? start : cause;
    Draft draft = draft_about_increase(judge, rule, function, increase);
    draft.finding.before = text_brief(judge->arena, old->text);
    draft.finding.after = text_brief(judge->arena, new->text);
    if (cause != NO_STATEMENT) {
        draft_explain(judge, &draft,
                      "The assignment %s gives the variable a second type, which shows at %s.",
                      statement_cite(judge, &after->listing, cause),
                      statement_cite(judge, &after->listing, start));
        draft.magnitude += UINT32_MAX; /* the stage that knows the cause leads the others */
    } else if (start != NO_STATEMENT) {
        draft_explain(judge, &draft, "It starts at %s.",
                      statement_cite(judge, &after->listing, start));
    }
    draft_submit(judge, &draft, "The type of %s %s is now %s, was %s.",
                 in_result ? "the result of" : "a value in", BRIEF(judge, draft.finding.display),
                 draft.finding.after.bytes, draft.finding.before.bytes);
    return true;
}

static bool check_count(Judge *judge, RuleId rule, JudgedFunction *function, const char *what) {
    if (!function->pair->before.item)
        return true;
    const Increase increase = find_increase(rule, function, NULL);
    if (increase.first == NO_STATEMENT)
        return true;
    Draft draft = draft_about_increase(judge, rule, function, increase);
    draft_explain(judge, &draft, "The first new one is %s.",
                  statement_cite(judge, &function->after.listing, increase.first));
    draft_submit(judge, &draft, "%s has more %s: %u, was %u.", BRIEF(judge, draft.finding.display),
                 what, increase.after, increase.before);
    return true;
}

bool check_dispatch(Judge *judge, RuleId rule, JudgedFunction *function) {
    return check_count(judge, rule, function, "calls that are dispatched at run time");
}

bool check_boxes(Judge *judge, RuleId rule, JudgedFunction *function) {
    return check_count(judge, rule, function, "boxes for captured variables");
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
