/* diff_json.c: a comparison as JSON. */
#include "report/diff_json.h"

#include "engine/base/recovery.h"
#include "engine/compare/sizes.h"
#include "report/sides.h"

static void put_unreadable(JsonWriter *json, const Snapshot *snapshot, const char *side) {
    for (uint32_t i = 0; i < snapshot->file_count; i++) {
        if (snapshot->files[i].problem.length == 0)
            continue;
        json_open_object(json, NULL);
        json_put_string(json, "side", side);
        json_put_text(json, "path", snapshot->files[i].path);
        json_put_text(json, "message", snapshot->files[i].problem);
        json_close_object(json);
    }
}

static void put_size_changes(JsonWriter *json, const char *key, SizeChanges changes) {
    json_open_array(json, key);
    for (uint32_t i = 0; i < changes.count; i++) {
        const SizeChange *change = &changes.items[i];
        if (!size_growth(change))
            continue;
        json_open_object(json, NULL);
        json_put_text(json, "name",
                      change->pair ? pair_item(change->pair).item->symbol : change->name);
        json_put_unsigned(json, "before", (uint64_t)change->before);
        json_put_unsigned(json, "after", (uint64_t)change->after);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_sizes(JsonWriter *json, const Comparison *comparison) {
    json_open_array(json, "sizes");
    for (uint32_t i = 0; i < comparison->modules.count; i++) {
        const ModulePair *module = &comparison->modules.items[i];
        const ItemPair *file = sizes_whole_file(comparison, module);
        if (!file || !file->before.item || !file->after.item)
            continue;
        SCOPED(arena_release) Arena arena = {0};
        const SizeChange total = size_of(file, text_of(metric_names[METRIC_BYTES]));
        json_open_object(json, NULL);
        json_put_text(json, "path", file->after.file->path);
        json_put_unsigned(json, "before", (uint64_t)total.before);
        json_put_unsigned(json, "after", (uint64_t)total.after);
        put_size_changes(json, "sections", sizes_of_sections(&arena, file));
        put_size_changes(json, "symbols", sizes_of_symbols(&arena, comparison, module));
        json_close_object(json);
    }
    json_close_array(json);
}

void diff_json_overview(JsonWriter *json, const Comparison *comparison) {
    json_open_object(json, "summary");
    for (Status status = 0; status < STATUS_COUNT; status++)
        json_put_unsigned(json, status_names[status], comparison->functions[status]);
    json_close_object(json);
    json_open_array(json, "toolchain");
    for (uint32_t i = 0; i < comparison->toolchain.count; i++) {
        const ToolchainChange *change = &comparison->toolchain.items[i];
        json_open_object(json, NULL);
        json_put_string(json, "aspect", change->aspect);
        json_put_text(json, "before", change->before);
        json_put_text(json, "after", change->after);
        json_put_unsigned(json, "modules", change->module_count);
        json_close_object(json);
    }
    json_close_array(json);
    json_open_array(json, "unreadable");
    if (comparison->before)
        put_unreadable(json, comparison->before, "before");
    put_unreadable(json, comparison->after, "after");
    json_close_array(json);
    json_open_array(json, "no_functions");
    for (uint32_t i = 0; i < comparison->modules.count; i++) {
        const ModulePair *module = &comparison->modules.items[i];
        if (module->no_functions)
            json_put_text(json, NULL, side_file_of_module(module)->path);
    }
    json_close_array(json);
    put_sizes(json, comparison);
}

void diff_json_pair(JsonWriter *json, const Comparison *comparison, const ItemPair *pair) {
    const ItemRef item = pair_item(pair);
    json_put_text(json, "name", item.item->symbol);
    json_put_string(json, "status", comparison->before ? status_names[pair->status] : NULL);
    json_put_text(json, "display", item.item->display);
    json_put_text(json, "module", item.file->module);
    json_put_text(json, "stage", item.file->stage.name);
    json_put_optional(json, "renamed_from", pair->renamed ? pair->before.item->symbol : TEXT(""));
    json_put_optional(json, "moved_from", pair->relocated ? pair->before.file->module : TEXT(""));
}

void diff_json_metrics(JsonWriter *json, const char *key, const ItemSummary *item) {
    if (!item) {
        json_put_null(json, key);
        return;
    }
    SCOPED(buffer_release) Buffer name = {0};
    NamedMetric metric;
    json_open_object(json, key);
    for (uint32_t position = 0; metrics_next(&item->metrics, &position, &metric);) {
        name.length = 0;
        buffer_add_printable(&name, metric.name);
        json_put_signed(json, buffer_string(&name), metric.value);
    }
    json_close_object(json);
}

bool diff_json_lists(const Comparison *comparison, const ItemPair *pair, ItemKind kind) {
    if (!comparison->before || pair->status == STATUS_SAME)
        return false;
    return pair_item(pair).item->kind == kind && !side_before_is_unknown(comparison, pair);
}

static void put_line(JsonWriter *json, const char *key, const Printer *printer, uint32_t line) {
    SCOPED(buffer_release) Buffer text = {0};
    if (line != NO_LINE)
        printer_add_line(printer, line, &text);
    json_put_optional(json, key, text_trim(buffer_text(&text)));
}

static bool put_lines(JsonWriter *json, const Comparison *comparison, const ItemPair *pair,
                      Error *error) {
    WORKING_ON_FILE(pair_item(pair).file->path);
    SCOPED(arena_release) Arena arena = {0};
    ListingDiff diff;
    if (!comparison_diff(comparison, &arena, pair, &diff, error))
        return false;
    json_put_unsigned(json, "lines_added", diff.lines_added);
    json_put_unsigned(json, "lines_removed", diff.lines_removed);
    json_put_unsigned(json, "blocks_moved", diff.blocks_moved);
    if (!pair->before.item || !pair->after.item) {
        json_put_null(json, "lines");
        return true;
    }
    const CleanupOptions *options = &comparison->after->settings.cleanup;
    Printer before, after;
    printer_start(&arena, &diff.before.listing, options, SPELLING_CLEANED, &before);
    printer_start(&arena, &diff.after.listing, options, SPELLING_CLEANED, &after);
    json_open_array(json, "lines");
    for (const DiffRow *row = diff.rows; row < diff.rows + diff.row_count; row++) {
        if (row->weight == WEIGHT_NONE)
            continue;
        json_open_object(json, NULL);
        put_line(json, "before", &before, row->before);
        put_line(json, "after", &after, row->after);
        json_close_object(json);
    }
    json_close_array(json);
    return true;
}

static bool put_items(JsonWriter *json, const char *key, const Comparison *comparison,
                      ItemKind kind, Error *error) {
    json_open_array(json, key);
    for (uint32_t i = 0; i < comparison->pairs.count; i++) {
        const ItemPair *pair = &comparison->pairs.items[i];
        if (!diff_json_lists(comparison, pair, kind))
            continue;
        json_open_object(json, NULL);
        diff_json_pair(json, comparison, pair);
        if (!put_lines(json, comparison, pair, error))
            return false;
        json_close_object(json);
    }
    json_close_array(json);
    return true;
}

bool diff_json_write(const Comparison *comparison, Buffer *out, Error *error) {
    JsonWriter json = {.out = out, .line_depth = 2};
    json_open_object(&json, NULL);
    diff_json_overview(&json, comparison);
    if (!put_items(&json, "functions", comparison, ITEM_FUNCTION, error))
        return false;
    if (!put_items(&json, "globals", comparison, ITEM_GLOBAL, error))
        return false;
    json_close_object(&json);
    buffer_add_byte(out, '\n');
    return true;
}
