/* order.h: which commands must run for some chosen tests, and in what order. */
#pragma once

#include "engine/project/tests/command.h"

/* How one entry of a runner stands to the others. The tests split from it share this. */
typedef struct TestOrder {
    uint32_t index; /* in the runner's orders, to which the first three vectors refer too */
    Text name;
    HandleVector after;         /* these end before it starts, whether they pass or not */
    HandleVector setups;        /* those of `after` that must not fail */
    HandleVector cleanups;      /* these must run if it does */
    HandleVector locks;         /* no two commands with one lock run at once */
    const TestCommand *command; /* the entry as a whole */
} TestOrder;

typedef struct TestRunner {
    TestOrder *orders;
    uint32_t order_count, lock_count;
} TestRunner;

typedef struct {
    const TestCommand *command;
    /* Where its tests are in the request's `chosen`: one, several if the command is shared, or none
     * if it only runs for the sake of others. */
    HandleVector positions;
    bool is_needed; /* later jobs may rely on what it leaves running */
    bool runs_alone;
} TestJob;

/* Jobs among which no test comes twice. Each stands after all that it must wait for. */
typedef VECTOR(TestJob) TestRound;
typedef VECTOR(TestRound) TestRoundList;

/* A test that is chosen three times is in the first three rounds. */
TestRoundList tests_plan_rounds(Arena *arena, const TestSuite *suite, const HandleVector *chosen);
