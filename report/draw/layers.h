/* layers.h: the horizontal placement of a layered graph whose links all join one layer to the next.
 *
 * A link that would span several layers is given as a chain through *waypoints*, one in each layer
 * between. A link between two waypoints is an *inner segment*; these are kept vertical.
 *
 * First, barycentre sweeps order each layer so that few links cross. Then comes the method of
 * Brandes and Köpf ("Fast and simple horizontal coordinate assignment"): each node is aligned with
 * a median neighbour, aligned nodes form a *column*, and the columns are packed together. That is
 * done four ways (from the top or the bottom, the left or the right), and the results are averaged.
 * The nodes of a layer never overlap. */
#pragma once

#include "engine/base/arena.h"

typedef struct {
    uint32_t layer;
    int32_t width;
    bool waypoint; /* of a long link: at most one waypoint is linked above it and one below */
    int32_t x;     /* the result: its centre */
} LayerNode;

typedef struct {
    uint32_t ends[2]; /* above, below */
    int32_t ports[2]; /* where it meets each, from the centre */
} LayerLink;

typedef struct {
    LayerNode *nodes;
    const LayerLink *links;
    uint32_t node_count, link_count, layer_count;
    int32_t width; /* the result; the leftmost node starts at 0 */
} LayeredGraph;

/* O((nodes + links) log nodes). */
void layers_place(Arena *arena, LayeredGraph *graph);
