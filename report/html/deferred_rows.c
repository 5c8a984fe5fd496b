/* deferred_rows.c: where batches start and end. */
#include "report/html/deferred_rows.h"

/* A batch holds a few screens of rows, which a browser builds within a frame or two. */
enum { SHORT_PANE_ROWS = 1000, BATCH_BYTES = 32 * 1024 };

void deferred_rows_may_split(DeferredRows *rows) {
    if (rows->row_count <= SHORT_PANE_ROWS)
        return;
    if (rows->out->length > rows->batch_start + BATCH_BYTES)
        deferred_rows_start_batch(rows);
}

/* Rows leave out their end tags; the start and the end of a <div> stand in for them. */
void deferred_rows_start_batch(DeferredRows *rows) {
    deferred_rows_end_batch(rows);
    MARKUP(rows->out, "<div class=\"deferred\"><noscript><div>");
    rows->batch_start = rows->out->length;
}

void deferred_rows_end_batch(DeferredRows *rows) {
    if (rows->batch_start)
        MARKUP(rows->out, "</div></noscript></div>");
    rows->batch_start = 0;
}
