/* stopwatch.h: times a piece of code in cycles, without the processor's counters. A cycle is the
 * time of one addition in a chain of them. This is C, and C++ too. */
#pragma once

#include <stdint.h>
#include <time.h>

/* The optimizer must then compute the value, and knows nothing of it. */
#define HIDE(value) __asm__ volatile("" : "+r"(value) : : "memory")
#define HIDE_FLOAT(value) __asm__ volatile("" : "+x"(value) : : "memory")
#define EIGHT_TIMES(...)                                                                           \
    __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__

static inline double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static inline double seconds_per_cycle(void) {
    enum { ROUNDS = 100000 };
    uint64_t sum = 1, term = 1;
    HIDE(term);
    const double start = seconds_now();
    for (int round = 0; round < ROUNDS; round++) {
        EIGHT_TIMES(sum += term; HIDE(sum);)
    }
    return (seconds_now() - start) / (8.0 * ROUNDS);
}

/* The least of nine trials, each of which runs the code `rounds` times. */
#define CYCLES(rounds, ...)                                                                        \
    __extension__({                                                                                \
        double least = 1e9, cycle = 1e9;                                                           \
        for (int trial = 0; trial < 9; trial++) {                                                  \
            const double this_cycle = seconds_per_cycle(), start = seconds_now();                  \
            for (long round = 0; round < (rounds); round++) {                                      \
                __VA_ARGS__                                                                        \
            }                                                                                      \
            const double taken = seconds_now() - start;                                            \
            least = taken < least ? taken : least;                                                 \
            cycle = this_cycle < cycle ? this_cycle : cycle;                                       \
        }                                                                                          \
        least / cycle / (double)(rounds);                                                          \
    })
