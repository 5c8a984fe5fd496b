/* types.h: where a type stands on Julia's lattice, as far as its printed name tells. */
#pragma once

#include "engine/base/table.h"
#include "engine/model/annotations.h"

/* What code_warntype made of a type. */
typedef enum {
    JULIA_UNMARKED, /* the text is not from code_warntype */
    JULIA_PLAIN,    /* without colour, so in upper case unless it is stable */
    JULIA_CYAN,
    JULIA_YELLOW,
    JULIA_RED,
} JuliaColour;

/* `concrete` holds the names of types that are known to be concrete. */
LatticeKind julia_type_class(Arena *arena, Text type, JuliaColour colour, const Interner *concrete);
