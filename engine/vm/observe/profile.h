/* profile.h: what profiled code keeps while it runs: a call tree, a counter for each edge, and a
 * value profile for each statement whose result fits a word.
 *
 * A value profile holds the first, last, least and greatest value that its statement gave. Values
 * are compared by their keys, which are ordered as signed integers. An integer is its own key; a
 * float's key is its bits, changed so that they sort as the numbers do. A NaN has no place there.
 *
 * Invariant: `extent` keys from `least` on have been covered. A value inside that range only
 * replaces `last`, for one comparison. Any other goes to value_profile_widen, which does the rest.
 *
 * For example, after 5, 9 and 7 a profile has first 5, last 7, least 5, greatest 9 and extent 5.
 * The 5 and the 9 widened it, and the 7 did not.
 *
 * Each function that has run has one piece of memory: room for a ValueProfile for each statement,
 * then the counters of edges and of the cost plan's sites. Profiles of integers fill that room from
 * its start and those of floats from its end, both in the order of their statements. So one op can
 * update several that lie together, given only the offset of the first. */
#pragma once

#include "engine/cost/estimator.h"
#include "engine/vm/machine/machine.h"

typedef struct {
    uint64_t last;
    uint64_t least;  /* a key */
    uint64_t extent; /* greatest - least + 1, but at most UINT64_MAX; 0 until there is a range */
    uint64_t mask;   /* of the type's bits; 0 for a profile that is not in use */
    uint32_t value;  /* the register that holds the statement's result */
    StatementId statement;
    uint64_t greatest; /* a key */
    uint64_t first;
    FloatFormat format;
    bool floating;
    bool seen;   /* there has been a value */
    bool varied; /* and one that differs from the first */
} ValueProfile;

static inline bool has_value_profile(const RegisterMap *map, StatementId statement, Shape shape) {
    return shape_is_word(shape) && map->offsets[statement] != NO_REGISTER;
}

static inline uint32_t value_profile_offset(uint32_t index) { return index * sizeof(ValueProfile); }

static inline uint32_t counter_offset(const LlvmFunction *body, uint32_t edge) {
    return value_profile_offset(body->instruction_count) + edge * sizeof(uint64_t);
}

static inline uint32_t site_offset(const LlvmFunction *body, uint32_t counter) {
    return counter_offset(body, body->edge_count + counter);
}

/* A float's key has the magnitude of negative numbers reversed. This is its own inverse. */
static inline uint64_t value_profile_key(uint64_t value, uint64_t mask, bool floating) {
    return floating ? value ^ (mask >> 1 & -(uint64_t)(value > mask >> 1)) : value;
}

/* This and value_profile_update return their argument, so that dispatch need not save it. */
ValueProfile *value_profile_widen(ValueProfile *profile);

SEMANTICS_INLINE ValueProfile *value_profile_update(ValueProfile *profile, const uint8_t *registers,
                                                    bool floating) {
    profile->last = word_load(registers + profile->value);
    const uint64_t key = value_profile_key(profile->last, profile->mask, floating);
    if (__builtin_expect(((key - profile->least) & profile->mask) >= profile->extent, 0))
        return value_profile_widen(profile);
    return profile;
}

/* Starts an empty profile, in place of any earlier one. */
void profile_start(Vm *vm);
void profile_end(Vm *vm);
/* For the innermost frame. */
void profile_enter(Vm *vm);
void profile_leave(Vm *vm, uint64_t steps);
/* When the run stops: counts the last steps, and the values that still waited for their op. */
void profile_settle(Vm *vm);
/* Of the statement that the innermost frame is at. It starts as zeros, and does not move. */
LibraryUse *profile_library_use(Vm *vm);

/* ---- library_uses.c: notes what the innermost frame's statement asks of the library. */

/* Makes the call, and notes it. */
void profile_host_call(VmSymbol *callee, HostCall *call);
void profile_copy(Vm *vm, uint64_t size);
