/* positions.h: source positions, from directives and from comments. */
#pragma once

#include "engine/formats/assembly/assembly.h"

/* Both take what follows the directive's name. */
void positions_read_file(Assembly *assembly, Text operands);
const Position *positions_read_loc(Assembly *assembly, Text operands);
/* The position after a comment of Julia's, CUDA.jl's or nvdisasm's; after any other, `current`. */
const Position *positions_read_comment(Assembly *assembly, Text comment, const Position *current);

/* Gives one listing the places and scopes that its statements need. */
typedef struct {
    Arena *arena;
    const Assembly *assembly; /* for files that go by number; may be NULL */
    ListingBuilder *builder;
    Text own_name;
    HandleMap places, scopes;
} PlaceBuilder;

/* NO_PLACE for NULL. */
uint32_t place_builder_add(PlaceBuilder *places, const Position *position);
