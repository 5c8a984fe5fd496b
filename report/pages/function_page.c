/* function_page.c: a function's three tabs: its code with source and graph, its diff, and its code
 * beside that of its next stage. A further panel is one more describe_ function here and one more
 * section in function.html. */
#include "engine/base/files.h"
#include "report/pages/pages.h"
#include "report/panes/diff.h"
#include "report/panes/findings.h"
#include "report/panes/listing.h"
#include "report/panes/residual.h"
#include "report/panes/trends.h"

enum { MOST_RELATIVES = 60 };

static void describe_stages(Page *page, const SiteEntry *entry) {
    for (const SiteEntry *stage = entry->first_stage ? entry->first_stage : entry; stage;
         stage = stage->next_stage) {
        View *tab = view_item(page->view, "stages");
        page_describe_entry(page, tab, stage);
        view_flag(tab, "current", stage == entry);
        if (!stage->next_stage || (stage != entry && stage->next_stage != entry))
            continue;
        SCOPED(buffer_release) Buffer path = {0};
        page_of_stages(item_name(stage->item), &path);
        View *pair = view_item(page->view, "stage_pairs");
        view_text(pair, "link", page_take_link(page, &path));
        view_text(pair, "first", stage->item.file->stage.name);
        view_text(pair, "second", stage->next_stage->item.file->stage.name);
        view_flag(pair, "own", stage == entry);
    }
}

/* The name, tabs and figures above the code; tab is the flag to set for the open one. */
static void describe_heading(Page *page, const SiteEntry *entry, const char *tab) {
    View *view = page->view;
    const ItemSummary *item = entry->item.item;
    const ItemPair *pair = entry->pair;
    page_describe_entry(page, view, entry);
    view_flag(view, tab, true);
    view_flag(view, "kernel", item->kernel);
    if (!text_equal(page_short_name(page, item->display), item->display))
        view_text(view, "whole_name", item->display);
    if (!text_equal(item->symbol, item->display))
        view_text(view, "symbol", item->symbol);
    if (item->source_line)
        view_format(view, "where", "%.*s:%u", TEXT_FORMAT(path_base_name(item->source_file)),
                    item->source_line);
    if (pair->renamed)
        view_text(view, "old_name", page_short_name(page, pair->before.item->display));
    if (pair->relocated)
        view_text(view, "old_module", pair->before.file->module);
    view_text(view, "module_link",
              page_link_to_module(page, entry->item.file->module, entry->item.file->stage.name));
    view_text(view, "diff_link", page_link_to_diff(page, entry));
    if (pair->after.item &&
        page->site->file_has_page[pair->after.file - page->site->comparison->after->files]) {
        SCOPED(buffer_release) Buffer path = {0};
        page_of_raw_text(entry->item.file->path, &path);
        buffer_format(&path, "#r%u", item->raw_line);
        view_text(view, "raw_link", page_take_link(page, &path));
    }
    describe_stages(page, entry);
    view_flag(view, "staged", entry->first_stage && entry->first_stage->next_stage);
    if (entry->observed[SIDE_AFTER])
        view_string(page_add_change(view, "metrics", change_of_steps(entry)), "heading", "Steps");
    metrics_describe(view, pair, false);
}

static bool is_on_line(const Listing *listing, StatementId statement, uint32_t line) {
    uint32_t place = listing->statements[statement].place;
    while (place != NO_PLACE && listing->places[place].line != line)
        place = listing->places[place].inlined_at < place ? listing->places[place].inlined_at
                                                          : NO_PLACE;
    return place != NO_PLACE;
}

static StatementId causing_statement(const Finding *finding, const Listing *listing) {
    if (finding->since.length) /* it was found in other code */
        return NO_STATEMENT;
    if (finding->statement < listing->statement_count)
        return finding->statement;
    for (StatementId i = 0; finding->source_line && i < listing->statement_count; i++)
        if (is_on_line(listing, i, finding->source_line))
            return i;
    return NO_STATEMENT;
}

/* A finding goes under the statement that causes it, or else above the code. */
static bool describe_findings(SourcePane *pane, const Subject *subject, const Text **callouts,
                              Error *error) {
    Page *page = pane->page;
    const FindingRefs *findings = &subject->entry->findings;
    if (!findings->count)
        return true;
    Text *under = ARENA_ARRAY(&page->arena, Text, subject->listing.statement_count);
    if (!(*callouts = under))
        return error_memory(error);
    for (uint32_t i = 0; i < findings->count; i++) {
        const StatementId statement = causing_statement(findings->items[i], &subject->listing);
        View *view =
            statement == NO_STATEMENT ? view_item(page->view, "findings") : view_new(&page->arena);
        finding_describe(page, view, findings->items[i]);
        if (!source_pane_add_finding(pane, subject, findings->items[i], view, error))
            return false;
        if (statement == NO_STATEMENT)
            continue;
        SCOPED(buffer_release) Buffer markup = {0};
        buffer_add_text(&markup, under[statement]);
        template_render(templates_find(page->site->templates, "finding.html"), view, &markup);
        under[statement] = buffer_finish(&markup, &page->arena);
        View *pointer = view_item(page->view, "pointers");
        finding_describe(page, pointer, findings->items[i]);
    }
    return true;
}

static void describe_cases(Page *page, const SiteEntry *entry) {
    const Observed *observed = entry->pair->after.item ? entry->observed[SIDE_AFTER] : NULL;
    const Observed *before = entry->observed[SIDE_BEFORE];
    for (uint32_t i = 0, old = 0; observed && i < observed->visits.count; i++) {
        const Visit *visit = &observed->visits.items[i];
        const RunPair *run = &page->site->comparison->runs.items[visit->run];
        while (before && old < before->visits.count && before->visits.items[old].run < visit->run)
            old++;
        const bool ran =
            before && old < before->visits.count && before->visits.items[old].run == visit->run;
        View *view =
            page_add_change(page->view, "visits",
                            (Change){ran, true, ran ? (int64_t)before->visits.items[old].steps : 0,
                                     (int64_t)visit->steps});
        view_text(view, "name", run->after->case_name);
        view_text(view, "link", page_link_to_case(page, run));
        view_number(view, "calls", (int64_t)visit->calls);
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
    view_text(view, "name", page_short_name(page, relative->item.item->display));
    view_text(view, "link", page_link(page, relative->path));
}

static void describe_calls(Page *page, const SiteEntry *entry) {
    for (uint32_t i = 0; i < entry->callers.count && i < MOST_RELATIVES; i++)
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

static void describe_trend(Page *page, const FunctionPoint *history, MetricId metric) {
    const uint32_t count = page->site->chain.count;
    ChartPoint *points = trend_points(page);
    bool varies = metric == METRIC_INSTRUCTIONS;
    for (uint32_t i = 0; points && i < count; i++) {
        points[i].present = history[i].metrics && metrics_has(history[i].metrics, metric);
        points[i].value = points[i].present ? (uint64_t)history[i].metrics->values[metric] : 0;
        varies |= i && points[i].present && points[i - 1].present &&
                  points[i].value != points[i - 1].value;
    }
    if (points && varies)
        trend_add(page, metric_headings[metric], points, metric_more_is_better(metric));
}

static void describe_history(Page *page, const ModuleWork *work, const SiteEntry *entry) {
    static const MetricId charted[] = {METRIC_INSTRUCTIONS, METRIC_VECTOR_OPERATIONS,
                                       METRIC_STACK_BYTES, METRIC_SPILLS, METRIC_REGISTERS};
    const CommitList *chain = &page->site->chain;
    FunctionPoint *history = ARENA_ARRAY(&page->arena, FunctionPoint, chain->count);
    if (!history || chain->count < 2 || entry->item.item->kind != ITEM_FUNCTION)
        return;
    module_history_function(work->history, entry->item.item, history);
    view_count(page->view, "history", chain->count, "commit");
    bool changed = false;
    for (uint32_t i = chain->count; i-- > 0;) {
        if (history[i].status <= STATUS_MOVED)
            continue;
        View *view = view_item(page->view, "commits");
        view_text(view, "name", page_commit_name(page, chain->items[i].name));
        view_text(view, "subject", chain->items[i].subject);
        view_string(view, "status", status_names[history[i].status]);
        changed = true;
    }
    for (size_t i = 0; changed && i < COUNT_OF(charted); i++)
        describe_trend(page, history, charted[i]);
}

static void describe_legend(Page *page, const Annotations *annotations) {
    bool dynamic = false;
    for (StatementId i = 0; i < annotations->statement_count; i++)
        dynamic |= annotations->statements[i].kind >= LATTICE_BOTTOM;
    view_flag(page->view, "dynamic", dynamic);
    view_flag(page->view, "threads", annotations->has_divergence);
    if (annotations->returned.text.length)
        view_text(page->view, "returns", annotations->returned.text);
}

static bool describe_function(Page *page, ModuleWork *work, const SiteEntry *entry, Error *error) {
    const Side side = entry->pair->after.item ? SIDE_AFTER : SIDE_BEFORE;
    Subject subject;
    SourcePane pane = {page, &work->sources};
    ListingRequest request = {&subject, .prefix = "", .annotated = true};
    if (!subject_load(page, entry, side, &subject, error) ||
        !source_pane_add(&pane, &subject, &request.places, error) ||
        !describe_findings(&pane, &subject, &request.callouts, error))
        return false;
    describe_heading(page, entry, "on_code");
    listing_describe(page, page->view, &request);
    listing_describe_graph(page, page->view, &subject, "", NULL);
    source_pane_finish(&pane, remarks_of_function(work->remarks[side], subject.item.item->symbol));
    describe_legend(page, &subject.annotations);
    describe_cases(page, entry);
    describe_calls(page, entry);
    describe_history(page, work, entry);
    return residual_describe(page, &subject, error);
}

bool function_page_write(ModuleWork *work, const SiteEntry *entry, Error *error) {
    SCOPED(page_release) Page page = {0};
    page_start(&page, work->site, entry->path, entry->item.item->display);
    return describe_function(&page, work, entry, error) &&
           page_write(&page, "function.html", error);
}

bool diff_page_write(ModuleWork *work, const SiteEntry *entry, Error *error) {
    SCOPED(page_release) Page page = {0};
    SCOPED(buffer_release) Buffer path = {0};
    page_of_diff(item_name(entry->item), &path);
    page_start(&page, work->site, buffer_text(&path), entry->item.item->display);
    describe_heading(&page, entry, "on_diff");
    for (uint32_t i = 0; i < entry->findings.count; i++)
        finding_describe(&page, view_item(page.view, "findings"), entry->findings.items[i]);
    const bool filled =
        diff_describe(&page, page.view, entry, &work->sources, work->remarks, "", error);
    return filled && page_write(&page, "diff.html", error);
}

static bool describe_stage(SourcePane *pane, const SiteEntry *entry, const char *prefix,
                           Error *error) {
    Subject subject;
    ListingRequest request = {&subject, .prefix = prefix};
    if (!subject_load(pane->page, entry, SIDE_AFTER, &subject, error) ||
        !source_pane_add(pane, &subject, &request.places, error))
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
    describe_heading(&page, entry, "on_stages");
    SourcePane pane = {&page, &work->sources};
    const bool filled = describe_stage(&pane, entry, "", error) &&
                        describe_stage(&pane, entry->next_stage, "n", error);
    source_pane_finish(&pane, (RemarkList){0});
    return filled && page_write(&page, "stages.html", error);
}

static bool is_same_function(FunctionName left, FunctionName right) {
    return text_equal(left.symbol, right.symbol) && text_equal(left.module, right.module) &&
           text_equal(left.stage, right.stage);
}

bool absent_pages_write(const Site *site, Error *error) {
    const FindingRefs *all = &site->absent;
    bool written = true;
    for (uint32_t i = 0; written && i < all->count; i++) {
        const FunctionName name = all->items[i]->function;
        SCOPED(page_release) Page page = {0};
        SCOPED(buffer_release) Buffer path = {0};
        page_of_function(name, &path);
        page_start(&page, site, buffer_text(&path), name.symbol);
        view_text(page.view, "module", name.module);
        view_text(page.view, "stage", name.stage);
        view_text(page.view, "module_link", page_link_to_module(&page, name.module, name.stage));
        /* The first finding about a function writes its page, and later writes do nothing. */
        for (uint32_t j = i; written && j < all->count; j++)
            if (is_same_function(name, all->items[j]->function))
                finding_describe(&page, view_item(page.view, "findings"), all->items[j]);
        written = written && page_write(&page, "absent.html", error);
    }
    return written;
}
