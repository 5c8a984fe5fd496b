/* analyses_fuzz.c: whatever a reader accepts, valid code or not, can be analysed, and its
 * annotations survive their blob. The input is also tried as a damaged blob. */
#include <stdlib.h>

#include "engine/formats/analyses.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void analyze(Arena *arena, Unit *unit) {
    Error error;
    UnitAnalyses *facts = unit_analyses_prepare(arena, unit, &error);
    for (uint32_t item = 0; facts && item < unit->item_count; item++) {
        Listing listing;
        Metrics metrics = {0};
        Annotations annotations;
        Buffer blob = {0};
        if (!unit->reader->list(arena, unit, item, &listing, &metrics, &error))
            continue;
        if (!unit_analyses_annotate(arena, facts, item, &listing, &annotations, &metrics, &error))
            abort();
        annotations_pack(&annotations, &blob);
        if (!annotations_unpack(arena, buffer_text(&blob), &annotations, &error))
            abort();
        buffer_release(&blob);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Error error;
    Unit unit;
    Annotations annotations;
    const Text text = arena_copy_text(&arena, (Text){(const char *)data, size});
    annotations_unpack(&arena, text, &annotations, &error);
    /* Bitcode would start another program. */
    if (!text_starts_with(text, "BC") && unit_read(&arena, "input.ll", text, &unit, &error))
        analyze(&arena, &unit);
    arena_release(&arena);
    return 0;
}
