/* buffer.c: there is always room for one more byte, which buffer_string uses. */
#include "engine/base/buffer.h"

#include <stdio.h>
#include <stdlib.h>

void buffer_release(Buffer *buffer) {
    free(buffer->bytes);
    *buffer = (Buffer){0};
}

void buffer_grow(Buffer *buffer, size_t extra) {
    if (extra >= PTRDIFF_MAX / 4)
        out_of_memory();
    size_t capacity = buffer->capacity < 128 ? 256 : buffer->capacity * 2;
    if (capacity <= buffer->length + extra)
        capacity = buffer->length + extra + 1;
    buffer->bytes = heap_resize(buffer->bytes, capacity);
    buffer->capacity = capacity;
}

void buffer_add_repeated(Buffer *buffer, char byte, size_t count) {
    if (!count)
        return;
    buffer_reserve(buffer, count);
    memset(buffer->bytes + buffer->length, byte, count);
    buffer->length += count;
}

void buffer_add_unsigned(Buffer *buffer, uint64_t number) {
    char digits[20];
    size_t start = sizeof digits;
    do {
        digits[--start] = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    buffer_add(buffer, digits + start, sizeof digits - start);
}

void buffer_add_signed(Buffer *buffer, int64_t number) {
    if (number < 0)
        buffer_add_byte(buffer, '-');
    buffer_add_unsigned(buffer, number < 0 ? 0 - (uint64_t)number : (uint64_t)number);
}

void buffer_add_count(Buffer *buffer, uint64_t count, const char *noun) {
    buffer_add_unsigned(buffer, count);
    buffer_format(buffer, " %s%s", noun, plural_ending(count));
}

void buffer_format_list(Buffer *buffer, const char *format, va_list arguments) {
    for (size_t needed = 64;;) {
        buffer_reserve(buffer, needed);
        const size_t room = buffer->capacity - buffer->length;
        va_list copy;
        va_copy(copy, arguments);
        const int length = vsnprintf(buffer->bytes + buffer->length, room, format, copy);
        va_end(copy);
        if (length < 0) /* longer than INT_MAX, or the C library could not allocate */
            out_of_memory();
        needed = (size_t)length;
        if (needed < room) {
            buffer->length += needed;
            return;
        }
    }
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(buffer, format, arguments);
    va_end(arguments);
}

/* Of one valid character of UTF-8. */
static bool is_control(Text character) {
    const unsigned char *bytes = (const unsigned char *)character.bytes;
    if (character.length == 1)
        return bytes[0] < 0x20 || bytes[0] == 0x7f;
    if (bytes[0] == 0xc2)
        return bytes[1] < 0xa0; /* U+0080 to U+009F */
    if (bytes[0] != 0xe2)
        return false;
    /* U+2028 to U+202E and U+2066 to U+2069 break the line, or reverse the text after them. */
    if (bytes[1] == 0x80)
        return bytes[2] >= 0xa8 && bytes[2] <= 0xae;
    return bytes[1] == 0x81 && bytes[2] >= 0xa6 && bytes[2] <= 0xa9;
}

void buffer_add_printable(Buffer *buffer, Text text) {
    size_t plain = 0;
    for (size_t at = 0; at < text.length;) {
        const unsigned char byte = (unsigned char)text.bytes[at];
        const size_t length = byte < 0x80 ? 1 : text_character_length(text_from(text, at));
        if (length && !is_control(text_slice(text, at, at + length))) {
            at += length;
            continue;
        }
        buffer_add_text(buffer, text_slice(text, plain, at));
        buffer_format(buffer, "\\%02X", byte);
        plain = ++at;
    }
    buffer_add_text(buffer, text_from(text, plain));
}

const char *buffer_string(Buffer *buffer) {
    buffer_reserve(buffer, 0);
    buffer->bytes[buffer->length] = 0;
    return buffer->bytes;
}

Text buffer_finish(Buffer *buffer, Arena *arena) {
    const Text copy = arena_copy_text(arena, buffer_text(buffer));
    buffer_release(buffer);
    return copy;
}

Text text_brief(Arena *arena, Text text) {
    enum { LONGEST = 100 };
    size_t length = LESSER(text.length, LONGEST);
    /* Never cut within a character of UTF-8. */
    while (length > 0 && length < text.length && (text.bytes[length] & 0xc0) == 0x80)
        length--;
    SCOPED(buffer_release) Buffer brief = {0};
    buffer_add_printable(&brief, text_slice(text, 0, length));
    if (length < text.length)
        buffer_add_string(&brief, "...");
    return buffer_finish(&brief, arena);
}
