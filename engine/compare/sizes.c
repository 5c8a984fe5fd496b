/* sizes.c: reads sizes off the metrics of a module's items. */
#include "engine/compare/sizes.h"

const ItemPair *sizes_whole_file(const Comparison *comparison, const ModulePair *module) {
    for (uint32_t i = module->pair_count; i-- > 0;) {
        const ItemPair *pair = &comparison->pairs.items[module->first_pair + i];
        if (text_is(pair_item(pair).item->symbol, WHOLE_FILE_ITEM))
            return pair;
    }
    return NULL;
}

SizeChange size_of(const ItemPair *pair, Text metric) {
    SizeChange change = {.name = metric};
    if (pair->before.item)
        metrics_find(&pair->before.item->metrics, metric, &change.before);
    if (pair->after.item)
        metrics_find(&pair->after.item->metrics, metric, &change.after);
    return change;
}

static int compare_changes(const void *left_item, const void *right_item) {
    const SizeChange *left = left_item, *right = right_item;
    if (size_growth(left) != size_growth(right))
        return size_growth(left) > size_growth(right) ? -1 : 1;
    if (left->after != right->after)
        return left->after > right->after ? -1 : 1;
    return text_compare(left->name, right->name);
}

SizeChanges sizes_of_sections(Arena *arena, const ItemPair *whole_file) {
    const ItemSummary *const sides[] = {whole_file->after.item, whole_file->before.item};
    SizeChanges changes = {0};
    Interner names = {0};
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        NamedMetric metric;
        for (uint32_t at = 0; sides[side] && metrics_next(&sides[side]->metrics, &at, &metric);) {
            SizeChange change = size_of(whole_file, metric.name);
            if (text_skip(&change.name, SECTION_METRIC_PREFIX) &&
                interner_add(arena, &names, change.name) == changes.count)
                VECTOR_PUSH(arena, &changes, change);
        }
    }
    VECTOR_SORT(&changes, compare_changes);
    return changes;
}

SizeChanges sizes_of_symbols(Arena *arena, const Comparison *comparison, const ModulePair *module) {
    SizeChanges changes = {0};
    for (uint32_t i = 0; i < module->pair_count; i++) {
        const ItemPair *pair = &comparison->pairs.items[module->first_pair + i];
        const ItemSummary *item = pair_item(pair).item;
        const SizeChange own = size_of(pair, text_of(metric_names[METRIC_BYTES]));
        const SizeChange cold = size_of(pair, TEXT(COLD_BYTES_METRIC));
        const SizeChange change = {.name = item->display,
                                   .before = pair->relocated ? 0 : own.before + cold.before,
                                   .after = own.after + cold.after,
                                   .pair = pair};
        if (size_growth(&change) && !text_is(item->symbol, WHOLE_FILE_ITEM))
            VECTOR_PUSH(arena, &changes, change);
    }
    VECTOR_SORT(&changes, compare_changes);
    return changes;
}
