/* source_pane.h: the source lines behind one or more listings, those of inlined functions too.
 * A line's id is "l34" in the function's own file and "l2.17" in the pane's file number 2. */
#pragma once

#include "report/panes/code.h"
#include "report/site/sources.h"

typedef struct {
    Text name;
    const SourceText *text; /* or NULL */
} PaneFile;

/* Start with `page` and `sources`. */
typedef struct {
    Page *page;
    Sources *sources;
    VECTOR(PaneFile) files;
    VECTOR(uint64_t)
    lines;               /* to show: the file's number in the upper half, the line in the lower */
    HandleMap heat;      /* of such a line, from 1 to 4 */
    uint32_t first_line; /* of the function itself */
} SourcePane;

/* Where one place of a listing shows. */
typedef struct {
    uint32_t own_line;   /* in the function's own file, where an inlined call stands; or 0 */
    uint32_t file, line; /* of inlined code, the innermost line that the pane has; or line 0 */
} PlaceInPane;

/* *places is by place, in the page's arena. */
bool source_pane_add(SourcePane *pane, const Subject *subject, const PlaceInPane **places,
                     Error *error);
/* Shows a finding's line, which need not be its statement's, and sets `line` in its view. */
bool source_pane_add_finding(SourcePane *pane, const Subject *subject, const Finding *finding,
                             View *view, Error *error);
/* The attributes by which a row of code lights its source lines. */
void source_pane_add_attributes(const PlaceInPane *place, Buffer *out);
/* Sets the list `sources`, with each remark under its line, and the list `remarks` for the rest. */
void source_pane_finish(SourcePane *pane, RemarkList remarks);

/* Where a function ends whose last line with code is last_line: after the lines such as "}" or
 * "end" that follow it. */
uint32_t source_closing_line(const SourceText *text, uint32_t last_line);
void remark_describe(View *view, const Remark *remark);
