/* layers.c: ordering and aligning the nodes of each layer. All arithmetic is on integers, so a
 * drawing is the same on every host. */
#include "report/draw/layers.h"

#include "engine/base/vector.h"

#define NONE UINT32_MAX
enum { ABOVE, BELOW };
enum { SWEEPS = 8, NODE_GAP = 14, WAYPOINT_GAP = 9, KEY_SCALE = 1024 };

typedef struct {
    int64_t key;
    uint32_t rank, node;
} Ranked;

typedef struct {
    LayeredGraph *graph;
    uint32_t *order, *layer_start;      /* nodes, layer by layer and from the left */
    uint32_t *rank;                     /* by node: its index in order */
    uint32_t *links[2], *link_start[2]; /* by side, then by node */
    uint32_t *counts;                   /* scratch, one more than nodes */
    Ranked *ranked;
    bool *crosses_inner; /* by link */
    /* Of one alignment: nodes that stand in line form a column, named after its first. */
    uint32_t *column, *next_in_column, *ready;
    int32_t *shift, *column_x;
} Placer;

static bool is_inner_segment(const LayeredGraph *graph, uint32_t link) {
    const uint32_t *ends = graph->links[link].ends;
    return graph->nodes[ends[ABOVE]].waypoint && graph->nodes[ends[BELOW]].waypoint;
}

/* The links on one side of a node that count for its place. If one is an inner segment, only that
 * counts, to keep it straight. */
static uint32_t pulling_links(const Placer *placer, uint32_t node, int side,
                              const uint32_t **links) {
    const uint32_t start = placer->link_start[side][node];
    const uint32_t count = placer->link_start[side][node + 1] - start;
    *links = placer->links[side] + start;
    if (count < 2)
        return count;
    for (uint32_t i = 0; i < count; i++) {
        if (is_inner_segment(placer->graph, (*links)[i])) {
            *links += i;
            return 1;
        }
    }
    return count;
}

/* The layer that comes index-th in a sweep that looks at that side of each node. */
static uint32_t layer_in_sweep(const LayeredGraph *graph, uint32_t index, int side) {
    return side == ABOVE ? index : graph->layer_count - 1 - index;
}

/* Counting sorts: of the links by node, on each side, and of the nodes by layer. */
static void index_links(Placer *placer) {
    const LayeredGraph *graph = placer->graph;
    for (int side = ABOVE; side <= BELOW; side++) {
        uint32_t *start = placer->link_start[side];
        for (uint32_t link = 0; link < graph->link_count; link++)
            start[graph->links[link].ends[!side]]++;
        for (uint32_t node = 0; node < graph->node_count; node++)
            start[node + 1] += start[node];
        for (uint32_t link = graph->link_count; link-- > 0;)
            placer->links[side][--start[graph->links[link].ends[!side]]] = link;
    }
    for (uint32_t node = 0; node < graph->node_count; node++)
        placer->layer_start[graph->nodes[node].layer]++;
    for (uint32_t layer = 0; layer < graph->layer_count; layer++)
        placer->layer_start[layer + 1] += placer->layer_start[layer];
    for (uint32_t node = graph->node_count; node-- > 0;) {
        placer->rank[node] = --placer->layer_start[graph->nodes[node].layer];
        placer->order[placer->rank[node]] = node;
    }
}

static int compare_ranked(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return a->rank < b->rank ? -1 : 1;
}

/* Sorts a layer by the mean position of what each node is linked to on that side. */
static void order_layer(Placer *placer, uint32_t layer, int side) {
    const uint32_t start = placer->layer_start[layer];
    const uint32_t count = placer->layer_start[layer + 1] - start;
    if (count < 2)
        return;
    int64_t key = -KEY_SCALE; /* a node that nothing pulls stays beside its left neighbour */
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t node = placer->order[start + i], *links;
        const uint32_t link_count = pulling_links(placer, node, side, &links);
        int64_t sum = 0;
        for (uint32_t j = 0; j < link_count; j++) {
            const LayerLink *link = &placer->graph->links[links[j]];
            sum += (int64_t)placer->rank[link->ends[side]] * KEY_SCALE +
                   (int64_t)link->ports[side] * KEY_SCALE /
                       (placer->graph->nodes[link->ends[side]].width + 1);
        }
        if (link_count)
            key = sum / link_count;
        placer->ranked[i] = (Ranked){.key = key, .rank = i, .node = node};
    }
    array_sort(placer->ranked, count, sizeof *placer->ranked, compare_ranked);
    for (uint32_t i = 0; i < count; i++) {
        placer->order[start + i] = placer->ranked[i].node;
        placer->rank[placer->ranked[i].node] = start + i;
    }
}

/* Counts inversions with a Fenwick tree over the ranks of the links' lower ends. */
static uint64_t count_crossings(const Placer *placer) {
    const LayeredGraph *graph = placer->graph;
    uint64_t crossings = 0, seen = 0;
    memset(placer->counts, 0, (graph->node_count + 1) * sizeof *placer->counts);
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const uint32_t *start = &placer->link_start[BELOW][placer->order[i]];
        for (uint32_t j = start[0]; j < start[1]; j++) {
            crossings += seen;
            const uint32_t end = graph->links[placer->links[BELOW][j]].ends[BELOW];
            for (uint32_t at = placer->rank[end] + 1; at; at &= at - 1)
                crossings -= placer->counts[at];
        }
        for (uint32_t j = start[0]; j < start[1]; j++) {
            seen++;
            const uint32_t end = graph->links[placer->links[BELOW][j]].ends[BELOW];
            for (uint32_t at = placer->rank[end] + 1; at <= graph->node_count; at += at & -at)
                placer->counts[at]++;
        }
    }
    return crossings;
}

/* Sweeps down and up in turn, and keeps the order with the fewest crossings. */
static void order_layers(Placer *placer) {
    const LayeredGraph *graph = placer->graph;
    uint32_t *best = placer->ready; /* which is free until the alignments */
    uint64_t fewest = UINT64_MAX;
    for (int sweep = 0; sweep < SWEEPS && fewest; sweep++) {
        const int side = sweep % 2;
        for (uint32_t i = 1; i < graph->layer_count; i++)
            order_layer(placer, layer_in_sweep(graph, i, side), side);
        const uint64_t crossings = count_crossings(placer);
        if (crossings < fewest) {
            fewest = crossings;
            memcpy(best, placer->order, graph->node_count * sizeof *best);
        }
    }
    for (uint32_t i = 0; i < graph->node_count; i++) {
        placer->order[i] = best[i];
        placer->rank[best[i]] = i;
    }
}

/* Puts each node's links in the order of their other ends, so that the middle one is the median. */
static void sort_links(Placer *placer, int side) {
    const LayeredGraph *graph = placer->graph;
    memcpy(placer->counts, placer->link_start[side], graph->node_count * sizeof *placer->counts);
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const uint32_t *start = &placer->link_start[!side][placer->order[i]];
        for (uint32_t j = start[0]; j < start[1]; j++) {
            const uint32_t link = placer->links[!side][j];
            placer->links[side][placer->counts[graph->links[link].ends[!side]]++] = link;
        }
    }
}

/* `direction` is 1 to work from the left and -1 to work from the right. */
static uint32_t node_at(const Placer *placer, uint32_t index, int direction) {
    return placer->order[direction > 0 ? index : placer->graph->node_count - 1 - index];
}

/* A link that crosses an inner segment must not be used to align its ends. */
static void mark_inner_crossings(Placer *placer, int direction) {
    const LayeredGraph *graph = placer->graph;
    int64_t inner = INT64_MIN;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const uint32_t *start = &placer->link_start[ABOVE][node_at(placer, i, direction)];
        const int64_t passed = inner;
        for (uint32_t j = start[0]; j < start[1]; j++) {
            const uint32_t link = placer->links[ABOVE][j];
            const int64_t rank = direction * (int64_t)placer->rank[graph->links[link].ends[ABOVE]];
            if (is_inner_segment(graph, link))
                inner = rank;
            else if (rank < passed)
                placer->crosses_inner[link] = true;
        }
    }
}

static void align_layer(Placer *placer, uint32_t layer, int side, int direction) {
    const uint32_t start = placer->layer_start[layer], end = placer->layer_start[layer + 1];
    int64_t taken =
        INT64_MIN; /* how far the neighbouring layer is used up; alignments never cross */
    for (uint32_t i = 0; i < end - start; i++) {
        const uint32_t node = placer->order[direction > 0 ? start + i : end - 1 - i], *links;
        placer->column[node] = node;
        placer->next_in_column[node] = NONE;
        placer->shift[node] = 0;
        const uint32_t count = pulling_links(placer, node, side, &links);
        if (count == 0)
            continue;
        /* An even count has two medians. The one that we come to first is tried first. */
        const uint32_t medians[2] = {links[(count - 1) / 2], links[count / 2]};
        for (uint32_t attempt = 0; attempt < 2; attempt++) {
            const uint32_t median = medians[direction > 0 ? attempt : 1 - attempt];
            const LayerLink *link = &placer->graph->links[median];
            const uint32_t other = link->ends[side];
            if (placer->crosses_inner[median] || direction * (int64_t)placer->rank[other] <= taken)
                continue;
            taken = direction * (int64_t)placer->rank[other];
            placer->column[node] = placer->column[other];
            placer->next_in_column[other] = node;
            placer->shift[node] =
                placer->shift[other] + direction * (link->ports[side] - link->ports[!side]);
            break;
        }
    }
}

/* The next node of the layer, or NONE; *distance is how far their columns must stand apart. */
static uint32_t neighbour(const Placer *placer, uint32_t node, int direction, int32_t *distance) {
    const LayerNode *nodes = placer->graph->nodes;
    const uint32_t rank = placer->rank[node] + (uint32_t)direction;
    if (rank >= placer->graph->node_count || nodes[placer->order[rank]].layer != nodes[node].layer)
        return NONE;
    const uint32_t next = placer->order[rank];
    const bool beside_waypoint = nodes[node].waypoint || nodes[next].waypoint;
    const int32_t gap = beside_waypoint ? WAYPOINT_GAP : NODE_GAP;
    const int32_t half_widths = (nodes[node].width + nodes[next].width + 1) / 2;
    *distance = placer->shift[node] - placer->shift[next] + half_widths + gap;
    return next;
}

/* Packs the columns to one side, in topological order. Leaves that order in placer->ready, and
 * returns the number of columns. */
static uint32_t pack_columns(Placer *placer, int direction) {
    const uint32_t node_count = placer->graph->node_count;
    uint32_t *waiting = placer->counts; /* by column: neighbours that are not placed yet */
    uint32_t ready_count = 0;
    int32_t *x = placer->column_x, distance = 0;
    memset(waiting, 0, node_count * sizeof *waiting);
    memset(x, 0, node_count * sizeof *x);
    for (uint32_t node = 0; node < node_count; node++)
        if (neighbour(placer, node, -direction, &distance) != NONE)
            waiting[placer->column[node]]++;
    for (uint32_t node = 0; node < node_count; node++)
        if (placer->column[node] == node && !waiting[node])
            placer->ready[ready_count++] = node;
    for (uint32_t i = 0; i < ready_count; i++) {
        const uint32_t placed = placer->ready[i];
        for (uint32_t node = placed; node != NONE; node = placer->next_in_column[node]) {
            const uint32_t next = neighbour(placer, node, direction, &distance);
            if (next == NONE)
                continue;
            const uint32_t column = placer->column[next];
            x[column] = GREATER(x[column], x[placed] + distance);
            if (--waiting[column] == 0)
                placer->ready[ready_count++] = column;
        }
    }
    return ready_count;
}

/* Packs the columns, then draws each back until it meets its neighbour. */
static void compact(Placer *placer, int direction) {
    int32_t *x = placer->column_x, distance = 0;
    for (uint32_t i = pack_columns(placer, direction); i-- > 0;) {
        const uint32_t column = placer->ready[i];
        int32_t farthest = INT32_MAX;
        for (uint32_t node = column; node != NONE; node = placer->next_in_column[node]) {
            const uint32_t next = neighbour(placer, node, direction, &distance);
            if (next != NONE)
                farthest = LESSER(farthest, x[placer->column[next]] - distance);
        }
        if (farthest != INT32_MAX)
            x[column] = farthest;
    }
}

/* Moves the nodes so that the leftmost starts at 0, and gives the width of them all. */
static int32_t start_at_zero(const LayeredGraph *graph, int32_t *x) {
    int32_t left = INT32_MAX, right = INT32_MIN;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        const int32_t half = (graph->nodes[node].width + 1) / 2;
        left = LESSER(left, x[node] - half);
        right = GREATER(right, x[node] + half);
    }
    for (uint32_t node = 0; node < graph->node_count; node++)
        x[node] -= left;
    return right - left;
}

/* Each of four alignments leans one way; the mean of a node's two middle places leans none. */
static void balance(Placer *placer, int32_t *places) {
    LayeredGraph *graph = placer->graph;
    const uint32_t count = graph->node_count;
    int32_t widths[4], narrowest = INT32_MAX;
    for (int way = 0; way < 4; way++) {
        const int side = way / 2, direction = way % 2 ? -1 : 1;
        for (uint32_t i = 0; i < graph->layer_count; i++)
            align_layer(placer, layer_in_sweep(graph, i, side), side, direction);
        compact(placer, direction);
        int32_t *x = places + (size_t)way * count;
        for (uint32_t node = 0; node < count; node++)
            x[node] = direction * (placer->column_x[placer->column[node]] + placer->shift[node]);
        widths[way] = start_at_zero(graph, x);
        narrowest = LESSER(narrowest, widths[way]);
    }
    for (uint32_t node = 0; node < count; node++) {
        int32_t sum = 0, least = INT32_MAX, most = INT32_MIN;
        for (int way = 0; way < 4; way++) {
            int32_t x = places[(size_t)way * count + node];
            if (way % 2) /* made from the right, so its right edge meets the narrowest one's */
                x += narrowest - widths[way];
            sum += x;
            least = LESSER(least, x);
            most = GREATER(most, x);
        }
        placer->column_x[node] = (sum - least - most) / 2;
    }
    graph->width = start_at_zero(graph, placer->column_x);
    for (uint32_t node = 0; node < count; node++)
        graph->nodes[node].x = placer->column_x[node];
}

void layers_place(Arena *arena, LayeredGraph *graph) {
    if (graph->node_count == 0)
        return;
    const size_t nodes = graph->node_count + 1, links = graph->link_count;
    Placer placer = {
        .graph = graph,
        .order = ARENA_ARRAY(arena, uint32_t, nodes),
        .layer_start = ARENA_ARRAY(arena, uint32_t, graph->layer_count + 1),
        .rank = ARENA_ARRAY(arena, uint32_t, nodes),
        .links = {ARENA_ARRAY(arena, uint32_t, links), ARENA_ARRAY(arena, uint32_t, links)},
        .link_start = {ARENA_ARRAY(arena, uint32_t, nodes), ARENA_ARRAY(arena, uint32_t, nodes)},
        .counts = ARENA_ARRAY(arena, uint32_t, nodes),
        .ranked = ARENA_ARRAY(arena, Ranked, nodes),
        .crosses_inner = ARENA_ARRAY(arena, bool, links),
        .column = ARENA_ARRAY(arena, uint32_t, nodes),
        .next_in_column = ARENA_ARRAY(arena, uint32_t, nodes),
        .ready = ARENA_ARRAY(arena, uint32_t, nodes),
        .shift = ARENA_ARRAY(arena, int32_t, nodes),
        .column_x = ARENA_ARRAY(arena, int32_t, nodes),
    };
    int32_t *places = ARENA_ARRAY(arena, int32_t, 4 * nodes);
    index_links(&placer);
    order_layers(&placer);
    sort_links(&placer, ABOVE);
    sort_links(&placer, BELOW);
    mark_inner_crossings(&placer, 1);
    mark_inner_crossings(&placer, -1);
    balance(&placer, places);
}
