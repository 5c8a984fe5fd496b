/* index_page.c: the verdict, the findings, what changed, and what was and was not checked. */
#include "engine/store/read.h"
#include "report/pages/pages.h"
#include "report/panes/findings.h"

enum {
    MOST_CHANGES = 300,
    MOST_CASES = 300,
    MOST_QUOTED = 30,
    MOST_TOOLCHAINS = 4,
    MOST_GAPS = 100
};

/* Notes go to a list of their own, but for one that graver findings are folded under. */
static bool describe_findings(Page *page, const FindingList *findings, const char *list,
                              const char *notes, Sources *sources, Error *error) {
    View *parent = NULL;
    uint32_t folded = 0, note_count = 0;
    for (uint32_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        const bool leads = i + 1 < findings->count && finding[1].folded_under.length &&
                           finding[1].severity != SEVERITY_NOTE;
        View *view;
        if (finding->folded_under.length && parent) {
            view = view_item(parent, "folded");
            view_count(parent, "folded_count", ++folded, "more finding");
        } else {
            const bool minor = finding->severity == SEVERITY_NOTE && !leads;
            note_count += minor;
            view = parent = view_item(page->view, minor ? notes : list);
            folded = 0;
        }
        finding_describe(page, view, finding);
        if (sources && i < MOST_QUOTED && !finding_quote_source(view, finding, sources, error))
            return false;
    }
    if (list != notes)
        view_count(page->view, "note_count", note_count, "note");
    return true;
}

/* Findings first, then real changes by how much the function grew or shrank. */
static int compare_changes(const void *left, const void *right) {
    const SiteEntry *entries[] = {*(const SiteEntry *const *)left,
                                  *(const SiteEntry *const *)right};
    static const int64_t ranks[] = {[STATUS_CHANGED] = 5,
                                    [STATUS_ADDED] = 4,
                                    [STATUS_REMOVED] = 3,
                                    [STATUS_FACTS] = 2,
                                    [STATUS_SAME] = 1};
    int64_t weights[2];
    for (int i = 0; i < 2; i++) {
        const Change size = change_of_metric(entries[i]->pair, METRIC_INSTRUCTIONS);
        const int64_t growth = size.after - size.before;
        weights[i] =
            ((ranks[entries[i]->pair->status] + (entries[i]->findings.count ? 8 : 0)) << 40) +
            (growth < 0 ? -growth : growth);
    }
    if (weights[0] != weights[1])
        return weights[0] < weights[1] ? 1 : -1;
    return (entries[0] > entries[1]) - (entries[0] < entries[1]);
}

static void describe_changes(Page *page) {
    const Site *site = page->site;
    VECTOR(const SiteEntry *) changes = {0};
    for (uint32_t i = 0; i < site->comparison->pairs.count; i++)
        if (entry_stands_out(site, &site->entries[i]))
            (void)VECTOR_PUSH(&page->arena, &changes, &site->entries[i]);
    VECTOR_SORT(&changes, compare_changes);
    for (uint32_t i = 0; i < changes.count && i < MOST_CHANGES; i++) {
        const SiteEntry *entry = changes.items[i];
        View *row = view_item(page->view, "changes");
        page_describe_entry(page, row, entry);
        if (entry->has_diff)
            view_text(row, "link", page_link_to_diff(page, entry));
        view_text(
            row, "module_link",
            page_link_to_module(page, entry->item.file->module, entry->item.file->stage.name));
        page_add_change(row, "cells", change_of_metric(entry->pair, METRIC_INSTRUCTIONS));
        page_add_change(row, "cells", change_of_steps(entry));
    }
    if (changes.count > MOST_CHANGES)
        view_number(page->view, "more_changes", changes.count - MOST_CHANGES);
}

static void describe_gap(Page *page, uint32_t *count, const char *kind, Text message, Text link) {
    if (++*count > MOST_GAPS) {
        view_number(page->view, "more_gaps", *count - MOST_GAPS);
        return;
    }
    View *view = view_item(page->view, "gaps");
    view_string(view, "kind", kind);
    view_text(view, "message", message);
    view_text(view, "link", link);
}

static void describe_cases(Page *page, uint32_t *gaps) {
    const Comparison *comparison = page->site->comparison;
    uint32_t told = 0;
    for (int differing = 1; differing >= 0; differing--) {
        for (uint32_t i = 0; i < comparison->runs.count; i++) {
            const RunPair *pair = &comparison->runs.items[i];
            const RunSummary *run = pair->after;
            if (!run || run_differs(page->site, pair) != differing)
                continue;
            if (told++ < MOST_CASES)
                case_describe(page, pair);
            if (run->outcome == OUTCOME_UNSUPPORTED)
                describe_gap(
                    page, gaps, "not run",
                    arena_format(&page->arena, "%.*s: %.*s", TEXT_FORMAT(run->case_name),
                                 TEXT_FORMAT(run->stale.length ? run->stale : run->message)),
                    page_link_to_case(page, pair));
        }
    }
    if (told > MOST_CASES)
        view_number(page->view, "more_cases", told - MOST_CASES);
}

static void describe_module(Page *page, const ModulePair *module, uint32_t *gaps) {
    View *row = view_item(page->view, "modules");
    const Text link = page_link_to_module(page, module->module, module->stage);
    view_text(row, "module", module->module);
    view_text(row, "stage", module->stage);
    view_text(row, "link", link);
    view_flag(row, "unreadable", module->unreadable);
    statuses_describe(row, module->functions);
    Change functions = {module->before, module->after}, size = functions;
    for (uint32_t i = 0; i < module->pair_count; i++) {
        const ItemPair *pair = &page->site->comparison->pairs.items[module->first_pair + i];
        if (pair_item(pair).item->kind != ITEM_FUNCTION)
            continue;
        functions.before += pair->before.item != NULL;
        functions.after += pair->after.item != NULL;
        size.before += change_of_metric(pair, METRIC_INSTRUCTIONS).before;
        size.after += change_of_metric(pair, METRIC_INSTRUCTIONS).after;
    }
    page_add_change(row, "cells", functions);
    page_add_change(row, "cells", size);
    if (module->no_functions && module->after)
        describe_gap(page, gaps, "no function found", module->after->path, link);
}

/* Adds each distinct text once to a list, and stops at a few. */
static void describe_distinct(Page *page, Interner *seen, const char *list, Text text) {
    const uint32_t count = seen->texts.count;
    if (text.length && count <= MOST_TOOLCHAINS && interner_add(&page->arena, seen, text) == count)
        view_text(view_item(page->view, list), "text", count < MOST_TOOLCHAINS ? text : TEXT("…"));
}

static void describe_files(Page *page, uint32_t *gaps) {
    const Snapshot *snapshot = page->site->verdict->after;
    Interner compilers = {0}, targets = {0}, flags = {0}, notes = {0};
    for (uint32_t i = 0; i < snapshot->file_count; i++) {
        const FileSummary *file = &snapshot->files[i];
        describe_distinct(page, &compilers, "compilers", file->compiler);
        describe_distinct(page, &targets, "targets",
                          file->cpu.length && file->target.length
                              ? arena_format(&page->arena, "%.*s (%.*s)", TEXT_FORMAT(file->target),
                                             TEXT_FORMAT(file->cpu))
                              : file->target);
        describe_distinct(page, &flags, "flags", file->flags);
        describe_distinct(page, &notes, "advice", file->note);
        if (file->problem.length)
            describe_gap(page, gaps, "unreadable", file->problem,
                         page_link_to_module(page, file->module, file->stage.name));
    }
}

static void describe_verdict(Page *page) {
    const Site *site = page->site;
    const Verdict *verdict = site->verdict;
    const Coverage *coverage = &verdict->coverage;
    View *view = page->view;
    view_text(view, "sentence", verdict->sentence);
    view_string(view, "mood", verdict_mood(verdict));
    view_text(view, "subject", site->commit.subject);
    view_text(view, "branch", site->commit.branch);
    view_text(view, "base_subject", site->base.subject);
    view_text(view, "base_reason", verdict->base_reason);
    view_flag(view, "only_changed", site->only_changed);
    statuses_describe(view, site->comparison->functions);
    for (uint32_t i = 0; i < site->comparison->toolchain.count; i++) {
        const ToolchainChange *change = &site->comparison->toolchain.items[i];
        View *item = view_item(view, "toolchain");
        view_string(item, "aspect", change->aspect);
        view_text(item, "before", change->before);
        view_text(item, "after", change->after);
        view_count(item, "modules", change->module_count, "module");
    }
    view_count(view, "module_count", coverage->modules, "module");
    view_count(view, "function_count", coverage->functions, "function");
    if (coverage->cases)
        view_count(view, "case_count", coverage->cases - coverage->cases_not_run, "case");
    view_number(view, "cases_compared", coverage->cases_compared);
    if (coverage->opaque_count)
        view_count(view, "opaque", coverage->opaque_count, "piece");
    uint32_t reached = 0;
    for (uint32_t i = 0; i < site->comparison->pairs.count; i++)
        reached += site->entries[i].observed[SIDE_AFTER] != NULL;
    view_count(view, "reached", reached, "function");
}

const char *verdict_mood(const Verdict *verdict) {
    if (verdict->counts[SEVERITY_ERROR])
        return "error";
    if (verdict->counts[SEVERITY_WARNING] || verdict->coverage.unreadable_files)
        return "warning";
    const bool open =
        verdict->open_counts[SEVERITY_ERROR] || verdict->open_counts[SEVERITY_WARNING];
    return verdict->before && !open ? "quiet" : "note";
}

static bool describe_index(Page *page, Sources *sources, Error *error) {
    const Site *site = page->site;
    const Verdict *verdict = site->verdict;
    ProblemList problems = {0};
    if (!store_load_problems(site->store, &page->arena, site->commit.id, &problems, error))
        return false;
    uint32_t gaps = 0;
    describe_verdict(page);
    describe_files(page, &gaps);
    for (uint32_t i = 0; i < problems.count; i++)
        describe_gap(page, &gaps, "problem", problems.items[i].message, TEXT(""));
    describe_changes(page);
    describe_cases(page, &gaps);
    for (uint32_t i = 0; i < site->comparison->modules.count; i++)
        describe_module(page, &site->comparison->modules.items[i], &gaps);
    const char *open = "open", *accepted = "accepted_findings";
    view_count(page->view, "accepted_count", verdict->accepted.count, "accepted finding");
    return describe_findings(page, &verdict->findings, "findings", "notes", sources, error) &&
           describe_findings(page, &verdict->open, open, open, NULL, error) &&
           describe_findings(page, &verdict->accepted, accepted, accepted, NULL, error) &&
           history_describe(page, false, error);
}

bool index_page_write(const Site *site, Error *error) {
    SCOPED(page_release) Page page = {0};
    Sources sources = {site};
    page_start(&page, site, TEXT(PAGE_INDEX), TEXT("Report"));
    const bool written =
        describe_index(&page, &sources, error) && page_write(&page, "index.html", error);
    sources_release(&sources);
    return written;
}
