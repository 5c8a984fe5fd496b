/* diff_rows.h: the rows of a diff. One markup serves the split and the unified view. */
#pragma once

#include "report/panes/source_pane.h"

/* subjects is by Side, and holds the diff's own listings. */
void diff_rows_of_code(Page *page, const ListingDiff *diff, const Subject subjects[SIDE_COUNT],
                       const char *prefix, Buffer *out);

typedef struct {
    const SourceText *text;
    uint32_t first, last; /* lines; first is at least 1, and last within the text */
} SourceRange;

/* Appends nothing if the ranges are equal. */
void diff_rows_of_source(Page *page, const SourceRange ranges[SIDE_COUNT], Buffer *out);
