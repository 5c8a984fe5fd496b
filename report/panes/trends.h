/* trends.h: figures along the commits that led to this one, as trends.html shows them. */
#pragma once

#include "report/draw/chart.h"
#include "report/site/page.h"

/* A single commit makes no trend. The functions below need one. */
static inline bool site_has_trends(const Site *site) { return site->chain.count > 1; }

/* One absent point for each commit of the site's chain, for the caller to fill. */
ChartPoint *trend_points(Page *page);
static inline void trend_set(ChartPoint *point, bool present, uint64_t value) {
    point->present = present;
    point->value = value;
}
/* Adds a chart to the page's list `trends`, unless the figure was never above 0. */
void trend_add(Page *page, const char *title, const ChartPoint *points, bool more_is_better);
/* The same for one of the totals of each commit of the chain. */
void trend_add_total(Page *page, const char *title, const Totals *totals, TotalId id);
