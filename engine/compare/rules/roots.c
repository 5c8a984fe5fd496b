/* roots.c: walks from a statement down the calls, and remembers the last line of the user's. */
#include "engine/compare/rules/roots.h"

/* Ends the walk in a recursion, too. */
enum { MOST_CALLS_FOLLOWED = 24 };

typedef struct {
    Judge *judge;
    Arena *arena;
    const ItemPair *pair;
    LoadedCode code;
    StatementId start;
} Walk;

/* Julia names its own files like a project's, so what counts is whether the source was archived.
 * Where none was, a function's own file passes for the user's. */
static bool source_is_own(const Walk *walk, Text file, bool *is_own) {
    KnownSourceState state;
    if (!source_find_state(walk->judge, walk->pair, file, &state))
        return false;
    *is_own = state == SOURCE_ARCHIVED;
    if (state == SOURCE_NONE_ARCHIVED)
        *is_own = !source_is_foreign(file) && text_equal(file, walk->pair->after.item->source_file);
    return true;
}

/* The innermost place of the statement that is the user's; or NULL. */
static bool find_own_place(const Walk *walk, const Place **own) {
    const Listing *listing = &walk->code.listing;
    bool is_own = false;
    *own = NULL;
    for (uint32_t at = listing->statements[walk->start].place; at != NO_PLACE && !is_own;
         at = listing->places[at].inlined_at) {
        const Place *place = &listing->places[at];
        if (place->line && !source_is_own(walk, listing->scopes[place->scope].file, &is_own))
            return false;
        *own = is_own ? place : NULL;
    }
    return true;
}

static void root_at_statement(const Walk *walk, const Place *own, bool is_first, Root *root) {
    Judge *judge = walk->judge;
    const Listing *listing = &walk->code.listing;
    const ItemSummary *item = walk->pair->after.item;
    const Place *place = own ? own : statement_place(listing, walk->start);
    *root = (Root){.strength = own ? ROOT_OWN : ROOT_FOREIGN,
                   .pair = walk->pair,
                   .statement = walk->start,
                   .file = arena_copy_text(judge->arena, place ? listing->scopes[place->scope].file
                                                               : item->source_file),
                   .line = place ? place->line : item->source_line};
    root->explanation = arena_format(
        judge->arena, "It starts at %s%s%s.", statement_cite(judge, listing, walk->start),
        is_first ? "" : " in ", is_first ? "" : BRIEF(judge, item->display));
}

static bool note_step(const Walk *walk, bool is_first, Root *root) {
    Judge *judge = walk->judge;
    const Declaration *declared = statement_facts(&walk->code, walk->start)->declared;
    const Place *own;
    bool declared_by_user = false;
    if (!find_own_place(walk, &own) ||
        (declared && !source_is_own(walk, declared->file, &declared_by_user)))
        return false;
    if (own || is_first || declared_by_user)
        root_at_statement(walk, own, is_first, root);
    if (!declared_by_user)
        return true;
    root->strength = ROOT_PROVEN;
    root->file = arena_copy_text(judge->arena, declared->file);
    root->line = declared->line;
    root->declared = text_brief(judge->arena, declared->text);
    root->explanation = arena_format(judge->arena, "It comes from %s.", root->declared.bytes);
    return true;
}

/* Goes on to the first callee of the statement whose result is unstable, if it has one. */
static bool enter_callee(Walk *walk, bool *entered) {
    const Listing *listing = &walk->code.listing;
    const Line *line = &listing->lines[listing->statements[walk->start].line];
    *entered = false;
    for (uint32_t i = line->first_token; i < line->first_token + line->token_count; i++) {
        const Word *word = &listing->words[listing->tokens[i].word];
        const ItemPair *callee = word->word_class == WORD_SYMBOL
                                     ? comparison_resolve(walk->judge->comparison, SIDE_AFTER,
                                                          walk->pair->after, word->symbol)
                                     : NULL;
        LoadedCode code;
        if (!callee || callee == walk->pair)
            continue;
        if (!code_load(walk->judge, walk->arena, SIDE_AFTER, callee->after, &code))
            return false;
        const StatementFacts *returned = &code.annotations.returned;
        *entered = lattice_kind_is_unstable(returned->kind) && returned->lost_at != NO_STATEMENT;
        if (*entered) {
            *walk = (Walk){walk->judge, walk->arena, callee, code, returned->lost_at};
            break;
        }
    }
    return true;
}

bool root_find(Judge *judge, const ItemPair *pair, const LoadedCode *code, StatementId start,
               Root *root) {
    SCOPED(arena_release) Arena arena = {0};
    Walk walk = {judge, &arena, pair, *code, start};
    bool entered = true;
    for (unsigned depth = 0; entered && depth < MOST_CALLS_FOLLOWED; depth++)
        if (!note_step(&walk, depth == 0, root) || !enter_callee(&walk, &entered))
            return false;
    return true;
}

uint64_t root_key(const Root *root) {
    const uint64_t module = hash_of(root->pair->after.file->module, 0);
    if (root->edit.count)
        return hash_of(root->edit.file, module + root->edit.line);
    return hash_of(root->line ? root->file : root->pair->after.item->key, module + root->line);
}
