/* json_writer.h: JSON streamed into a buffer, for documents too large to hold as a tree.
 * Start with {.out = &buffer}. key is NULL for an array's element and for the outermost value. */
#pragma once

#include "engine/base/buffer.h"

typedef struct {
    Buffer *out;
    unsigned line_depth; /* members nested at most this deep get a line each; 0 for none */
    unsigned depth;
    bool needs_comma;
} JsonWriter;

void json_open_object(JsonWriter *writer, const char *key);
void json_close_object(JsonWriter *writer);
void json_open_array(JsonWriter *writer, const char *key);
void json_close_array(JsonWriter *writer);
/* A byte that is not UTF-8 is written as the four characters \XX, as in LLVM's names. "<", U+2028
 * and U+2029 are escaped too, so the output is also a safe JavaScript expression. */
void json_put_text(JsonWriter *writer, const char *key, Text text);
void json_put_string(JsonWriter *writer, const char *key, const char *string); /* NULL: null */
void json_put_optional(JsonWriter *writer, const char *key, Text text);        /* empty: null */
void json_put_signed(JsonWriter *writer, const char *key, int64_t number);
void json_put_unsigned(JsonWriter *writer, const char *key, uint64_t number);
void json_put_real(JsonWriter *writer, const char *key, double number); /* not finite: null */
void json_put_boolean(JsonWriter *writer, const char *key, bool value);
void json_put_null(JsonWriter *writer, const char *key);
void json_put_raw(JsonWriter *writer, const char *key, Text json); /* already valid JSON */
