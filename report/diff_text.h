/* diff_text.h: a comparison for a terminal. Both functions append to out. */
#pragma once

#include "engine/compare/comparison.h"

typedef struct {
    bool colour;
    bool side_by_side;
    bool names_only;  /* no code */
    bool everything;  /* also the code of what was added, removed or only moved */
    uint32_t context; /* lines around a change */
    uint32_t columns; /* of both sides together */
} DiffStyle;

/* Nothing for a pair that is the same. */
bool diff_text_pair(const Comparison *comparison, const ItemPair *pair, DiffStyle style,
                    Buffer *out, Error *error);
/* What could not be compared, and the counts. */
void diff_text_summary(const Comparison *comparison, Buffer *out);
