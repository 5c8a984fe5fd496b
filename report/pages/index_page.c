/* index_page.c: the verdict, the findings, what changed, and what was and was not checked. */
#include "engine/compare/run_pairs.h"
#include "engine/store/read.h"
#include "report/pages/pages.h"
#include "report/panes/findings.h"

enum { MOST_CASES = 15, MOST_QUOTED = 30, MOST_TOOLCHAINS = 4, MOST_GAPS = 100 };

/* Whether an error or a warning is folded under the finding at that index. */
static bool heads_graver_findings(const FindingList *findings, uint32_t index) {
    if (index + 1 == findings->count)
        return false;
    const Finding *next = &findings->items[index + 1];
    return next->folded_under.length && next->severity != SEVERITY_NOTE;
}

/* Adds the findings to the named list. If `notes` names another, notes go there and are counted.
 * With sources, the first findings quote their line. */
static bool describe_findings(Page *page, const FindingList *findings, const char *list,
                              const char *notes, Sources *sources, Error *error) {
    View *parent = NULL;
    uint32_t folded = 0, note_count = 0, instabilities = 0;
    for (uint32_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        View *view;
        if (notes && finding->severity == SEVERITY_NOTE &&
            finding_is_existing_instability(finding)) {
            view_count(page->view, "instabilities", ++instabilities, "root");
            continue;
        }
        if (finding->folded_under.length && parent) {
            view = view_item(parent, "folded");
            view_count(parent, "folded_count", ++folded, "more finding");
        } else {
            const bool minor =
                notes && finding->severity == SEVERITY_NOTE && !heads_graver_findings(findings, i);
            note_count += minor;
            view = view_item(page->view, minor ? notes : list);
            parent = view;
            folded = 0;
        }
        finding_describe(page, view, finding);
        if (!sources || i >= MOST_QUOTED)
            continue;
        if (!finding_quote_source(view, finding, sources, error))
            return false;
    }
    if (notes)
        view_count(page->view, "note_count", note_count, "note");
    return true;
}

/* Higher comes first: what has findings, then by status, then by how much it grew or shrank. */
static int64_t importance_of(const SiteEntry *entry) {
    enum { RANK_OF_FINDINGS = 8, RANK_SHIFT = 40 };
    static const int64_t ranks[STATUS_COUNT] = {[STATUS_CHANGED] = 5,
                                                [STATUS_ADDED] = 4,
                                                [STATUS_REMOVED] = 3,
                                                [STATUS_FACTS] = 2,
                                                [STATUS_SAME] = 1};
    int64_t rank = ranks[entry->pair->status];
    if (entry->findings.count)
        rank += RANK_OF_FINDINGS;
    const Change size = change_of_metric(entry->pair, METRIC_INSTRUCTIONS);
    return (rank << RANK_SHIFT) + GREATER(size.after, size.before) -
           LESSER(size.after, size.before);
}

static int compare_changes(const void *left, const void *right) {
    const SiteEntry *a = *(const SiteEntry *const *)left, *b = *(const SiteEntry *const *)right;
    const int64_t first = importance_of(a), second = importance_of(b);
    if (first != second)
        return first < second ? 1 : -1;
    return (a > b) - (a < b);
}

static void describe_changes(Page *page) {
    const Site *site = page->site;
    VECTOR(const SiteEntry *) changes = {0};
    for (uint32_t i = 0; i < site->comparison->pairs.count; i++)
        if (entry_stands_out(site, &site->entries[i]))
            VECTOR_PUSH(&page->arena, &changes, &site->entries[i]);
    VECTOR_SORT(&changes, compare_changes);
    for (uint32_t i = 0; i < changes.count; i++) {
        const SiteEntry *entry = changes.items[i];
        View *row = view_item(page->view, "changes");
        page_describe_entry(page, row, entry);
        if (entry->has_diff)
            view_text(row, "link", page_link_to_diff(page, entry));
        view_text(row, "module_link", page_link_to_file_module(page, entry->item.file));
        page_add_change(row, "cells", change_of_metric(entry->pair, METRIC_INSTRUCTIONS));
        page_add_change(row, "cells", change_of_steps(entry));
        page_add_change(row, "cells", change_of_cycles(entry));
    }
}

/* A gap is something that was not checked. */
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

static void describe_cases_not_compared(Page *page, uint32_t *gaps) {
    const Site *site = page->site;
    const Coverage *coverage = &site->verdict->coverage;
    for (uint32_t i = 0; i < coverage->notes.count; i++) {
        const CaseNote *note = &coverage->notes.items[i];
        const RunPair *pair = comparison_find_run(site->comparison, SIDE_AFTER, note->module,
                                                  note->stage, note->case_name);
        const bool was_run = pair && run_happened(pair->after);
        /* With no base, the verdict says of all cases that nothing was compared. */
        if (note->reference.length || (was_run && !site->verdict->before))
            continue;
        const Text message = arena_format(&page->arena, "%.*s (%.*s.%.*s): %.*s",
                                          TEXT_FORMAT(note->case_name), TEXT_FORMAT(note->module),
                                          TEXT_FORMAT(note->stage), TEXT_FORMAT(note->reason));
        const Text link = pair ? page_link_to_case(page, pair) : TEXT("");
        describe_gap(page, gaps, was_run ? "not compared" : "not run", message, link);
    }
}

static void describe_unchecked_code(Page *page, uint32_t *gaps) {
    const Verdict *verdict = page->site->verdict;
    for (uint32_t i = 0; i < verdict->after->passed_over.count; i++)
        describe_gap(page, gaps, "passed over", verdict->after->passed_over.items[i], TEXT(""));
    const Coverage *coverage = &verdict->coverage;
    for (uint32_t i = 0; coverage->cases && i < coverage->not_reached.count; i++) {
        const FunctionName name = coverage->not_reached.items[i];
        const SiteEntry *entry = site_entry(page->site, SIDE_AFTER, name);
        const Text display = page_short_name(page, entry ? entry->item.item->display : name.symbol);
        const Text message = arena_format(&page->arena, "%.*s (%.*s.%.*s)", TEXT_FORMAT(display),
                                          TEXT_FORMAT(name.module), TEXT_FORMAT(name.stage));
        describe_gap(page, gaps, "not reached", message,
                     page_link_to_statement(page, name, NO_STATEMENT));
    }
}

static void describe_cases(Page *page) {
    const uint32_t count = tests_describe(page, MOST_CASES);
    if (count > MOST_CASES)
        view_number(page->view, "more_cases", count - MOST_CASES);
}

static void describe_module(Page *page, const ModulePair *module, uint32_t *gaps) {
    View *row = view_item(page->view, "modules");
    const Text link = page_link_to_module(page, module->module, module->stage);
    view_text(row, "module", module->module);
    view_text(row, "stage", module->stage);
    view_text(row, "link", link);
    view_flag(row, "unreadable", module->unreadable);
    statuses_describe(row, module->functions);
    Change functions = {.has_before = module->before != NULL, .has_after = module->after != NULL};
    Change size = functions;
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
    if (!text.length || count > MOST_TOOLCHAINS)
        return;
    if (interner_add(&page->arena, seen, text) == count)
        view_text(view_item(page->view, list), "text", count < MOST_TOOLCHAINS ? text : TEXT("…"));
}

static Text target_of(Arena *arena, const FileSummary *file) {
    if (!file->cpu.length || !file->target.length)
        return file->target;
    return arena_format(arena, "%.*s (%.*s)", TEXT_FORMAT(file->target), TEXT_FORMAT(file->cpu));
}

static void describe_files(Page *page, uint32_t *gaps) {
    const Snapshot *snapshot = page->site->verdict->after;
    Interner compilers = {0}, targets = {0}, flags = {0}, notes = {0};
    for (uint32_t i = 0; i < snapshot->file_count; i++) {
        const FileSummary *file = &snapshot->files[i];
        describe_distinct(page, &compilers, "compilers", file->compiler);
        describe_distinct(page, &targets, "targets", target_of(&page->arena, file));
        describe_distinct(page, &flags, "flags", file->flags);
        describe_distinct(page, &notes, "advice", file->note);
        if (file->problem.length)
            describe_gap(page, gaps, "unreadable", file->problem,
                         page_link_to_file_module(page, file));
    }
}

static void describe_verdict(Page *page) {
    const Site *site = page->site;
    const Verdict *verdict = site->verdict;
    const Coverage *coverage = &verdict->coverage;
    View *view = page->view;
    view_quoting(view, "sentence", verdict->sentence);
    view_string(view, "mood", verdict_mood(verdict));
    view_text(view, "subject", site->commit.subject);
    view_text(view, "branch", site->commit.branch);
    view_text(view, "base_subject", site->base.subject);
    view_text(view, "base_reason", verdict->base_reason);
    view_flag(view, "only_changed", site->extent == EXTENT_CHANGED);
    if (site->extent == EXTENT_PROJECT && site->functions_without_page)
        view_count(view, "foreign", site->functions_without_page, "unchanged function");
    edits_describe_runs(page);
    statuses_describe(view, site->comparison->functions);
    toolchain_describe(view, site->comparison);
    upgrade_describe_totals(page);
    view_count(view, "module_count", coverage->modules, "module");
    view_count(view, "function_count", coverage->functions, "function");
    if (coverage->cases)
        view_count(view, "case_count", coverage->cases - coverage->cases_not_run, "case");
    view_number(view, "cases_compared", coverage->cases_compared);
    const uint32_t changed = coverage->reached.count + coverage->not_reached.count;
    if (changed) {
        view_count(view, "changed_count", changed, "changed or added function");
        view_number(view, "changed_reached", coverage->reached.count);
        view_string(view, "reach_mood", coverage->not_reached.count ? "gap" : "");
    }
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

static bool describe_index(Page *page, Error *error) {
    const Site *site = page->site;
    const Verdict *verdict = site->verdict;
    const Snapshot *snapshot = site->comparison->after;
    uint32_t gaps = 0;
    describe_verdict(page);
    describe_files(page, &gaps);
    for (uint32_t i = 0; i < snapshot->problems.count; i++)
        describe_gap(page, &gaps, "problem", snapshot->problems.items[i].message, TEXT(""));
    describe_changes(page);
    describe_cases(page);
    describe_cases_not_compared(page, &gaps);
    describe_unchecked_code(page, &gaps);
    for (uint32_t i = 0; i < site->comparison->modules.count; i++)
        describe_module(page, &site->comparison->modules.items[i], &gaps);
    view_count(page->view, "accepted_count", verdict->accepted.count, "accepted finding");
    SCOPED(sources_release) Sources sources = {.site = site};
    if (!describe_findings(page, &verdict->findings, "findings", "notes", &sources, error))
        return false;
    if (!describe_findings(page, &verdict->open, "open", NULL, &sources, error))
        return false;
    if (!describe_findings(page, &verdict->accepted, "accepted_findings", NULL, NULL, error))
        return false;
    return history_describe(page, false, error);
}

bool index_page_write(const Site *site, Error *error) {
    SCOPED(page_release) Page page = {0};
    page_start(&page, site, TEXT(PAGE_INDEX), TEXT("Report"));
    if (!describe_index(&page, error))
        return false;
    return page_write(&page, "index.html", error);
}
