/* chart.h: one figure across commits, as a small SVG chart in which each point is a link. */
#pragma once

#include "engine/base/buffer.h"

typedef struct {
    Text commit, link;
    uint64_t value;
    bool present;         /* the line has a gap where it is not */
    bool has_other_parts; /* it is a sum of other parts than the point before, so no line joins them
                           */
} ChartPoint;

/* Oldest first; count is at least 1. */
void chart_draw(Text title, const ChartPoint *points, uint32_t count, Buffer *out);
