/* profile.h: what profiled code keeps while it runs. Each function that has run has one piece of
 * memory: a Sighting for each statement, then a counter for each edge. */
#pragma once

#include "engine/vm/machine.h"

/* The values that one statement gave. Their keys, which are ordered as signed integers, lie in a
 * range that starts at `least`, so a value that is nothing new costs one comparison. */
typedef struct {
    uint64_t last, least;
    uint64_t extent; /* of the range, short of 2^64; 0 until there is one */
    uint64_t mask;   /* of the type's bits; 0 for a statement that is not observed */
    uint64_t greatest, first;
    FloatFormat format;
    bool seen, varied;
} Sighting;

static inline uint32_t sighting_offset(StatementId statement) {
    return statement * sizeof(Sighting);
}

static inline uint32_t counter_offset(const LlvmFunction *body, uint32_t edge) {
    return sighting_offset(body->instruction_count) + edge * sizeof(uint64_t);
}

/* A float's key has the magnitude of negative numbers reversed. This is its own inverse. */
static inline uint64_t sighting_key(uint64_t value, uint64_t mask, bool floating) {
    return floating ? value ^ (mask >> 1 & -(uint64_t)(value > mask >> 1)) : value;
}

void sighting_widen(Sighting *sighting, uint64_t value, bool floating);

SEMANTICS_INLINE void profile_sight(uint8_t *profile, const uint8_t *registers, Sight sight,
                                    bool floating) {
    Sighting *sighting = (Sighting *)(profile + sight.sighting);
    const uint64_t value = word_load(registers + sight.value);
    const uint64_t key = sighting_key(value, sighting->mask, floating);
    sighting->last = value;
    if (__builtin_expect(((key - sighting->least) & sighting->mask) >= sighting->extent, 0))
        sighting_widen(sighting, value, floating);
}

/* Starts an empty profile, in place of any earlier one. */
bool profile_start(Vm *vm);
void profile_end(Vm *vm);
/* For the innermost frame. */
bool profile_enter(Vm *vm);
void profile_leave(Vm *vm, uint64_t steps);
/* Takes in the values that the innermost frame gave before the run stopped in it. */
void profile_settle(Vm *vm);
