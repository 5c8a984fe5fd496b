/* layout.c: an edge is cut into hops, one for each region that it passes. Regions are laid out
 * from the inside, so that each knows where hops meet its children. Hops towards one block share
 * their waypoints, which keeps a hundred jumps to one exit a single line. */
#include "report/draw/layout.h"

#include "engine/base/table.h"
#include "report/draw/layers.h"

#define NONE UINT32_MAX
enum {
    LAYER_GAP = 24,
    RIM_GAP = 14,
    LEFT_MARGIN = 18,
    RIGHT_MARGIN = 10,
    END_MARGIN = 8,
    LANE = 7
};
enum { FOLD_ABOVE_BLOCKS = 120, FOLD_FROM_NODES = 10 };
enum { MOST_BLOCKS = 4000, DEEPEST_CYCLE = 40, MOST_WAYPOINTS = 200000, MOST_STEPS = 2000000 };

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
    HandleMap hopped, next; /* by node and target */
    HandleMap waypoints;    /* by layer and target */
    uint32_t last_layer;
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
    uint32_t waypoint_count, step_count;
    Layout *layout;
} Planner;

static uint64_t key_of(uint32_t first, BlockId target) { return (uint64_t)first << 32 | target; }

static bool make_regions(Planner *planner, const Annotations *annotations) {
    Arena *arena = planner->arena;
    planner->regions[0].header = NO_BLOCK;
    for (BlockId block = 0; block < planner->listing->block_count; block++) {
        const uint32_t index = planner->region_count > 1 ? annotations->blocks[block].cycle + 1 : 0;
        Region *region = &planner->regions[index];
        planner->region_of[block] = index;
        planner->node_of[block] = region->members.count;
        region->shown_nodes = ++region->laid.block_count;
        if (!VECTOR_PUSH(arena, &region->members, (Member){block, 0}))
            return false;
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
        planner->layout->too_large |= region->depth > DEEPEST_CYCLE;
        if (!VECTOR_PUSH(arena, &parent->members, (Member){NO_BLOCK, index}))
            return false;
    }
    return true;
}

/* A cycle that is nearly the whole function stays open, or there would be nothing to see. */
static void choose_folds(Planner *planner) {
    const uint32_t block_count = planner->listing->block_count;
    for (uint32_t index = planner->region_count; index-- > 1;) {
        Region *region = &planner->regions[index], *parent = &planner->regions[region->parent];
        region->laid.folded = block_count > FOLD_ABOVE_BLOCKS &&
                              region->shown_nodes >= FOLD_FROM_NODES &&
                              region->laid.block_count < block_count / 4 * 3;
        parent->shown_nodes += region->laid.folded ? 1 : region->shown_nodes;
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

static bool cut_edge(Planner *planner, BlockId from, BlockId target) {
    uint32_t index = planner->region_of[from], node = planner->node_of[from];
    for (;;) {
        Region *region = &planner->regions[index];
        if (handle_map_get(&region->hopped, key_of(node, target)) != TABLE_NONE)
            return true;
        const bool back = target == region->header && node != NONE;
        const uint32_t to = back ? NONE : node_holding(planner, index, target);
        if (!handle_map_set(planner->arena, &region->hopped, key_of(node, target), 0) ||
            !VECTOR_PUSH(planner->arena, &region->hops, (Hop){node, to, target}))
            return false;
        if (back || (to != NONE && !region->members.items[to].region))
            return true;
        node = to == NONE ? region->node_in_parent : NONE;
        index = to == NONE ? region->parent : region->members.items[to].region;
    }
}

/* In a cycle that no analysis knows, every node waits for another. One that an edge has reached
 * from above is likely its header. */
static uint32_t choose_stuck_node(const Region *region, const uint32_t *waiting) {
    uint32_t first = NONE;
    for (uint32_t node = 0; node < region->members.count; node++) {
        if (waiting[node] && region->nodes.items[node].layer > 1)
            return node;
        first = waiting[node] && first == NONE ? node : first;
    }
    return first;
}

/* Longest paths from the top. */
static bool assign_layers(Arena *arena, Region *region) {
    const uint32_t count = region->members.count;
    uint32_t *waiting = ARENA_ARRAY(arena, uint32_t, count);
    uint32_t *ready = ARENA_ARRAY(arena, uint32_t, count);
    uint32_t *first_hop = arena_handle_array(arena, count);
    uint32_t *next_hop = ARENA_ARRAY(arena, uint32_t, region->hops.count);
    if (arena->failed)
        return false;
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
        region->last_layer = below > region->last_layer ? below : region->last_layer;
        for (uint32_t i = first_hop[ready[done]]; i != NONE; i = next_hop[i]) {
            const uint32_t to = region->hops.items[i].to;
            if (!waiting[to])
                continue;
            nodes[to].layer = below > nodes[to].layer ? below : nodes[to].layer;
            if (--waiting[to] == 0)
                ready[ready_count++] = to;
        }
    }
    return true;
}

static uint32_t child_at(const Region *region, uint32_t node) {
    return node < region->members.count ? region->members.items[node].region : 0;
}

/* Where a hop meets a node's upper or lower side, from its centre. */
static int32_t port_of(const Planner *planner, const Region *region, uint32_t node, BlockId target,
                       bool lower) {
    const Region *child = &planner->regions[child_at(region, node)];
    if (child == planner->regions || child->laid.folded)
        return 0;
    const uint32_t rim =
        handle_map_get(&child->waypoints, key_of(lower ? child->last_layer : 0, target));
    return LEFT_MARGIN + child->nodes.items[rim].x - child->laid.box.width / 2;
}

/* NONE if memory runs out. */
static uint32_t waypoint_at(Planner *planner, Region *region, uint32_t layer, BlockId target) {
    const uint32_t found = handle_map_get(&region->waypoints, key_of(layer, target));
    if (found != TABLE_NONE)
        return found;
    planner->layout->too_large |= ++planner->waypoint_count > MOST_WAYPOINTS;
    const uint32_t node = region->nodes.count;
    return VECTOR_PUSH(planner->arena, &region->nodes, (LayerNode){layer, 0, true}) &&
                   handle_map_set(planner->arena, &region->waypoints, key_of(layer, target), node)
               ? node
               : NONE;
}

static bool link_hop(Planner *planner, Region *region, Hop hop) {
    uint32_t node = hop.from == NONE ? waypoint_at(planner, region, 0, hop.target) : hop.from;
    if (node == NONE)
        return false;
    const uint32_t end = hop.to == NONE ? region->last_layer : region->nodes.items[hop.to].layer;
    for (uint32_t layer = region->nodes.items[node].layer + 1; layer <= end; layer++) {
        if (handle_map_get(&region->next, key_of(node, hop.target)) != TABLE_NONE)
            break;
        const uint32_t next = layer == end && hop.to != NONE
                                  ? hop.to
                                  : waypoint_at(planner, region, layer, hop.target);
        if (next == NONE)
            return false;
        const LayerLink link = {{node, next},
                                {port_of(planner, region, node, hop.target, true),
                                 port_of(planner, region, next, hop.target, false)}};
        if (!VECTOR_PUSH(planner->arena, &region->links, link) ||
            !handle_map_set(planner->arena, &region->next, key_of(node, hop.target), next))
            return false;
        node = next;
    }
    return true;
}

static Box *box_of(const Planner *planner, Member member) {
    return member.region ? &planner->regions[member.region].laid.box
                         : &planner->layout->blocks[member.block];
}

static bool stack_layers(Planner *planner, Region *region) {
    region->tops = ARENA_ARRAY(planner->arena, int32_t, region->last_layer + 1);
    region->bottoms = ARENA_ARRAY(planner->arena, int32_t, region->last_layer + 1);
    if (!region->tops || !region->bottoms)
        return false;
    for (uint32_t node = 0; node < region->members.count; node++) {
        const int32_t height = box_of(planner, region->members.items[node])->height;
        int32_t *tallest = &region->bottoms[region->nodes.items[node].layer];
        *tallest = height > *tallest ? height : *tallest;
    }
    /* Until the end of this loop, tops holds how far links reach sideways into each layer. */
    for (uint32_t i = 0; i < region->links.count; i++) {
        const LayerLink *link = &region->links.items[i];
        const LayerNode *above = &region->nodes.items[link->ends[0]];
        const LayerNode *below = &region->nodes.items[link->ends[1]];
        int32_t reach = above->x + link->ports[0] - below->x - link->ports[1];
        reach = reach < 0 ? -reach : reach;
        if (reach > region->tops[below->layer])
            region->tops[below->layer] = reach;
    }
    int32_t y = END_MARGIN;
    for (uint32_t layer = 0; layer <= region->last_layer; layer++) {
        const int32_t extra = region->tops[layer] < 800 ? region->tops[layer] / 10 : 80;
        if (layer > 0)
            y += (layer == 1 || layer == region->last_layer ? RIM_GAP : LAYER_GAP) + extra;
        region->tops[layer] = y;
        y = region->bottoms[layer] += y;
    }
    region->laid.inside.height = y + 2 * END_MARGIN;
    return true;
}

static bool lay_out_region(Planner *planner, Region *region) {
    for (uint32_t node = 0; node < region->members.count; node++) {
        const LayerNode laid = {1, box_of(planner, region->members.items[node])->width};
        if (!VECTOR_PUSH(planner->arena, &region->nodes, laid))
            return false;
    }
    if (!assign_layers(planner->arena, region))
        return false;
    /* Back edges come first, which starts them on the side where they turn up. */
    for (int back = 1; back >= 0; back--) {
        for (uint32_t i = 0; i < region->hops.count && !planner->layout->too_large; i++) {
            const Hop hop = region->hops.items[i];
            if ((hop.target == region->header) == back && !link_hop(planner, region, hop))
                return false;
        }
    }
    if (planner->layout->too_large)
        return true;
    LayeredGraph graph = {region->nodes.items, region->links.items, region->nodes.count,
                          region->links.count, region->last_layer + 1};
    if (!layers_place(planner->arena, &graph) || !stack_layers(planner, region))
        return false;
    region->laid.inside.width = LEFT_MARGIN + graph.width + RIGHT_MARGIN;
    region->laid.box = region->laid.folded
                           ? (Box){.width = LAYOUT_FOLDED_WIDTH, .height = LAYOUT_BLOCK_HEIGHT + 8}
                           : region->laid.inside;
    return true;
}

static int32_t node_x(const Region *region, uint32_t node) {
    return region->laid.inside.x + LEFT_MARGIN + region->nodes.items[node].x;
}

static void place_members(Planner *planner, uint32_t index) {
    Region *region = &planner->regions[index];
    if (index && !region->laid.folded)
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

/* Failures of the next two show in the arena. */
static void add_point(Planner *planner, Route *route, int32_t x, int32_t y) {
    Layout *layout = planner->layout;
    Point *end = route->point_count ? &layout->points.items[layout->points.count - 1] : NULL;
    if (route->kind == ROUTE_FORWARD && route->point_count >= 2 && end[0].x == x && end[-1].x == x)
        end->y = y;
    else if (route->kind != ROUTE_FORWARD || !end || end->x != x || end->y != y)
        route->point_count += VECTOR_PUSH(planner->arena, &layout->points, (Point){x, y});
}

/* Ends the route so far, if there is one, and goes on with it on another sheet. */
static void turn_sheet(Planner *planner, Route *route, uint32_t sheet) {
    if (route->point_count)
        (void)VECTOR_PUSH(planner->arena, &planner->layout->routes, *route);
    *route = (Route){route->from, route->to, route->edge, sheet, planner->layout->points.count};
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
static bool route_step(Planner *planner, Route *route, const Region **at, uint32_t *node) {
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
        if (region->laid.folded) {
            add_point(planner, route, x, region->laid.inside.height);
            turn_sheet(planner, route, region->laid.box.sheet);
            add_side(planner, route, &region->laid.box, true);
        }
        *node = region->node_in_parent;
        *at = &planner->regions[region->parent];
        return true;
    }
    const uint32_t next = handle_map_get(&region->next, key_of(*node, target));
    if (next == TABLE_NONE) {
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
        return next >= region->members.count;
    *at = region = &planner->regions[child];
    *node = handle_map_get(&region->waypoints, key_of(0, target));
    if (region->laid.folded) {
        turn_sheet(planner, route, child);
        add_point(planner, route, node_x(region, *node), 0);
    }
    return true;
}

static void route_edge(Planner *planner, BlockId from, uint32_t edge) {
    Route route = {from, planner->listing->edges[edge], edge};
    turn_sheet(planner, &route, planner->layout->blocks[from].sheet);
    add_side(planner, &route, &planner->layout->blocks[from], true);
    const Region *region = &planner->regions[planner->region_of[from]];
    for (uint32_t node = planner->node_of[from]; route_step(planner, &route, &region, &node);)
        planner->layout->too_large |= ++planner->step_count > MOST_STEPS;
    turn_sheet(planner, &route, 0);
}

static bool lay_out(Planner *planner) {
    const Listing *listing = planner->listing;
    Layout *layout = planner->layout;
    choose_folds(planner);
    for (BlockId block = 0; block < listing->block_count; block++) {
        layout->blocks[block] = (Box){0, 0, planner->widths[block], LAYOUT_BLOCK_HEIGHT};
        const BlockSpan successors = listing_successors(listing, block);
        for (uint32_t i = 0; i < successors.count; i++)
            if (!cut_edge(planner, block, successors.ids[i]))
                return false;
    }
    for (uint32_t index = planner->region_count; index-- > 0 && !layout->too_large;)
        if (!lay_out_region(planner, &planner->regions[index]))
            return false;
    for (uint32_t index = 0; index < planner->region_count && !layout->too_large; index++) {
        place_members(planner, index);
        if (index)
            layout->cycles[index - 1] = planner->regions[index].laid;
    }
    layout->whole = planner->regions[0].laid.inside;
    for (BlockId block = 0; block < listing->block_count; block++)
        for (uint32_t i = 0; i < listing->blocks[block].edge_count && !layout->too_large; i++)
            route_edge(planner, block, listing->blocks[block].first_edge + i);
    return !planner->arena->failed;
}

bool layout_make(Arena *arena, const Listing *listing, const Annotations *annotations,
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
    return !arena->failed && make_regions(&planner, annotations) &&
           (layout->too_large || lay_out(&planner));
}
