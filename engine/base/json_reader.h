/* json_reader.h: JSON as a Jansson tree, with mistakes reported like all others. A tree lives in
 * the arena that it was parsed into, so it is never changed and never given to json_decref. */
#pragma once

#include <jansson.h>

#include "engine/base/source.h"

/* Both return NULL on failure. */
json_t *json_parse_source(Arena *arena, const Source *source, Error *error);
json_t *json_parse_file(Arena *arena, const char *path, Error *error);

/* Any value as JSON on one line. */
Text json_spell(Arena *arena, const json_t *value);
/* A copy in arena. What is absent or no string gives the empty text. */
Text json_copy_text(Arena *arena, const json_t *string);
Text json_member_text(Arena *arena, const json_t *object, const char *key);
