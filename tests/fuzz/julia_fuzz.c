/* julia_fuzz.c: any text is refused as Julia code, or else listed and classified. What follows a
 * form feed is then read as records about that code. */
#include <stdlib.h>

#include "engine/ingest/items.h"
#include "engine/ingest/records/supplement.h"
#include "engine/ingest/records/supplied_runs.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Whatever records say, the store must be able to read it back. */
static bool take_run(void *arena, const RunSummary *summary, const RunProfile *profile,
                     const Trace *trace, Error *error) {
    Buffer packed[3] = {{0}};
    run_summary_pack(summary, &packed[0]);
    run_profile_pack(profile, &packed[1]);
    trace_pack(trace, &packed[2]);
    if (!run_summary_unpack(arena, buffer_finish(&packed[0], arena), &(RunSummary){0}, error) ||
        !run_profile_unpack(arena, buffer_finish(&packed[1], arena), &(RunProfile){0}, error) ||
        !trace_unpack(arena, buffer_finish(&packed[2], arena), &(Trace){0}, error))
        abort();
    return true;
}

static void use_unit(Arena *arena, Unit *unit, Text records) {
    const CommitFile file = {TEXT("x.jlir"), .module = TEXT("x"),
                             .stage = stage_make(TEXT("jlir"))};
    RecordSubject subject = {arena, &file, unit};
    ProblemList problems = {0};
    Supplement supplement = {0};
    Error error;
    const RecordReader start = {&subject, &file, arena, &problems, &error};
    RecordReader code = start, runs = start;
    UnitAnalyses *analyses = unit_analyses_prepare(arena, unit, &error);
    if (!analyses)
        abort();
    supplement_read(&code, records, &supplement);
    if (!supplied_runs_read(&runs, records, &(RunTaker){take_run, arena}))
        abort();
    for (uint32_t item = 0; item < unit->item_count; item++) {
        ItemSummary summary;
        Listing listing;
        Annotations annotations;
        CodeHashes hashes;
        if (!item_describe(arena, unit, item, &summary, &listing, &error))
            abort();
        if (!unit_analyses_annotate(arena, analyses, item, &listing, &annotations, &summary.metrics,
                                    &error))
            abort();
        supplement_apply(arena, &supplement, item, &summary, &listing, &annotations);
        listing_hash(&listing, &hashes);
        if (status_of_hashes(&summary.hashes, &hashes) != STATUS_SAME)
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SCOPED(arena_release) Arena arena = {0};
    Error error;
    const Text all = {(const char *)data, size};
    const Text code = arena_copy_text(&arena, text_slice(all, 0, text_find(all, "\f")));
    const Text records = arena_copy_text(&arena, text_from(all, code.length + 1));
    Unit unit = {.reader = reader_of_format(&julia_format)};
    if (!source_decode(&arena, "x.jlir", code, &unit.source, &error))
        return 0;
    if (unit.reader->read(&arena, &unit, &error))
        use_unit(&arena, &unit, records);
    return 0;
}
