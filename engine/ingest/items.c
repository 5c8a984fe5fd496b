/* items.c: names, hashes and callees, which need no knowledge of the format. */
#include "engine/ingest/items.h"

#include "engine/base/table.h"
#include "engine/listing/names.h"

static bool is_intrinsic(Text symbol) { return text_starts_with(symbol, "llvm."); }

static void find_references(Arena *arena, const Listing *listing, ItemSummary *summary) {
    Interner symbols = {0};
    for (StatementId i = 0; i < listing->statement_count; i++) {
        const Text callee = listing_callee(listing, i);
        if (callee.length)
            interner_add(arena, &symbols, callee);
    }
    summary->callee_count = symbols.texts.count;
    for (uint32_t i = 0; i < listing->word_count; i++) {
        const Text symbol = listing->words[i].symbol;
        if (symbol.length && !text_equal(symbol, summary->symbol) && !is_intrinsic(symbol))
            interner_add(arena, &symbols, symbol);
    }
    summary->callees = symbols.texts.items;
    summary->mention_count = symbols.texts.count - summary->callee_count;
    if (summary->mention_count)
        summary->mentions = summary->callees + summary->callee_count;
}

bool item_describe(Arena *arena, Unit *unit, uint32_t item, ItemSummary *summary, Listing *listing,
                   Error *error) {
    const UnitItem *found = &unit->items[item];
    *summary = (ItemSummary){.kind = found->kind,
                             .symbol = found->symbol,
                             .key = found->key.length ? found->key : name_key(arena, found->symbol),
                             .display = name_display(arena, found->symbol),
                             .internal = found->internal,
                             .kernel = found->kernel};
    if (!unit->reader->list(arena, unit, item, listing, &summary->metrics, error))
        return false;
    find_references(arena, listing, summary);
    summary->raw_line = listing->raw_line;
    if (listing->scope_count) {
        summary->source_file = listing->scopes[0].file;
        summary->source_line = listing->scopes[0].line;
    }
    listing_hash(listing, &summary->hashes);
    return true;
}

void unit_describe(const Unit *unit, FileSummary *file) {
    file->stage.format = unit->reader->format;
    file->compiler = unit->compiler;
    file->target = unit->target;
    file->cpu = unit->cpu;
    file->note = unit->note;
    file->opaque_count = unit->opaque_count;
}
