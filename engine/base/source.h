/* source.h: a user's text file, as every reader gets it: gunzipped, without a byte-order mark,
 * with "\n" for "\r\n", and ending in a newline. Modules, inputs and settings all come this way. */
#pragma once

#include "engine/base/error.h"

typedef struct {
    const char *path; /* for messages */
    Text text;        /* without terminal escapes; a zero byte follows it and none is in it */
    Text coloured;    /* the same with the escapes; equals text if there were none */
} Source;

/* Borrows path and, where nothing needs mending, content, which a zero byte must follow.
 * Refuses UTF-16, zero bytes and damaged gzip, and says which it was. */
bool source_decode(Arena *arena, const char *path, Text content, Source *source, Error *error);
bool source_read(Arena *arena, const char *path, Source *source, Error *error);
/* Only the first part of source_decode: replaces content if it is gzipped. */
bool source_decompress(Arena *arena, const char *path, Text *content, Error *error);
/* The line and column of an offset into source->text. O(offset). */
Location source_locate(const Source *source, size_t offset);
