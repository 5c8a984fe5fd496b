/* source_edits.h: the commit's source diff, as far as both commits archived the sources that their
 * modules name, and whether the code of each edited line ran. */
#pragma once

#include "report/site/sources.h"

/* Each state says more than the one before it. */
typedef enum { LINE_KEPT, LINE_WITHOUT_CODE, LINE_NOT_RUN, LINE_RUN } LineState;

/* An edited line outside of functions. */
typedef struct {
    uint32_t line;
    Text name; /* of the macro, constant, global or field that it declares */
} EditedDeclaration;

typedef struct EditedFile {
    const SourceText *texts[SIDE_COUNT]; /* a new file has no lines before */
    DiffRow *rows;                       /* whose lines count from 0 */
    uint32_t row_count;
    uint8_t *states; /* the LineState of each line after, likewise */
    VECTOR(EditedDeclaration) declarations;
} EditedFile;

/* Fills the site's `edited_files`, and those of each of its module_parts. */
bool source_edits_find(Arena *arena, Site *site, Error *error);
/* Tells the edited lines with code from the others, by what the entries have observed. */
bool source_edits_mark_runs(const Site *site, Error *error);

/* The rows that lead from some lines to others. Their own lines count from 0. */
uint32_t source_lines_align(Arena *arena, const Text *const lines[SIDE_COUNT],
                            const uint32_t counts[SIDE_COUNT], DiffRow **rows);
