/* homonyms.h: tells apart the symbols of one file that share a key, such as two instances of a
 * Rust generic, by what survives another compilation. */
#pragma once

#include "engine/listing/builder.h"

/* The reader sets raw, key and what it knows of the next four; homonyms_distinguish does the rest.
 */
typedef struct {
    Text raw, key;
    uint32_t id;    /* the reader's own number for it */
    bool defined;   /* it can be listed */
    uint64_t users; /* a hash of who uses it, whatever their order */
    uint64_t order; /* any number that ranks it alike in every compilation */
    Text text;      /* the key, and a number if that is shared */
    Text compared;  /* empty if that is the text */
    uint64_t content;
    bool ambiguous;
} CleanName;

/* Lists a defined name. What it refers to has its text and `compared`, as far as they are known. */
typedef bool (*NameLister)(Arena *arena, const void *context, uint32_t id, Listing *listing,
                           Error *error);

/* Reorders the array. */
bool homonyms_distinguish(Arena *arena, CleanName **names, uint32_t count, NameLister list,
                          const void *context, Error *error);

/* Orders the raw names of two namesakes. */
int homonyms_compare_counters(Text left, Text right);
/* Of a listing's code alone. False if memory runs out. */
bool homonyms_hash_content(const Listing *listing, uint64_t *content);

WordId clean_name_word(ListingBuilder *builder, const CleanName *name);
