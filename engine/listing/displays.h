/* displays.h: the parts of a demangled name or a type, and where two of them differ. */
#pragma once

#include "engine/base/buffer.h"

typedef struct {
    Text stem; /* "a::f<int>" of "a::f<int>(long, char) const"; empty if it has no parameter list */
    uint32_t arity;
} SplitDisplay;

SplitDisplay display_split(Text display);
/* How many bytes of the two lie between what they start and end with alike. */
size_t display_distance(Text left, Text right);
/* `text` in brief. If it is long, what it shares with `other` gives way to "…", so that the part
 * which differs shows: "Tuple{…, Vector{Any}, …}". */
Text display_contrast(Arena *arena, Text text, Text other);
