/* flame.h: where a case's cycles went, or else its steps, as a flame graph with the entry at the
 * top. */
#pragma once

#include "engine/model/run.h"

/* One for each of a profile's functions. */
typedef struct {
    Text name;
    Text link;          /* or empty */
    uint32_t in_before; /* the same function in the base's profile, or UINT32_MAX */
} FlameFunction;

/* Frames show their growth against `before`, unless that has no calls. */
void flame_draw(Arena *arena, const RunProfile *profile, const FlameFunction *functions,
                const RunProfile *before, Buffer *out);
