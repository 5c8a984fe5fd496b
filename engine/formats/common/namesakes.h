/* namesakes.h: tells apart the symbols of one file that share a key, such as two instances of a
 * Rust generic, by what survives another compilation. */
#pragma once

#include "engine/listing/builder.h"

typedef struct {
    Text raw, key;
    Text text;     /* the key, and a number if it is shared */
    Text compared; /* empty if that is the text */
    bool shared;
    /* For a shared key, hashes of what it names and of who uses it; 0 where unknown. */
    uint64_t content, users;
} CleanName;

/* Each name has its raw spelling and key. Sets `shared`, and the text to the key. Both functions
 * reorder the array. */
void namesakes_find(CleanName **names, uint32_t count);
/* Gives those that share a key their text and `compared`. False if memory runs out. */
bool namesakes_settle(Arena *arena, CleanName **names, uint32_t count);

WordId clean_name_word(ListingBuilder *builder, const CleanName *name);
/* What a listing gives for `content`. False if memory runs out. */
bool namesake_content(const Listing *listing, uint64_t *content);
