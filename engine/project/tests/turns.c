/* turns.c: nothing here allocates once the turns are created, so no job can miss its turn. */
#include "engine/project/tests/turns.h"

#include "engine/base/mutex.h"

Turns turns_create(Arena *arena, const TestRunner *runner, const TestRound *round) {
    Turns turns = {
        .mutex = PTHREAD_MUTEX_INITIALIZER, .change = PTHREAD_COND_INITIALIZER, .round = round};
    VECTOR_RESERVE(arena, &turns.waiting, round->count);
    if (runner) {
        turns.unfinished = ARENA_ARRAY(arena, uint32_t, runner->order_count);
        turns.has_failed = ARENA_ARRAY(arena, bool, runner->order_count);
        turns.is_locked = ARENA_ARRAY(arena, bool, runner->lock_count);
    }
    return turns;
}

static void await_change(Turns *turns) { pthread_cond_wait(&turns->change, &turns->mutex); }

/* No job starts meanwhile, so what has ended or is free stays so. */
static void await_order(Turn *turn, const TestOrder *order) {
    Turns *turns = turn->turns;
    for (uint32_t i = 0; i < order->after.count; i++)
        while (turns->unfinished[order->after.items[i]])
            await_change(turns);
    for (uint32_t i = 0; i < order->locks.count; i++)
        while (turns->is_locked[order->locks.items[i]])
            await_change(turns);
    for (uint32_t i = 0; i < order->locks.count; i++)
        turns->is_locked[order->locks.items[i]] = true;
    for (uint32_t i = 0; i < order->setups.count; i++)
        if (turns->has_failed[order->setups.items[i]])
            turn->failed_setup = order->setups.items[i];
    turns->unfinished[order->index]++;
}

Turn turn_take(Turns *turns, uint32_t job) {
    const TestCommand *command = turns->round->items[job].command;
    Turn turn = {.turns = turns,
                 .job = job,
                 .is_alone = turns->round->items[job].runs_alone,
                 .failed_setup = NO_TEST};
    HOLDING(&turns->mutex);
    while (turns->started != job)
        await_change(turns);
    if (command->order)
        await_order(&turn, command->order);
    while (turns->is_exclusive || turns->waiting.count || (turn.is_alone && turns->running))
        await_change(turns);
    turn.had_company = turns->running > 0;
    turns->is_exclusive = turn.is_alone;
    turns->started++;
    turns->running++;
    pthread_cond_broadcast(&turns->change);
    return turn;
}

void turn_end(Turn *turn) {
    Turns *turns = turn->turns;
    const TestOrder *order = turns->round->items[turn->job].command->order;
    HOLDING(&turns->mutex);
    if (order) {
        turns->unfinished[order->index]--;
        turns->has_failed[order->index] |= turn->has_failed;
        for (uint32_t i = 0; i < order->locks.count; i++)
            turns->is_locked[order->locks.items[i]] = false;
    }
    turns->running--;
    turns->is_exclusive = false;
    pthread_cond_broadcast(&turns->change);
}

static uint32_t *earliest(const HandleVector *jobs) {
    uint32_t *least = jobs->items;
    for (uint32_t i = 1; i < jobs->count; i++)
        if (jobs->items[i] < *least)
            least = &jobs->items[i];
    return least;
}

bool turn_continue_alone(Turn *turn) {
    if (turn->is_alone)
        return false;
    Turns *turns = turn->turns;
    HandleVector *waiting = &turns->waiting;
    HOLDING(&turns->mutex);
    waiting->items[waiting->count++] = turn->job;
    turns->running--;
    pthread_cond_broadcast(&turns->change);
    /* In the runner's order, as a test may rely on an earlier one without saying so. */
    while (turns->running || *earliest(waiting) != turn->job)
        await_change(turns);
    uint32_t *own = earliest(waiting);
    *own = waiting->items[--waiting->count];
    turns->running++;
    turns->is_exclusive = true;
    turn->is_alone = true;
    return turn->had_company || turns->started > turn->job + 1;
}
