/* trends.c: a chart with its heading and its latest figure. */
#include "report/panes/trends.h"

#include <assert.h>

ChartPoint *trend_points(Page *page) {
    assert(site_has_trends(page->site));
    const CommitList *chain = &page->site->chain;
    ChartPoint *points = ARENA_ARRAY(&page->arena, ChartPoint, chain->count);
    for (uint32_t i = 0; i < chain->count; i++)
        points[i].commit = page_commit_name(page, chain->items[i].name);
    return points;
}

void trend_add(Page *page, const char *title, const ChartPoint *points, bool more_is_better) {
    const uint32_t count = page->site->chain.count;
    bool any = false;
    for (uint32_t i = 0; i < count; i++)
        any |= points[i].present && points[i].value;
    if (!any)
        return;
    const ChartPoint *last = &points[count - 1], *before = last - 1;
    const Change change = {.has_before = before->present,
                           .has_after = last->present,
                           .before = (int64_t)before->value,
                           .after = (int64_t)last->value,
                           .more_is_better = more_is_better};
    View *view = page_add_change(page->view, "trends", change);
    view_string(view, "heading", title);
    SCOPED(buffer_release) Buffer chart = {0};
    chart_draw(text_of(title), points, count, &chart);
    view_take_markup(view, "chart", &chart);
}
