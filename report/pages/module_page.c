/* module_page.c: one stage of one module, with its functions, cases and trends. */
#include "engine/base/recovery.h"
#include "report/pages/pages.h"
#include "report/panes/sizes.h"
#include "report/panes/trends.h"
#include "report/sides.h"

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

static bool is_listed(const SiteEntry *entry) {
    return entry->item.item->kind == ITEM_FUNCTION || entry_has_page(entry);
}

typedef struct {
    bool steps;
    bool metrics[METRIC_COUNT];
} Columns;

/* A column that would hold only zeros is left out. */
static Columns choose_columns(const ModuleWork *work) {
    Columns columns = {0};
    for (uint32_t i = 0; i < work->module->pair_count; i++) {
        const SiteEntry *entry = module_work_entry(work, i);
        if (entry->observed[SIDE_AFTER])
            columns.steps = true;
        for (int metric = 0; metric < METRIC_COUNT; metric++) {
            const Change change = change_of_metric(entry->pair, metric);
            if (change.before || change.after)
                columns.metrics[metric] = true;
        }
    }
    return columns;
}

/* They are counted as the verdict counts them. */
static void describe_findings(View *row, const FindingRefs *findings) {
    uint32_t counts[SEVERITY_COUNT] = {0}, open = 0;
    for (uint32_t i = 0; i < findings->count; i++) {
        const Finding *finding = findings->items[i];
        if (finding->accepted.length || finding->folded_under.length)
            continue;
        if (finding->since.length)
            open += finding->severity != SEVERITY_NOTE;
        else
            counts[finding->severity]++;
    }
    severities_describe(row, counts);
    if (open)
        view_number(row, "open", open);
}

static void describe_function(Page *page, const SiteEntry *entry, const Columns *columns) {
    View *row = view_item(page->view, "functions");
    page_describe_entry(page, row, entry);
    view_text(row, "diff_link", page_link_to_diff(page, entry));
    describe_findings(row, &entry->findings);
    if (columns->steps) {
        page_add_change(row, "cells", change_of_steps(entry));
        page_add_change(row, "cells", change_of_cycles(entry));
    }
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        if (columns->metrics[metric])
            page_add_change(row, "cells", change_of_metric(entry->pair, metric));
}

static void describe_functions(Page *page, const ModuleWork *work) {
    const Columns columns = choose_columns(work);
    if (columns.steps) {
        view_string(view_item(page->view, "columns"), "heading", "Steps");
        view_string(view_item(page->view, "columns"), "heading", "Cycles");
    }
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        if (columns.metrics[metric])
            view_string(view_item(page->view, "columns"), "heading", metric_headings[metric]);
    /* What differs comes first. */
    for (int differing = 1; differing >= 0; differing--) {
        for (uint32_t i = 0; i < work->module->pair_count; i++) {
            const SiteEntry *entry = module_work_entry(work, i);
            if (is_listed(entry) && entry_differs(page->site, entry) == differing)
                describe_function(page, entry, &columns);
        }
    }
}

static bool describe_trends(Page *page, const ModulePair *module, Error *error) {
    const Site *site = page->site;
    if (!site_has_trends(site))
        return true;
    Totals *totals = ARENA_ARRAY(&page->arena, Totals, site->chain.count);
    const TotalsScope scope = {module->module, module->stage};
    if (!store_load_totals(site->store, &site->chain, &scope, totals, error))
        return false;
    trend_add_total(page, "Instructions", totals, TOTAL_INSTRUCTIONS);
    trend_add_total(page, "Steps of its cases", totals, TOTAL_STEPS);
    trend_add_total(page, "Cycles of its cases", totals, TOTAL_CYCLES);
    return true;
}

static bool describe_files(Page *page, const ModulePair *module, Error *error) {
    const Snapshot *snapshot = page->site->comparison->after;
    const HandleVector *files = &site_module_parts(page->site, module)->files;
    for (uint32_t i = 0; i < files->count; i++) {
        const FileSummary *file = &snapshot->files[files->items[i]];
        SCOPED(buffer_release) Buffer path = {0};
        if (page->site->file_has_page[files->items[i]]) {
            if (!raw_page_write(page->site, module, file, error))
                return false;
            page_of_raw_text(file->path, &path);
        }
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
    /* The stages of one module are neighbours in the comparison. */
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
    const FileSummary *file = side_file_of_module(module);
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
    sizes_describe(&page, work);
    const HandleVector *runs = &site_module_parts(work->site, module)->runs;
    for (uint32_t i = 0; i < runs->count; i++)
        case_describe(&page, &comparison->runs.items[runs->items[i]]);
    if (!describe_trends(&page, module, error) || !describe_files(&page, module, error))
        return false;
    return page_write(&page, "module.html", error);
}

/* The base's remarks show only on a diff's page, and on the page of a removed function. */
static bool needs_base_remarks(const ModuleWork *work) {
    if (!work->module->before)
        return false;
    for (uint32_t i = 0; i < work->module->pair_count; i++) {
        const SiteEntry *entry = module_work_entry(work, i);
        if (entry->has_diff || !entry->pair->after.item)
            return true;
    }
    return false;
}

static bool load_work(ModuleWork *work, Arena *arena, Error *error) {
    const Site *site = work->site;
    const ModulePair *module = work->module;
    work->history = store_load_module_history(site->store, arena, &site->chain, module->module,
                                              module->stage, error);
    if (!work->history)
        return false;
    if (module->after && !snapshot_remarks(site->comparison->after, arena, module->after,
                                           &work->remarks[SIDE_AFTER], error))
        return false;
    if (!needs_base_remarks(work))
        return true;
    return snapshot_remarks(site->comparison->before, arena, module->before,
                            &work->remarks[SIDE_BEFORE], error);
}

static void module_work_release(ModuleWork *work) { sources_release(&work->sources); }

bool module_pages_write(const Site *site, const ModulePair *module, Error *error) {
    WORKING_ON_FILE(side_file_of_module(module)->path);
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(module_work_release)
    ModuleWork work = {.site = site, .module = module, .sources = {.site = site}};
    if (!load_work(&work, &arena, error))
        return false;
    if (!module_page_write(&work, error))
        return false;
    for (uint32_t i = 0; i < module->pair_count; i++) {
        const SiteEntry *entry = module_work_entry(&work, i);
        if (entry_has_page(entry) && !function_page_write(&work, entry, error))
            return false;
        if (entry->has_diff && !diff_page_write(&work, entry, error))
            return false;
        if (entry->made_from && !stages_page_write(&work, entry, error))
            return false;
    }
    return true;
}
