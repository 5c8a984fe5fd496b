/* mask.h: strings that differ in every build, such as versions and dates, and must not count. A
 * mask is a POSIX extended regular expression. Masks apply when two sides are compared, never to
 * what is stored, so a new mask also holds for old commits. */
#pragma once

#include "engine/base/error.h"
#include "engine/listing/listing.h"

typedef struct {
    const Text *patterns; /* each has a zero byte after it */
    uint32_t count;
} Masks;

/* False, with the reason, if pattern is no regular expression or matches the empty string. */
bool mask_check(const char *pattern, Error *error);
/* text with "<masked>" in place of every match. */
bool mask_text(Arena *arena, Masks masks, Text text, Text *masked, Error *error);
/* Masks the strings of a listing, and stops comparing the lengths that are written beside them. */
bool mask_listing(Arena *arena, Masks masks, Listing *listing, Error *error);
