/* diff_sequence.h: a common subsequence of two sequences of hashes, such as those of the blocks of
 * a function or the lines of a source file. */
#pragma once

#include "engine/base/arena.h"

#define NO_PARTNER UINT32_MAX

typedef struct {
    const uint64_t *keys;
    uint32_t count;
} Sequence;

/* For each element of after, the index of its partner in before, or NO_PARTNER. Partners have equal
 * keys and rise. Over some hundred elements the subsequence is a longest one; longer stretches are
 * anchored on unique keys, which keeps the time near-linear. */
uint32_t *sequence_align(Arena *arena, Sequence before, Sequence after);

/* Sets to NO_PARTNER as few of partners as it takes for the rest to rise. */
void sequence_keep_rising(Arena *arena, uint32_t *partners, uint32_t count);
