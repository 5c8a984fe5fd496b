/* formats.h: reading code in tests of the formats. Everything lives in the arena that is given. */
#pragma once

#include "engine/formats/reader.h"
#include "engine/listing/print.h"
#include "tests/support/support.h"

#define SAMPLES "tests/data/samples/"

typedef struct {
    UnitItem item;
    Text key;
    Listing listing;
    Metrics metrics;
    CodeHashes hashes;
} Listed;

typedef struct {
    Unit unit;
    Listed *items;
    uint32_t count;
} Code;

/* Reads and lists every item. The path only gives the extension. */
bool code_try(Arena *arena, const char *path, const char *text, Code *code, Error *error);
/* The same, in the test's arena; failure fails the test. */
Code code_of(const char *path, const char *text);
Code code_of_file(const char *path);
/* The first item with that symbol or base name. */
const Listed *code_item(const Code *code, const char *name);

typedef struct {
    Status worst;
    uint32_t changed_functions;
    Text changed; /* the symbol of the last of those */
} Difference;

/* Items pair by key, and among homonyms with the most similar. One without a partner is changed.
 */
Difference code_compare(const Code *before, const Code *after);
const char *listing_text(const Listing *listing, const CleanupOptions *options);
/* As "0>1,2 1>2". */
const char *listing_edges(const Listing *listing);
