/* homonyms.h: tells apart the symbols of one file that share a key.
 *
 * A symbol's *key* is its name without the hashes and counters that differ from one compilation to
 * the next. Symbols with one key are *homonyms*: two instances of a Rust generic, or the static
 * variables "count.1" and "count.2". Code that uses one homonym in place of another has changed, so
 * a listing cannot simply show the key.
 *
 * Homonyms are therefore ordered by what survives another compilation: first by a hash of their
 * content, then by who uses them, and last by their rank in the file. Each of these counts only
 * where those before it tie, since each is more easily disturbed. They are then shown as "count#1"
 * and "count#2", and compared by the content, users and rank behind those numbers. */
#pragma once

#include "engine/listing/builder.h"

typedef struct {
    /* The reader sets these. It may leave users and order zero. */
    Text raw, key;
    uint32_t id;    /* the reader's own number for it */
    bool defined;   /* it can be listed */
    uint64_t users; /* a hash of who uses it, whatever their order */
    uint64_t order; /* any number that ranks it alike in every compilation */
    /* homonyms_distinguish sets these. */
    Text text;        /* what is shown: the key, and a number if that is shared */
    Text compared;    /* what is compared; empty if that is the text */
    uint64_t content; /* a hash of its listing */
    bool ambiguous;   /* another name has the same key and content */
} CleanName;

/* Lists a defined name. What it refers to has its text and `compared`, as far as they are known. */
typedef bool (*NameLister)(Arena *arena, const void *context, uint32_t id, Listing *listing,
                           Error *error);

/* Reorders the array. */
bool homonyms_distinguish(Arena *arena, CleanName **names, uint32_t count, NameLister list,
                          const void *context, Error *error);

/* Orders the raw names of two homonyms, so that "count.9" precedes "count.10". */
int homonyms_compare_counters(Text left, Text right);
/* A hash of a listing's code and facts, without its source positions. */
uint64_t homonyms_hash_content(const Listing *listing);

/* The word for a use of the name, and the word for it within its own item. */
WordId clean_name_word(ListingBuilder *builder, const CleanName *name);
WordId clean_name_own_word(ListingBuilder *builder, const CleanName *name);
