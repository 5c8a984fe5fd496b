#include <assert.h>

#include "score.h"

enum { NOTE_COUNT = 400 };

int main(void) {
    static Note notes[NOTE_COUNT];
    for (int i = 0; i < NOTE_COUNT; i++)
        notes[i].start = 24 * i;
    for (int i = 0; i < NOTE_COUNT; i++)
        assert(score_seek(notes, NOTE_COUNT, 24 * i - 1) == (size_t)i);
    return 0;
}
