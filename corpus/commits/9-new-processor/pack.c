/* Lossless packing: each sample's difference from the one before, seven bits to a byte. */
#include <stdlib.h>

#include "tone.h"

enum { LONGEST = 3, MORE = 0x80 };

/* Small differences of either sign become small numbers. */
static uint32_t fold(int32_t step) { return step < 0 ? -2 * step - 1 : 2 * step; }
static int32_t unfold(uint32_t code) { return code & 1 ? -(int32_t)(code / 2) : code / 2; }

uint8_t *pack_encode(const int16_t *samples, size_t count, size_t *size) {
    uint8_t *bytes = calloc(count, LONGEST);
    if (!bytes)
        return NULL;
    size_t used = 0;
    int32_t last = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t code = fold(samples[i] - last);
        for (; code >= MORE; code >>= 7)
            bytes[used++] = (uint8_t)(code | MORE);
        bytes[used++] = (uint8_t)code;
        last = samples[i];
    }
    *size = used;
    return bytes;
}

long pack_decode(int16_t *out, size_t capacity, const uint8_t *bytes, size_t size) {
    size_t written = 0;
    int32_t last = 0;
    for (size_t at = 0; at < size;) {
        uint32_t code = 0;
        for (int part = 0;; part++) {
            if (at == size || part == LONGEST)
                return -1;
            code |= (uint32_t)(bytes[at] & ~MORE) << 7 * part;
            if (!(bytes[at++] & MORE))
                break;
        }
        if (written == capacity)
            return -1;
        last += unfold(code);
        out[written++] = (int16_t)last;
    }
    return (long)written;
}
