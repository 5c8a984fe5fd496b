/* Low-pass filters in fixed point. */
#include "tone.h"

int filter_smooth(Smoother *smoother, int16_t *samples, size_t count) {
    int32_t level = smoother->level;
    for (size_t i = 0; i < count; i++) {
        level += (samples[i] - level) * smoother->response / TONE_UNITY;
        samples[i] = tone_clamp(level);
    }
    smoother->level = level;
    return level;
}

static int16_t blend(int before, int middle, int after) {
    const int sum = before + 2 * middle + after;
    return (int16_t)(sum >> 2);
}

size_t filter_halve(int16_t *out, const int16_t *samples, size_t count) {
    int before = count ? samples[0] : 0;
    size_t written = 0;
    for (size_t i = 0; i + 1 < count; i += 2) {
        out[written++] = blend(before, samples[i], samples[i + 1]);
        before = samples[i + 1];
    }
    return written;
}
