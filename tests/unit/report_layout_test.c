/* report_layout_test.c: what must hold of any drawing, on random graphs and on a few known ones. */
#include <stdlib.h>

#include "engine/ssa/flow/cycles.h"
#include "report/draw/graph.h"
#include "report/draw/layout.h"
#include "tests/support/support.h"

enum { NODE_WIDTH = 40 };

typedef struct {
    Listing listing;
    Annotations annotations;
    Layout layout;
} Drawn;

static void annotate(Arena *arena, Lists successors, Drawn *drawn) {
    const uint32_t count = drawn->listing.block_count;
    Graph graph;
    Nest nest;
    graph_from_lists(arena, count, successors, 0, &graph);
    cycles_compute(arena, &graph, &nest);
    drawn->annotations = (Annotations){.blocks = ARENA_ARRAY(arena, BlockFacts, count),
                                       .cycles = ARENA_ARRAY(arena, CycleFacts, nest.count),
                                       .block_count = count,
                                       .cycle_count = nest.count};
    for (BlockId block = 0; block < count; block++)
        drawn->annotations.blocks[block].cycle = nest.innermost[block];
    for (CycleId i = 0; i < nest.count; i++)
        drawn->annotations.cycles[i] = (CycleFacts){nest.cycles[i].header, nest.cycles[i].parent};
}

static Drawn draw(Arena *arena, uint32_t count, const PairVector *edges) {
    Lists successors;
    lists_group(arena, edges, count, &successors);
    ListingBlock *blocks = ARENA_ARRAY(arena, ListingBlock, count);
    int32_t *widths = ARENA_ARRAY(arena, int32_t, count);
    for (BlockId block = 0; block < count; block++) {
        blocks[block].first_edge = successors.starts[block];
        blocks[block].edge_count = lists_get(&successors, block).count;
        widths[block] = NODE_WIDTH + (int32_t)(block % 3 * 30);
    }
    Drawn drawn = {{.blocks = blocks,
                    .edges = successors.ids,
                    .block_count = count,
                    .edge_count = edges->count}};
    annotate(arena, successors, &drawn);
    layout_make(arena, &drawn.listing, &drawn.annotations, widths, &drawn.layout);
    return drawn;
}

static bool overlap(Box a, Box b) {
    return a.sheet == b.sheet && a.x < b.x + b.width && b.x < a.x + a.width &&
           a.y < b.y + b.height && b.y < a.y + a.height;
}

static bool holds(Box outer, Box inner) {
    return outer.sheet == inner.sheet && outer.x <= inner.x && outer.y <= inner.y &&
           inner.x + inner.width <= outer.x + outer.width &&
           inner.y + inner.height <= outer.y + outer.height;
}

static Box inside_of(const Layout *layout, CycleId cycle) {
    return cycle == NO_CYCLE ? layout->whole : layout->cycles[cycle].inside;
}

static void check_boxes(const Drawn *drawn) {
    const Layout *layout = &drawn->layout;
    for (BlockId block = 0; block < drawn->listing.block_count; block++) {
        const CycleId own = drawn->annotations.blocks[block].cycle;
        assert_true(holds(inside_of(layout, own), layout->blocks[block]));
        for (BlockId other = 0; other < block; other++)
            assert_false(overlap(layout->blocks[block], layout->blocks[other]));
        for (CycleId cycle = 0; cycle < layout->cycle_count; cycle++)
            if (drawn->annotations.cycles[cycle].parent == own)
                assert_false(overlap(layout->blocks[block], layout->cycles[cycle].box));
    }
    for (CycleId cycle = 0; cycle < layout->cycle_count; cycle++)
        assert_true(holds(inside_of(layout, drawn->annotations.cycles[cycle].parent),
                          layout->cycles[cycle].box));
}

/* Every edge leaves its block; a forward one only descends, and passes through no block. */
static void check_routes(const Drawn *drawn) {
    const Layout *layout = &drawn->layout;
    uint32_t started = 0;
    for (uint32_t i = 0; i < layout->routes.count; i++) {
        const Route *route = &layout->routes.items[i];
        const Point *points = layout->points.items + route->first_point;
        const Box from = layout->blocks[route->from], to = layout->blocks[route->to];
        if (i == 0 || route[-1].edge != route->edge) {
            started++;
            assert_int_equal(points[0].y, from.y + from.height);
        }
        if (route->kind != ROUTE_STRAY &&
            (i + 1 == layout->routes.count || route[1].edge != route->edge))
            assert_int_equal(points[route->point_count - 1].y, to.y);
        for (uint32_t j = 1; route->kind == ROUTE_FORWARD && j < route->point_count; j++) {
            const Point a = points[j - 1], b = points[j];
            const Box swept = {a.x < b.x ? a.x : b.x, a.y, abs(a.x - b.x) + 1, b.y - a.y,
                               route->sheet};
            assert_true(swept.height > 0);
            for (BlockId block = 0; block < drawn->listing.block_count; block++)
                assert_false(overlap(swept, layout->blocks[block]));
        }
    }
    assert_int_equal(started, drawn->listing.edge_count);
}

static void add_edge(Arena *arena, PairVector *edges, BlockId from, BlockId to) {
    VECTOR_PUSH(arena, edges, (Pair){from, to});
}

/* Most edges are short, as in real code; some graphs are irreducible or partly unreachable. */
static void test_random_graphs(void **state) {
    (void)state;
    uint64_t seed = 11;
    uint32_t collapsed = 0, strays = 0;
    for (int round = 0; round < 300; round++) {
        Arena arena = {0};
        PairVector edges = {0};
        const uint32_t count = 1 + test_random(&seed, round % 10 ? 30 : 250);
        for (BlockId block = 0; block < count; block++) {
            if (block + 1 < count && test_random(&seed, count > 30 ? 400 : 15))
                add_edge(&arena, &edges, block, block + 1);
            const uint32_t to = block + 8 - test_random(&seed, 14);
            if (to > 0 && to < count && test_random(&seed, 2))
                add_edge(&arena, &edges, block, to);
        }
        const Drawn drawn = draw(&arena, count, &edges);
        assert_false(drawn.layout.too_large);
        check_boxes(&drawn);
        check_routes(&drawn);
        for (CycleId cycle = 0; cycle < drawn.layout.cycle_count; cycle++)
            collapsed += drawn.layout.cycles[cycle].collapsed;
        for (uint32_t i = 0; i < drawn.layout.routes.count; i++)
            strays += drawn.layout.routes.items[i].kind == ROUTE_STRAY;
        arena_release(&arena);
    }
    assert_true(collapsed > 0 && strays > 0);
}

static int32_t centre(Box box) { return box.x + box.width / 2; }

static void test_crossed_numbering_is_untangled(void **state) {
    (void)state;
    Pair pairs[] = {{0, 1}, {0, 2}, {1, 4}, {2, 3}, {3, 5}, {4, 5}};
    const Drawn drawn = draw(test_arena(), 6, &(PairVector){pairs, COUNT_OF(pairs)});
    const Box *blocks = drawn.layout.blocks;
    assert_int_equal(centre(blocks[1]), centre(blocks[4]));
    assert_int_equal(centre(blocks[2]), centre(blocks[3]));
    assert_int_equal(centre(blocks[0]), centre(blocks[5]));
}

/* A chain of loops of 20 blocks each. */
static const char *draw_loops(uint32_t count) {
    Arena *arena = test_arena();
    PairVector edges = {0};
    for (BlockId block = 0; block + 1 < count; block++) {
        add_edge(arena, &edges, block, block + 1);
        if (block && block % 20 == 0)
            add_edge(arena, &edges, block, block - 19);
    }
    const Drawn drawn = draw(arena, count, &edges);
    Buffer out = {0};
    graph_draw(arena, &(GraphSubject){&drawn.listing, &drawn.annotations, .prefix = ""}, &out);
    return buffer_finish(&out, arena).bytes;
}

static void test_only_huge_graphs_collapse(void **state) {
    (void)state;
    assert_lacks(draw_loops(62), "folded");
    assert_contains(draw_loops(202), "<a href=\"#g10\" class=\"folded\">");
    assert_contains(draw_loops(202), "(20 blocks)</summary><svg id=\"g10\"");
    assert_contains(draw_loops(5000), "5,000 blocks is too large");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_graphs),
        cmocka_unit_test(test_crossed_numbering_is_untangled),
        cmocka_unit_test(test_only_huge_graphs_collapse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
