/* reader.h: what the parts of the reader of inputs files share. Every function that returns false
 * has noted a mistake in the current case, or run out of memory, which shows in the arena. */
#pragma once

#include <jansson.h>

#include "engine/base/table.h"
#include "engine/model/cases/cases.h"

/* The way from a case to one of its values, for messages: "args[2].repeat". */
typedef struct KeyPath {
    const struct KeyPath *parent;
    const char *key; /* NULL for an element */
    size_t index;
} KeyPath;

typedef struct {
    Arena *arena;
    Case *current;
    Interner object_names;
    uint64_t bytes; /* of the case's buffers so far */
    unsigned depth;
} CaseReader;

bool reader_mistake(CaseReader *reader, const KeyPath *path, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* That json is an object with none but the known keys, which end with NULL. */
bool reader_check_keys(CaseReader *reader, const KeyPath *path, json_t *json,
                       const char *const *known);
bool reader_text(CaseReader *reader, const KeyPath *path, json_t *json, Text *text);
/* Text, or {"hex": ...} for bytes that are not UTF-8. */
bool reader_bytes(CaseReader *reader, const KeyPath *path, json_t *json, Text *bytes);
bool reader_buffer(CaseReader *reader, const KeyPath *path, json_t *json, CaseBuffer *buffer);
bool reader_value(CaseReader *reader, const KeyPath *path, json_t *json, CaseValue *value);
