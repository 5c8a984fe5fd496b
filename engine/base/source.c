/* source.c: the one place where the ways in which people save a text file are evened out. */
#include "engine/base/source.h"

#include "engine/base/compress.h"
#include "engine/base/files.h"

static bool has_byte(Text text, char byte) {
    return text.length && memchr(text.bytes, byte, text.length);
}

/* Compiler output shrinks at most some thirty times, so the rest need not be inflated to the end.
 */
static size_t decompression_limit(size_t packed) {
    enum { GREATEST_RATIO = 100, ALWAYS_ALLOWED = 128 << 20 };
    const size_t limit = packed * GREATEST_RATIO;
    return limit < ALWAYS_ALLOWED    ? ALWAYS_ALLOWED
           : limit < FILE_SIZE_LIMIT ? limit
                                     : FILE_SIZE_LIMIT;
}

bool source_decompress(Arena *arena, const char *path, Text *content, Error *error) {
    if (!is_gzip(*content))
        return true;
    /* Measured first, so that a small file cannot take much memory merely to be refused. */
    size_t length;
    if (!decompress(*content, NULL, decompression_limit(content->length), &length, error))
        return error_in_file(error, path, "%s", error->message);
    char *plain = file_allocate(arena, path, NULL, 0, length + 1, error);
    if (!plain)
        return false;
    if (!decompress(*content, plain, length, &length, error))
        return error_in_file(error, path, "%s", error->message);
    plain[length] = 0;
    *content = (Text){plain, length};
    return true;
}

/* The length of the terminal's escape sequence at the start of text, or 0: a control sequence
 * (ESC [ ... letter), or the choice of a character set (ESC ( B) that `tput sgr0` prints. */
static size_t escape_length(Text text) {
    if (text_starts_with(text, "\x1b(B"))
        return strlen("\x1b(B");
    if (!text_starts_with(text, "\x1b["))
        return 0;
    size_t end = 2;
    while (end < text.length && text.bytes[end] >= 0x20 && text.bytes[end] < 0x40)
        end++;
    return end < text.length && text.bytes[end] >= 0x40 && text.bytes[end] < 0x7f ? end + 1 : 0;
}

static Text clean_copy(Arena *arena, Text text, bool keep_escapes) {
    char *bytes = arena_allocate(arena, text.length + 2);
    size_t length = 0;
    for (size_t at = 0; at < text.length; at++) {
        const char byte = text.bytes[at];
        const size_t escape =
            byte == 0x1b && !keep_escapes ? escape_length(text_from(text, at)) : 0;
        if (escape)
            at += escape - 1;
        else if (byte != '\r')
            bytes[length++] = byte ? byte : ' ';
        else if (text.bytes[at + 1] != '\n' && text.bytes[at + 1] != '\r')
            bytes[length++] = '\n';
    }
    if (length && bytes[length - 1] != '\n')
        bytes[length++] = '\n';
    bytes[length] = 0;
    return (Text){bytes, length};
}

/* With -g, clang echoes each byte of a floating-point constant in a comment: ".byte 0 # ^@". */
static bool is_echoed(Text text, size_t zero) {
    return zero >= 2 && text.bytes[zero - 1] == ' ' && strchr("#/;@", text.bytes[zero - 2]) &&
           (text.bytes[zero + 1] == '\n' || text.bytes[zero + 1] == '\r');
}

bool source_decode(Arena *arena, const char *path, Text content, Source *source, Error *error) {
    if (!source_decompress(arena, path, &content, error))
        return false;
    if (text_starts_with(content, "\xff\xfe") || text_starts_with(content, "\xfe\xff"))
        return error_at(error, (Location){path}, "the file is in UTF-16; save it as UTF-8");
    text_skip(&content, "\xef\xbb\xbf");
    *source = (Source){path, content, content};
    size_t zero = content.length ? strnlen(content.bytes, content.length) : 0;
    const bool has_zeros = zero < content.length;
    while (zero < content.length && is_echoed(content, zero))
        zero += 1 + strnlen(content.bytes + zero + 1, content.length - zero - 1);
    if (zero < content.length)
        return error_at(error, source_locate(source, zero),
                        "a zero byte: the file is binary, damaged or in UTF-16, not UTF-8 text");
    const bool coloured = has_byte(content, 0x1b);
    if (!content.length)
        source->text = source->coloured = TEXT("");
    else if (coloured || has_zeros || has_byte(content, '\r') || !text_ends_with(content, "\n")) {
        source->text = clean_copy(arena, content, false);
        source->coloured = coloured ? clean_copy(arena, content, true) : source->text;
    }
    return true;
}

bool source_read(Arena *arena, const char *path, Source *source, Error *error) {
    Text content;
    return file_read(arena, path, &content, error) &&
           source_decode(arena, path, content, source, error);
}

Location source_locate(const Source *source, size_t offset) {
    Location where = {source->path, 1, 1};
    Text before = text_slice(source->text, 0, offset);
    for (const char *newline; (newline = memchr(before.bytes, '\n', before.length)); where.line++)
        before = text_from(before, (size_t)(newline - before.bytes) + 1);
    where.column += (uint32_t)before.length;
    return where;
}
