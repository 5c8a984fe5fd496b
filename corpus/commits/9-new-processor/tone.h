/* tone: mixing, filtering and packing of 16-bit mono audio. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Gains and responses are fractions of TONE_UNITY. */
enum { TONE_UNITY = 256 }; /* the gain that leaves a signal as it is */

static inline int16_t tone_clamp(int32_t level) {
    return level > INT16_MAX ? INT16_MAX : level < INT16_MIN ? INT16_MIN : (int16_t)level;
}

/* Adds voice, scaled by gain, to bus. */
void mix_add(int16_t *restrict bus, const int16_t *restrict voice, size_t count, int gain);
/* Has mix_add call handler for each sample that it clips. */
void mix_on_clip(void (*handler)(size_t position));
/* The largest distance of a sample from silence. */
int mix_peak(const int16_t *samples, size_t count);
/* Fades to silence over the whole buffer. */
void mix_fade_out(int16_t *samples, size_t count);

typedef struct {
    int32_t level;    /* the last output */
    int32_t response; /* 1 (sluggish) .. 256 (follows the input) */
} Smoother;

/* A one-pole low-pass filter, in place. Returns the last output. */
int filter_smooth(Smoother *smoother, int16_t *samples, size_t count);
/* Halves the sample rate. Returns how many samples were written. */
size_t filter_halve(int16_t *out, const int16_t *samples, size_t count);

/* Packs samples as differences of one to three bytes each. The caller frees the result. */
uint8_t *pack_encode(const int16_t *samples, size_t count, size_t *size);
/* Returns how many samples were written, or -1 if the bytes are damaged or do not fit. */
long pack_decode(int16_t *out, size_t capacity, const uint8_t *bytes, size_t size);
