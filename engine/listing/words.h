/* words.h: what the builder and the decoder must agree on, since blobs leave it out. */
#pragma once

#include "engine/listing/listing.h"

static inline uint64_t word_identity(Text compared) { return hash_of(compared, 0); }
static inline uint64_t sort_identity(Text sort) { return hash_of(sort, 1); }

/* "%rd" and 3 give "%rd3". */
Text word_numbered_text(Arena *arena, Text sort, uint32_t number);
