/* history_page.c: the whole project along the commits that led to this one. */
#include "engine/compare/acceptances.h"
#include "report/pages/pages.h"
#include "report/panes/trends.h"

void commit_describe(Page *page, View *view, const StoredCommit *commit) {
    SCOPED(buffer_release) Buffer anchor = {0};
    page_commit_anchor(commit->name, &anchor);
    view_take_text(view, "anchor", &anchor);
    view_text(view, "name", page_commit_name(page, commit->name));
    view_text(view, "whole_name", commit->name);
    view_text(view, "link", page_link_to_commit(page, commit->name));
    view_text(view, "subject", commit->subject);
    view_format(view, "date", "%.10s", store_time_text(commit->time).text);
}

static void describe_commit(Page *page, const StoredCommit *commit, const Totals *totals,
                            const FindingCounts *findings) {
    View *row = view_item(page->view, "commits");
    commit_describe(page, row, commit);
    severities_describe(row, findings->counts);
    if (findings->worst)
        view_text(row, "worst", findings->worst->message);
    for (TotalId id = 0; id < TOTAL_COUNT; id++)
        page_add_total(row, "cells", &totals->of[id]);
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

static void describe_trends(Page *page, const Totals *totals, const FindingCounts *findings) {
    if (!site_has_trends(page->site))
        return;
    trend_add_total(page, "Instructions", totals, TOTAL_INSTRUCTIONS);
    trend_add_total(page, "Steps", totals, TOTAL_STEPS);
    trend_add_total(page, "Cycles", totals, TOTAL_CYCLES);
    ChartPoint *points = trend_points(page);
    for (uint32_t i = 0; i < page->site->chain.count; i++)
        trend_set(&points[i], true,
                  findings[i].counts[SEVERITY_ERROR] + findings[i].counts[SEVERITY_WARNING]);
    trend_add(page, "New errors and warnings", points, false);
}

bool history_describe(Page *page, bool listed, Error *error) {
    Store *store = page->site->store;
    const CommitList *chain = &page->site->chain;
    Totals *totals = ARENA_ARRAY(&page->arena, Totals, chain->count);
    FindingCounts *findings = ARENA_ARRAY(&page->arena, FindingCounts, chain->count);
    if (!store_load_totals(store, chain, NULL, totals, error))
        return false;
    for (uint32_t i = chain->count; i-- > 0;) {
        if (!findings_count(&page->arena, store, &chain->items[i], &findings[i], error))
            return false;
        if (listed)
            describe_commit(page, &chain->items[i], &totals[i], &findings[i]);
    }
    describe_trends(page, totals, findings);
    return true;
}

bool history_page_write(const Site *site, Error *error) {
    SCOPED(page_release) Page page = {0};
    page_start(&page, site, TEXT(PAGE_HISTORY), TEXT("History"));
    if (!history_describe(&page, true, error))
        return false;
    return page_write(&page, "history.html", error);
}
