/* reader.h: what the parts of the reader of inputs files share. Every function that returns false
 * has noted a mistake in the current case. */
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
    const BufferLoader *loader;
    Case *current;
    Interner object_names;
    uint64_t bytes; /* of the case's buffers so far */
    unsigned depth;
} CaseReader;

/* The path to a member of an object, and to an element of a list. Both last for the block. */
#define KEY_PATH_MEMBER(path, name) (&(KeyPath){.parent = (path), .key = (name)})
#define KEY_PATH_ELEMENT(path, position) (&(KeyPath){.parent = (path), .index = (position)})

/* Notes "PATH: MESSAGE" as the case's mistake and returns false. path may be NULL. */
bool reader_mistake(CaseReader *reader, const KeyPath *path, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Checks that json is an object and has only known keys. That list ends with NULL. */
bool reader_check_keys(CaseReader *reader, const KeyPath *path, json_t *json,
                       const char *const *known);
bool reader_text(CaseReader *reader, const KeyPath *path, json_t *json, Text *text);
/* Text that is not empty and has no zero byte. */
bool reader_name(CaseReader *reader, const KeyPath *path, json_t *json, Text *name);
/* Text, or {"hex": ...} for bytes that are not UTF-8. */
bool reader_bytes(CaseReader *reader, const KeyPath *path, json_t *json, Text *bytes);
bool reader_buffer(CaseReader *reader, const KeyPath *path, json_t *json, CaseBuffer *buffer);
bool reader_value(CaseReader *reader, const KeyPath *path, json_t *json, CaseValue *value);
