/* ssa_test.c: the generic analyses on random toy programs, against their definitions and against
 * what the programs do when they run. $IRLENS_TOY_PROGRAMS sets how many. */
#include <stdlib.h>

#include "engine/ssa/divergence/divergence.h"
#include "engine/ssa/lattice/lattice.h"
#include "engine/ssa/liveness.h"
#include "engine/ssa/queue.h"
#include "tests/support/support.h"
#include "tests/support/toy_ssa.h"

typedef uint32_t Blocks; /* one bit each */
#define ALL_BLOCKS UINT32_MAX

static Blocks bit(BlockId block) { return 1U << block; }

static Blocks set_of(BlockSpan span) {
    Blocks set = 0;
    for (uint32_t i = 0; i < span.count; i++)
        set |= bit(span.ids[i]);
    return set;
}

/* The allowed blocks that paths of allowed blocks from start reach. */
static Blocks reach(const Graph *graph, const Lists *edges, Blocks start, Blocks allowed) {
    Blocks found = start & allowed;
    for (Blocks before = 0; before != found;) {
        before = found;
        for (BlockId block = 0; block < graph->block_count; block++)
            if (found & bit(block))
                found |= set_of(lists_get(edges, block)) & allowed;
    }
    return found;
}

/* The tree must say that a block dominates those that the roots reach only through it. */
static void expect_tree(const Graph *graph, const Lists *edges, Blocks roots, Blocks compared,
                        const Dominators *tree) {
    for (BlockId above = 0; above < graph->block_count; above++) {
        const Blocks cut_off =
            reach(graph, edges, roots, ALL_BLOCKS) & ~reach(graph, edges, roots, ~bit(above));
        for (BlockId below = 0; below < graph->block_count; below++) {
            if (!(compared & bit(below)))
                continue;
            BlockId ancestor = below;
            while (ancestor != NO_BLOCK && ancestor != above)
                ancestor = tree->parent[ancestor];
            assert_int_equal(dominates(tree, above, below), !!(cut_off & bit(below)));
            assert_int_equal(ancestor == above, above == below || cut_off & bit(below));
        }
    }
}

static void check_dominators(Arena *arena, const Toy *toy) {
    const Graph *graph = &toy->code.flow.graph;
    expect_tree(graph, &graph->successors, bit(0), ALL_BLOCKS, &toy->code.flow.dominators);
    Dominators post;
    post_dominators_compute(arena, graph, &post);
    Blocks exits = 0;
    for (BlockId block = 0; block < graph->block_count; block++)
        exits |= graph_successors(graph, block).count ? 0 : bit(block);
    const Blocks finite = reach(graph, &graph->predecessors, exits, ALL_BLOCKS);
    expect_tree(graph, &graph->predecessors, exits | ~finite, finite, &post);
}

/* The allowed blocks that lie on a closed path of allowed blocks through header. */
static Blocks around(const Graph *graph, BlockId header, Blocks allowed) {
    return reach(graph, &graph->successors, set_of(graph_successors(graph, header)), allowed) &
           reach(graph, &graph->predecessors, bit(header), allowed);
}

static void expect_nest(const Graph *graph, const Nest *nest, const Dominators *dominators) {
    const Blocks reachable = reach(graph, &graph->successors, bit(0), ALL_BLOCKS);
    for (uint32_t number = 0; number < graph->reached_count; number++) {
        const BlockId header = graph->preorder[number];
        Blocks allowed = 0, entries = bit(header);
        for (uint32_t i = number; i <= graph->last_descendant[header]; i++)
            if (!dominators || dominates(dominators, header, graph->preorder[i]))
                allowed |= bit(graph->preorder[i]);
        const Blocks members = around(graph, header, allowed);
        const CycleId cycle = nest_headed_by(nest, header);
        assert_int_equal(cycle == NO_CYCLE ? 0 : set_of(nest->cycles[cycle].blocks), members);
        for (BlockId block = 0; members && block < graph->block_count; block++) {
            assert_int_equal(nest_contains(nest, cycle, block), !!(members & bit(block)));
            if (set_of(graph_predecessors(graph, block)) & reachable & ~members)
                entries |= members & bit(block);
        }
        if (members)
            assert_int_equal(set_of(nest->cycles[cycle].entries), entries);
    }
}

static void check_cycles(Arena *arena, const Toy *toy) {
    const Flow *flow = &toy->code.flow;
    Nest loops;
    loops_compute(arena, &flow->graph, &flow->dominators, &loops);
    expect_nest(&flow->graph, &loops, &flow->dominators);
    const Nest *nest = &flow->cycles;
    expect_nest(&flow->graph, nest, NULL);
    for (uint32_t position = 0; position < nest->order.count; position++) {
        const BlockSpan targets = graph_successors(&flow->graph, nest->order.ids[position]);
        for (uint32_t i = 0; i < targets.count; i++) {
            const CycleId headed = nest_headed_by(nest, targets.ids[i]);
            assert_int_equal(nest->position[targets.ids[i]] <= position,
                             headed != NO_CYCLE &&
                                 nest_contains(nest, headed, nest->order.ids[position]));
        }
    }
}

/* Adds value to the count of each point, before a statement, where it is live. */
static void count_live(const Toy *toy, ValueId value, uint32_t *live_before) {
    const Graph *graph = &toy->code.flow.graph;
    const Uses *uses = &toy->code.uses;
    Blocks used = 0, out = 0;
    const BlockSpan users = lists_get(&uses->users, value);
    for (uint32_t i = 0; i < users.count; i++) {
        const SsaStatement user = uses_statement(uses, users.ids[i]);
        used |= user.incoming ? 0 : bit(uses->block[users.ids[i]]);
        for (uint32_t k = 0; user.incoming && k < user.operands.count; k++)
            out |= user.operands.ids[k] == value ? bit(user.incoming[k]) : 0;
    }
    const Blocks reachable = reach(graph, &graph->successors, bit(0), ALL_BLOCKS);
    const Blocks in =
        reach(graph, &graph->predecessors, used | out, reachable & ~bit(uses->block[value]));
    bool live = false;
    for (StatementId id = uses->statement_count; id-- > 0;) {
        const BlockId block = uses->block[id];
        const SsaStatement statement = uses_statement(uses, id);
        if (statement.terminator)
            live = out & bit(block) || set_of(graph_successors(graph, block)) & in;
        live &= id != value;
        for (uint32_t k = 0; !statement.incoming && k < statement.operands.count; k++)
            live |= statement.operands.ids[k] == value;
        live_before[id] += live && reachable & bit(block);
    }
}

static void check_liveness(Arena *arena, const Toy *toy) {
    const Graph *graph = &toy->code.flow.graph;
    uint32_t live_before[TOY_STATEMENTS] = {0}, most = 0;
    const uint32_t peak = liveness_peak(arena, graph, &toy->code.uses);
    for (ValueId value = 0; value < toy->statement_count; value++)
        if (uses_is_local(&toy->code.uses, value))
            count_live(toy, value, live_before);
    for (StatementId id = 0; id < toy->statement_count; id++)
        most = live_before[id] > most ? live_before[id] : most;
    assert_int_equal(peak, most);
}

static void check_lattice(Arena *arena, const Toy *toy) {
    CallGraph calls;
    call_graph_compute(arena, &toy->code, 1, &calls);
    const Lattice *lattice =
        lattice_solve(arena, &toy_lattice_adapter, &toy->code, 1, &calls, true);
    assert_non_null(lattice);
    const FunctionLattice *facts = lattice_function(lattice, 0);
    const Uses *uses = &toy->code.uses;
    uint64_t seed = 7;
    for (uint64_t input = 0; input < 12; input++) {
        ToyRun run = {input < 6 ? input : test_random(&seed, 256),
                      test_random(&seed, 8 << input % 6)};
        for (unsigned steps = 0; steps < 300; steps++) {
            const BlockId block = run.block;
            assert_true(lattice_reaches(facts, block));
            const bool more = toy_step(toy, &run);
            for (ValueId id = uses->first_statement[block]; id < uses->first_statement[block + 1];
                 id++) {
                const Fact *fact = lattice_fact(facts, id);
                if (uses_is_local(uses, id) &&
                    (fact->sort != FACT_INTEGER ||
                     !integer_fact_contains(&fact->integer, run.values[id])))
                    fail_msg("value %u was %d", id, (int)run.values[id]);
            }
            if (!more)
                break;
        }
    }
}

/* Outside cycles a block runs once, so all threads that run it must agree on a uniform value. */
static void check_divergence(Arena *arena, const Toy *toy) {
    const Uses *uses = &toy->code.uses;
    Divergence divergence;
    divergence_compute(arena, &toy->code.flow, uses, &toy_divergence_adapter, true, &divergence);
    uint64_t first[TOY_STATEMENTS];
    Blocks seen = 0;
    for (uint64_t thread = 0; thread < 8; thread++) {
        ToyRun run = {2, thread};
        for (unsigned steps = 0, more = true; more && steps < 100; steps++) {
            const BlockId block = run.block;
            more = toy_step(toy, &run);
            for (ValueId id = uses->first_statement[block]; id < uses->first_statement[block + 1];
                 id++) {
                if (!(seen & bit(block)))
                    first[id] = run.values[id];
                else if (!divergence.values[id] &&
                         toy->code.flow.cycles.innermost[block] == NO_CYCLE)
                    assert_int_equal(first[id], run.values[id]);
            }
            seen |= bit(block);
        }
    }
}

typedef struct {
    const char *name;
    void (*check)(Arena *arena, const Toy *toy);
} Property;

static const Property properties[] = {
    {"dominators and post-dominators", check_dominators},
    {"loops and cycles", check_cycles},
    {"liveness", check_liveness},
    {"facts hold when programs run", check_lattice},
    {"threads agree on uniform values", check_divergence},
};

static void test_property(void **state) {
    const Property *property = *state;
    const char *setting = getenv("IRLENS_TOY_PROGRAMS");
    const uint64_t count = setting ? strtoull(setting, NULL, 10) : 500;
    for (uint64_t seed = 1; seed <= count; seed++) {
        Arena arena = {0};
        property->check(&arena, toy_generate(&arena, seed));
        arena_release(&arena);
    }
}

static void test_queue(void **state) {
    (void)state;
    enum { LIMIT = 64 * 64 * 3 };
    static bool plain[LIMIT + 1];
    Queue queue;
    queue_create(test_arena(), LIMIT, &queue);
    uint64_t seed = 3;
    for (unsigned i = 0; i < 3000; i++) {
        const uint32_t added = test_random(&seed, LIMIT), start = test_random(&seed, LIMIT + 1);
        queue_add(&queue, added);
        plain[added] = true;
        uint32_t expected = start;
        while (expected < LIMIT && !plain[expected])
            expected++;
        assert_int_equal(queue_take(&queue, start), expected < LIMIT ? expected : QUEUE_END);
        plain[expected] = false;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_queue)};
    return cmocka_run_group_tests(tests, NULL, NULL) + RUN_ROWS(test_property, properties);
}
