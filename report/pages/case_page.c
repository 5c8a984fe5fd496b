/* case_page.c: one case: its result, its costs, and where its time went. */
#include "engine/base/recovery.h"
#include "report/draw/flame.h"
#include "report/pages/pages.h"
#include "report/panes/findings.h"
#include "report/panes/trends.h"
#include "report/trace_data.h"

enum { LONGEST_OUTPUT = 8000, MOST_FRAMES = 40 };
enum { ROW_OF_STEPS, ROW_OF_CYCLES };

static const struct {
    const char *heading;
    size_t offset;
    bool charted;
} costs[] = {
    {"Steps", offsetof(RunCosts, steps), true},
    {"Cycles", offsetof(RunCosts, estimate.cycles), true},
    {"Cycles as timed", offsetof(RunCosts, timed_cycles), false},
    {"Cache misses", offsetof(RunCosts, estimate.cache_misses), false},
    {"Mispredictions", offsetof(RunCosts, estimate.mispredictions), false},
    {"System calls", offsetof(RunCosts, estimate.system_calls), false},
    {"Calls of unknown cost", offsetof(RunCosts, estimate.unknown_calls), false},
    {"Allocations", offsetof(RunCosts, allocations), true},
    {"Bytes allocated", offsetof(RunCosts, bytes_allocated), true},
    {"Peak heap", offsetof(RunCosts, peak_heap), false},
    {"Bytes moved by the library", offsetof(RunCosts, library_bytes), false},
};

static uint64_t cost_of(const RunCosts *all, size_t cost) {
    return *(const uint64_t *)((const char *)all + costs[cost].offset);
}

static bool has_cost(const RunCosts *all, size_t cost) {
    return run_costs_have(all, costs[cost].offset);
}

static bool is_comparable(const RunPair *run) {
    return run->before && run->before->costs.method == run->after->costs.method &&
           run_stopped_early(run->before) == run_stopped_early(run->after);
}

static Change change_of_cost(const RunPair *run, size_t cost) {
    Change change = {.has_after = has_cost(&run->after->costs, cost),
                     .after = (int64_t)cost_of(&run->after->costs, cost)};
    if (is_comparable(run) && has_cost(&run->before->costs, cost)) {
        change.has_before = true;
        change.before = (int64_t)cost_of(&run->before->costs, cost);
    }
    return change;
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
    const CaseNote *note = coverage_note(&page->site->verdict->coverage, run);
    const bool was_compared = !note || note->reference.length;
    if (!was_compared && !pair->before) {
        view_string(view, "status", "added");
        view_string(view, "result", run_is_test(run) ? "new test" : "new case");
        return;
    }
    if (!was_compared) {
        view_string(view, "status", "changed");
        view_string(view, "result", pair->same_case ? "not compared" : "other input");
        return;
    }
    const bool same =
        note ? !result_has_changed(note->change) : digest_equal(pair->before->result, run->result);
    view_string(view, "status", same ? "same" : "changed");
    if (!note || text_equal(note->reference, page->site->verdict->base)) {
        view_string(view, "result", same ? "same result" : "other result");
        return;
    }
    const Text commit = page_commit_name(page, note->reference);
    view_text(view, "result",
              arena_format(&page->arena, "%s %.*s",
                           same ? "same result as in" : "other result than in",
                           TEXT_FORMAT(commit)));
}

Change change_of_time(const RunPair *run) {
    const Change cycles = change_of_cost(run, ROW_OF_CYCLES);
    return cycles.before && cycles.after ? cycles : change_of_cost(run, ROW_OF_STEPS);
}

void case_describe(Page *page, const RunPair *run) {
    View *view = page_add_change(page->view, "cases", change_of_cost(run, ROW_OF_STEPS));
    page_add_change(view, "cycles", change_of_cost(run, ROW_OF_CYCLES));
    page_add_change(view, "time", change_of_time(run));
    describe_outcome(page, view, run);
    view_text(view, "link", page_link_to_case(page, run));
}

static Text name_of(Page *page, FunctionName function) {
    const SiteEntry *entry = site_entry(page->site, SIDE_AFTER, function);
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
    for (uint32_t i = 0; i < LESSER(run->stack_depth, MOST_FRAMES); i++) {
        const RunPlace *place = &run->stack[i];
        View *view = view_item(page->view, "stack");
        view_text(view, "name", page_short_name(page, name_of(page, place->function)));
        view_text(view, "link", page_link_to_statement(page, place->function, place->statement));
        where_describe(view, place->source_file, place->source_line);
    }
}

static int compare_costs(const void *left, const void *right) {
    const FunctionProfile *a = *(const FunctionProfile *const *)left;
    const FunctionProfile *b = *(const FunctionProfile *const *)right;
    if (a->estimate.cycles != b->estimate.cycles)
        return a->estimate.cycles < b->estimate.cycles ? 1 : -1;
    if (a->steps != b->steps)
        return a->steps < b->steps ? 1 : -1;
    return (a > b) - (a < b);
}

/* To the block that took the most time, or to a statement that alone took half as much. */
static Text link_to_hottest(Page *page, const FunctionProfile *function) {
    const Text link = page_link_to_statement(page, function->function, NO_STATEMENT);
    const uint64_t *weights =
        function->block_cycles ? function->block_cycles : function->block_counts;
    if (!link.length || !function->block_count)
        return link;
    BlockId hottest = 0;
    for (BlockId block = 1; block < function->block_count; block++)
        if (weights[block] > weights[hottest])
            hottest = block;
    const StatementCost *costliest = NULL;
    for (uint32_t i = 0; i < function->costs.count; i++)
        if (!costliest || function->costs.items[i].cycles > costliest->cycles)
            costliest = &function->costs.items[i];
    if (costliest && costliest->cycles > weights[hottest] / 2)
        return page_link_to_statement(page, function->function, costliest->statement);
    return arena_format(&page->arena, "%.*s#b%u", TEXT_FORMAT(link), hottest);
}

/* Parallel to the profile's functions. */
static FlameFunction *identify_functions(Page *page, const RunProfile *profile,
                                         const RunProfile *before) {
    const Site *site = page->site;
    /* Functions pair by their entries, since one may have been renamed. */
    HandleMap in_before = {0}; /* from an entry's number */
    for (uint32_t i = 0; i < before->function_count; i++) {
        const SiteEntry *entry = site_entry(site, SIDE_BEFORE, before->functions[i].function);
        if (entry)
            handle_map_set(&page->arena, &in_before, (uint64_t)(entry - site->entries), i);
    }
    FlameFunction *functions = ARENA_ARRAY(&page->arena, FlameFunction, profile->function_count);
    for (uint32_t i = 0; i < profile->function_count; i++) {
        const FunctionName name = profile->functions[i].function;
        functions[i] = (FlameFunction){.name = page_short_name(page, name_of(page, name)),
                                       .link = link_to_hottest(page, &profile->functions[i]),
                                       .in_before = TABLE_NONE};
        const SiteEntry *entry = site_entry(site, SIDE_AFTER, name);
        if (entry)
            functions[i].in_before = handle_map_get(&in_before, (uint64_t)(entry - site->entries));
    }
    return functions;
}

static void describe_profile(Page *page, const RunProfile *profile, const RunProfile *before) {
    const FlameFunction *functions = identify_functions(page, profile, before);
    SCOPED(buffer_release) Buffer flame = {0};
    flame_draw(&page->arena, profile, functions, before, &flame);
    view_take_markup(page->view, "flame", &flame);
    view_string(page->view, "flame_unit",
                run_profile_estimate(profile).cycles ? "cycles" : "steps");
    const uint32_t count = profile->function_count;
    const FunctionProfile **sorted = ARENA_ARRAY(&page->arena, const FunctionProfile *, count);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = &profile->functions[i];
    array_sort(sorted, count, sizeof *sorted, compare_costs);
    for (uint32_t i = 0; i < count; i++) {
        const FlameFunction *function = &functions[sorted[i] - profile->functions];
        /* If the base ran the case without reaching this function, that counts as 0 steps. */
        Change steps = {.has_before = before->function_count > 0,
                        .has_after = true,
                        .after = (int64_t)sorted[i]->steps};
        const FunctionProfile *earlier =
            function->in_before == TABLE_NONE ? NULL : &before->functions[function->in_before];
        steps.before = earlier ? (int64_t)earlier->steps : 0;
        View *row = page_add_change(page->view, "functions", steps);
        page_add_change(
            row, "cycles",
            change_of_estimate(earlier ? earlier->estimate.cycles : 0, sorted[i]->estimate.cycles));
        page_describe_name(page, row, name_of(page, sorted[i]->function));
        view_text(row, "link", function->link);
        view_number(row, "calls", (int64_t)sorted[i]->calls);
        view_number(row, "allocations", (int64_t)sorted[i]->allocations);
    }
}

static bool describe_trends(Page *page, const RunSummary *run, Error *error) {
    if (!site_has_trends(page->site))
        return true;
    const CommitList *chain = &page->site->chain;
    CasePoint *history = ARENA_ARRAY(&page->arena, CasePoint, chain->count);
    if (!store_load_case_history(page->site->store, chain, run->module, run->stage, run->case_name,
                                 history, error))
        return false;
    ChartPoint *points = trend_points(page);
    for (size_t cost = 0; cost < COUNT_OF(costs); cost++) {
        if (!costs[cost].charted)
            continue;
        for (uint32_t i = 0; i < chain->count; i++)
            trend_set(&points[i], history[i].present && has_cost(&history[i].costs, cost),
                      cost_of(&history[i].costs, cost));
        trend_add(page, costs[cost].heading, points, false);
    }
    return true;
}

static void describe_parts(Page *page, const RunPair *pair) {
    static const char *const meanings[COST_PART_COUNT] = {
        [COST_INSTRUCTIONS] = "issuing the instructions",
        [COST_LATENCY] = "waiting for results that others depend on",
        [COST_ATOMICS] = "atomic operations and fences",
        [COST_MEMORY] = "waiting for what the caches lack",
        [COST_BRANCHES] = "starting again after a misprediction",
        [COST_LIBRARY] = "in functions of the standard libraries",
        [COST_SYSTEM_CALLS] = "in the kernel"};
    const Estimate *after = &pair->after->costs.estimate;
    for (CostPart part = 0; after->cycles && part < COST_PART_COUNT; part++) {
        Change change = {.has_after = true, .after = (int64_t)after->parts[part]};
        change.has_before = is_comparable(pair) && pair->before->costs.estimate.cycles;
        if (change.has_before)
            change.before = (int64_t)pair->before->costs.estimate.parts[part];
        if (!change.before && !change.after)
            continue;
        View *row = page_add_change(page->view, "parts", change);
        view_string(row, "part", cost_part_names[part]);
        view_string(row, "meaning", meanings[part]);
        view_format(row, "share", "%.0f%%",
                    100 * (double)after->parts[part] / (double)after->cycles);
    }
}

static void describe_findings(Page *page, const RunPair *run) {
    const FindingRefs *findings = site_findings_of_run(page->site, run);
    for (uint32_t i = 0; i < findings->count; i++)
        if (!findings->items[i]->accepted.length)
            finding_describe(page, view_item(page->view, "findings"), findings->items[i]);
}

static void describe_repeats(Page *page, const Repeats *repeats) {
    View *view = view_item(page->view, "test");
    if (repeats->count > 1)
        view_number(view, "repeats", repeats->count);
    if (repeats->count > 1 && repeats->failures)
        view_number(view, "failures", repeats->failures);
    if (repeats->least.steps == repeats->greatest.steps)
        return;
    view_number(view, "least", (int64_t)repeats->least.steps);
    view_number(view, "greatest", (int64_t)repeats->greatest.steps);
}

static bool describe_case(Page *page, const RunPair *pair, Error *error) {
    const Verdict *verdict = page->site->verdict;
    const RunSummary *run = pair->after;
    RunProfile profile, before = {0};
    if (!snapshot_profile(verdict->after, &page->arena, run, &profile, error))
        return false;
    if (pair->before &&
        !snapshot_profile(verdict->before, &page->arena, pair->before, &before, error))
        return false;
    View *view = page->view;
    describe_outcome(page, view, pair);
    view_text(view, "module_link", page_link_to_module(page, run->module, run->stage));
    view_text(view, "entry", page_short_name(page, name_of(page, run->entry)));
    view_text(view, "entry_link", page_link_to_statement(page, run->entry, NO_STATEMENT));
    view_text(view, "step_link", page_link_to_step(page, run->entry, run, 0));
    view_text(view, "carried", run->carried);
    if (run_is_test(run))
        describe_repeats(page, &run->repeats);
    view_flag(view, "fitted", run->fitted_entry);
    for (size_t cost = 0; cost < COUNT_OF(costs); cost++) {
        const Change change = change_of_cost(pair, cost);
        const bool is_allocations = costs[cost].offset == offsetof(RunCosts, allocations);
        if (change.before || change.after ||
            (is_allocations && run->costs.absent && change.has_after))
            view_string(page_add_change(view, "metrics", change), "heading", costs[cost].heading);
    }
    if (pair->before && !digest_equal(pair->before->result, run->result))
        describe_result(page, pair->before, verdict->base);
    describe_result(page, run, verdict->commit);
    describe_stack(page, run);
    describe_parts(page, pair);
    describe_profile(page, &profile, &before);
    describe_findings(page, pair);
    return describe_trends(page, run, error);
}

static bool write_page(const Site *site, const RunPair *run, Error *error) {
    SCOPED(buffer_release) Buffer path = {0};
    page_of_case(run->after->module, run->after->stage, run->after->case_name, &path);
    SCOPED(page_release) Page page = {0};
    page_start(&page, site, buffer_text(&path), run->after->case_name);
    if (!describe_case(&page, run, error))
        return false;
    return page_write(&page, "case.html", error);
}

bool case_page_write(const Site *site, const RunPair *run, Error *error) {
    assert(run->after);
    WORKING_ON_CASE(run->after->module, run->after->case_name);
    if (!write_page(site, run, error))
        return false;
    return trace_data_write(site, run, error);
}
