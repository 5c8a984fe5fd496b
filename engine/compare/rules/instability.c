/* instability.c: the rules type-unstable, dispatch-up and box-new. Each draft is traced to its
 * root here, and root_groups.c then folds those of one root. */
#include "engine/compare/rules/roots.h"
#include "engine/listing/displays.h"

static bool kind_is_stable(uint8_t kind) {
    return kind == LATTICE_CONST || kind == LATTICE_PARTIAL || kind == LATTICE_CONCRETE;
}

static bool is_stable(const LoadedCode *code, StatementId statement) {
    return kind_is_stable(statement_facts(code, statement)->kind);
}

static bool is_phi(const LoadedCode *code, StatementId statement) {
    return code->listing.statements[statement].traits & TRAIT_PHI;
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
        if (function->partners[i] != NO_STATEMENT || !is_phi(after, i) ||
            !statement_is_unstable(after, i))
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

/* Looks in the root's function for what the commit did to bring it about. */
static bool blame_change(Judge *judge, Root *root) {
    SCOPED(arena_release) Arena arena = {0};
    JudgedFunction function = {.arena = &arena, .pair = root->pair};
    if (root->declared.length)
        return true;
    if (!function_load(judge, &function))
        return false;
    if (function.before.item.item)
        function_find_partners(&function);
    const Listing *listing = &function.after.listing;
    const StatementId assignment = find_changed_assignment(judge, &function, root->statement);
    if (assignment != NO_STATEMENT) {
        root->explanation = arena_format(
            judge->arena, "The assignment %s gives the variable a second type, which shows at %s.",
            statement_cite(judge, listing, assignment),
            statement_cite(judge, listing, root->statement));
        root->statement = assignment;
        const Place *place = statement_place(listing, assignment);
        root->line = place && place->inlined_at == NO_PLACE ? place->line : root->line;
    }
    EditedLine edit = {0};
    if (root->strength == ROOT_OWN && !function_find_edit(judge, root->pair, root->line, &edit))
        return false;
    if (!edit.count)
        return true;
    root->strength = ROOT_PROVEN;
    root->edit = edit;
    if (edit.count == 1) {
        root->file = edit.file;
        root->line = edit.line;
    }
    return true;
}

static bool draft_trace(Judge *judge, Draft *draft, const JudgedFunction *function,
                        StatementId start) {
    if (start == NO_STATEMENT)
        return true;
    draft->root = ARENA_NEW(judge->arena, Root);
    return root_find(judge, function->pair, &function->after, start, draft->root) &&
           blame_change(judge, draft->root);
}

static void explain_new_arguments(Judge *judge, const ItemPair *pair, Draft *draft) {
    const Text was = pair->before.item->display, is = pair->after.item->display;
    if (pair->renamed && text_equal(display_split(was).stem, display_split(is).stem))
        draft_explain(judge, draft, "It was `%s`.", display_contrast(judge->arena, was, is).bytes);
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
    increase.first = start_of_instability(after, increase.first);
    if (in_result && new->lost_at != NO_STATEMENT)
        increase.first = new->lost_at;
    Draft draft = draft_about_increase(judge, rule, function, increase);
    draft.finding.before = display_contrast(judge->arena, old->text, new->text);
    draft.finding.after = display_contrast(judge->arena, new->text, old->text);
    if (!draft_trace(judge, &draft, function, increase.first))
        return false;
    explain_new_arguments(judge, function->pair, &draft);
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
    if (!draft_trace(judge, &draft, function,
                     start_of_instability(&function->after, increase.first)))
        return false;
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
