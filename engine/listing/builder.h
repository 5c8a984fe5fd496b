/* builder.h: how a reader makes a Listing, line by line. Texts are borrowed, and must last as
 * long as the listing. */
#pragma once

#include "engine/base/error.h"
#include "engine/listing/listing.h"

typedef struct ListingBuilder ListingBuilder;
typedef uint32_t WordId;

/* raw_line is where the item starts in its file. */
ListingBuilder *listing_begin(Arena *arena, uint32_t raw_line, uint32_t layout);
/* Numbers the local words of each sort, those that are defined first and in that order.
 * Fails if an edge names a block that was never opened. */
bool listing_finish(ListingBuilder *builder, Listing *listing, Error *error);

/* Making a word adds no token, and equal requests give one word. */
WordId listing_word(ListingBuilder *builder, WordClass word_class, Weight weight, Text text);
/* The general form. Of `word`, identity, number and definition are ignored. `compared` replaces
 * its text in comparisons, unless it is empty. */
WordId listing_word_with(ListingBuilder *builder, const Word *word, Text compared);
/* A word like that one, which is not local, but of another weight. */
WordId listing_word_weighing(ListingBuilder *builder, WordId id, Weight weight);
/* A new local word on every call; the reader keeps the map from its names. Its text becomes sort
 * and its number ("%rd" and 3), unless `text` is given, as for a type or a private constant. */
WordId listing_local(ListingBuilder *builder, WordClass word_class, Text sort, Text text,
                     Text original);

/* The item's own name, in its header and in recursive calls. It compares equal to any other
 * item's own name, so a renamed function keeps its hashes. */
WordId listing_own_name(ListingBuilder *builder, Text text, Text original, Text symbol);

/* TOKEN_ASIDE is for a value or label that a comment mentions. */
enum { TOKEN_SPACED = 1, TOKEN_DEFINES = 2, TOKEN_WRAPS = 4, TOKEN_ASIDE = 8 };
void listing_add_token(ListingBuilder *builder, WordId word, unsigned flags);

/* Later lines belong to this block, until the next one or listing_end_blocks. */
BlockId listing_open_block(ListingBuilder *builder, Text name);
void listing_end_blocks(ListingBuilder *builder);
/* In any order of `from`, and before or after the blocks are opened. */
void listing_add_edge(ListingBuilder *builder, BlockId from, BlockId to);
void listing_set_loop_place(ListingBuilder *builder, BlockId latch, uint32_t place);

/* Any kind but LINE_STATEMENT. LINE_CONTINUED belongs to the latest statement. */
void listing_open_line(ListingBuilder *builder, LineKind kind, Shown shown, unsigned indent);
StatementId listing_open_statement(ListingBuilder *builder, unsigned indent, uint32_t raw_line,
                                   uint32_t place, uint32_t traits);

/* Both add an entry on every call and return its index. */
uint32_t listing_add_scope(ListingBuilder *builder, Scope scope);
uint32_t listing_add_place(ListingBuilder *builder, Place place);
