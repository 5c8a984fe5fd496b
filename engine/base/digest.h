/* digest.h: content addresses (XXH3, 128 bits) and the hash for tables (64 bits). */
#pragma once

#include "engine/base/text.h"

typedef struct {
    uint8_t bytes[16]; /* the same on every host */
} Digest;

typedef struct {
    char digits[33];
} DigestHex;

Digest digest_of(Text content);
Digest digest_combine(Digest first, Digest second); /* order matters */
DigestHex digest_hex(Digest digest);
uint64_t hash_of(Text content, uint64_t seed);

static inline bool digest_equal(Digest left, Digest right) {
    return memcmp(left.bytes, right.bytes, sizeof left.bytes) == 0;
}

static inline Text digest_text(const Digest *digest) {
    return (Text){(const char *)digest->bytes, sizeof digest->bytes};
}
