/* instability.h: where types stop being concrete, whether a reader or a plugin gave the classes. */
#pragma once

#include "engine/listing/listing.h"
#include "engine/model/annotations.h"

/* Sets lost_at of each unstable statement and result: to itself where the instability starts, else
 * to the start that it inherits from through values and variables. The annotations are the
 * listing's. O(tokens). */
void instability_trace(Arena *arena, const Listing *listing, Annotations *annotations);
