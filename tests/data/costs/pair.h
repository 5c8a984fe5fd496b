/* Shared by the pairs: each is built with -DAFTER=0 and -DAFTER=1, and prints the same both ways. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Some pairs are short, for the tests, and a benchmark makes them this many times as long. */
#ifndef SCALE
#define SCALE 1
#endif

#define EDITED __attribute__((noinline))

static inline uint32_t next_random(void) {
    static uint64_t state = 88172645463325252u;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state >> 32;
}
