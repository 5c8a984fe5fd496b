/* turns.h: decides when each job of a round may run. Jobs start in the order of the round, each as
 * soon as those that it comes after have ended and its locks are free. */
#pragma once

#include <pthread.h>

#include "engine/project/tests/order.h"

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t change;
    const TestRound *round;
    uint32_t started, running; /* counts of jobs */
    bool is_exclusive;         /* the job that runs must stay alone */
    HandleVector waiting;      /* jobs that have run, and wait to run again alone */
    uint32_t *unfinished;      /* by TestOrder: its jobs that have started and not ended */
    bool *has_failed;          /* by TestOrder */
    bool *is_locked;           /* by lock */
} Turns;

/* runner may be NULL. */
Turns turns_create(Arena *arena, const TestRunner *runner, const TestRound *round);

typedef struct {
    Turns *turns;
    uint32_t job;
    bool had_company;      /* another job was running when this one started */
    bool is_alone;         /* and stays so */
    uint32_t failed_setup; /* a TestOrder, or NO_TEST */
    bool has_failed;       /* set it before the turn ends */
} Turn;

/* Waits for the job's turn. Each earlier job must take its own. For SCOPED(turn_end). */
Turn turn_take(Turns *turns, uint32_t job);
void turn_end(Turn *turn);
/* Waits until no other job runs, and lets none start until the turn ends. Returns whether another
 * has run since the turn began. */
bool turn_continue_alone(Turn *turn);
