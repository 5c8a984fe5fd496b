/* slower, latency: four streams are hashed one after another, where they were hashed side by side. */
#include "pair.h"

enum { STREAMS = 4, LENGTH = 1024 };
static uint8_t streams[STREAMS][LENGTH];

static inline uint64_t mix(uint64_t hash, uint8_t byte) {
    hash = (hash ^ byte) * 0x100000001b3u;
    return hash ^ hash >> 31;
}

EDITED uint64_t hash_all(uint64_t seed) {
    uint64_t a = seed, b = seed, c = seed, d = seed;
    if (AFTER) {
        for (int i = 0; i < LENGTH; i++) a = mix(a, streams[0][i]);
        for (int i = 0; i < LENGTH; i++) b = mix(b, streams[1][i]);
        for (int i = 0; i < LENGTH; i++) c = mix(c, streams[2][i]);
        for (int i = 0; i < LENGTH; i++) d = mix(d, streams[3][i]);
    } else {
#pragma clang loop vectorize(disable)
        for (int i = 0; i < LENGTH; i++) {
            a = mix(a, streams[0][i]), b = mix(b, streams[1][i]);
            c = mix(c, streams[2][i]), d = mix(d, streams[3][i]);
        }
    }
    return (a + b) * c ^ d;
}

int main(void) {
    for (int i = 0; i < STREAMS * LENGTH; i++) streams[i / LENGTH][i % LENGTH] = next_random();
    uint64_t hash = 1;
    for (int round = 0; round < 300 * SCALE; round++) hash = hash_all(hash);
    printf("%lu\n", hash);
}
