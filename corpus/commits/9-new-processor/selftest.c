/* Plays a short chord through the whole library. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tone.h"

enum { LENGTH = 256 };

static int16_t bus[LENGTH], voice[LENGTH], half[LENGTH / 2], again[LENGTH / 2];

static void add_triangle(int period, int gain) {
    for (int i = 0; i < LENGTH; i++)
        voice[i] = (int16_t)(abs(i % period * 2 - period) * 16000 / period - 8000);
    mix_add(bus, voice, LENGTH, gain);
}

int main(void) {
    add_triangle(60, TONE_UNITY);
    add_triangle(48, 180);
    add_triangle(40, 140);
    Smoother smoother = {.response = 96};
    filter_smooth(&smoother, bus, LENGTH);
    mix_fade_out(bus, LENGTH);
    printf("peak %d\n", mix_peak(bus, LENGTH));

    const size_t count = filter_halve(half, bus, LENGTH);
    size_t size = 0;
    uint8_t *packed = pack_encode(half, count, &size);
    const int intact = packed && pack_decode(again, count, packed, size) == (long)count &&
                       memcmp(half, again, sizeof half) == 0;
    free(packed);
    printf("round trip %s\n", intact ? "intact" : "damaged");
    return !intact;
}
