/* trends.c: a chart with its heading and its latest figure. */
#include "report/panes/trends.h"

#include <assert.h>

ChartPoint *trend_points(Page *page) {
    assert(site_has_trends(page->site));
    const CommitList *chain = &page->site->chain;
    ChartPoint *points = ARENA_ARRAY(&page->arena, ChartPoint, chain->count);
    for (uint32_t i = 0; i < chain->count; i++)
        points[i] = (ChartPoint){.commit = page_commit_name(page, chain->items[i].name),
                                 .link = page_link_to_commit(page, chain->items[i].name)};
    return points;
}

static bool is_ever_above_zero(const ChartPoint *points, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (points[i].present && points[i].value)
            return true;
    return false;
}

static void describe_chart(Page *page, View *view, const char *title, const ChartPoint *points) {
    view_string(view, "heading", title);
    SCOPED(buffer_release) Buffer chart = {0};
    chart_draw(text_of(title), points, page->site->chain.count, &chart);
    view_take_markup(view, "chart", &chart);
}

void trend_add(Page *page, const char *title, const ChartPoint *points, bool more_is_better) {
    const uint32_t count = page->site->chain.count;
    if (!is_ever_above_zero(points, count))
        return;
    const ChartPoint *last = &points[count - 1], *before = last - 1;
    const Change change = {.has_before = before->present,
                           .has_after = last->present,
                           .before = (int64_t)before->value,
                           .after = (int64_t)last->value,
                           .more_is_better = more_is_better};
    describe_chart(page, page_add_change(page->view, "trends", change), title, points);
}

void trend_add_total(Page *page, const char *title, const Totals *totals, TotalId id) {
    const uint32_t count = page->site->chain.count;
    ChartPoint *points = trend_points(page);
    for (uint32_t i = 0; i < count; i++) {
        trend_set(&points[i], totals[i].of[id].whole > 0, totals[i].of[id].whole);
        points[i].has_other_parts = totals[i].of[id].has_other_parts;
    }
    if (!is_ever_above_zero(points, count))
        return;
    describe_chart(page, page_add_total(page->view, "trends", &totals[count - 1].of[id]), title,
                   points);
}
