/* function_page.c: a function's three tabs: its code with source and graph, its diff, and its code
 * beside that of the stage before. A further panel is one more describe_ function here and one more
 * section in function.html. */
#include "report/pages/pages.h"
#include "report/panes/callouts.h"
#include "report/panes/diff.h"
#include "report/panes/findings.h"
#include "report/panes/listing.h"
#include "report/panes/residual.h"
#include "report/panes/trends.h"

enum { MOST_RELATIVES = 60 };

static void describe_stages(Page *page, const SiteEntry *entry) {
    const SiteEntry *first = entry->first_stage ? entry->first_stage : entry;
    for (const SiteEntry *stage = first; stage; stage = stage->next_stage) {
        View *tab = view_item(page->view, "stages");
        page_describe_entry(page, tab, stage);
        view_flag(tab, "current", stage == entry);
        /* Only the pairs of stages that hold this one get a link. */
        if (!stage->made_from || (stage != entry && stage->made_from != entry))
            continue;
        SCOPED(buffer_release) Buffer path = {0};
        page_of_stages(item_name(stage->item), &path);
        View *pair = view_item(page->view, "stage_pairs");
        view_text(pair, "link", page_take_link(page, &path));
        view_text(pair, "first", stage->made_from->item.file->stage.name);
        view_text(pair, "second", stage->item.file->stage.name);
        view_flag(pair, "own", stage == entry);
    }
}

void heading_describe(Page *page, const SiteEntry *entry, const char *tab) {
    View *view = page->view;
    const ItemSummary *item = entry->item.item;
    const ItemPair *pair = entry->pair;
    page_describe_entry(page, view, entry);
    view_flag(view, tab, true);
    view_flag(view, "kernel", item->kernel);
    if (!text_equal(item->symbol, item->display))
        view_text(view, "symbol", item->symbol);
    where_describe(view, item->source_file, item->source_line);
    if (pair->renamed)
        view_text(view, "old_name", page_short_name(page, pair->before.item->display));
    if (pair->relocated)
        view_text(view, "old_module", pair->before.file->module);
    view_text(view, "module_link", page_link_to_file_module(page, entry->item.file));
    view_text(view, "diff_link", page_link_to_diff(page, entry));
    if (pair->after.item &&
        page->site->file_has_page[pair->after.file - page->site->comparison->after->files]) {
        SCOPED(buffer_release) Buffer path = {0};
        page_of_raw_text(entry->item.file->path, &path);
        buffer_format(&path, "#r%u", item->raw_line);
        view_text(view, "raw_link", page_take_link(page, &path));
    }
    view_text(view, "timeline_link", page_link(page, entry->timeline));
    describe_stages(page, entry);
    view_flag(view, "staged", entry->first_stage && entry->first_stage->next_stage);
    if (entry->observed[SIDE_AFTER])
        view_string(page_add_change(view, "metrics", change_of_steps(entry)), "heading", "Steps");
    if (change_of_cycles(entry).has_after)
        view_string(page_add_change(view, "metrics", change_of_cycles(entry)), "heading", "Cycles");
    metrics_describe(view, pair, false);
}

/* Visits are ordered by run, so a search for a later run goes on from *next. NULL if there is none.
 */
static const Visit *find_visit(const Observed *observed, uint32_t run, uint32_t *next) {
    if (!observed)
        return NULL;
    for (; *next < observed->visits.count; ++*next) {
        const Visit *visit = &observed->visits.items[*next];
        if (visit->run >= run)
            return visit->run == run ? visit : NULL;
    }
    return NULL;
}

static void describe_cases(Page *page, const SiteEntry *entry) {
    const Observed *observed = entry->observed[SIDE_AFTER];
    if (!entry->pair->after.item || !observed)
        return;
    uint32_t next_before = 0;
    for (uint32_t i = 0; i < observed->visits.count; i++) {
        const Visit *visit = &observed->visits.items[i];
        const RunPair *run = &page->site->comparison->runs.items[visit->run];
        Change steps = {.has_after = true, .after = (int64_t)visit->steps};
        const Visit *before = find_visit(entry->observed[SIDE_BEFORE], visit->run, &next_before);
        if (before) {
            steps.has_before = true;
            steps.before = (int64_t)before->steps;
        }
        View *view = page_add_change(page->view, "visits", steps);
        page_add_change(view, "cycles",
                        change_of_estimate(before ? before->cycles : 0, visit->cycles));
        view_text(view, "name", run->after->case_name);
        view_text(view, "link", page_link_to_case(page, run));
        view_number(view, "calls", (int64_t)visit->calls);
        /* The stepper offers only cases with a page, since trace data is written with that. */
        if (!page->site->run_has_page[visit->run])
            continue;
        SCOPED(buffer_release) Buffer folder = {0};
        page_folder_of_trace(run->after->module, run->after->stage, run->after->case_name, &folder);
        View *traced = view_item(page->view, "cases");
        view_text(traced, "name", run->after->case_name);
        view_text(traced, "link", page_link_to_case(page, run));
        view_text(traced, "trace", page_take_link(page, &folder));
    }
}

static void describe_relative(Page *page, const char *list, const SiteEntry *relative) {
    View *view = view_item(page->view, list);
    page_describe_name(page, view, relative->item.item->display);
    view_text(view, "link", page_link(page, relative->path));
}

static void describe_calls(Page *page, const SiteEntry *entry) {
    for (uint32_t i = 0; i < LESSER(entry->callers.count, MOST_RELATIVES); i++)
        describe_relative(page, "callers", entry->callers.items[i]);
    if (entry->callers.count > MOST_RELATIVES)
        view_number(page->view, "more_callers", entry->callers.count - MOST_RELATIVES);
    const ItemSummary *item = entry->item.item;
    for (uint32_t i = 0; i < item->callee_count; i++) {
        const SiteEntry *callee = site_callee(page->site, entry, item->callees[i]);
        if (callee)
            describe_relative(page, "callees", callee);
    }
}

static const SiteEntry *at_stage_of(const SiteEntry *earlier, const SiteEntry *entry) {
    while (earlier && !text_equal(earlier->item.file->stage.name, entry->item.file->stage.name))
        earlier = earlier->next_stage;
    return earlier;
}

/* A function that ran at an earlier stage of its format, and not at this one, was inlined. */
static void describe_inlining(Page *page, const SiteEntry *entry) {
    const SiteEntry *ran = NULL;
    for (const SiteEntry *stage = entry->first_stage; stage && stage != entry;
         stage = stage->next_stage)
        if (stage->observed[SIDE_AFTER] &&
            stage->item.file->stage.format == entry->item.file->stage.format)
            ran = stage;
    if (!ran || entry->observed[SIDE_AFTER])
        return;
    for (uint32_t i = 0; i < LESSER(ran->callers.count, MOST_RELATIVES); i++) {
        const SiteEntry *host = at_stage_of(ran->callers.items[i], entry);
        if (host && host != entry)
            describe_relative(page, "hosts", host);
    }
    page_describe_entry(page, view_item(page->view, "ran"), ran);
}

static bool ever_changes(const ChartPoint *points, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        const bool both_present = points[i - 1].present && points[i].present;
        if (both_present && points[i - 1].value != points[i].value)
            return true;
    }
    return false;
}

static void describe_trend(Page *page, const FunctionPoint *history, MetricId metric) {
    const uint32_t count = page->site->chain.count;
    ChartPoint *points = trend_points(page);
    for (uint32_t i = 0; i < count; i++)
        if (history[i].metrics && metrics_has(history[i].metrics, metric))
            trend_set(&points[i], true, (uint64_t)history[i].metrics->values[metric]);
    if ((metric == METRIC_INSTRUCTIONS && points[count - 1].present) || ever_changes(points, count))
        trend_add(page, metric_headings[metric], points, metric_more_is_better(metric));
}

static void describe_history(Page *page, const ModuleWork *work, const SiteEntry *entry) {
    static const MetricId charted[] = {METRIC_INSTRUCTIONS, METRIC_VECTOR_OPERATIONS,
                                       METRIC_STACK_BYTES,  METRIC_SPILLS,
                                       METRIC_REGISTERS,    METRIC_BYTES};
    if (!site_has_trends(page->site))
        return;
    const CommitList *chain = &page->site->chain;
    FunctionPoint *history = ARENA_ARRAY(&page->arena, FunctionPoint, chain->count);
    module_history_function(work->history, entry->item.item, history);
    view_count(page->view, "history", chain->count, "commit");
    bool changed = false;
    for (uint32_t i = chain->count; i-- > 0;) {
        if (!status_changes_code_or_facts(history[i].status))
            continue;
        View *view = view_item(page->view, "commits");
        view_text(view, "name", page_commit_name(page, chain->items[i].name));
        view_text(view, "link", page_link_to_commit(page, chain->items[i].name));
        view_text(view, "subject", chain->items[i].subject);
        view_string(view, "status", status_names[history[i].status]);
        changed = true;
    }
    if (!changed)
        return;
    for (size_t i = 0; i < COUNT_OF(charted); i++)
        describe_trend(page, history, charted[i]);
}

static void describe_legend(Page *page, const Annotations *annotations) {
    bool dynamic = false;
    for (StatementId i = 0; i < annotations->statement_count; i++)
        dynamic |= lattice_kind_is_dynamic(annotations->statements[i].kind);
    view_flag(page->view, "dynamic", dynamic);
    view_flag(page->view, "threads", annotations->has_divergence);
    if (annotations->returned.text.length)
        view_text(page->view, "returns", annotations->returned.text);
}

static bool describe_function(Page *page, ModuleWork *work, const SiteEntry *entry, Error *error) {
    const Side side = entry->pair->after.item ? SIDE_AFTER : SIDE_BEFORE;
    Subject subject;
    SourcePane pane = {.page = page, .sources = &work->sources};
    ListingRequest request = {.subject = &subject, .prefix = "", .annotated = true};
    if (!subject_load(page, entry, side, &subject, error))
        return false;
    if (!source_pane_add(&pane, &subject, &request.places, error))
        return false;
    if (!callouts_describe(&pane, &subject, &request.callouts, error))
        return false;
    heading_describe(page, entry, "on_code");
    listing_describe(page, page->view, &request);
    listing_describe_graph(page, page->view, &subject, "", NULL);
    source_pane_finish(&pane, remarks_of_function(work->remarks[side], subject.item.item->symbol));
    describe_legend(page, &subject.annotations);
    describe_cases(page, entry);
    describe_calls(page, entry);
    describe_inlining(page, entry);
    describe_history(page, work, entry);
    return residual_describe(page, &subject, error);
}

bool function_page_write(ModuleWork *work, const SiteEntry *entry, Error *error) {
    SCOPED(page_release) Page page = {0};
    page_start(&page, work->site, entry->path, entry->item.item->display);
    if (!describe_function(&page, work, entry, error))
        return false;
    return page_write(&page, "function.html", error);
}

bool diff_page_write(ModuleWork *work, const SiteEntry *entry, Error *error) {
    SCOPED(page_release) Page page = {0};
    SCOPED(buffer_release) Buffer path = {0};
    page_of_diff(item_name(entry->item), &path);
    page_start(&page, work->site, buffer_text(&path), entry->item.item->display);
    heading_describe(&page, entry, "on_diff");
    if (!callouts_describe_for_diff(&page, entry, error))
        return false;
    if (!diff_describe(&page, page.view, entry, &work->sources, work->remarks, "", error))
        return false;
    return page_write(&page, "diff.html", error);
}

static bool describe_stage(SourcePane *pane, const SiteEntry *entry, const char *prefix,
                           Error *error) {
    Subject subject;
    ListingRequest request = {.subject = &subject, .prefix = prefix};
    if (!subject_load(pane->page, entry, SIDE_AFTER, &subject, error))
        return false;
    if (!source_pane_add(pane, &subject, &request.places, error))
        return false;
    View *view = view_item(pane->page->view, "listings");
    page_describe_entry(pane->page, view, entry);
    view_count(view, "size", subject.listing.statement_count, "instruction");
    listing_describe(pane->page, view, &request);
    return true;
}

bool stages_page_write(ModuleWork *work, const SiteEntry *entry, Error *error) {
    SCOPED(page_release) Page page = {0};
    SCOPED(buffer_release) Buffer path = {0};
    page_of_stages(item_name(entry->item), &path);
    page_start(&page, work->site, buffer_text(&path), entry->item.item->display);
    heading_describe(&page, entry, "on_stages");
    SourcePane pane = {.page = &page, .sources = &work->sources};
    if (!describe_stage(&pane, entry->made_from, "", error))
        return false;
    if (!describe_stage(&pane, entry, "n", error))
        return false;
    source_pane_finish(&pane, (RemarkList){0});
    return page_write(&page, "stages.html", error);
}

/* The page of a function that neither commit has, and that all these findings name. */
static bool absent_page_write(const Site *site, const FindingRefs *findings, Error *error) {
    const FunctionName name = findings->items[0]->function;
    SCOPED(buffer_release) Buffer path = {0};
    page_of_function(name, &path);
    SCOPED(page_release) Page page = {0};
    page_start(&page, site, buffer_text(&path), name.symbol);
    view_text(page.view, "module", name.module);
    view_text(page.view, "stage", name.stage);
    view_text(page.view, "module_link", page_link_to_module(&page, name.module, name.stage));
    for (uint32_t i = 0; i < findings->count; i++)
        finding_describe(&page, view_item(page.view, "findings"), findings->items[i]);
    return page_write(&page, "absent.html", error);
}

bool absent_pages_write(const Site *site, Error *error) {
    for (uint32_t i = 0; i < site->absent.count; i++)
        if (!absent_page_write(site, &site->absent.items[i], error))
            return false;
    return true;
}
