/* items.c: names, hashes and callees, which need no knowledge of the format. */
#include "engine/pipeline/items.h"

#include "engine/base/table.h"
#include "engine/listing/names.h"

/* The first symbol of a call, unless its arguments begin before any. */
static Text callee_of(const Listing *listing, const Statement *call) {
    const Line *line = &listing->lines[call->line];
    const Token *tokens = listing->tokens + line->first_token;
    for (uint32_t i = 0; i < line->token_count; i++) {
        const Word *word = &listing->words[tokens[i].word];
        if (word->word_class == WORD_SYMBOL && word->symbol.length)
            return word->symbol;
        if (i && !tokens[i].spaced && listing->words[tokens[i - 1].word].word_class == WORD_VALUE &&
            text_is(word->text, "("))
            break;
    }
    return TEXT("");
}

bool item_describe(Arena *arena, Unit *unit, uint32_t item, ItemSummary *summary, Listing *listing,
                   Error *error) {
    const UnitItem *found = &unit->items[item];
    *summary = (ItemSummary){.kind = found->kind,
                             .symbol = found->symbol,
                             .key = name_key(arena, found->symbol),
                             .display = name_display(arena, found->symbol),
                             .internal = found->internal,
                             .kernel = found->kernel};
    if (!unit->format->list(arena, unit, item, listing, &summary->metrics, error))
        return false;
    Interner callees = {0};
    for (StatementId i = 0; i < listing->statement_count; i++) {
        const Text callee = listing->statements[i].traits & TRAIT_CALL
                                ? callee_of(listing, &listing->statements[i])
                                : TEXT("");
        if (callee.length)
            interner_add(arena, &callees, callee);
    }
    summary->callees = callees.texts.items;
    summary->callee_count = callees.texts.count;
    summary->raw_line = listing->raw_line;
    if (listing->scope_count) {
        summary->source_file = listing->scopes[0].file;
        summary->source_line = listing->scopes[0].line;
    }
    return (!arena->failed && listing_hash(listing, &summary->hashes)) || error_memory(error);
}

void unit_describe(const Unit *unit, FileSummary *file) {
    file->format = text_of(unit->format->name);
    file->compiler = unit->compiler;
    file->target = unit->target;
    file->cpu = unit->cpu;
    file->opaque_count = unit->opaque_count;
}
