/* formats_fuzz.c: any text, as any of the assembly-like formats, is refused, or else listed,
 * printed, stored and analysed. Content decides the format, so any sample is a seed. */
#include <stdlib.h>

#include "engine/formats/analyses.h"
#include "engine/listing/encoding.h"
#include "engine/listing/print.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void expect_round_trip(Arena *arena, const Listing *listing) {
    Buffer buffers[LISTING_PART_COUNT] = {0};
    Text parts[LISTING_PART_COUNT];
    listing_pack(listing, buffers);
    for (int i = 0; i < LISTING_PART_COUNT; i++)
        parts[i] = buffer_finish(&buffers[i], arena);
    Listing copy;
    CodeHashes before, after;
    Error error;
    if (!listing_unpack(arena, parts, &copy, &error))
        abort();
    listing_hash(listing, &before);
    listing_hash(&copy, &after);
    if (status_of_hashes(&before, &after) != STATUS_SAME)
        abort();
}

static void use_item(Arena *arena, Unit *unit, UnitAnalyses *analyses, uint32_t item) {
    Listing listing;
    Metrics metrics = {0};
    Annotations annotations;
    Printer printer;
    Buffer out = {0};
    Error error;
    if (!unit->reader->list(arena, unit, item, &listing, &metrics, &error))
        return;
    if (unit->items[item].kind == ITEM_FUNCTION && !listing.block_count)
        abort();
    expect_round_trip(arena, &listing);
    printer_start(arena, &listing, &cleanup_defaults, SPELLING_CLEANED, &printer);
    printer_add_listing(&printer, &out);
    buffer_release(&out);
    if (analyses)
        (void)unit_analyses_annotate(arena, analyses, item, &listing, &annotations, &metrics,
                                     &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Unit unit;
    Error error;
    const Text content = arena_copy_text(&arena, (Text){(const char *)data, size});
    /* Bitcode would start a program. */
    if (!text_starts_with(content, "BC") && !text_starts_with(content, "\xde\xc0") &&
        unit_read(&arena, "fuzz.s", content, &unit, &error)) {
        UnitAnalyses *analyses = unit_analyses_prepare(&arena, &unit, &error);
        for (uint32_t item = 0; item < unit.item_count; item++)
            use_item(&arena, &unit, analyses, item);
    }
    arena_release(&arena);
    return 0;
}
