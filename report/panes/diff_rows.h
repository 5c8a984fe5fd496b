/* diff_rows.h: the rows of a diff. One markup serves the split and the unified view. */
#pragma once

#include "report/panes/source_pane.h"
#include "report/site/source_edits.h"

/* subjects is by Side, and holds the diff's own listings. Where code differs too, the rows
 * that differ only in facts are hidden at first; returns how many. */
uint64_t diff_rows_of_code(Page *page, const ListingDiff *diff, const Subject subjects[SIDE_COUNT],
                           const char *prefix, Buffer *out);
/* Only the first hunks, with no ids, for a page of many diffs. */
void diff_rows_in_brief(Page *page, const ListingDiff *diff, const Subject subjects[SIDE_COUNT],
                        Buffer *out);

typedef struct {
    const SourceText *text;
    uint32_t first, last; /* lines; first is at least 1, and last within the text */
} SourceRange;

/* Appends nothing if the ranges are equal. */
void diff_rows_of_source(Page *page, const SourceRange ranges[SIDE_COUNT], Buffer *out);
/* All its hunks, in which each line with code says whether it was run. */
void diff_rows_of_file(const EditedFile *file, Buffer *out);
/* The part of a hunk that is near one of the file's edited lines. */
void diff_rows_around_line(const EditedFile *file, uint32_t line, Buffer *out);
