/* chart.h: one figure across commits, as a small SVG chart in which each point names its commit. */
#pragma once

#include "engine/base/buffer.h"

typedef struct {
    Text commit;
    uint64_t value;
    bool present; /* the line has a gap where it is not */
} ChartPoint;

/* Oldest first; count is at least 1. The scale starts at 0, so that noise looks like noise. */
void chart_draw(Text title, const ChartPoint *points, uint32_t count, Buffer *out);
