/* sizes.c: a binary's bytes by section, the symbols that changed most, and their history. */
#include "report/panes/sizes.h"

#include "engine/compare/sizes.h"
#include "report/panes/trends.h"

enum { MOST_SYMBOLS = 10 }; /* of those that grew, and of those that shrank */

static View *add_row(Page *page, const char *list, const SizeChange *size, bool has_base) {
    View *row = view_item(page->view, list);
    view_text(row, "name", size->name);
    page_add_change(row, "cells",
                    (Change){.has_before = has_base,
                             .has_after = true,
                             .before = size->before,
                             .after = size->after});
    return row;
}

static void describe_symbols(Page *page, const ModuleWork *work) {
    const Comparison *comparison = page->site->comparison;
    const SizeChanges symbols = sizes_of_symbols(&page->arena, comparison, work->module);
    for (uint32_t i = 0; i < symbols.count; i++) {
        const SizeChange *symbol = &symbols.items[i];
        const uint32_t rank = size_growth(symbol) > 0 ? i : symbols.count - 1 - i;
        if (rank >= MOST_SYMBOLS)
            continue;
        View *row = add_row(page, "symbols", symbol, work->module->before != NULL);
        page_describe_entry(page, row,
                            &page->site->entries[symbol->pair - comparison->pairs.items]);
    }
}

static void describe_trend(Page *page, const FunctionPoint *history, const char *heading,
                           Text metric) {
    ChartPoint *points = trend_points(page);
    for (uint32_t i = 0; i < page->site->chain.count; i++) {
        int64_t bytes = 0;
        const bool is_known =
            history[i].metrics && metrics_find(history[i].metrics, metric, &bytes);
        trend_set(&points[i], is_known, (uint64_t)bytes);
    }
    trend_add(page, heading, points, false);
}

void sizes_describe(Page *page, const ModuleWork *work) {
    const ItemPair *file = sizes_whole_file(page->site->comparison, work->module);
    if (!file || !file->after.item)
        return;
    const bool has_base = file->before.item != NULL;
    const Text bytes = text_of(metric_names[METRIC_BYTES]);
    SizeChange total = size_of(file, bytes), on_disk = size_of(file, TEXT(FILE_BYTES_METRIC));
    total.name = TEXT("Loaded into memory");
    on_disk.name = TEXT("On disk, with symbols and debug info");
    add_row(page, "totals", &total, has_base);
    add_row(page, "totals", &on_disk, has_base);
    const SizeChanges sections = sizes_of_sections(&page->arena, file);
    for (uint32_t i = 0; i < sections.count; i++)
        add_row(page, "sections", &sections.items[i], has_base);
    describe_symbols(page, work);
    if (!site_has_trends(page->site))
        return;
    FunctionPoint *history = ARENA_ARRAY(&page->arena, FunctionPoint, page->site->chain.count);
    module_history_function(work->history, file->after.item, history);
    describe_trend(page, history, "Bytes", bytes);
    describe_trend(page, history, "Bytes of .text", TEXT(SECTION_METRIC_PREFIX ".text"));
}
