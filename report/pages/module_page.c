/* module_page.c: one stage of one module: its functions with their figures, its cases and trends.
 */
#include "report/pages/pages.h"
#include "report/panes/trends.h"

void statuses_describe(View *view, const uint32_t counts[STATUS_COUNT]) {
    static const Status order[] = {STATUS_CHANGED, STATUS_ADDED, STATUS_REMOVED,
                                   STATUS_FACTS,   STATUS_MOVED, STATUS_SAME};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (!counts[order[i]])
            continue;
        View *chip = view_item(view, "statuses");
        view_string(chip, "status", status_names[order[i]]);
        view_number(chip, "count", counts[order[i]]);
    }
}

static const SiteEntry *entry_at(const ModuleWork *work, uint32_t index) {
    return &work->site->entries[work->module->first_pair + index];
}

static bool is_listed(const SiteEntry *entry) {
    return entry->item.item->kind == ITEM_FUNCTION || entry->path.length;
}

/* A column that would hold only zeros is left out. */
static uint64_t choose_columns(const ModuleWork *work, bool *ran) {
    uint64_t columns = 0;
    for (uint32_t i = 0; i < work->module->pair_count; i++) {
        const SiteEntry *entry = entry_at(work, i);
        *ran |= entry->observed[SIDE_AFTER] != NULL;
        for (int metric = 0; metric < METRIC_COUNT; metric++) {
            const Change change = change_of_metric(entry->pair, metric);
            columns |= (uint64_t)(change.before || change.after) << metric;
        }
    }
    return columns;
}

static void describe_functions(Page *page, const ModuleWork *work) {
    bool ran = false;
    const uint64_t columns = choose_columns(work, &ran);
    if (ran)
        view_string(view_item(page->view, "columns"), "heading", "Steps");
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        if (columns >> metric & 1)
            view_string(view_item(page->view, "columns"), "heading", metric_headings[metric]);
    /* What differs comes first. */
    for (int differing = 1; differing >= 0; differing--) {
        for (uint32_t i = 0; i < work->module->pair_count; i++) {
            const SiteEntry *entry = entry_at(work, i);
            if (!is_listed(entry) || entry_differs(page->site, entry) != differing)
                continue;
            View *row = view_item(page->view, "functions");
            page_describe_entry(page, row, entry);
            view_text(row, "diff_link", page_link_to_diff(page, entry));
            uint32_t counts[SEVERITY_COUNT] = {0};
            for (uint32_t j = 0; j < entry->findings.count; j++)
                counts[entry->findings.items[j]->severity] +=
                    !entry->findings.items[j]->accepted.length;
            severities_describe(row, counts);
            if (ran)
                page_add_change(row, "cells", change_of_steps(entry));
            for (int metric = 0; metric < METRIC_COUNT; metric++)
                if (columns >> metric & 1)
                    page_add_change(row, "cells", change_of_metric(entry->pair, metric));
        }
    }
}

static void describe_trends(Page *page, const ModuleWork *work) {
    const Totals *totals = module_history_totals(work->history);
    ChartPoint *sizes = trend_points(page), *steps = trend_points(page);
    if (!sizes || !steps)
        return;
    for (uint32_t i = 0; i < page->site->chain.count; i++) {
        sizes[i] = (ChartPoint){sizes[i].commit, (uint64_t)totals[i].instructions, totals[i].files};
        steps[i] = (ChartPoint){steps[i].commit, totals[i].steps, totals[i].cases};
    }
    trend_add(page, "Instructions", sizes, false);
    trend_add(page, "Steps of its cases", steps, false);
}

static bool is_of_module(const ModulePair *module, Text name, Text stage) {
    return text_equal(module->module, name) && text_equal(module->stage, stage);
}

static bool describe_files(Page *page, const ModulePair *module, Error *error) {
    const Snapshot *snapshot = page->site->comparison->after;
    for (uint32_t i = 0; i < snapshot->file_count; i++) {
        const FileSummary *file = &snapshot->files[i];
        if (!is_of_module(module, file->module, file->stage.name))
            continue;
        const bool shown = page->site->file_has_page[i];
        if (shown && !raw_page_write(page->site, module, file, error))
            return false;
        SCOPED(buffer_release) Buffer path = {0};
        if (shown)
            page_of_raw_text(file->path, &path);
        View *view = view_item(page->view, "files");
        view_text(view, "name", file->path);
        view_text(view, "link", page_take_link(page, &path));
        view_text(view, "problem", file->problem);
        view_text(view, "note", file->note);
        if (file->opaque_count)
            view_count(view, "opaque", file->opaque_count, "piece");
    }
    return true;
}

static void describe_other_stages(Page *page, const ModulePair *module) {
    const Comparison *comparison = page->site->comparison;
    const ModulePair *other = module, *end = comparison->modules.items + comparison->modules.count;
    while (other > comparison->modules.items && text_equal(other[-1].module, module->module))
        other--;
    for (; other < end && text_equal(other->module, module->module); other++) {
        View *tab = view_item(page->view, "stages");
        view_text(tab, "stage", other->stage);
        view_text(tab, "link", page_link_to_module(page, other->module, other->stage));
        view_flag(tab, "current", other == module);
        if (other != module)
            view_flag(page->view, "staged", true);
    }
}

static bool module_page_write(const ModuleWork *work, Error *error) {
    const ModulePair *module = work->module;
    const Comparison *comparison = work->site->comparison;
    const FileSummary *file = module->after ? module->after : module->before;
    SCOPED(page_release) Page page = {0};
    SCOPED(buffer_release) Buffer path = {0};
    page_of_module(module->module, module->stage, &path);
    page_start(&page, work->site, buffer_text(&path), module->module);
    view_text(page.view, "name", module->module);
    view_flag(page.view, "removed", !module->after);
    view_flag(page.view, "no_functions", module->no_functions);
    view_text(page.view, "compiler", file->compiler);
    view_text(page.view, "target", file->target);
    view_text(page.view, "cpu", file->cpu);
    view_text(page.view, "flags", file->flags);
    statuses_describe(page.view, module->functions);
    describe_other_stages(&page, module);
    describe_functions(&page, work);
    describe_trends(&page, work);
    for (uint32_t i = 0; i < comparison->runs.count; i++) {
        const RunPair *run = &comparison->runs.items[i];
        if (run->after && is_of_module(module, run->after->module, run->after->stage))
            case_describe(&page, run);
    }
    return describe_files(&page, module, error) && page_write(&page, "module.html", error);
}

static bool load_work(ModuleWork *work, Arena *arena, Error *error) {
    const Site *site = work->site;
    const ModulePair *module = work->module;
    bool compared = false;
    for (uint32_t i = 0; i < module->pair_count; i++)
        compared |= entry_at(work, i)->has_diff || !entry_at(work, i)->pair->after.item;
    work->history = store_load_module_history(site->store, arena, &site->chain, module->module,
                                              module->stage, error);
    return work->history &&
           (!module->after || snapshot_remarks(site->comparison->after, arena, module->after,
                                               &work->remarks[SIDE_AFTER], error)) &&
           (!module->before || !compared ||
            snapshot_remarks(site->comparison->before, arena, module->before,
                             &work->remarks[SIDE_BEFORE], error));
}

bool module_pages_write(const Site *site, const ModulePair *module, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    ModuleWork work = {site, module, {site}};
    bool written = load_work(&work, &arena, error) && module_page_write(&work, error);
    for (uint32_t i = 0; written && i < module->pair_count; i++) {
        const SiteEntry *entry = entry_at(&work, i);
        written = (!entry->path.length || function_page_write(&work, entry, error)) &&
                  (!entry->has_diff || diff_page_write(&work, entry, error)) &&
                  (!entry->next_stage || stages_page_write(&work, entry, error));
    }
    sources_release(&work.sources);
    arena_release(&arena);
    return written;
}
