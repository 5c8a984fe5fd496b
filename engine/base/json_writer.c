/* json_writer.c: commas, indentation and escapes. */
#include "engine/base/json_writer.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static inline bool is_plain_ascii(unsigned char byte) {
    return byte >= 0x20 && byte < 0x7f && byte != '"' && byte != '\\' && byte != '<';
}

/* U+2028 and U+2029, which end a line in JavaScript. */
static bool starts_with_separator(Text text) {
    return text_starts_with(text, "\xe2\x80\xa8") || text_starts_with(text, "\xe2\x80\xa9");
}

static void add_escaped_ascii(Buffer *out, unsigned char byte) {
    switch (byte) {
    case '"': buffer_add_string(out, "\\\""); break;
    case '\\': buffer_add_string(out, "\\\\"); break;
    case '\n': buffer_add_string(out, "\\n"); break;
    case '\t': buffer_add_string(out, "\\t"); break;
    default: buffer_format(out, "\\u%04x", byte); break;
    }
}

static void add_quoted(Buffer *out, Text text) {
    buffer_add_byte(out, '"');
    /* The bytes from `plain` up to `at` need no escape, and are added in one piece. */
    size_t plain = 0;
    for (size_t at = 0; at < text.length;) {
        const unsigned char byte = (unsigned char)text.bytes[at];
        if (is_plain_ascii(byte)) {
            at++;
            continue;
        }
        const Text rest = text_from(text, at);
        const size_t length = text_character_length(rest);
        if (length > 1 && !starts_with_separator(rest)) {
            at += length;
            continue;
        }
        buffer_add_text(out, text_slice(text, plain, at));
        if (length == 0) /* not UTF-8 */
            buffer_format(out, "\\\\%02X", byte);
        else if (length == 1)
            add_escaped_ascii(out, byte);
        else
            buffer_add_string(out, rest.bytes[2] == '\xa8' ? "\\u2028" : "\\u2029");
        at += GREATER(length, 1);
        plain = at;
    }
    buffer_add_text(out, text_from(text, plain));
    buffer_add_byte(out, '"');
}

static void break_line(const JsonWriter *writer) {
    buffer_add_byte(writer->out, '\n');
    buffer_add_repeated(writer->out, ' ', 2 * (size_t)writer->depth);
}

static void begin_value(JsonWriter *writer, const char *key) {
    const bool readable = writer->line_depth > 0;
    if (writer->depth) {
        if (writer->needs_comma)
            buffer_add_byte(writer->out, ',');
        if (writer->depth <= writer->line_depth)
            break_line(writer);
        else if (writer->needs_comma && readable)
            buffer_add_byte(writer->out, ' ');
    }
    if (key) {
        add_quoted(writer->out, text_of(key));
        buffer_add(writer->out, ": ", readable ? 2 : 1);
    }
    writer->needs_comma = true;
}

static void open_container(JsonWriter *writer, const char *key, char bracket) {
    begin_value(writer, key);
    buffer_add_byte(writer->out, bracket);
    writer->depth++;
    writer->needs_comma = false;
}

static void close_container(JsonWriter *writer, char bracket) {
    assert(writer->depth > 0);
    const bool has_lines = writer->depth <= writer->line_depth && writer->needs_comma;
    writer->depth--;
    if (has_lines)
        break_line(writer);
    buffer_add_byte(writer->out, bracket);
    writer->needs_comma = true;
}

void json_open_object(JsonWriter *writer, const char *key) { open_container(writer, key, '{'); }
void json_close_object(JsonWriter *writer) { close_container(writer, '}'); }
void json_open_array(JsonWriter *writer, const char *key) { open_container(writer, key, '['); }
void json_close_array(JsonWriter *writer) { close_container(writer, ']'); }

void json_put_raw(JsonWriter *writer, const char *key, Text json) {
    begin_value(writer, key);
    buffer_add_text(writer->out, json);
}

void json_put_null(JsonWriter *writer, const char *key) { json_put_raw(writer, key, TEXT("null")); }

void json_put_text(JsonWriter *writer, const char *key, Text text) {
    begin_value(writer, key);
    add_quoted(writer->out, text);
}

void json_put_string(JsonWriter *writer, const char *key, const char *string) {
    if (string)
        json_put_text(writer, key, text_of(string));
    else
        json_put_null(writer, key);
}

void json_put_optional(JsonWriter *writer, const char *key, Text text) {
    if (text.length)
        json_put_text(writer, key, text);
    else
        json_put_null(writer, key);
}

void json_put_signed(JsonWriter *writer, const char *key, int64_t number) {
    begin_value(writer, key);
    buffer_add_signed(writer->out, number);
}

void json_put_unsigned(JsonWriter *writer, const char *key, uint64_t number) {
    begin_value(writer, key);
    buffer_add_unsigned(writer->out, number);
}

void json_put_real(JsonWriter *writer, const char *key, double number) {
    if (!isfinite(number)) {
        json_put_null(writer, key);
        return;
    }
    char digits[32];
    /* The fewest digits that read back as the same number. */
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, number);
        if (strtod(digits, NULL) == number)
            break;
    }
    json_put_raw(writer, key, text_of(digits));
}

void json_put_boolean(JsonWriter *writer, const char *key, bool value) {
    json_put_raw(writer, key, value ? TEXT("true") : TEXT("false"));
}
