/* An oscillator that looks its samples up in a table of 2^TABLE_BITS entries. */
#include <math.h>
#include <stdint.h>

static float table[1 << TABLE_BITS];

void wavetable_fill(void) {
    for (int i = 0; i < 1 << TABLE_BITS; i++)
        table[i] = sinf(6.2831853f * (float)i / (1 << TABLE_BITS));
}

uint32_t wavetable_step(float hertz, float rate) { return (uint32_t)(hertz / rate * 4294967296.f); }

void wavetable_play(float *out, int count, uint32_t phase, uint32_t step) {
    for (int i = 0; i < count; i++, phase += step)
        out[i] = table[phase >> (32 - TABLE_BITS)];
}
