#include <assert.h>

#include "score.h"

enum { NOTE_COUNT = 20000 };

int main(void) {
    static Note notes[NOTE_COUNT];
    for (int i = 0; i < NOTE_COUNT; i++)
        notes[i].pitch = i % 128;
    for (int round = 0; round < 12; round++)
        score_transpose(notes, NOTE_COUNT, 1);
    assert(notes[60].pitch == 72);
    assert(notes[120].pitch == 127);
    return 0;
}
