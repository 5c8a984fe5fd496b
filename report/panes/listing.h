/* listing.h: a function's code as rows, with counts, inferred facts and observed values beside each
 * statement. Ids are "b3" for a block, "s12" for a statement and "d0" for any other line. */
#pragma once

#include "report/panes/source_pane.h"

typedef struct {
    const Subject *subject;
    const PlaceInPane *places;
    const char *prefix;   /* of every id */
    const Text *callouts; /* by statement, markup to put under it; or NULL */
    bool annotated;       /* with counts, facts and links to definitions; prefix must be empty */
} ListingRequest;

/* Sets `code`, and the flags `counted` and `inferred` for the columns that it filled. */
void listing_describe(Page *page, View *view, const ListingRequest *request);
/* Sets `graph`, if the function has any edge. changes may be NULL. */
void listing_describe_graph(Page *page, View *view, const Subject *subject, const char *prefix,
                            const DiffBlock *changes);
