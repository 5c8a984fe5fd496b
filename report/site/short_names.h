/* short_names.h: names short enough for a table, of which no two of one report read alike.
 *
 * Where leaving out arguments would make several alike, each keeps the words that tell it from the
 * others: "drop_in_place<…Comparator…>". */
#pragma once

#include "engine/compare/comparison.h"

typedef struct {
    Interner displays; /* those that need more than spell_short_name gives */
    TextVector names;  /* parallel to them */
} ShortNames;

ShortNames short_names_choose(Arena *arena, const Comparison *comparison);
/* The display need not be one of the comparison's. */
Text short_name_of(Arena *arena, const ShortNames *names, Text display);
