/* formats.c: reading code in tests of the formats. */
#include "tests/support/formats.h"

#include "engine/listing/names.h"

bool code_try(Arena *arena, const char *path, const char *text, Code *code, Error *error) {
    if (!unit_read(arena, path, text_of(text), &code->unit, error))
        return false;
    code->count = code->unit.item_count;
    code->items = ARENA_ARRAY(arena, Listed, code->count);
    assert_non_null(code->items);
    for (uint32_t i = 0; i < code->count; i++) {
        Listed *listed = &code->items[i];
        listed->item = code->unit.items[i];
        listed->key = name_key(arena, listed->item.symbol);
        if (!code->unit.reader->list(arena, &code->unit, i, &listed->listing, &listed->metrics,
                                     error))
            return false;
        listing_hash(&listed->listing, &listed->hashes);
    }
    return true;
}

Code code_of(const char *path, const char *text) {
    Code code;
    Error error;
    assert_succeeds(code_try(test_arena(), path, text, &code, &error), &error);
    return code;
}

Code code_of_file(const char *path) { return code_of(path, test_read(path)); }

const Listed *code_item(const Code *code, const char *name) {
    for (uint32_t i = 0; i < code->count; i++) {
        const Text symbol = code->items[i].item.symbol;
        if (text_is(symbol, name) || text_is(name_base(test_arena(), symbol), name))
            return &code->items[i];
    }
    fail_msg("no item is named %s", name);
    return NULL;
}

static Status best_status(const Listed *item, const Code *other) {
    Status best = STATUS_CHANGED;
    for (uint32_t i = 0; i < other->count; i++) {
        const Status status = status_of_hashes(&item->hashes, &other->items[i].hashes);
        if (text_equal(item->key, other->items[i].key) && status < best)
            best = status;
    }
    return best;
}

Difference code_compare(const Code *before, const Code *after) {
    Difference difference = {before->count == after->count ? STATUS_SAME : STATUS_CHANGED};
    for (uint32_t i = 0; i < before->count; i++) {
        const Status status = best_status(&before->items[i], after);
        difference.worst = status > difference.worst ? status : difference.worst;
        if (status == STATUS_CHANGED && before->items[i].item.kind == ITEM_FUNCTION) {
            difference.changed_functions++;
            difference.changed = before->items[i].item.symbol;
        }
    }
    return difference;
}

const char *listing_text(const Listing *listing, const CleanupOptions *options) {
    Printer printer;
    Buffer out = {0};
    printer_start(test_arena(), listing, options, SPELLING_CLEANED, &printer);
    printer_add_listing(&printer, &out);
    return buffer_finish(&out, test_arena()).bytes;
}

const char *listing_edges(const Listing *listing) {
    Buffer out = {0};
    for (BlockId block = 0; block < listing->block_count; block++) {
        const BlockSpan successors = listing_successors(listing, block);
        if (successors.count)
            buffer_format(&out, "%s%u", out.length ? " " : "", block);
        for (uint32_t i = 0; i < successors.count; i++)
            buffer_format(&out, "%c%u", i ? ',' : '>', successors.ids[i]);
    }
    return buffer_finish(&out, test_arena()).bytes;
}
