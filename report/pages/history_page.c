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
    page_add_change(row, "cells", (Change){true, true, before->functions, now->functions});
    page_add_change(row, "cells", (Change){true, true, before->instructions, now->instructions});
    page_add_change(
        row, "cells",
        (Change){before->cases, now->cases, (int64_t)before->steps, (int64_t)now->steps});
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

bool history_describe(Page *page, bool listed, Error *error) {
    const CommitList *chain = &page->site->chain;
    Totals *totals = ARENA_ARRAY(&page->arena, Totals, chain->count);
    ChartPoint *sizes = trend_points(page), *steps = trend_points(page);
    ChartPoint *findings = trend_points(page);
    if (page->arena.failed)
        return error_memory(error);
    for (uint32_t i = 0; i < chain->count; i++)
        if (!store_load_totals(page->site->store, &chain->items[i], &totals[i], error))
            return false;
    for (uint32_t i = chain->count; listed && i-- > 0;)
        describe_commit(page, totals, i);
    if (!sizes)
        return true;
    for (uint32_t i = 0; i < chain->count; i++) {
        const Text commit = sizes[i].commit;
        const uint32_t *counts = totals[i].findings;
        sizes[i] = (ChartPoint){commit, (uint64_t)totals[i].instructions, true};
        steps[i] = (ChartPoint){commit, totals[i].steps, totals[i].cases};
        findings[i] = (ChartPoint){commit, counts[SEVERITY_ERROR] + counts[SEVERITY_WARNING], true};
    }
    trend_add(page, "Instructions", sizes, false);
    trend_add(page, "Steps", steps, false);
    trend_add(page, "New errors and warnings", findings, false);
    return true;
}

bool history_page_write(const Site *site, Error *error) {
    SCOPED(page_release) Page page = {0};
    page_start(&page, site, TEXT(PAGE_HISTORY), TEXT("History"));
    return history_describe(&page, true, error) && page_write(&page, "history.html", error);
}
