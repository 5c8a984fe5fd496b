/* profile.h: what profiled code keeps while it runs. Each function that has run has one piece of
 * memory: room for a Sighting for each statement, then a counter for each edge. Those of integers
 * fill that room from its start and those of floats from its end, both in the order of their
 * statements, so the values that one op sights lie together. */
#pragma once

#include "engine/vm/machine/machine.h"

/* The values that one statement gave. Their keys, which are ordered as signed integers, lie in a
 * range that starts at `least`, so a value that is nothing new costs one comparison. */
typedef struct {
    uint64_t last, least;
    uint64_t extent; /* of the range, short of 2^64; 0 until there is one */
    uint64_t mask;   /* of the type's bits; 0 for one that is not in use */
    uint32_t value;  /* its register */
    StatementId statement;
    uint64_t greatest, first;
    FloatFormat format;
    bool floating, seen, varied;
} Sighting;

static inline bool is_sighted(const RegisterLayout *layout, StatementId statement, Shape shape) {
    return shape_is_word(shape) && layout->registers[statement] != NO_REGISTER;
}

static inline uint32_t sighting_offset(uint32_t index) { return index * sizeof(Sighting); }

static inline uint32_t counter_offset(const LlvmFunction *body, uint32_t edge) {
    return sighting_offset(body->instruction_count) + edge * sizeof(uint64_t);
}

/* A float's key has the magnitude of negative numbers reversed. This is its own inverse. */
static inline uint64_t sighting_key(uint64_t value, uint64_t mask, bool floating) {
    return floating ? value ^ (mask >> 1 & -(uint64_t)(value > mask >> 1)) : value;
}

/* Both return their argument, so that dispatch needs no register that outlasts a call. */
Sighting *sighting_widen(Sighting *sighting);

SEMANTICS_INLINE Sighting *profile_sight(Sighting *sighting, const uint8_t *registers,
                                         bool floating) {
    sighting->last = word_load(registers + sighting->value);
    const uint64_t key = sighting_key(sighting->last, sighting->mask, floating);
    if (__builtin_expect(((key - sighting->least) & sighting->mask) >= sighting->extent, 0))
        return sighting_widen(sighting);
    return sighting;
}

/* Starts an empty profile, in place of any earlier one. */
bool profile_start(Vm *vm);
void profile_end(Vm *vm);
/* For the innermost frame. */
bool profile_enter(Vm *vm);
void profile_leave(Vm *vm, uint64_t steps);
/* Takes in the values that the innermost frame gave before the run stopped in it. */
void profile_settle(Vm *vm);
