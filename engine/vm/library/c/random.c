/* random.c: glibc's generators with their usual sequences, and "entropy" that never changes. */
#include <stdlib.h>

#include "engine/vm/library/library.h"

struct Generators {
    struct random_data additive;
    int32_t additive_state[32];
    struct drand48_data congruential, entropy;
};

static struct Generators *generators_of(Call *call) {
    Library *library = call->library;
    if (library->generators)
        return library->generators;
    struct Generators *made = host_state(call->vm, sizeof *made);
    initstate_r(1, (char *)made->additive_state, sizeof made->additive_state, &made->additive);
    library->generators = made;
    return made;
}

static uint64_t c_rand(Call *call) {
    int32_t number = 0;
    random_r(&generators_of(call)->additive, &number);
    return (uint64_t)number;
}

static uint64_t c_srand(Call *call) {
    srandom_r((uint32_t)call->words[0], &generators_of(call)->additive);
    return 0;
}

static uint64_t c_rand_r(Call *call) {
    unsigned seed = (unsigned)memory_load(call->vm, call->words[0], 4);
    const int number = rand_r(&seed);
    memory_store(call->vm, call->words[0], 4, seed);
    return (uint64_t)number;
}

static uint64_t c_drand48(Call *call) {
    double fraction = 0;
    drand48_r(&generators_of(call)->congruential, &fraction);
    return double_to_bits(fraction);
}

static uint64_t c_lrand48(Call *call) {
    long number = 0;
    lrand48_r(&generators_of(call)->congruential, &number);
    return (uint64_t)number;
}

static uint64_t c_mrand48(Call *call) {
    long number = 0;
    mrand48_r(&generators_of(call)->congruential, &number);
    return (uint64_t)number;
}

static uint64_t c_srand48(Call *call) {
    srand48_r((long)call->words[0], &generators_of(call)->congruential);
    return 0;
}

uint64_t guest_entropy(Call *call) {
    long number = 0;
    mrand48_r(&generators_of(call)->entropy, &number);
    return (uint32_t)number;
}

static uint64_t c_getentropy(Call *call) {
    const uint64_t size = call->words[1];
    uint8_t *bytes = memory_writable(call->vm, call->words[0], size);
    if (!bytes)
        return 0;
    for (uint64_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(guest_entropy(call) >> 24);
    host_count_bytes(call->vm, size);
    return 0;
}

static uint64_t c_getrandom(Call *call) {
    c_getentropy(call);
    return call->words[1];
}

const LibraryRow random_rows[] = {
    {"rand|random", c_rand},
    {"srand|srandom", c_srand},
    {"rand_r", c_rand_r},
    {"drand48", c_drand48},
    {"lrand48", c_lrand48},
    {"mrand48", c_mrand48},
    {"srand48", c_srand48},
    {"arc4random", guest_entropy},
    {"getrandom", c_getrandom},
    {"getentropy|arc4random_buf", c_getentropy},
    {0},
};
