/* source.c: the one place where the ways in which people save a text file are evened out. */
#include "engine/base/source.h"

#include "engine/base/compress.h"
#include "engine/base/files.h"

enum { ESCAPE = 0x1b };

static bool has_byte(Text text, char byte) {
    return text.length && memchr(text.bytes, byte, text.length);
}

/* Compiler output shrinks at most some thirty times. A file that would grow far more than that is
 * refused without being inflated to its end. */
static size_t decompression_limit(size_t packed) {
    enum { GREATEST_RATIO = 100, ALWAYS_ALLOWED = 128 << 20 };
    const size_t limit = packed * GREATEST_RATIO;
    if (limit < ALWAYS_ALLOWED)
        return ALWAYS_ALLOWED;
    return LESSER(limit, FILE_SIZE_LIMIT);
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
    if (end == text.length)
        return 0;
    const bool is_final_byte = text.bytes[end] >= 0x40 && text.bytes[end] < 0x7f;
    return is_final_byte ? end + 1 : 0;
}

static bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

/* A copy whose lines all end in "\n", with spaces for zero bytes. A zero byte follows text. */
static Text clean_copy(Arena *arena, Text text, bool keep_escapes) {
    char *bytes = arena_allocate(arena, text.length + 2);
    size_t length = 0;
    for (size_t at = 0; at < text.length; at++) {
        const char byte = text.bytes[at];
        if (byte == ESCAPE && !keep_escapes) {
            const size_t escape = escape_length(text_from(text, at));
            if (escape) {
                at += escape - 1;
                continue;
            }
        }
        if (byte != '\r')
            bytes[length++] = byte ? byte : ' ';
        else if (!is_line_end(text.bytes[at + 1])) /* a lone one ends a line too */
            bytes[length++] = '\n';
    }
    if (length && bytes[length - 1] != '\n')
        bytes[length++] = '\n';
    bytes[length] = 0;
    return (Text){bytes, length};
}

/* With -g, clang echoes each byte of a floating-point constant in a comment: ".byte 0 # ^@". */
static bool is_echoed(Text text, size_t zero) {
    if (zero < 2)
        return false;
    const bool starts_comment = text.bytes[zero - 1] == ' ' && strchr("#/;@", text.bytes[zero - 2]);
    return starts_comment && is_line_end(text.bytes[zero + 1]);
}

/* The offset of the next zero byte from start on, or the text's length. */
static size_t find_zero(Text text, size_t start) {
    return start + strnlen(text.bytes + start, text.length - start);
}

bool source_decode(Arena *arena, const char *path, Text content, Source *source, Error *error) {
    if (!source_decompress(arena, path, &content, error))
        return false;
    if (text_starts_with(content, "\xff\xfe") || text_starts_with(content, "\xfe\xff"))
        return error_in_file(error, path, "the file is in UTF-16; save it as UTF-8");
    text_skip(&content, "\xef\xbb\xbf"); /* the byte-order mark */
    if (!content.length) {
        *source = (Source){.path = path, .text = TEXT(""), .coloured = TEXT("")};
        return true;
    }
    *source = (Source){.path = path, .text = content, .coloured = content};

    size_t zero = find_zero(content, 0);
    const bool has_zeros = zero < content.length;
    while (zero < content.length && is_echoed(content, zero))
        zero = find_zero(content, zero + 1);
    if (zero < content.length)
        return error_at(error, source_locate(source, zero),
                        "a zero byte: the file is binary, damaged or in UTF-16, not UTF-8 text");

    /* Most files need no mending, and are not copied. */
    if (has_byte(content, ESCAPE)) {
        source->text = clean_copy(arena, content, false);
        source->coloured = clean_copy(arena, content, true);
    } else if (has_zeros || has_byte(content, '\r') || !text_ends_with(content, "\n")) {
        source->text = clean_copy(arena, content, false);
        source->coloured = source->text;
    }
    return true;
}

bool source_read(Arena *arena, const char *path, Source *source, Error *error) {
    WORKING_ON_FILE(text_of(path));
    Text content;
    if (!file_read(arena, path, &content, error))
        return false;
    return source_decode(arena, path, content, source, error);
}

Location source_locate(const Source *source, size_t offset) {
    Location where = {.file = source->path, .line = 1, .column = 1};
    Text before = text_slice(source->text, 0, offset);
    for (;;) {
        const char *newline = memchr(before.bytes, '\n', before.length);
        if (!newline)
            break;
        before = text_from(before, (size_t)(newline - before.bytes) + 1);
        where.line++;
    }
    where.column += (uint32_t)before.length;
    return where;
}
