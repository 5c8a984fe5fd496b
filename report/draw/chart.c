/* chart.c: trend charts. */
#include "report/draw/chart.h"

#include "report/html/markup.h"

enum {
    WIDTH = 320,
    HEIGHT = 104,
    LEFT = 44,
    RIGHT = 310,
    TOP = 10,
    BOTTOM = 82,
    LONGEST_NAME = 18
};

typedef struct {
    const ChartPoint *points;
    uint32_t count;
    uint64_t least, most; /* at the bottom and the top */
} Chart;

/* The axis spans the values, so that a small rise shows. It spans at least a twentieth of the
 * greatest, so that noise still looks like noise. */
static void choose_axis(Chart *chart) {
    chart->least = UINT64_MAX;
    chart->most = 1;
    for (uint32_t i = 0; i < chart->count; i++) {
        if (!chart->points[i].present)
            continue;
        chart->least = LESSER(chart->least, chart->points[i].value);
        chart->most = GREATER(chart->most, chart->points[i].value);
    }
    chart->least = LESSER(chart->least, chart->most - GREATER(chart->most / 20, 1));
}

/* In tenths, since 60 commits have only four units each. */
static uint32_t tenths_of(const Chart *chart, double index) {
    const double share = chart->count > 1 ? index / (chart->count - 1) : 1;
    return (uint32_t)GREATER(0, 10 * (LEFT + share * (RIGHT - LEFT)));
}

static void add_tenths(uint32_t tenths, Buffer *out) {
    MARKUP_FORMAT(out, "%u.%u", tenths / 10, tenths % 10);
}

static int32_t y_of(const Chart *chart, uint32_t index) {
    const double rise = (double)(chart->points[index].value - chart->least);
    return BOTTOM - (int32_t)(rise / (double)(chart->most - chart->least) * (BOTTOM - TOP));
}

static void draw_commit_name(Text commit, int32_t x, const char *anchor, Buffer *out) {
    SCOPED(buffer_release) Buffer name = {0};
    spell_ends(&name, commit, LONGEST_NAME);
    MARKUP_FORMAT(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%t</text>", x, HEIGHT - 5,
                  anchor, buffer_text(&name));
}

static void draw_figure(uint64_t figure, int32_t y, Buffer *out) {
    MARKUP_FORMAT(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">", LEFT - 7, y + 3);
    spell_brief(out, figure);
    MARKUP(out, "</text>");
}

static void draw_axes(const Chart *chart, Buffer *out) {
    MARKUP_FORMAT(out, "<path class=\"axis\" d=\"M%d %dH%dM%d %dH%d\"/>", LEFT, TOP, RIGHT, LEFT,
                  BOTTOM, RIGHT);
    draw_figure(chart->least, BOTTOM, out);
    draw_figure(chart->most, TOP, out);
    draw_commit_name(chart->points[0].commit, LEFT, "start", out);
    draw_commit_name(chart->points[chart->count - 1].commit, RIGHT, "end", out);
}

static void draw_line(const Chart *chart, Buffer *out) {
    const ChartPoint *points = chart->points;
    MARKUP(out, "<path class=\"trend\" d=\"");
    for (uint32_t i = 0; i < chart->count; i++) {
        if (!points[i].present)
            continue;
        const bool joined = i > 0 && points[i - 1].present && !points[i].has_other_parts;
        buffer_add_byte(out, joined ? 'L' : 'M');
        add_tenths(tenths_of(chart, i), out);
        MARKUP_FORMAT(out, " %d", y_of(chart, i));
    }
    MARKUP(out, "\"/>");
}

/* Dots may overlap, so what is pointed at is a column that reaches halfway to each neighbour. */
static void draw_point(const Chart *chart, uint32_t index, Buffer *out) {
    const ChartPoint *point = &chart->points[index];
    const uint32_t left = tenths_of(chart, index - 0.5), right = tenths_of(chart, index + 0.5);
    MARKUP_FORMAT(out, "<a href=\"%t\"><title>%t: %n%s</title><rect x=\"", point->link,
                  point->commit, point->value,
                  index && point->has_other_parts ? ", of other modules or cases than before" : "");
    add_tenths(left, out);
    MARKUP(out, "\" width=\"");
    add_tenths(right - left, out);
    MARKUP_FORMAT(out, "\" height=\"%d\"/><circle cx=\"", BOTTOM + TOP / 2);
    add_tenths(tenths_of(chart, index), out);
    MARKUP_FORMAT(out, "\" cy=\"%d\" r=\"%u\"/></a>", y_of(chart, index),
                  chart->count > 30 ? 2 : 3);
}

void chart_draw(Text title, const ChartPoint *points, uint32_t count, Buffer *out) {
    Chart chart = {.points = points, .count = count};
    choose_axis(&chart);
    MARKUP_FORMAT(out,
                  "<svg class=\"chart\" viewBox=\"0 0 %d %d\" role=\"group\" "
                  "aria-label=\"%t over %u commits\">",
                  WIDTH, HEIGHT, title, count);
    draw_axes(&chart, out);
    draw_line(&chart, out);
    for (uint32_t i = 0; i < count; i++)
        if (points[i].present)
            draw_point(&chart, i, out);
    MARKUP(out, "</svg>");
}
