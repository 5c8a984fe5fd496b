/* layers.h: the horizontal placement of a layered graph whose links all join one layer to the next.
 * Barycentre sweeps order each layer; then Brandes and Köpf's alignment makes chains straight. */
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

/* False if memory runs out. O((nodes + links) log nodes). */
bool layers_place(Arena *arena, LayeredGraph *graph);
