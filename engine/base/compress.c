/* compress.c: zlib on buffers. */
#include "engine/base/compress.h"

#define ZLIB_CONST
#include <zlib.h>

bool is_gzip(Text content) { return text_starts_with(content, "\x1f\x8b"); }

bool compress_zlib(Text content, int level, Buffer *out, Error *error) {
    uLongf length = compressBound(content.length);
    if (!buffer_reserve(out, length) ||
        compress2((Bytef *)out->bytes + out->length, &length, (const Bytef *)content.bytes,
                  content.length, level) != Z_OK)
        return error_memory(error);
    out->length += length;
    return true;
}

static bool inflate_all(z_stream *stream, size_t limit, Buffer *out, Error *error) {
    const size_t start = out->length;
    for (;;) {
        if (!buffer_reserve(out, (size_t)stream->avail_in + 256))
            return error_memory(error);
        const size_t room = out->capacity - out->length - 1;
        const size_t allowed = limit - (out->length - start);
        const size_t offered = room > allowed ? allowed + 1 : room;
        stream->next_out = (Bytef *)out->bytes + out->length;
        stream->avail_out = offered < INT32_MAX ? (uInt)offered : INT32_MAX;
        const int status = inflate(stream, Z_NO_FLUSH);
        out->length = (size_t)((char *)stream->next_out - out->bytes);
        if (out->length - start > limit)
            return error_set(error, "decompresses to more than the limit of %zu MiB", limit >> 20);
        if (status == Z_MEM_ERROR)
            return error_memory(error);
        if (status == Z_STREAM_END && !stream->avail_in)
            return true;
        if (status == Z_STREAM_END)
            inflateReset(stream);
        else if (status != Z_OK)
            return error_set(error, "damaged compressed data: %s",
                             stream->msg ? stream->msg : "it ends too early");
    }
}

bool decompress(Text packed, size_t limit, Buffer *out, Error *error) {
    enum { EITHER_HEADER = 32 };
    z_stream stream = {.next_in = (const Bytef *)packed.bytes, .avail_in = (uInt)packed.length};
    if (inflateInit2(&stream, MAX_WBITS + EITHER_HEADER) != Z_OK)
        return error_memory(error);
    const bool succeeded = inflate_all(&stream, limit, out, error);
    inflateEnd(&stream);
    return succeeded;
}
