/* order.c: each round is planned in time linear in its tests and the runner's dependencies. */
#include "engine/project/tests/order.h"

/* What a round does with one entry of the runner. */
typedef struct {
    TestRound jobs;
    bool is_included;
    bool is_complete; /* all that it comes after is included too */
    bool is_needed;
    bool is_visited;
    uint32_t next_after; /* while it is being placed */
} Entry;

typedef struct {
    Arena *arena;
    const TestRunner *runner;
    Entry *entries;
    HandleVector pending;
} Planner;

static void include(Planner *planner, uint32_t index, bool is_complete) {
    Entry *entry = &planner->entries[index];
    if (entry->is_included && (entry->is_complete || !is_complete))
        return;
    entry->is_included = true;
    entry->is_complete = is_complete;
    VECTOR_PUSH(planner->arena, &planner->pending, index);
}

/* A cleanup comes after every test of its fixture, but needs none of them unless it is chosen. */
static void include_prerequisites(Planner *planner) {
    while (planner->pending.count) {
        const uint32_t index = planner->pending.items[--planner->pending.count];
        const TestOrder *order = &planner->runner->orders[index];
        if (order->command->skip_reason.length)
            continue;
        const HandleVector *needed =
            planner->entries[index].is_complete ? &order->after : &order->setups;
        for (uint32_t i = 0; i < needed->count; i++) {
            planner->entries[needed->items[i]].is_needed = true;
            include(planner, needed->items[i], true);
        }
        for (uint32_t i = 0; i < order->cleanups.count; i++)
            include(planner, order->cleanups.items[i], false);
    }
}

static void add_jobs(Planner *planner, uint32_t index, TestRound *round) {
    const TestOrder *order = &planner->runner->orders[index];
    Entry *entry = &planner->entries[index];
    /* What comes later may rely on all that the entry does, and not only on some of its tests. */
    const bool is_split = entry->jobs.count && entry->jobs.items[0].command->whole;
    if (!entry->jobs.count || (is_split && entry->is_needed)) {
        const TestJob job = {.command = order->command,
                             .runs_alone = is_split || order->command->runs_alone};
        VECTOR_PUSH(planner->arena, &entry->jobs, job);
    }
    for (uint32_t i = 0; i < entry->jobs.count; i++) {
        entry->jobs.items[i].is_needed = entry->is_needed;
        VECTOR_PUSH(planner->arena, round, entry->jobs.items[i]);
    }
}

static void visit(Planner *planner, uint32_t index) {
    Entry *entry = &planner->entries[index];
    if (!entry->is_included || entry->is_visited)
        return;
    entry->is_visited = true;
    VECTOR_PUSH(planner->arena, &planner->pending, index);
}

/* Depth first, so the runner's order holds where no dependency says otherwise. */
static void place(Planner *planner, uint32_t first, TestRound *round) {
    visit(planner, first);
    while (planner->pending.count) {
        const uint32_t index = planner->pending.items[planner->pending.count - 1];
        const HandleVector *after = &planner->runner->orders[index].after;
        Entry *entry = &planner->entries[index];
        if (entry->next_after < after->count) {
            visit(planner, after->items[entry->next_after++]);
            continue;
        }
        planner->pending.count--;
        add_jobs(planner, index, round);
    }
}

static TestRound arrange(Arena *arena, const TestRunner *runner, const TestRound *jobs) {
    Planner planner = {.arena = arena,
                       .runner = runner,
                       .entries = ARENA_ARRAY(arena, Entry, runner->order_count)};
    TestRound round = {0};
    for (uint32_t i = 0; i < jobs->count; i++) {
        const TestOrder *order = jobs->items[i].command->order;
        if (!order) {
            VECTOR_PUSH(arena, &round, jobs->items[i]);
            continue;
        }
        VECTOR_PUSH(arena, &planner.entries[order->index].jobs, jobs->items[i]);
        include(&planner, order->index, true);
    }
    include_prerequisites(&planner);
    for (uint32_t i = 0; i < runner->order_count; i++)
        place(&planner, i, &round);
    return round;
}

TestRoundList tests_plan_rounds(Arena *arena, const TestSuite *suite, const HandleVector *chosen) {
    TestRoundList rounds = {0};
    VECTOR(HandleMap) shared_jobs = {0}; /* for each round, by the address of the command */
    uint32_t *repeats = ARENA_ARRAY(arena, uint32_t, suite->tests.count);
    for (uint32_t position = 0; position < chosen->count; position++) {
        const uint32_t repeat = repeats[chosen->items[position]]++;
        if (repeat == rounds.count) {
            VECTOR_PUSH(arena, &rounds, (TestRound){0});
            VECTOR_PUSH(arena, &shared_jobs, (HandleMap){0});
        }
        TestRound *round = &rounds.items[repeat];
        const TestCommand *command = suite->tests.items[chosen->items[position]].command;
        uint32_t job = handle_map_get(&shared_jobs.items[repeat], (uintptr_t)command);
        if (job == TABLE_NONE) {
            job = round->count;
            VECTOR_PUSH(arena, round,
                        (TestJob){.command = command, .runs_alone = command->runs_alone});
        }
        if (command->is_shared)
            handle_map_set(arena, &shared_jobs.items[repeat], (uintptr_t)command, job);
        VECTOR_PUSH(arena, &round->items[job].positions, position);
    }
    for (uint32_t i = 0; suite->runner && i < rounds.count; i++)
        rounds.items[i] = arrange(arena, suite->runner, &rounds.items[i]);
    return rounds;
}
