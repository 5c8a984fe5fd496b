/* packing.c: numbers as LEB128. Signed ones are zigzag-encoded (0, -1, 1, -2... become 0, 1, 2,
 * 3...), so that small magnitudes stay short. */
#include "engine/base/packing.h"

enum { LONGEST_NUMBER = 10 }; /* in bytes, at 7 bits each */

void pack_unsigned(Buffer *buffer, uint64_t number) {
    buffer_reserve(buffer, LONGEST_NUMBER);
    char *at = buffer->bytes + buffer->length;
    for (; number >= 0x80; number >>= 7)
        *at++ = (char)(number | 0x80);
    *at++ = (char)number;
    buffer->length = (size_t)(at - buffer->bytes);
}

void pack_signed(Buffer *buffer, int64_t number) {
    pack_unsigned(buffer, (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0));
}

void pack_handle(Buffer *buffer, uint32_t handle) { pack_unsigned(buffer, (uint32_t)(handle + 1)); }

void pack_text(Buffer *buffer, Text text) {
    pack_unsigned(buffer, text.length);
    buffer_add_text(buffer, text);
}

void pack_digest(Buffer *buffer, Digest digest) { buffer_add_text(buffer, digest_text(&digest)); }

static uint32_t fail(Unpacker *unpacker) {
    *unpacker = (Unpacker){.rest = TEXT(""), .failed = true};
    return 0;
}

static Text take(Unpacker *unpacker, uint64_t length) {
    if (!length)
        return TEXT("");
    if (length > unpacker->rest.length) {
        fail(unpacker);
        return TEXT("");
    }
    const Text taken = {unpacker->rest.bytes, length};
    unpacker->rest = (Text){taken.bytes + length, unpacker->rest.length - length};
    return taken;
}

uint64_t unpack_unsigned(Unpacker *unpacker) {
    uint64_t number = 0;
    for (size_t i = 0; i < unpacker->rest.length && i < LONGEST_NUMBER; i++) {
        const unsigned char byte = (unsigned char)unpacker->rest.bytes[i];
        number |= (uint64_t)(byte & 0x7f) << (7 * i);
        if (byte < 0x80) {
            unpacker->rest.bytes += i + 1;
            unpacker->rest.length -= i + 1;
            return number;
        }
    }
    return fail(unpacker);
}

int64_t unpack_signed(Unpacker *unpacker) {
    const uint64_t zigzag = unpack_unsigned(unpacker);
    return (int64_t)(zigzag >> 1 ^ (0 - (zigzag & 1)));
}

uint32_t unpack_handle(Unpacker *unpacker, uint32_t limit) {
    const uint64_t number = unpack_unsigned(unpacker);
    if (number > limit) {
        fail(unpacker);
        return UINT32_MAX;
    }
    return (uint32_t)number - 1; /* 0 wraps to "none" */
}

uint32_t unpack_count(Unpacker *unpacker) {
    const uint64_t count = unpack_unsigned(unpacker);
    if (count > unpacker->rest.length || count > INT32_MAX)
        return fail(unpacker);
    return (uint32_t)count;
}

Text unpack_text(Unpacker *unpacker) { return take(unpacker, unpack_unsigned(unpacker)); }

Digest unpack_digest(Unpacker *unpacker) {
    Digest digest = {{0}};
    const Text bytes = take(unpacker, sizeof digest.bytes);
    memcpy(digest.bytes, bytes.bytes, bytes.length);
    return digest;
}
