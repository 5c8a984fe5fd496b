/* buffer.h: bytes being written, on the heap.
 * Start with `SCOPED(buffer_release) Buffer buffer = {0}`. */
#pragma once

#include <stdarg.h>

#include "engine/base/arena.h"

typedef struct {
    char *bytes;
    size_t length, capacity;
} Buffer;

void buffer_release(Buffer *buffer);
void buffer_grow(Buffer *buffer, size_t extra);

/* Room for extra more bytes at bytes + length. */
static inline void buffer_reserve(Buffer *buffer, size_t extra) {
    if (extra >= buffer->capacity - buffer->length)
        buffer_grow(buffer, extra);
}

static inline void buffer_add(Buffer *buffer, const void *bytes, size_t length) {
    if (!length)
        return;
    buffer_reserve(buffer, length);
    memcpy(buffer->bytes + buffer->length, bytes, length);
    buffer->length += length;
}

static inline void buffer_add_byte(Buffer *buffer, char byte) { buffer_add(buffer, &byte, 1); }
static inline void buffer_add_text(Buffer *buffer, Text text) {
    buffer_add(buffer, text.bytes, text.length);
}
static inline void buffer_add_string(Buffer *buffer, const char *string) {
    buffer_add(buffer, string, strlen(string));
}
static inline Text buffer_text(const Buffer *buffer) {
    return (Text){buffer->bytes ? buffer->bytes : "", buffer->length};
}

void buffer_add_repeated(Buffer *buffer, char byte, size_t count);
void buffer_add_unsigned(Buffer *buffer, uint64_t number); /* in decimal */
void buffer_add_signed(Buffer *buffer, int64_t number);
/* "1 file", "2 files". */
void buffer_add_count(Buffer *buffer, uint64_t count, const char *noun);
void buffer_format(Buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));
void buffer_format_list(Buffer *buffer, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
/* Users' text made safe for one line of a terminal: control characters and bytes that are not
 * UTF-8 become \XX, as in LLVM's names. */
void buffer_add_printable(Buffer *buffer, Text text);
/* The same as a text, cut to about 100 bytes. */
Text text_brief(Arena *arena, Text text);

/* The contents with a zero byte after them. */
const char *buffer_string(Buffer *buffer);
/* Copies the contents into arena and releases the buffer. */
Text buffer_finish(Buffer *buffer, Arena *arena);
