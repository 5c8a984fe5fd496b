#include "report/html/deferred_rows.h"

/* A shelf holds a few screens of rows, which a browser builds within a frame or two. */
enum { MOST_UNSHELVED_ROWS = 1000, SHELF_BYTES = 32 * 1024 };

void shelves_offer(Shelves *shelves) {
    if (shelves->row_count > MOST_UNSHELVED_ROWS &&
        shelves->out->length > shelves->opened_at + SHELF_BYTES)
        shelves_open(shelves);
}

/* Rows leave out their end tags; the start and the end of a <div> stand in for them. */
void shelves_open(Shelves *shelves) {
    shelves_close(shelves);
    MARKUP(shelves->out, "<div class=\"shelf\"><noscript><div>");
    shelves->opened_at = shelves->out->length;
}

void shelves_close(Shelves *shelves) {
    if (shelves->opened_at)
        MARKUP(shelves->out, "</div></noscript></div>");
    shelves->opened_at = 0;
}
