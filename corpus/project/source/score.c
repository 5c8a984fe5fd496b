#include "score.h"

size_t score_seek(const Note *notes, size_t count, int tick) {
    size_t low = 0, high = count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (notes[middle].start < tick)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void score_transpose(Note *notes, size_t count, int semitones) {
    for (size_t i = 0; i < count; i++) {
        int pitch = notes[i].pitch + semitones;
        if (pitch > 127)
            pitch = 127;
        if (pitch < 0)
            pitch = 0;
        notes[i].pitch = pitch;
    }
}
