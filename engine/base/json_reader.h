/* json_reader.h: JSON as a Jansson tree, with mistakes reported like all others. */
#pragma once

#include <jansson.h>

#include "engine/base/source.h"

/* Both return NULL on failure. The caller releases the tree with json_decref. */
json_t *json_parse_source(const Source *source, Error *error);
json_t *json_parse_file(const char *path, Error *error);

/* A copy in arena. What is absent or no string gives the empty text. */
Text json_copy_text(Arena *arena, const json_t *string);
Text json_member_text(Arena *arena, const json_t *object, const char *key);
