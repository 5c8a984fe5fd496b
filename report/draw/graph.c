/* graph.c: from a layout to SVG. Looks are in the style sheet; whatever a colour tells is also told
 * by a mark in the label or by the kind of line. */
#include "report/draw/graph.h"

#include "report/draw/layout.h"
#include "report/html/markup.h"

enum { LONGEST_NAME = 26, CHARACTER_WIDTH = 7, NODE_PADDING = 14, NARROWEST_NODE = 36, CORNER = 5 };

typedef struct {
    const GraphSubject *subject;
    Layout layout;
    Text *labels;
    Buffer *sheets; /* by sheet */
    uint32_t sheet_count;
} Drawing;

static void drawing_release(Drawing *drawing) {
    for (uint32_t sheet = 0; sheet < drawing->sheet_count; sheet++)
        buffer_release(&drawing->sheets[sheet]);
}

static BlockChange change_of(const GraphSubject *subject, BlockId block) {
    return subject->changes ? subject->changes[block].change : BLOCK_SAME;
}

static const BlockFacts *facts_of(const GraphSubject *subject, BlockId block) {
    static const BlockFacts none = {0};
    const Annotations *annotations = subject->annotations;
    return block < annotations->block_count ? &annotations->blocks[block] : &none;
}

void graph_spell_block(const Listing *listing, BlockId block, Buffer *out) {
    const Text name = listing->blocks[block].name;
    if (name.length == 0 || byte_is_digit(name.bytes[0]))
        buffer_add_byte(out, '#');
    spell_clipped(out, name, LONGEST_NAME);
}

static Text make_label(Arena *arena, const GraphSubject *subject, BlockId block) {
    SCOPED(buffer_release) Buffer label = {0};
    if (change_of(subject, block) == BLOCK_ADDED)
        buffer_add_string(&label, "+ ");
    else if (change_of(subject, block) == BLOCK_CHANGED)
        buffer_add_string(&label, "~ ");
    graph_spell_block(subject->listing, block, &label);
    if (facts_of(subject, block)->divergent_branch)
        buffer_add_string(&label, " ◆");
    if (subject->block_counts && subject->block_counts[block]) {
        buffer_add_string(&label, " ×");
        spell_brief(&label, subject->block_counts[block]);
    }
    return buffer_finish(&label, arena);
}

/* Even, so that the node's centre falls on a pixel. */
static int32_t node_width(Text label) {
    int32_t width = NODE_PADDING;
    for (size_t i = 0; i < label.length; i++)
        if ((label.bytes[i] & 0xC0) != 0x80) /* the first byte of a character */
            width += CHARACTER_WIDTH;
    return GREATER(width + width % 2, NARROWEST_NODE);
}

static void draw_rectangle(Buffer *out, const Box *box) {
    MARKUP_FORMAT(out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/>", box->x, box->y,
                  box->width, box->height);
}

static void open_label(Buffer *out, const Box *box) {
    MARKUP_FORMAT(out, "<text x=\"%d\" y=\"%d\">", box->x + box->width / 2,
                  box->y + box->height / 2 + 4);
}

static void draw_block(const Drawing *drawing, BlockId block) {
    const GraphSubject *subject = drawing->subject;
    const Box *box = &drawing->layout.blocks[block];
    Buffer *out = &drawing->sheets[box->sheet];
    const BlockFacts *facts = facts_of(subject, block);
    MARKUP_FORMAT(out, "<a href=\"#%sb%u\"", subject->prefix, block);
    if (change_of(subject, block) == BLOCK_ADDED)
        MARKUP(out, " class=\"added\"");
    else if (change_of(subject, block) != BLOCK_SAME)
        MARKUP(out, " class=\"changed\"");
    else if (facts->dead)
        MARKUP(out, " class=\"dead\"");
    else if (facts->divergent_branch)
        MARKUP(out, " class=\"divergent\"");
    else if (subject->block_counts && !subject->block_counts[block])
        MARKUP(out, " class=\"cold\"");
    else if (subject->block_counts)
        MARKUP_FORMAT(out, " class=\"h%u\"", subject->block_heat[block]);
    MARKUP(out, ">");
    draw_rectangle(out, box);
    open_label(out, box);
    MARKUP_FORMAT(out, "%t</text></a>", drawing->labels[block]);
}

static const char *cycle_noun(const Drawing *drawing, CycleId cycle) {
    return drawing->subject->annotations->cycles[cycle].irreducible ? "irreducible cycle" : "loop";
}

static Text header_name(const Drawing *drawing, CycleId cycle) {
    const BlockId header = drawing->subject->annotations->cycles[cycle].header;
    return header == NO_BLOCK ? TEXT("") : drawing->subject->listing->blocks[header].name;
}

static void draw_cycle(const Drawing *drawing, CycleId cycle) {
    const LaidCycle *laid = &drawing->layout.cycles[cycle];
    const bool irreducible = drawing->subject->annotations->cycles[cycle].irreducible;
    Buffer *out = &drawing->sheets[laid->inside.sheet];
    MARKUP_FORMAT(out, "<g class=\"loop%s\"><title>%s at %t</title>",
                  irreducible ? " irreducible" : "", cycle_noun(drawing, cycle),
                  header_name(drawing, cycle));
    draw_rectangle(out, &laid->inside);
    MARKUP(out, "</g>");
    if (!laid->collapsed)
        return;
    out = &drawing->sheets[laid->box.sheet];
    MARKUP_FORMAT(out, "<a href=\"#%sg%u\" class=\"folded\">", drawing->subject->prefix, cycle + 1);
    draw_rectangle(out, &laid->box);
    open_label(out, &laid->box);
    MARKUP_FORMAT(out, "⟳ %u blocks</text></a>", laid->block_count);
}

/* Where the rounding of a corner at `from` ends, on the way to `to`. */
static int32_t toward(int32_t from, int32_t to) {
    if (to > from)
        return from + CORNER;
    if (to < from)
        return from - CORNER;
    return from;
}

static void add_route_class(const GraphSubject *subject, const Route *route, Buffer *out) {
    const bool forward = route->kind == ROUTE_FORWARD;
    if (forward && !subject->edge_counts)
        return;
    MARKUP(out, " class=\"");
    if (!forward)
        MARKUP(out, "back ");
    if (subject->edge_counts)
        buffer_add_string(out, subject->edge_counts[route->edge] ? "taken" : "cold");
    MARKUP(out, "\"");
}

static void draw_route(const Drawing *drawing, const Route *route) {
    Buffer *out = &drawing->sheets[route->sheet];
    const Point *points = drawing->layout.points.items + route->first_point;
    uint32_t first_corner = route->point_count;
    if (route->kind == ROUTE_BACK)
        first_corner -= BACK_ROUTE_CORNERS;
    MARKUP_FORMAT(out, "<path data-e=\"%u %u\" d=\"M%d %d", route->from, route->to, points[0].x,
                  points[0].y);
    for (uint32_t i = 1; i < route->point_count; i++) {
        const Point at = points[i];
        const int32_t right = at.x - points[i - 1].x, down = at.y - points[i - 1].y;
        if (route->kind == ROUTE_STRAY)
            MARKUP_FORMAT(out, "c90 50 %d %d %d %d", right + 90, down - 50, right, down);
        else if (i >= first_corner && i + 1 < route->point_count)
            MARKUP_FORMAT(out, "L%d %dQ%d %d %d %d", toward(at.x, points[i - 1].x),
                          toward(at.y, points[i - 1].y), at.x, at.y, toward(at.x, points[i + 1].x),
                          toward(at.y, points[i + 1].y));
        else if (right == 0)
            MARKUP_FORMAT(out, "V%d", at.y);
        else
            MARKUP_FORMAT(out, "c0 %d %d %d %d %d", down * 2 / 3, right, down / 4, right, down);
    }
    MARKUP(out, "\"");
    add_route_class(drawing->subject, route, out);
    MARKUP(out, "/>");
}

static void add_sheet(const char *prefix, Buffer *out, const Buffer *sheet, const Box *size) {
    MARKUP_FORMAT(
        out, "<svg id=\"%sg%u\" class=\"cfg\" viewBox=\"0 0 %d %d\" width=\"%d\" height=\"%d\">",
        prefix, size->sheet, size->width, size->height, size->width, size->height);
    buffer_add_text(out, buffer_text(sheet));
    MARKUP(out, "</svg>\n");
}

static void draw_sheets(const Drawing *drawing, Buffer *out) {
    const Layout *layout = &drawing->layout;
    for (CycleId cycle = 0; cycle < layout->cycle_count; cycle++)
        draw_cycle(drawing, cycle);
    for (uint32_t i = 0; i < layout->routes.count; i++)
        draw_route(drawing, &layout->routes.items[i]);
    for (BlockId block = 0; block < drawing->subject->listing->block_count; block++)
        draw_block(drawing, block);
    add_sheet(drawing->subject->prefix, out, &drawing->sheets[0], &layout->whole);
    for (CycleId cycle = 0; cycle < layout->cycle_count; cycle++) {
        if (!layout->cycles[cycle].collapsed)
            continue;
        MARKUP_FORMAT(out, "<details><summary>Inside the %s at %t (%u blocks)</summary>",
                      cycle_noun(drawing, cycle), header_name(drawing, cycle),
                      layout->cycles[cycle].block_count);
        add_sheet(drawing->subject->prefix, out, &drawing->sheets[cycle + 1],
                  &layout->cycles[cycle].inside);
        MARKUP(out, "</details>");
    }
}

void graph_draw(Arena *arena, const GraphSubject *subject, Buffer *out) {
    const uint32_t block_count = subject->listing->block_count;
    const uint32_t sheet_count = subject->annotations->cycle_count + 1;
    SCOPED(drawing_release)
    Drawing drawing = {
        .subject = subject,
        .labels = ARENA_ARRAY(arena, Text, block_count),
        .sheets = ARENA_ARRAY(arena, Buffer, sheet_count),
        .sheet_count = sheet_count,
    };
    int32_t *widths = ARENA_ARRAY(arena, int32_t, block_count);
    for (BlockId block = 0; block < block_count; block++) {
        drawing.labels[block] = make_label(arena, subject, block);
        widths[block] = node_width(drawing.labels[block]);
    }
    layout_make(arena, subject->listing, subject->annotations, widths, &drawing.layout);
    if (drawing.layout.too_large)
        MARKUP_FORMAT(out, "<p class=\"empty\">This graph of %n blocks is too large to draw.</p>",
                      (uint64_t)block_count);
    else
        draw_sheets(&drawing, out);
}
