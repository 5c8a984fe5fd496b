/* stage_links.c: sorts the entries, so that the stages of one function are neighbours. */
#include "report/site/stage_links.h"

#include "engine/model/residual.h"

static int compare_module_and_key(ItemRef left, ItemRef right) {
    const int order = text_compare(left.file->module, right.file->module);
    if (order)
        return order;
    return text_compare(left.item->key, right.item->key);
}

static int compare_stages(const void *left, const void *right) {
    const ItemRef a = (*(SiteEntry *const *)left)->item, b = (*(SiteEntry *const *)right)->item;
    int order = compare_module_and_key(a, b);
    if (!order)
        order = stage_compare(&a.file->stage, &b.file->stage);
    if (!order)
        order = text_compare(a.item->symbol, b.item->symbol);
    return order;
}

static bool repeats_a_stage(SiteEntry *const *sorted, uint32_t count) {
    for (uint32_t i = 1; i < count; i++)
        if (text_equal(sorted[i]->item.file->stage.name, sorted[i - 1]->item.file->stage.name))
            return true;
    return false;
}

/* A residual was made from the stage that its name starts with, and any other stage from the last
 * one before it that is no residual. */
static const SiteEntry *find_origin(const SiteEntry *entry) {
    const Text name = entry->item.file->stage.name;
    const Text original = text_slice(name, 0, text_find(name, RESIDUAL_STAGE_INFIX));
    const SiteEntry *origin = NULL;
    for (const SiteEntry *earlier = entry->first_stage; earlier != entry;
         earlier = earlier->next_stage) {
        const FileSummary *file = earlier->item.file;
        if (entry->item.file->derived ? text_equal(file->stage.name, original) : !file->derived)
            origin = earlier;
    }
    return origin;
}

/* Chains entries of one module and key. Where a stage has several, as of one generic function,
 * only equal symbols belong together. */
static void chain_stages(Arena *arena, SiteEntry **entries, uint32_t count) {
    const bool by_symbol = repeats_a_stage(entries, count);
    Interner symbols = {0};
    SiteEntry **last = ARENA_ARRAY(arena, SiteEntry *, count); /* by chain */
    for (uint32_t i = 0; i < count; i++) {
        SiteEntry *entry = entries[i];
        uint32_t chain = 0;
        if (by_symbol)
            chain = interner_add(arena, &symbols, entry->item.item->symbol);
        if (last[chain]) {
            entry->first_stage = last[chain]->first_stage;
            last[chain]->next_stage = entry;
            entry->made_from = find_origin(entry);
        } else {
            entry->first_stage = entry;
        }
        last[chain] = entry;
    }
}

void stage_links_make(Arena *arena, Site *site) {
    SiteEntry **sorted = ARENA_ARRAY(arena, SiteEntry *, site->comparison->pairs.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < site->comparison->pairs.count; i++)
        if (entry_has_page(&site->entries[i]) && site->entries[i].pair->after.item)
            sorted[count++] = &site->entries[i];
    array_sort(sorted, count, sizeof *sorted, compare_stages);
    for (uint32_t start = 0, end = 0; start < count; start = end) {
        while (end < count && compare_module_and_key(sorted[start]->item, sorted[end]->item) == 0)
            end++;
        chain_stages(arena, sorted + start, end - start);
    }
}
