/* rewrite_patterns.h: what happened to a line of a diff, in words that leave its operands out. */
#pragma once

#include "engine/listing/diff.h"

/* By row; empty for one that does not differ in code or facts. */
const Text *rewrite_patterns(Arena *arena, const ListingDiff *diff);

Text listed_opcode(const Listing *listing, uint32_t index);           /* empty if it has none */
Text line_quote(Arena *arena, const Listing *listing, uint32_t line); /* empty for NO_LINE */
