/* random.c: glibc's generators with their usual sequences, and "entropy" that never changes. */
#include <stdlib.h>

#include "engine/vm/library/library.h"

enum { FRACTION, UNSIGNED, SIGNED };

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
    if (made)
        initstate_r(1, (char *)made->additive_state, sizeof made->additive_state, &made->additive);
    return library->generators = made;
}

static uint64_t c_rand(Call *call) {
    struct Generators *generators = generators_of(call);
    int32_t number = 0;
    if (generators)
        random_r(&generators->additive, &number);
    return (uint64_t)number;
}

static uint64_t c_srand(Call *call) {
    struct Generators *generators = generators_of(call);
    return generators && srandom_r((uint32_t)call->words[0], &generators->additive);
}

static uint64_t c_rand_r(Call *call) {
    unsigned seed = (unsigned)memory_load(call->vm, call->words[0], 4);
    const int number = rand_r(&seed);
    memory_store(call->vm, call->words[0], 4, seed);
    return (uint64_t)number;
}

static uint64_t c_rand48(Call *call) {
    struct Generators *generators = generators_of(call);
    double fraction = 0;
    long number = 0;
    if (!generators)
        return 0;
    if (call->row->variant == FRACTION) {
        drand48_r(&generators->congruential, &fraction);
        return double_to_bits(fraction);
    }
    (call->row->variant == SIGNED ? mrand48_r : lrand48_r)(&generators->congruential, &number);
    return (uint64_t)number;
}

static uint64_t c_srand48(Call *call) {
    struct Generators *generators = generators_of(call);
    return generators && srand48_r((long)call->words[0], &generators->congruential);
}

uint64_t guest_entropy(Call *call) {
    struct Generators *generators = generators_of(call);
    long number = 0;
    if (generators)
        mrand48_r(&generators->entropy, &number);
    return (uint32_t)number;
}

/* variant: returns the size. */
static uint64_t c_getrandom(Call *call) {
    const uint64_t size = call->words[1];
    uint8_t *bytes = memory_writable(call->vm, call->words[0], size);
    for (uint64_t i = 0; bytes && i < size; i++)
        bytes[i] = (uint8_t)(guest_entropy(call) >> 24);
    host_count_bytes(call->vm, bytes ? size : 0);
    return call->row->variant ? size : 0;
}

const LibraryRow random_rows[] = {
    {"rand|random", c_rand},
    {"srand|srandom", c_srand},
    {"rand_r", c_rand_r},
    {"drand48", c_rand48, FRACTION},
    {"lrand48", c_rand48, UNSIGNED},
    {"mrand48", c_rand48, SIGNED},
    {"srand48", c_srand48},
    {"arc4random", guest_entropy},
    {"getrandom", c_getrandom, true},
    {"getentropy|arc4random_buf", c_getrandom},
    {0},
};
