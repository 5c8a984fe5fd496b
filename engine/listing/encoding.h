/* encoding.h: a Listing as blobs, split so that an added comment or a renamed value changes only a
 * small one. */
#pragma once

#include "engine/base/error.h"
#include "engine/listing/listing.h"

typedef enum {
    LISTING_CODE,      /* words, tokens, lines, blocks and edges */
    LISTING_NAMES,     /* original spellings, raw symbols and block names */
    LISTING_POSITIONS, /* places relative to their scopes, raw lines relative to the item */
    LISTING_ANCHORS,   /* the few absolute lines that those count from */
    LISTING_PART_COUNT
} ListingPart;

void listing_parts_release(Buffer (*parts)[LISTING_PART_COUNT]); /* for SCOPED */

/* Appends to each part. */
void listing_pack(const Listing *listing, Buffer parts[LISTING_PART_COUNT]);
/* Borrows from parts. Checks every index, so a damaged blob is an error. */
bool listing_unpack(Arena *arena, const Text parts[LISTING_PART_COUNT], Listing *listing,
                    Error *error);
