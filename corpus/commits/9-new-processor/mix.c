/* Levels: adding voices, measuring and fading. */
#include "tone.h"

static void (*clip_handler)(size_t position);

void mix_on_clip(void (*handler)(size_t position)) { clip_handler = handler; }

/* A gain has eight bits of fraction, so the product is shifted back by eight. The sum is kept
 * in 32 bits until it has been clamped. */
void mix_add(int16_t *restrict bus, const int16_t *restrict voice, size_t count, int gain) {
    for (size_t i = 0; i < count; i++) {
        const int32_t sum = bus[i] + (voice[i] * gain >> 8);
        bus[i] = tone_clamp(sum);
        if (bus[i] != sum && clip_handler)
            clip_handler(i);
    }
}

int mix_peak(const int16_t *samples, size_t count) {
    int peak = 0;
    for (size_t i = 0; i < count; i++) {
        const int level = samples[i] < 0 ? -samples[i] : samples[i];
        if (level > peak)
            peak = level;
    }
    return peak;
}

void mix_fade_out(int16_t *samples, size_t count) {
    for (size_t i = 0; i < count; i++)
        samples[i] = (int16_t)(samples[i] * (long)(count - 1 - i) / (long)count);
}
