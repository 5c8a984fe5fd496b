/* predictor.h: a branch predictor. It is compiled as caches.h is, and all zeros are its empty
 * state.
 *
 * A first stage predicts from the branch and the last few outcomes. Where it is wrong, that is a
 * surprise. A second stage learns the order and the spacing of surprises, and so foresees the end
 * of a loop or a long pattern. Only a surprise that it did not foresee is a misprediction.
 *
 * A branch is right the first time that it is seen with a history, for the reason in caches.h. A
 * branch is named by a key that its function's name and its block decide, and by no address. */
#pragma once

#include "engine/cost/caches.h"

enum {
    BRANCH_KEYS = 1 << 16,
    SHORT_HISTORY = 10, /* bits */
    TARGET_BITS = 14,
    TARGET_HISTORY = 5, /* the bits of history that a jump with many targets adds */
    SURPRISE_BITS = 12,
    LONGEST_SPACING = 1024, /* branches between two surprises */
    CALLEE_ENTRIES = 1024,
    /* A direction's state is one of these plus the direction, or 0 if it is unseen. */
    UNSURE = 2,
    SURE = 4,
};

typedef struct {
    uint64_t history;
    uint64_t surprises; /* eight bits of each of the last ones */
    uint32_t spacing;   /* branches since the last */
    uint32_t callee_count;
    uint8_t directions[BRANCH_KEYS + (1 << SHORT_HISTORY)];
    uint16_t targets[1 << TARGET_BITS];
    /* After the last surprise alone, and after the last eight: the next one's spacing and outcome,
     * with the lowest bit set once that has held. */
    uint16_t sequels[2][1 << SURPRISE_BITS];
    uint64_t callees[CALLEE_ENTRIES]; /* addresses, by their hashes */
    uint16_t callee_numbers[CALLEE_ENTRIES];
} Predictor;

SIMULATOR_INLINE uint64_t predictor_mix(uint64_t bits) { return bits * 0x9e3779b97f4a7c15u; }

/* Whether the entry foresaw the surprise; it then learns it. */
SIMULATOR_INLINE bool predictor_recall(uint16_t *sequels, uint64_t context, uint64_t surprise) {
    const uint64_t place = predictor_mix(context);
    uint16_t *entry = &sequels[place >> (64 - SURPRISE_BITS)];
    const uint16_t sequel = (uint16_t)((surprise ^ place >> 32) << 1);
    const uint16_t difference = *entry ^ sequel;
    *entry = sequel | (difference <= 1);
    return difference == 1;
}

SIMULATOR_INLINE void predictor_surprise(Predictor *predictor, uint32_t key, uint32_t outcome,
                                         uint64_t *mispredictions) {
    const uint64_t branch = (uint64_t)key << 40;
    const uint64_t surprise =
        predictor_mix(branch | (uint64_t)outcome << 20 | predictor->spacing) >> 48;
    const uint64_t earlier = predictor->surprises;
    bool is_foreseen = predictor_recall(predictor->sequels[0], (earlier & 0xff) ^ branch, surprise);
    is_foreseen |= predictor_recall(predictor->sequels[1], earlier ^ branch, surprise);
    *mispredictions += !is_foreseen | (predictor->spacing > LONGEST_SPACING);
    predictor->surprises = earlier << 8 | surprise >> 8;
    predictor->spacing = 0;
}

SIMULATOR_INLINE uint8_t *predictor_state(Predictor *predictor, uint32_t key, uint64_t history) {
    return &predictor->directions[key + (history & ((1 << SHORT_HISTORY) - 1))];
}

/* Takes a branch in. Unless it was sure of that direction, predictor_learn must follow. */
SIMULATOR_INLINE bool predictor_is_sure(Predictor *predictor, uint32_t key, uint32_t taken) {
    const uint64_t history = predictor->history;
    predictor->history = 2 * history + taken;
    predictor->spacing++;
    return *predictor_state(predictor, key, history) == SURE + taken;
}

SIMULATOR_INLINE void predictor_learn(Predictor *predictor, uint32_t key,
                                      uint64_t *mispredictions) {
    uint8_t *state = predictor_state(predictor, key, predictor->history >> 1);
    const uint32_t taken = predictor->history & 1, known = *state;
    if (known == 0 || known == UNSURE + taken) {
        *state = (uint8_t)(SURE + taken);
        return;
    }
    *state = (uint8_t)(known >= SURE ? UNSURE + !taken : UNSURE + taken);
    predictor_surprise(predictor, key, taken, mispredictions);
}

SIMULATOR_INLINE uint16_t *predictor_target(Predictor *predictor, uint32_t key, uint64_t history) {
    return &predictor
                ->targets[(((uint32_t)history << 12 ^ key) * 0x9e3779b1u) >> (32 - TARGET_BITS)];
}

/* Takes in a jump or call with many targets, which small numbers tell apart. Unless it foresaw that
 * one, predictor_learn_target must follow. */
SIMULATOR_INLINE bool predictor_knows_target(Predictor *predictor, uint32_t key, uint32_t target) {
    const uint64_t history = predictor->history;
    predictor->history =
        history << TARGET_HISTORY | (target * 0x9e3779b1u) >> (32 - TARGET_HISTORY);
    predictor->spacing++;
    return *predictor_target(predictor, key, history) == (uint16_t)(target + 1);
}

SIMULATOR_INLINE void predictor_learn_target(Predictor *predictor, uint32_t key, uint32_t target,
                                             uint64_t *mispredictions) {
    uint16_t *entry = predictor_target(predictor, key, predictor->history >> TARGET_HISTORY);
    if (*entry)
        predictor_surprise(predictor, key, target, mispredictions);
    *entry = (uint16_t)(target + 1);
}

/* Numbers callees in the order in which they are first called. Once it is full, new ones are 0. */
SIMULATOR_INLINE uint32_t predictor_number(Predictor *predictor, uint64_t address) {
    uint32_t slot = (predictor_mix(address) >> 48) % CALLEE_ENTRIES;
    while (predictor->callees[slot] && predictor->callees[slot] != address)
        slot = (slot + 1) % CALLEE_ENTRIES;
    if (!predictor->callees[slot] && predictor->callee_count < CALLEE_ENTRIES * 3 / 4) {
        predictor->callees[slot] = address;
        predictor->callee_numbers[slot] = (uint16_t)++predictor->callee_count;
    }
    return predictor->callee_numbers[slot];
}
