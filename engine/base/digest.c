/* digest.c: xxHash behind irlens's own types. */
#include "engine/base/digest.h"

#include <xxhash.h>

Digest digest_of(Text content) {
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, XXH3_128bits(content.bytes, content.length));
    Digest digest;
    memcpy(digest.bytes, canonical.digest, sizeof digest.bytes);
    return digest;
}

Digest digest_combine(Digest first, Digest second) {
    const Digest both[] = {first, second};
    return digest_of((Text){(const char *)both, sizeof both});
}

DigestHex digest_hex(Digest digest) {
    DigestHex hex = {{0}};
    for (size_t i = 0; i < sizeof digest.bytes; i++) {
        hex.digits[2 * i] = "0123456789abcdef"[digest.bytes[i] >> 4];
        hex.digits[2 * i + 1] = "0123456789abcdef"[digest.bytes[i] & 15];
    }
    return hex;
}

uint64_t hash_of(Text content, uint64_t seed) {
    return XXH3_64bits_withSeed(content.bytes, content.length, seed);
}
