/* compress.c: zlib on buffers. */
#include "engine/base/compress.h"

#include <assert.h>

#define ZLIB_CONST
#include <zlib.h>

bool is_gzip(Text content) { return text_starts_with(content, "\x1f\x8b"); }

void compress_zlib(Text content, int level, Buffer *out) {
    uLongf length = compressBound(content.length);
    buffer_reserve(out, length);
    if (compress2((Bytef *)out->bytes + out->length, &length, (const Bytef *)content.bytes,
                  content.length, level) != Z_OK)
        out_of_memory();
    out->length += length;
}

Text compress_gzip(Arena *arena, Text content) {
    enum { GZIP_WINDOW = MAX_WBITS + 16, GZIP_FRAME = 18 };
    const uLong room = compressBound(content.length) + GZIP_FRAME;
    char *packed = ARENA_ARRAY(arena, char, room + 1);
    z_stream stream = {.next_in = (const Bytef *)content.bytes,
                       .avail_in = (uInt)content.length,
                       .next_out = (Bytef *)packed,
                       .avail_out = (uInt)room};
    if (deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, 8, Z_DEFAULT_STRATEGY) !=
        Z_OK)
        out_of_memory();
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    return (Text){packed, stream.total_out};
}

/* Archivers pad with zeros after the last member. */
static bool is_padding(Text rest) {
    for (size_t i = 0; i < rest.length; i++)
        if (rest.bytes[i])
            return false;
    return true;
}

static bool inflate_all(z_stream *stream, char *out, size_t limit, size_t *length, Error *error) {
    Bytef discarded[64 << 10];
    for (*length = 0;;) {
        /* Bytes beyond the limit are inflated too, to learn that there are some. */
        const bool keeps = out && *length < limit;
        const uInt room = keeps ? (uInt)(limit - *length) : sizeof discarded;
        stream->next_out = keeps ? (Bytef *)out + *length : discarded;
        stream->avail_out = room;
        const int status = inflate(stream, Z_NO_FLUSH);
        *length += room - stream->avail_out;
        if (*length > limit)
            return error_set(error, "decompresses to more than the limit of %zu MiB", limit >> 20);
        if (status == Z_MEM_ERROR)
            out_of_memory();
        if (status == Z_STREAM_END &&
            is_padding((Text){(const char *)stream->next_in, stream->avail_in}))
            return true;
        if (status == Z_STREAM_END)
            inflateReset(stream);
        else if (status != Z_OK)
            return error_set(error, "damaged compressed data: %s",
                             stream->msg ? stream->msg : "it ends too early");
    }
}

static void end_stream(z_stream *stream) { inflateEnd(stream); }

bool decompress(Text packed, char *out, size_t limit, size_t *length, Error *error) {
    enum { EITHER_HEADER = 32 };
    assert(packed.length <= UINT32_MAX && limit <= UINT32_MAX); /* zlib counts in 32 bits */
    SCOPED(end_stream)
    z_stream stream = {.next_in = (const Bytef *)packed.bytes, .avail_in = (uInt)packed.length};
    if (inflateInit2(&stream, MAX_WBITS + EITHER_HEADER) != Z_OK)
        out_of_memory();
    inflateValidate(&stream, out != NULL);
    return inflate_all(&stream, out, limit, length, error);
}
