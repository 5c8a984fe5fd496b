/* Levels: adding voices, measuring and fading. */
#include "tone.h"

void mix_add(int16_t *restrict bus, const int16_t *restrict voice, size_t count, int gain) {
    for (size_t i = 0; i < count; i++) {
        const int32_t sum = bus[i] + (voice[i] * gain >> 8);
        bus[i] = tone_clamp(sum);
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
