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

static int32_t x_of(uint32_t index, uint32_t count) {
    if (count <= 1)
        return RIGHT;
    return LEFT + (int32_t)((uint64_t)index * (RIGHT - LEFT) / (count - 1));
}

static int32_t y_of(uint64_t value, uint64_t most) {
    return BOTTOM - (int32_t)((double)value / (double)most * (BOTTOM - TOP));
}

static void draw_commit_name(Text commit, int32_t x, const char *anchor, Buffer *out) {
    SCOPED(buffer_release) Buffer name = {0};
    spell_clipped(&name, commit, LONGEST_NAME);
    MARKUP_FORMAT(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%t</text>", x, HEIGHT - 5,
                  anchor, buffer_text(&name));
}

static void draw_axes(const ChartPoint *points, uint32_t count, uint64_t most, Buffer *out) {
    MARKUP_FORMAT(out, "<path class=\"axis\" d=\"M%d %dH%dM%d %dH%d\"/>", LEFT, TOP, RIGHT, LEFT,
                  BOTTOM, RIGHT);
    MARKUP_FORMAT(out, "<g text-anchor=\"end\"><text x=\"%d\" y=\"%d\">0</text>", LEFT - 7,
                  BOTTOM + 3);
    MARKUP_FORMAT(out, "<text x=\"%d\" y=\"%d\">", LEFT - 7, TOP + 4);
    spell_brief(out, most);
    MARKUP(out, "</text></g>");
    draw_commit_name(points[0].commit, LEFT, "start", out);
    draw_commit_name(points[count - 1].commit, RIGHT, "end", out);
}

static void draw_line(const ChartPoint *points, uint32_t count, uint64_t most, Buffer *out) {
    MARKUP(out, "<path class=\"trend\" d=\"");
    for (uint32_t i = 0; i < count; i++) {
        if (!points[i].present)
            continue;
        const bool joined = i > 0 && points[i - 1].present;
        MARKUP_FORMAT(out, "%s%d %d", joined ? "L" : "M", x_of(i, count),
                      y_of(points[i].value, most));
    }
    MARKUP(out, "\"/>");
}

static void draw_dots(const ChartPoint *points, uint32_t count, uint64_t most, Buffer *out) {
    const uint32_t radius = count > 30 ? 2 : 3;
    for (uint32_t i = 0; i < count; i++)
        if (points[i].present)
            MARKUP_FORMAT(out,
                          "<circle cx=\"%d\" cy=\"%d\" r=\"%u\"><title>%t: %n</title></circle>",
                          x_of(i, count), y_of(points[i].value, most), radius, points[i].commit,
                          points[i].value);
}

void chart_draw(Text title, const ChartPoint *points, uint32_t count, Buffer *out) {
    uint64_t most = 1;
    for (uint32_t i = 0; i < count; i++)
        if (points[i].present)
            most = GREATER(most, points[i].value);
    MARKUP_FORMAT(out,
                  "<svg class=\"chart\" viewBox=\"0 0 %d %d\" role=\"img\" "
                  "aria-label=\"%t over %u commits\">",
                  WIDTH, HEIGHT, title, count);
    draw_axes(points, count, most, out);
    draw_line(points, count, most, out);
    draw_dots(points, count, most, out);
    MARKUP(out, "</svg>");
}
