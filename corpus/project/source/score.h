/* A piece of music, as notes in the order in which they start. */
#pragma once

#include <stddef.h>

typedef struct {
    int start; /* in ticks */
    int pitch; /* from 0 to 127 */
} Note;

/* The first note that starts at that tick or later; count if there is none. */
size_t score_seek(const Note *notes, size_t count, int tick);

/* A note that would leave the range of pitches stays at its edge. */
void score_transpose(Note *notes, size_t count, int semitones);
