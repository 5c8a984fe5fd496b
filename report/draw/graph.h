/* graph.h: a function's control-flow graph as SVG. Each node links to its block, as "#b3". */
#pragma once

#include "engine/listing/diff.h"
#include "engine/model/annotations.h"

typedef struct {
    const Listing *listing;
    const Annotations *annotations;             /* all zeros if there are none */
    const uint64_t *block_counts, *edge_counts; /* both NULL if the function did not run */
    const uint8_t *block_heat;                  /* 0 to 4, where there are counts */
    const DiffBlock *changes;                   /* by block, or NULL */
    const char *prefix; /* of every id, for a page that holds several functions */
} GraphSubject;

/* A block that has only a number gets a "#", to set it apart from the counts beside it. */
void graph_spell_block(const Listing *listing, BlockId block, Buffer *out);

void graph_draw(Arena *arena, const GraphSubject *subject, Buffer *out);
