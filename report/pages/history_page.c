/* history_page.c: the whole project along the commits that led to this one. */
#include "report/pages/pages.h"
#include "report/panes/trends.h"

void commit_describe(Page *page, View *view, const StoredCommit *commit) {
    view_text(view, "name", page_commit_name(page, commit->name));
    view_text(view, "subject", commit->subject);
    view_format(view, "date", "%.10s", store_time_text(commit->time).text);
}

static void describe_commit(Page *page, const Totals *totals, uint32_t index) {
    const Totals *now = &totals[index], *before = index ? now - 1 : now;
    View *row = view_item(page->view, "commits");
    commit_describe(page, row, &page->site->chain.items[index]);
    severities_describe(row, now->findings);
    Change functions = {.has_before = true, .has_after = true}, size = functions;
    functions.before = before->functions;
    functions.after = now->functions;
    size.before = before->instructions;
    size.after = now->instructions;
    const Change steps = {.has_before = before->cases > 0,
                          .has_after = now->cases > 0,
                          .before = (int64_t)before->steps,
                          .after = (int64_t)now->steps};
    page_add_change(row, "cells", functions);
    page_add_change(row, "cells", size);
    page_add_change(row, "cells", steps);
    page_add_change(row, "cells", change_of_estimate(before->cycles, now->cycles));
}

void severities_describe(View *view, const uint32_t counts[SEVERITY_COUNT]) {
    for (int severity = SEVERITY_ERROR; severity > SEVERITY_NOTE; severity--) {
        if (!counts[severity])
            continue;
        View *chip = view_item(view, "severities");
        view_string(chip, "severity", severity_names[severity]);
        view_count(chip, "count", counts[severity], severity_names[severity]);
    }
}

static void describe_trends(Page *page, const Totals *totals) {
    if (!site_has_trends(page->site))
        return;
    ChartPoint *sizes = trend_points(page), *steps = trend_points(page);
    ChartPoint *cycles = trend_points(page);
    ChartPoint *findings = trend_points(page);
    for (uint32_t i = 0; i < page->site->chain.count; i++) {
        const uint32_t *counts = totals[i].findings;
        trend_set(&sizes[i], true, (uint64_t)totals[i].instructions);
        trend_set(&steps[i], totals[i].cases > 0, totals[i].steps);
        trend_set(&cycles[i], totals[i].cycles > 0, totals[i].cycles);
        trend_set(&findings[i], true, counts[SEVERITY_ERROR] + counts[SEVERITY_WARNING]);
    }
    trend_add(page, "Instructions", sizes, false);
    trend_add(page, "Steps", steps, false);
    trend_add(page, "Cycles", cycles, false);
    trend_add(page, "New errors and warnings", findings, false);
}

bool history_describe(Page *page, bool listed, Error *error) {
    const CommitList *chain = &page->site->chain;
    Totals *totals = ARENA_ARRAY(&page->arena, Totals, chain->count);
    for (uint32_t i = 0; i < chain->count; i++)
        if (!store_load_totals(page->site->store, &chain->items[i], &totals[i], error))
            return false;
    if (listed)
        for (uint32_t i = chain->count; i-- > 0;)
            describe_commit(page, totals, i);
    describe_trends(page, totals);
    return true;
}

bool history_page_write(const Site *site, Error *error) {
    SCOPED(page_release) Page page = {0};
    page_start(&page, site, TEXT(PAGE_HISTORY), TEXT("History"));
    if (!history_describe(&page, true, error))
        return false;
    return page_write(&page, "history.html", error);
}
