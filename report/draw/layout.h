/* layout.h: a control-flow graph laid out in layers, from the top down.
 *
 * The function is a *region*, and so is each cycle. A region is laid out by itself, and stands in
 * its parent as one node. Without its back edges it is acyclic, so its nodes can be put in layers
 * (see layers.h). Back edges go round the region's left side. For example, in
 * entry -> head -> body -> head -> exit, the function has the nodes entry, loop and exit, and the
 * loop has head and body.
 *
 * A *sheet* is one picture. In a huge graph, large cycles are *collapsed*: the parent shows a small
 * box, and the inside gets a sheet of its own. A *route* is the line of an edge on one sheet.
 *
 * Boxes on a sheet never overlap, but that a cycle's box holds all that is in the cycle. The whole
 * layout lives in one arena. */
#pragma once

#include "engine/base/vector.h"
#include "engine/listing/listing.h"
#include "engine/model/annotations.h"

typedef struct {
    int32_t x, y;
} Point;

/* Sheet 0 is the function, and sheet N + 1 the inside of cycle N if that is collapsed. */
typedef struct {
    int32_t x, y, width, height;
    uint32_t sheet;
} Box;

typedef struct {
    Box box;    /* as its parent shows it */
    Box inside; /* the same, or if it is collapsed the whole of its sheet */
    uint32_t block_count;
    bool collapsed;
} LaidCycle;

typedef enum {
    ROUTE_FORWARD,
    ROUTE_BACK,  /* its last five points go round the region's left side, at right angles */
    ROUTE_STRAY, /* in a cycle that no analysis knows, as in unreachable code; two points */
} RouteKind;

enum { BACK_ROUTE_CORNERS = 5 };

/* An edge, or the part of it that is on one sheet. */
typedef struct {
    BlockId from, to;
    uint32_t edge, sheet;
    uint32_t first_point, point_count;
    RouteKind kind;
} Route;

typedef struct {
    bool too_large; /* to be of any use; nothing else is set then */
    Box whole;
    Box *blocks;
    LaidCycle *cycles;
    uint32_t cycle_count;
    VECTOR(Route) routes;
    VECTOR(Point) points;
} Layout;

enum { LAYOUT_BLOCK_HEIGHT = 22, LAYOUT_COLLAPSED_WIDTH = 132 };

/* widths is by block. annotations may be all zeros. */
void layout_make(Arena *arena, const Listing *listing, const Annotations *annotations,
                 const int32_t *widths, Layout *layout);
