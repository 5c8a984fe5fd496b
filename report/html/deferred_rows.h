/* deferred_rows.h: lets a page of any length show at once. A browser's time goes into building
 * elements, so all but the first rows are put on shelves: <noscript> elements, which it skips as
 * plain text while scripts are on. templates/shelves.js unpacks them when they are needed or it has
 * time. */
#pragma once

#include "report/html/markup.h"

/* Start with {out, row_count}. */
typedef struct {
    Buffer *out;
    uint32_t row_count; /* of the whole pane; a short one gets no shelves */
    size_t opened_at;   /* or 0 */
} Shelves;

/* Shelves cannot nest. An element of more rows than this holds shelves, and a smaller one lies on
 * one. */
enum { SHELF_ROWS = 250 };

/* Call it between siblings: it starts a new shelf there if one is due. */
void shelves_offer(Shelves *shelves);
/* Starts one whatever has been written. */
void shelves_open(Shelves *shelves);
/* Call it before the siblings' parent ends, and before an element that will hold shelves. */
void shelves_close(Shelves *shelves);
