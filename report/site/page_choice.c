/* page_choice.c: a report is as large as the project, and not as its dependencies. */
#include "report/site/page_choice.h"

#include "report/paths.h"

enum { MOST_RAW_LINES = 60000, HOT_PERCENT = 5 };

/* Only a build that irlens captured names the project's own sources by relative paths. */
static bool is_foreign(const SiteEntry *entry) {
    const Text source = entry->item.item->source_file;
    if (entry->item.file->captured)
        return source_is_foreign(source);
    return source_is_of_toolchain(source) || text_contains(source, "/.cargo/") ||
           (source_is_foreign(source) && text_starts_with(source, "library/"));
}

/* Whether some case spends much of its time in the function itself. */
static bool is_hot(const Site *site, const SiteEntry *entry) {
    const Observed *observed = entry->observed[SIDE_AFTER];
    for (uint32_t i = 0; observed && i < observed->visits.count; i++) {
        const Visit *visit = &observed->visits.items[i];
        const RunCosts *whole = &site->comparison->runs.items[visit->run].after->costs;
        if (visit->steps > whole->steps / (100 / HOT_PERCENT) ||
            visit->cycles > whole->estimate.cycles / (100 / HOT_PERCENT))
            return true;
    }
    return false;
}

static bool needs_page(const Site *site, const SiteEntry *entry) {
    if (entry->findings.count)
        return true;
    if (site->extent == EXTENT_CHANGED)
        return entry_stands_out(site, entry);
    if (site->extent == EXTENT_PROJECT && is_foreign(entry))
        return entry_stands_out(site, entry) || is_hot(site, entry);
    return entry->item.item->kind == ITEM_FUNCTION || entry_differs(site, entry);
}

static bool needs_diff_page(const ItemPair *pair) {
    const ItemSummary *before = pair->before.item, *after = pair->after.item;
    if (!before || !after)
        return false;
    if (pair->status != STATUS_MOVED)
        return status_changes_code_or_facts(pair->status);
    /* A renamed function counts as moved even if no line of it differs. */
    return status_of_hashes(&before->hashes, &after->hashes) != STATUS_SAME;
}

static void choose_entry_pages(Arena *arena, const Site *site, SiteEntry *entry) {
    if (!needs_page(site, entry))
        return;
    /* Another item may have taken the name of one that was removed. */
    if (!entry->pair->after.item && site_entry(site, SIDE_AFTER, item_name(entry->item)))
        return;
    SCOPED(buffer_release) Buffer path = {0};
    page_of_function(item_name(entry->item), &path);
    entry->path = buffer_finish(&path, arena);
    entry->has_diff = needs_diff_page(entry->pair);
}

static bool is_short_enough_to_show(const FileSummary *file) {
    for (uint32_t i = 0; i < file->item_count; i++)
        if (file->items[i].raw_line > MOST_RAW_LINES)
            return false;
    return true;
}

/* A module has no page if it has functions, and none of them has one. */
static void choose_module_pages(Arena *arena, Site *site, uint32_t index) {
    const ModulePair *module = &site->comparison->modules.items[index];
    const ModuleParts *parts = &site->module_parts[index];
    bool has_function = false, has_page = false;
    for (uint32_t i = 0; i < module->pair_count; i++) {
        SiteEntry *entry = &site->entries[module->first_pair + i];
        choose_entry_pages(arena, site, entry);
        const bool is_function = entry->item.item->kind == ITEM_FUNCTION;
        has_function |= is_function;
        has_page |= entry_has_page(entry);
        site->functions_without_page += is_function && !entry_has_page(entry);
    }
    const bool is_wanted = !has_function || parts->runs.count || module->unreadable;
    site->module_has_page[index] = has_page || (is_wanted && site->extent != EXTENT_CHANGED);
}

void pages_choose(Arena *arena, Site *site) {
    const Comparison *comparison = site->comparison;
    site->module_has_page = ARENA_ARRAY(arena, bool, comparison->modules.count);
    site->file_has_page = ARENA_ARRAY(arena, bool, comparison->after->file_count);
    site->run_has_page = ARENA_ARRAY(arena, bool, comparison->runs.count);
    for (uint32_t i = 0; i < comparison->modules.count; i++)
        choose_module_pages(arena, site, i);
    for (uint32_t i = 0; i < comparison->runs.count; i++) {
        const RunPair *run = &comparison->runs.items[i];
        const bool stands_out = site->run_findings[i].count || run_differs(site, run);
        site->run_has_page[i] = run->after && (stands_out || site->extent != EXTENT_CHANGED);
    }
    for (uint32_t i = 0; i < comparison->after->file_count; i++)
        site->file_has_page[i] = is_short_enough_to_show(&comparison->after->files[i]);
}
