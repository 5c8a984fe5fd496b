/* md5.c: as RFC 1321 defines it. */
#include "engine/base/md5.h"

#include <math.h>
#include <stdio.h>

static void absorb(uint32_t state[4], const uint32_t sines[64], const unsigned char block[64]) {
    static const uint8_t turns[4][4] = {
        {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    static const uint8_t strides[4] = {1, 5, 3, 7}, starts[4] = {0, 1, 5, 0};
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    for (unsigned i = 0; i < 64; i++) {
        const uint32_t mixed[4] = {(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)};
        const unsigned round = i / 16, turn = turns[round][i % 4];
        const unsigned char *word = block + (starts[round] + strides[round] * i) % 16 * 4;
        const uint32_t sum = a + mixed[round] + sines[i] +
                             (word[0] | word[1] << 8 | word[2] << 16 | (uint32_t)word[3] << 24);
        a = d, d = c, c = b;
        b += sum << turn | sum >> (32 - turn);
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
}

Md5Hex md5_hex(Text content) {
    uint32_t state[4] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476}, sines[64];
    for (int i = 0; i < 64; i++)
        sines[i] = (uint32_t)(fabs(sin(i + 1)) * 4294967296.0);
    const uint64_t bits = (uint64_t)content.length * 8;
    for (; content.length >= 64; content = text_from(content, 64))
        absorb(state, sines, (const unsigned char *)content.bytes);
    unsigned char tail[128] = {0};
    const size_t length = content.length < 56 ? 64 : 128;
    if (content.length)
        memcpy(tail, content.bytes, content.length);
    tail[content.length] = 0x80;
    for (size_t i = 0; i < 8; i++)
        tail[length - 8 + i] = (unsigned char)(bits >> 8 * i);
    for (size_t at = 0; at < length; at += 64)
        absorb(state, sines, tail + at);
    Md5Hex hex;
    for (size_t i = 0; i < 16; i++)
        snprintf(hex.digits + 2 * i, 3, "%02x", state[i / 4] >> 8 * (i % 4) & 0xff);
    return hex;
}
