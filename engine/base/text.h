/* text.h: a borrowed run of bytes. It need not end in a zero byte and may contain some. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *bytes; /* may be NULL when length is 0 */
    size_t length;
} Text;

#define TEXT(literal) ((Text){"" literal, sizeof(literal) - 1})
/* The two arguments that "%.*s" takes. */
#define TEXT_FORMAT(text) (int)(text).length, ((text).bytes ? (text).bytes : "")
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
/* Both evaluate their arguments twice. */
#define LESSER(left, right) ((left) < (right) ? (left) : (right))
#define GREATER(left, right) ((left) > (right) ? (left) : (right))
#define TEXT_NOT_FOUND SIZE_MAX

/* NULL gives the empty text. */
static inline Text text_of(const char *string) {
    return (Text){string, string ? strlen(string) : 0};
}

static inline bool text_equal(Text left, Text right) {
    return left.length == right.length &&
           (left.length == 0 || memcmp(left.bytes, right.bytes, left.length) == 0);
}

static inline bool text_is(Text text, const char *string) {
    return text_equal(text, text_of(string));
}

/* Bytes start .. end - 1; both bounds are clamped to the text. */
static inline Text text_slice(Text text, size_t start, size_t end) {
    end = end < text.length ? end : text.length;
    return start < end ? (Text){text.bytes + start, end - start} : (Text){"", 0};
}

static inline Text text_from(Text text, size_t start) {
    return text_slice(text, start, text.length);
}

static inline bool text_starts_with(Text text, const char *prefix) {
    return text_is(text_slice(text, 0, strlen(prefix)), prefix);
}

static inline bool text_ends_with(Text text, const char *suffix) {
    return text.length >= strlen(suffix) &&
           text_is(text_from(text, text.length - strlen(suffix)), suffix);
}

/* If text starts with prefix, drops it and returns true. */
static inline bool text_skip(Text *text, const char *prefix) {
    if (!text_starts_with(*text, prefix))
        return false;
    const size_t length = strlen(prefix);
    if (length)
        *text = (Text){text->bytes + length, text->length - length};
    return true;
}

/* For "%u file%s". */
static inline const char *plural_ending(uint64_t count) { return count == 1 ? "" : "s"; }

/* ASCII classes, which no locale changes. */
static inline bool byte_is_digit(char byte) { return byte >= '0' && byte <= '9'; }
static inline bool byte_is_letter(char byte) { return (byte | 32) >= 'a' && (byte | 32) <= 'z'; }
static inline bool byte_is_space(char byte) { return byte == ' ' || (byte >= 9 && byte <= 13); }
/* 0 .. 15, or -1 if byte is no hexadecimal digit. */
int byte_hex_value(char byte);

int text_compare(Text left, Text right);                       /* as memcmp; a prefix sorts first */
bool text_is_ignoring_case(Text text, const char *lower_case); /* of ASCII letters */
size_t text_find(Text text, const char *wanted);
size_t text_find_last(Text text, char wanted);
bool text_contains(Text text, const char *wanted);
Text text_trim(Text text);
/* Takes what precedes the next separator off the front of rest. False once rest is empty. */
bool text_split(Text *rest, char separator, Text *piece);
/* The whole text as a decimal number; false if it is anything else or does not fit. */
bool text_to_unsigned(Text text, uint64_t *number);
bool text_to_signed(Text text, int64_t *number);
/* As text_to_unsigned, but it may end in k, M or G for the first to third power of unit. */
bool text_to_scaled(Text text, uint64_t unit, uint64_t *number);
/* The length of the valid UTF-8 character that text starts with, or 0. */
size_t text_character_length(Text text);
/* Edit distance, for suggesting the nearest name. Only the first 255 bytes of each count. */
unsigned text_distance(Text left, Text right);
