/* deferred_rows.h: lets a page of any length show at once. A browser's time goes into building
 * elements, so all but the first rows are deferred, in batches. A batch is a <noscript> element,
 * which the browser skips as plain text while scripts are on. templates/shelves.js builds
 * its rows when they are needed or when it has time. */
#pragma once

#include "report/html/markup.h"

/* Start with `out` and `row_count`. */
typedef struct {
    Buffer *out;
    uint32_t row_count; /* of the whole pane; nothing is deferred in a short one */
    size_t batch_start; /* where in out the open batch's rows start; 0 if none is open */
} DeferredRows;

/* Batches cannot nest. An element of more rows than this has batches inside it, and a smaller one
 * goes into a batch as a whole. */
enum { DEFERRED_ELEMENT_ROWS = 250 };

/* Call it between siblings: it starts a new batch there if enough has been written. */
void deferred_rows_may_split(DeferredRows *rows);
/* Starts a batch however little has been written. */
void deferred_rows_start_batch(DeferredRows *rows);
/* Call it before the siblings' parent ends, and before an element that will hold batches. */
void deferred_rows_end_batch(DeferredRows *rows);
