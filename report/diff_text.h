/* diff_text.h: a comparison for a terminal. All functions append to out. */
#pragma once

#include "engine/compare/comparison.h"

typedef struct {
    bool colour;
    bool side_by_side;
    bool names_only;    /* no code */
    bool everything;    /* also the code of what was added, removed or only moved */
    bool ignores_facts; /* a line that differs only in facts is no change */
    uint32_t context;   /* lines around a change */
    uint32_t columns;   /* of both sides together */
} DiffStyle;

/* Nothing for a pair that is the same. */
bool diff_text_pair(const Comparison *comparison, const ItemPair *pair, DiffStyle style,
                    Buffer *out, Error *error);
/* The hunks alone. */
void diff_text_code(const ListingDiff *diff, DiffStyle style, Buffer *out);
/* What could not be compared, and the counts. */
void diff_text_summary(const Comparison *comparison, Buffer *out);
