/* case_page.c: one case: its result, its costs, and where its steps went. */
#include "engine/base/files.h"
#include "report/draw/flame.h"
#include "report/pages/pages.h"
#include "report/panes/findings.h"
#include "report/panes/trends.h"
#include "report/trace_data.h"

enum { LONGEST_OUTPUT = 8000, MOST_FRAMES = 40 };

static const struct {
    const char *heading;
    size_t offset;
    bool charted;
} costs[] = {
    {"Steps", offsetof(RunCosts, steps), true},
    {"Allocations", offsetof(RunCosts, allocations), true},
    {"Bytes allocated", offsetof(RunCosts, bytes_allocated), true},
    {"Peak heap", offsetof(RunCosts, peak_heap), false},
    {"Bytes moved by the library", offsetof(RunCosts, library_bytes), false},
};

static uint64_t cost_of(const RunCosts *all, size_t cost) {
    return *(const uint64_t *)((const char *)all + costs[cost].offset);
}

static Change change_of_cost(const RunPair *run, size_t cost) {
    return (Change){run->before, true,
                    run->before ? (int64_t)cost_of(&run->before->costs, cost) : 0,
                    (int64_t)cost_of(&run->after->costs, cost)};
}

static void describe_outcome(Page *page, View *view, const RunPair *pair) {
    const RunSummary *run = pair->after;
    view_text(view, "name", run->case_name);
    view_text(view, "module", run->module);
    view_text(view, "stage", run->stage);
    view_string(view, "outcome", run->stale.length ? "stale" : outcome_names[run->outcome]);
    view_text(view, "missed", run->missed_expectation);
    if (!page->site->comparison->before)
        return;
    const bool same = pair->before && digest_equal(pair->before->result, run->result);
    view_string(view, "status", !pair->before ? "added" : same ? "same" : "changed");
    view_string(view, "result",
                !pair->before      ? "new case"
                : !pair->same_case ? "other input"
                : same             ? "same result"
                                   : "other result");
}

void case_describe(Page *page, const RunPair *run) {
    View *view = page_add_change(page->view, "cases", change_of_cost(run, 0));
    describe_outcome(page, view, run);
    view_text(view, "link", page_link_to_case(page, run));
}

static Text name_of(Page *page, Side side, FunctionName function) {
    const SiteEntry *entry = site_entry(page->site, side, function);
    return entry ? entry->item.item->display : function.symbol;
}

static void describe_result(Page *page, const RunSummary *run, Text commit) {
    View *view = view_item(page->view, "results");
    SCOPED(buffer_release) Buffer output = {0};
    spell_clipped(&output, run->output, LONGEST_OUTPUT);
    view_take_text(view, "output", &output);
    view_text(view, "commit", page_commit_name(page, commit));
    view_string(view, "outcome", outcome_names[run->outcome]);
    view_text(view, "returned", run->returned);
    view_text(view, "message", run->stale.length ? run->stale : run->message);
}

static void describe_stack(Page *page, const RunSummary *run) {
    for (uint32_t i = 0; i < run->stack_depth && i < MOST_FRAMES; i++) {
        const RunPlace *place = &run->stack[i];
        View *view = view_item(page->view, "stack");
        view_text(view, "name", page_short_name(page, name_of(page, SIDE_AFTER, place->function)));
        view_text(view, "link", page_link_to_statement(page, place->function, place->statement));
        if (place->source_line)
            view_format(view, "where", "%.*s:%u", TEXT_FORMAT(path_base_name(place->source_file)),
                        place->source_line);
    }
}

static int compare_steps(const void *left, const void *right) {
    const FunctionProfile *a = *(const FunctionProfile *const *)left;
    const FunctionProfile *b = *(const FunctionProfile *const *)right;
    return a->steps != b->steps ? (a->steps < b->steps ? 1 : -1) : (a > b) - (a < b);
}

static void describe_profile(Page *page, const RunProfile *profile, const RunProfile *before) {
    Arena *arena = &page->arena;
    const uint32_t count = profile->function_count;
    FlameFunction *functions = ARENA_ARRAY(arena, FlameFunction, count);
    const FunctionProfile **sorted = ARENA_ARRAY(arena, const FunctionProfile *, count);
    HandleMap earlier = {0}; /* from an entry's number */
    for (uint32_t i = 0; i < before->function_count; i++) {
        const SiteEntry *entry = site_entry(page->site, SIDE_BEFORE, before->functions[i].function);
        if (entry)
            handle_map_set(arena, &earlier, (uint64_t)(entry - page->site->entries), i);
    }
    if (arena->failed)
        return;
    for (uint32_t i = 0; i < count; i++) {
        const FunctionName name = (sorted[i] = &profile->functions[i])->function;
        const SiteEntry *entry = site_entry(page->site, SIDE_AFTER, name);
        functions[i] = (FlameFunction){
            name_of(page, SIDE_AFTER, name), page_link_to_statement(page, name, NO_STATEMENT),
            entry ? handle_map_get(&earlier, (uint64_t)(entry - page->site->entries)) : TABLE_NONE};
    }
    SCOPED(buffer_release) Buffer flame = {0};
    flame_draw(arena, profile, functions, before, &flame);
    view_take_markup(page->view, "flame", &flame);
    array_sort(sorted, count, sizeof *sorted, compare_steps);
    for (uint32_t i = 0; i < count; i++) {
        const FlameFunction *function = &functions[sorted[i] - profile->functions];
        const bool ran = function->in_before != TABLE_NONE;
        View *row = page_add_change(
            page->view, "functions",
            (Change){before->function_count, true,
                     ran ? (int64_t)before->functions[function->in_before].steps : 0,
                     (int64_t)sorted[i]->steps});
        view_text(row, "name", page_short_name(page, function->name));
        view_text(row, "link", function->link);
        view_number(row, "calls", (int64_t)sorted[i]->calls);
        view_number(row, "allocations", (int64_t)sorted[i]->allocations);
    }
}

static bool describe_trends(Page *page, const RunSummary *run, Error *error) {
    const CommitList *chain = &page->site->chain;
    CasePoint *history = ARENA_ARRAY(&page->arena, CasePoint, chain->count);
    ChartPoint *points = trend_points(page);
    if (!history || !points)
        return true;
    if (!store_load_case_history(page->site->store, chain, run->module, run->stage, run->case_name,
                                 history, error))
        return false;
    for (size_t cost = 0; cost < COUNT_OF(costs); cost++) {
        for (uint32_t i = 0; i < chain->count; i++)
            points[i] = (ChartPoint){points[i].commit, cost_of(&history[i].costs, cost),
                                     history[i].present};
        if (costs[cost].charted)
            trend_add(page, costs[cost].heading, points, false);
    }
    return true;
}

static bool describe_findings(Page *page, const RunPair *run, const FindingList *findings,
                              Error *error) {
    for (uint32_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        if (text_equal(finding->case_name, run->after->case_name) &&
            site_run_of_finding(page->site, finding) == run)
            finding_describe(page, view_item(page->view, "findings"), finding);
    }
    return true;
}

static bool describe_case(Page *page, const RunPair *pair, Error *error) {
    const Verdict *verdict = page->site->verdict;
    const RunSummary *run = pair->after;
    RunProfile profile, before = {0};
    if (!snapshot_profile(verdict->after, &page->arena, run, &profile, error) ||
        (pair->before &&
         !snapshot_profile(verdict->before, &page->arena, pair->before, &before, error)))
        return false;
    View *view = page->view;
    describe_outcome(page, view, pair);
    view_text(view, "module_link", page_link_to_module(page, run->module, run->stage));
    view_text(view, "entry", page_short_name(page, name_of(page, SIDE_AFTER, run->entry)));
    view_text(view, "entry_link", page_link_to_statement(page, run->entry, NO_STATEMENT));
    view_text(view, "step_link", page_link_to_step(page, run->entry, run, 0));
    view_flag(view, "fitted", run->fitted_entry);
    for (size_t cost = 0; cost < COUNT_OF(costs); cost++) {
        const Change change = change_of_cost(pair, cost);
        if (change.before || change.after)
            view_string(page_add_change(view, "metrics", change), "heading", costs[cost].heading);
    }
    if (pair->before && !digest_equal(pair->before->result, run->result))
        describe_result(page, pair->before, verdict->base);
    describe_result(page, run, verdict->commit);
    describe_stack(page, run);
    describe_profile(page, &profile, &before);
    return describe_findings(page, pair, &verdict->findings, error) &&
           describe_findings(page, pair, &verdict->open, error) &&
           describe_trends(page, run, error);
}

bool case_page_write(const Site *site, const RunPair *run, Error *error) {
    SCOPED(page_release) Page page = {0};
    SCOPED(buffer_release) Buffer path = {0};
    page_of_case(run->after->module, run->after->stage, run->after->case_name, &path);
    page_start(&page, site, buffer_text(&path), run->after->case_name);
    return describe_case(&page, run, error) && page_write(&page, "case.html", error) &&
           trace_data_write(site, run, error);
}
