/* trends.h: figures along the commits that led to this one, as trends.html shows them. */
#pragma once

#include "report/draw/chart.h"
#include "report/site/page.h"

/* One absent point for each commit of the site's chain, for the caller to fill. NULL if memory runs
 * out, or if there is only one commit and so no trend. */
ChartPoint *trend_points(Page *page);
/* Adds a chart to the page's list `trends`, unless the figure was never above 0. */
void trend_add(Page *page, const char *title, const ChartPoint *points, bool more_is_better);
