/* layout.c: an edge is cut into hops, one for each region that it passes. Regions are laid out
 * from the inside, so that each knows where hops meet its children. Hops towards one block share
 * their waypoints, which keeps a hundred jumps to one exit a single line. */
#include "report/draw/layout.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/base/table.h"
#include "report/draw/layers.h"

#define NONE UINT32_MAX
enum {
    LAYER_GAP = 24,
    MOST_EXTRA_GAP = 80,
    RIM_GAP = 14,
    LEFT_MARGIN = 18,
    RIGHT_MARGIN = 10,
    END_MARGIN = 8,
    LANE = 7
};
enum { COLLAPSE_ABOVE_BLOCKS = 120, COLLAPSE_FROM_NODES = 10 };
enum { MOST_BLOCKS = 4000, DEEPEST_CYCLE = 40, MOST_WAYPOINTS = 200000, MOST_MOVES = 2000000 };

/* The part of an edge that lies in one region. */
typedef struct {
    uint32_t from, to; /* nodes; NONE for the region's upper and lower rim */
    BlockId target;
} Hop;

typedef struct {
    BlockId block;   /* or NO_BLOCK */
    uint32_t region; /* the child that it stands for, or 0 */
} Member;

/* Region 0 is the function, and region N + 1 is cycle N. */
typedef struct {
    uint32_t parent, depth, node_in_parent, shown_nodes;
    BlockId header;
    VECTOR(Member) members; /* the first nodes; the rest are waypoints */
    VECTOR(LayerNode) nodes;
    VECTOR(LayerLink) links;
    VECTOR(Hop) hops;
    HandleMap known_hops; /* by node and target */
    HandleMap next;       /* by node and target: the node that comes next on the way there */
    HandleMap waypoints;  /* by layer and target */
    uint32_t last_layer; /* the lower rim; layer 0 is the upper one, and both hold only waypoints */
    int32_t *tops, *bottoms; /* by layer */
    LaidCycle laid;
} Region;

typedef struct {
    Arena *arena;
    const Listing *listing;
    const int32_t *widths;
    Region *regions;
    uint32_t region_count;
    uint32_t *region_of, *node_of; /* by block */
    uint32_t waypoint_count, move_count;
    Layout *layout;
} Planner;

static uint64_t key_of(uint32_t first, BlockId target) { return (uint64_t)first << 32 | target; }

static void make_regions(Planner *planner, const Annotations *annotations) {
    Arena *arena = planner->arena;
    planner->regions[0].header = NO_BLOCK;
    for (BlockId block = 0; block < planner->listing->block_count; block++) {
        const uint32_t index = planner->region_count > 1 ? annotations->blocks[block].cycle + 1 : 0;
        Region *region = &planner->regions[index];
        planner->region_of[block] = index;
        planner->node_of[block] = region->members.count;
        region->laid.block_count++;
        region->shown_nodes++;
        VECTOR_PUSH(arena, &region->members, (Member){.block = block});
    }
    for (uint32_t index = 1; index < planner->region_count; index++) {
        const CycleFacts *cycle = &annotations->cycles[index - 1];
        Region *region = &planner->regions[index];
        region->parent = cycle->parent + 1 < index ? cycle->parent + 1 : 0;
        const bool own = cycle->header != NO_BLOCK && planner->region_of[cycle->header] == index;
        region->header = own ? cycle->header : NO_BLOCK;
        Region *parent = &planner->regions[region->parent];
        region->depth = parent->depth + 1;
        region->node_in_parent = parent->members.count;
        if (region->depth > DEEPEST_CYCLE)
            planner->layout->too_large = true;
        VECTOR_PUSH(arena, &parent->members, (Member){.block = NO_BLOCK, .region = index});
    }
}

/* A cycle that is nearly the whole function stays open, or there would be nothing to see. */
static void choose_collapsed(Planner *planner) {
    const uint32_t block_count = planner->listing->block_count;
    for (uint32_t index = planner->region_count; index-- > 1;) {
        Region *region = &planner->regions[index], *parent = &planner->regions[region->parent];
        region->laid.collapsed = block_count > COLLAPSE_ABOVE_BLOCKS &&
                                 region->shown_nodes >= COLLAPSE_FROM_NODES &&
                                 region->laid.block_count < block_count / 4 * 3;
        parent->shown_nodes += region->laid.collapsed ? 1 : region->shown_nodes;
        parent->laid.block_count += region->laid.block_count;
    }
}

/* The node of a region that is or holds the block; NONE if the block lies outside. */
static uint32_t node_holding(const Planner *planner, uint32_t index, BlockId block) {
    uint32_t node = planner->node_of[block];
    for (uint32_t at = planner->region_of[block]; at != index; at = planner->regions[at].parent) {
        if (at == 0)
            return NONE;
        node = planner->regions[at].node_in_parent;
    }
    return node;
}

/* Follows an edge out of the regions that it leaves and into those that it enters. */
static void cut_edge(Planner *planner, BlockId from, BlockId target) {
    uint32_t index = planner->region_of[from], node = planner->node_of[from];
    for (;;) {
        Region *region = &planner->regions[index];
        if (handle_map_get(&region->known_hops, key_of(node, target)) != TABLE_NONE)
            return; /* another edge has been cut from here on */
        const bool back = target == region->header && node != NONE;
        const uint32_t to = back ? NONE : node_holding(planner, index, target);
        handle_map_set(planner->arena, &region->known_hops, key_of(node, target), 0);
        VECTOR_PUSH(planner->arena, &region->hops, (Hop){.from = node, .to = to, .target = target});
        if (back)
            return;
        if (to == NONE) { /* out, to the parent */
            node = region->node_in_parent;
            index = region->parent;
        } else if (region->members.items[to].region) { /* into a child, by its upper rim */
            node = NONE;
            index = region->members.items[to].region;
        } else {
            return;
        }
    }
}

/* In a cycle that no analysis knows, every node waits for another. One that an edge has reached
 * from above is likely its header. */
static uint32_t choose_stuck_node(const Region *region, const uint32_t *waiting) {
    uint32_t first = NONE;
    for (uint32_t node = 0; node < region->members.count; node++) {
        if (!waiting[node])
            continue;
        if (region->nodes.items[node].layer > 1)
            return node;
        if (first == NONE)
            first = node;
    }
    return first;
}

/* A node's layer is the length of the longest path to it from the top. */
static void assign_layers(Arena *arena, Region *region) {
    const uint32_t count = region->members.count;
    uint32_t *waiting = ARENA_ARRAY(arena, uint32_t, count);
    uint32_t *ready = ARENA_ARRAY(arena, uint32_t, count);
    uint32_t *first_hop = arena_handle_array(arena, count);
    uint32_t *next_hop = ARENA_ARRAY(arena, uint32_t, region->hops.count);
    for (uint32_t i = 0; i < region->hops.count; i++) {
        const Hop *hop = &region->hops.items[i];
        if (hop->from == NONE || hop->to == NONE)
            continue;
        waiting[hop->to]++;
        next_hop[i] = first_hop[hop->from];
        first_hop[hop->from] = i;
    }
    uint32_t ready_count = 0;
    for (uint32_t node = 0; node < count; node++)
        if (!waiting[node])
            ready[ready_count++] = node;
    LayerNode *nodes = region->nodes.items;
    region->last_layer = 1;
    for (uint32_t done = 0; done < count; done++) {
        if (done == ready_count) {
            ready[ready_count++] = choose_stuck_node(region, waiting);
            waiting[ready[done]] = 0;
        }
        const uint32_t below = nodes[ready[done]].layer + 1;
        region->last_layer = GREATER(region->last_layer, below);
        for (uint32_t i = first_hop[ready[done]]; i != NONE; i = next_hop[i]) {
            const uint32_t to = region->hops.items[i].to;
            if (!waiting[to])
                continue;
            nodes[to].layer = GREATER(nodes[to].layer, below);
            if (--waiting[to] == 0)
                ready[ready_count++] = to;
        }
    }
}

/* The region that a node stands for; 0 if it is a block or a waypoint. */
static uint32_t child_at(const Region *region, uint32_t node) {
    return node < region->members.count ? region->members.items[node].region : 0;
}

/* Where a hop meets a node's upper or lower side, from its centre. */
static int32_t port_of(const Planner *planner, const Region *region, uint32_t node, BlockId target,
                       bool lower) {
    const Region *child = &planner->regions[child_at(region, node)];
    if (child == planner->regions || child->laid.collapsed)
        return 0;
    const uint32_t rim =
        handle_map_get(&child->waypoints, key_of(lower ? child->last_layer : 0, target));
    assert(rim != TABLE_NONE);
    return LEFT_MARGIN + child->nodes.items[rim].x - child->laid.box.width / 2;
}

/* Adds it if there is none yet. */
static uint32_t waypoint_at(Planner *planner, Region *region, uint32_t layer, BlockId target) {
    const uint32_t found = handle_map_get(&region->waypoints, key_of(layer, target));
    if (found != TABLE_NONE)
        return found;
    if (++planner->waypoint_count > MOST_WAYPOINTS)
        planner->layout->too_large = true;
    const uint32_t node = region->nodes.count;
    VECTOR_PUSH(planner->arena, &region->nodes, (LayerNode){.layer = layer, .waypoint = true});
    handle_map_set(planner->arena, &region->waypoints, key_of(layer, target), node);
    return node;
}

/* Makes a hop a chain of links, each from one layer to the next. */
static void link_hop(Planner *planner, Region *region, Hop hop) {
    uint32_t node = hop.from;
    if (node == NONE)
        node = waypoint_at(planner, region, 0, hop.target);
    const uint32_t end = hop.to == NONE ? region->last_layer : region->nodes.items[hop.to].layer;
    for (uint32_t layer = region->nodes.items[node].layer + 1; layer <= end; layer++) {
        if (handle_map_get(&region->next, key_of(node, hop.target)) != TABLE_NONE)
            return; /* it has joined another hop to the same target */
        uint32_t next = hop.to;
        if (layer < end || hop.to == NONE)
            next = waypoint_at(planner, region, layer, hop.target);
        const LayerLink link = {.ends = {node, next},
                                .ports = {port_of(planner, region, node, hop.target, true),
                                          port_of(planner, region, next, hop.target, false)}};
        VECTOR_PUSH(planner->arena, &region->links, link);
        handle_map_set(planner->arena, &region->next, key_of(node, hop.target), next);
        node = next;
    }
}

static void link_hops(Planner *planner, Region *region, bool back_edges) {
    for (uint32_t i = 0; i < region->hops.count && !planner->layout->too_large; i++) {
        const Hop hop = region->hops.items[i];
        const bool back = hop.target == region->header;
        if (back == back_edges)
            link_hop(planner, region, hop);
    }
}

static Box *box_of(const Planner *planner, Member member) {
    if (member.region)
        return &planner->regions[member.region].laid.box;
    return &planner->layout->blocks[member.block];
}

/* By layer: the height of its tallest node. */
static const int32_t *measure_heights(const Planner *planner, const Region *region) {
    int32_t *heights = ARENA_ARRAY(planner->arena, int32_t, region->last_layer + 1);
    for (uint32_t node = 0; node < region->members.count; node++) {
        const int32_t height = box_of(planner, region->members.items[node])->height;
        const uint32_t layer = region->nodes.items[node].layer;
        heights[layer] = GREATER(heights[layer], height);
    }
    return heights;
}

/* By layer: how far sideways the links into it go. */
static const int32_t *measure_reaches(const Planner *planner, const Region *region) {
    int32_t *reaches = ARENA_ARRAY(planner->arena, int32_t, region->last_layer + 1);
    for (uint32_t i = 0; i < region->links.count; i++) {
        const LayerLink *link = &region->links.items[i];
        const LayerNode *above = &region->nodes.items[link->ends[0]];
        const LayerNode *below = &region->nodes.items[link->ends[1]];
        const int32_t reach = abs(above->x + link->ports[0] - below->x - link->ports[1]);
        reaches[below->layer] = GREATER(reaches[below->layer], reach);
    }
    return reaches;
}

static void stack_layers(Planner *planner, Region *region) {
    const int32_t *heights = measure_heights(planner, region);
    const int32_t *reaches = measure_reaches(planner, region);
    region->tops = ARENA_ARRAY(planner->arena, int32_t, region->last_layer + 1);
    region->bottoms = ARENA_ARRAY(planner->arena, int32_t, region->last_layer + 1);
    int32_t y = END_MARGIN;
    for (uint32_t layer = 0; layer <= region->last_layer; layer++) {
        if (layer > 0) {
            const bool at_rim = layer == 1 || layer == region->last_layer;
            y += at_rim ? RIM_GAP : LAYER_GAP;
            y += LESSER(reaches[layer] / 10, MOST_EXTRA_GAP); /* so that no link is nearly flat */
        }
        region->tops[layer] = y;
        y += heights[layer];
        region->bottoms[layer] = y;
    }
    region->laid.inside.height = y + 2 * END_MARGIN;
}

/* Its children must have been laid out. */
static void lay_out_region(Planner *planner, Region *region) {
    for (uint32_t node = 0; node < region->members.count; node++) {
        const int32_t width = box_of(planner, region->members.items[node])->width;
        VECTOR_PUSH(planner->arena, &region->nodes, (LayerNode){.layer = 1, .width = width});
    }
    assign_layers(planner->arena, region);
    /* Back edges come first, which starts them on the left, where they turn upwards. */
    link_hops(planner, region, true);
    link_hops(planner, region, false);
    if (planner->layout->too_large)
        return;
    LayeredGraph graph = {.nodes = region->nodes.items,
                          .links = region->links.items,
                          .node_count = region->nodes.count,
                          .link_count = region->links.count,
                          .layer_count = region->last_layer + 1};
    layers_place(planner->arena, &graph);
    stack_layers(planner, region);
    region->laid.inside.width = LEFT_MARGIN + graph.width + RIGHT_MARGIN;
    if (region->laid.collapsed)
        region->laid.box =
            (Box){.width = LAYOUT_COLLAPSED_WIDTH, .height = LAYOUT_BLOCK_HEIGHT + 8};
    else
        region->laid.box = region->laid.inside;
}

static int32_t node_x(const Region *region, uint32_t node) {
    return region->laid.inside.x + LEFT_MARGIN + region->nodes.items[node].x;
}

static void place_members(Planner *planner, uint32_t index) {
    Region *region = &planner->regions[index];
    if (index && !region->laid.collapsed)
        region->laid.inside = region->laid.box;
    else
        region->laid.inside.sheet = index;
    for (uint32_t node = 0; node < region->members.count; node++) {
        Box *box = box_of(planner, region->members.items[node]);
        box->x = node_x(region, node) - box->width / 2;
        box->y = region->laid.inside.y + region->tops[region->nodes.items[node].layer];
        box->sheet = region->laid.inside.sheet;
    }
}

static void add_point(Planner *planner, Route *route, int32_t x, int32_t y) {
    Layout *layout = planner->layout;
    if (route->kind == ROUTE_FORWARD && route->point_count > 0) {
        Point *end = &layout->points.items[layout->points.count - 1];
        if (end->x == x && end->y == y)
            return;
        if (route->point_count >= 2 && end->x == x && end[-1].x == x) {
            end->y = y; /* a vertical line only grows longer */
            return;
        }
    }
    VECTOR_PUSH(planner->arena, &layout->points, (Point){x, y});
    route->point_count++;
}

/* Ends the route so far, if there is one, and goes on with it on another sheet. */
static void turn_sheet(Planner *planner, Route *route, uint32_t sheet) {
    if (route->point_count)
        VECTOR_PUSH(planner->arena, &planner->layout->routes, *route);
    route->sheet = sheet;
    route->first_point = planner->layout->points.count;
    route->point_count = 0;
    route->kind = ROUTE_FORWARD;
}

static void add_side(Planner *planner, Route *route, const Box *box, bool lower) {
    add_point(planner, route, box->x + box->width / 2, box->y + (lower ? box->height : 0));
}

static void route_back(Planner *planner, Route *route, const Region *region, int32_t x) {
    const Box *rim = &region->laid.inside, *header = &planner->layout->blocks[route->to];
    const int32_t low = rim->y + rim->height - LANE, high = header->y - RIM_GAP;
    route->kind = ROUTE_BACK;
    add_point(planner, route, x, low);
    add_point(planner, route, rim->x + LANE, low);
    add_point(planner, route, rim->x + LANE, high);
    add_point(planner, route, header->x + 10, high);
    add_point(planner, route, header->x + 10, header->y);
}

/* Moves *node one layer down, or out of or into a region. False once the edge has arrived. */
static bool advance_route(Planner *planner, Route *route, const Region **at, uint32_t *node) {
    const Region *region = *at;
    const BlockId target = route->to;
    const uint32_t layer = region->nodes.items[*node].layer;
    const int32_t x = node_x(region, *node) + port_of(planner, region, *node, target, true);
    add_point(planner, route, x, region->laid.inside.y + region->bottoms[layer]);
    if (layer == region->last_layer) {
        if (target == region->header) {
            route_back(planner, route, region, x);
            return false;
        }
        if (region->laid.collapsed) {
            add_point(planner, route, x, region->laid.inside.height);
            turn_sheet(planner, route, region->laid.box.sheet);
            add_side(planner, route, &region->laid.box, true);
        }
        *node = region->node_in_parent;
        *at = &planner->regions[region->parent];
        return true;
    }
    const uint32_t next = handle_map_get(&region->next, key_of(*node, target));
    if (next == TABLE_NONE) { /* the edge goes upwards, though it is no known back edge */
        const uint32_t holder =
            node_holding(planner, (uint32_t)(region - planner->regions), target);
        turn_sheet(planner, route, route->sheet);
        route->kind = ROUTE_STRAY;
        add_point(planner, route, x, region->laid.inside.y + region->bottoms[layer]);
        add_side(planner, route, box_of(planner, region->members.items[holder]), false);
        return false;
    }
    add_point(planner, route, node_x(region, next) + port_of(planner, region, next, target, false),
              region->laid.inside.y + region->tops[layer + 1]);
    *node = next;
    const uint32_t child = child_at(region, next);
    if (!child)
        return next >= region->members.count; /* it goes on from a waypoint, and ends at a block */
    region = &planner->regions[child];
    *at = region;
    *node = handle_map_get(&region->waypoints, key_of(0, target));
    if (region->laid.collapsed) {
        turn_sheet(planner, route, child);
        add_point(planner, route, node_x(region, *node), 0);
    }
    return true;
}

static void route_edge(Planner *planner, BlockId from, uint32_t edge) {
    Route route = {.from = from, .to = planner->listing->edges[edge], .edge = edge};
    turn_sheet(planner, &route, planner->layout->blocks[from].sheet);
    add_side(planner, &route, &planner->layout->blocks[from], true);
    const Region *region = &planner->regions[planner->region_of[from]];
    uint32_t node = planner->node_of[from];
    while (advance_route(planner, &route, &region, &node))
        if (++planner->move_count > MOST_MOVES)
            planner->layout->too_large = true;
    turn_sheet(planner, &route, 0);
}

static void lay_out(Planner *planner) {
    const Listing *listing = planner->listing;
    Layout *layout = planner->layout;
    choose_collapsed(planner);
    for (BlockId block = 0; block < listing->block_count; block++) {
        layout->blocks[block] =
            (Box){.width = planner->widths[block], .height = LAYOUT_BLOCK_HEIGHT};
        const BlockSpan successors = listing_successors(listing, block);
        for (uint32_t i = 0; i < successors.count; i++)
            cut_edge(planner, block, successors.ids[i]);
    }
    /* Sizes are found from the innermost region outwards, and then places from the outermost. */
    for (uint32_t index = planner->region_count; index-- > 0;) {
        lay_out_region(planner, &planner->regions[index]);
        if (layout->too_large)
            return;
    }
    for (uint32_t index = 0; index < planner->region_count; index++) {
        place_members(planner, index);
        if (index)
            layout->cycles[index - 1] = planner->regions[index].laid;
    }
    layout->whole = planner->regions[0].laid.inside;
    for (BlockId block = 0; block < listing->block_count; block++)
        for (uint32_t i = 0; i < listing->blocks[block].edge_count && !layout->too_large; i++)
            route_edge(planner, block, listing->blocks[block].first_edge + i);
}

void layout_make(Arena *arena, const Listing *listing, const Annotations *annotations,
                 const int32_t *widths, Layout *layout) {
    const uint32_t block_count = listing->block_count;
    const uint32_t cycle_count =
        annotations->block_count == block_count ? annotations->cycle_count : 0;
    *layout = (Layout){
        .too_large = block_count > MOST_BLOCKS,
        .blocks = ARENA_ARRAY(arena, Box, block_count),
        .cycles = ARENA_ARRAY(arena, LaidCycle, cycle_count),
        .cycle_count = cycle_count,
    };
    Planner planner = {
        .arena = arena,
        .listing = listing,
        .widths = widths,
        .regions = ARENA_ARRAY(arena, Region, cycle_count + 1),
        .region_count = cycle_count + 1,
        .region_of = ARENA_ARRAY(arena, uint32_t, block_count),
        .node_of = ARENA_ARRAY(arena, uint32_t, block_count),
        .layout = layout,
    };
    make_regions(&planner, annotations);
    if (!layout->too_large)
        lay_out(&planner);
}
