/* diff.h: two listings side by side. Blocks are aligned first, then lines, and local words are
 * matched across the sides, so an inserted instruction is one added row although every later number
 * shifted. A diff only shapes the display: statuses come from the hashes of whole listings. */
#pragma once

#include "engine/listing/listing.h"

typedef enum {
    ROW_SAME,
    ROW_CHANGED, /* both sides have a line, and some tokens are marked */
    ROW_ADDED,
    ROW_REMOVED,
} RowKind;

/* Every line of either side is in exactly one row. Rows are in the order of the after side. */
typedef struct {
    uint32_t before, after; /* lines; NO_LINE for the side that has none */
    uint8_t kind;           /* RowKind */
    /* The Weight of the heaviest difference. WEIGHT_NONE in a ROW_SAME and for a line of comments;
     * any other row must be shown, whatever the cleanup options hide. */
    uint8_t weight;
    bool moved; /* its block stands elsewhere on the before side */
} DiffRow;

typedef enum { BLOCK_SAME, BLOCK_CHANGED, BLOCK_ADDED, BLOCK_REMOVED } BlockChange;

typedef struct {
    BlockId partner; /* on the other side, or NO_BLOCK */
    uint8_t change;  /* BlockChange */
    bool moved;
} DiffBlock;

typedef struct {
    /* What to print. On the before side each local word is spelt like its partner, and one that has
     * none gets a prime where its own spelling is taken. All indexes are those of the original. */
    Listing listing;
    bool *marked;      /* by token: it differs, within a ROW_CHANGED */
    DiffBlock *blocks; /* by BlockId */
} DiffSide;

typedef struct {
    DiffSide before, after;
    DiffRow *rows;
    uint32_t row_count;
    uint32_t lines_added, lines_removed; /* a changed row counts in both; comments in neither */
    uint32_t blocks_moved;
} ListingDiff;

/* Either listing may be NULL, for an added or a removed item. The diff borrows from both. Time is
 * near-linear in their size. */
void listing_diff(Arena *arena, const Listing *before, const Listing *after, ListingDiff *diff);

/* Whether a reader should be led to this row; the others are context, which may be collapsed. */
static inline bool diff_row_stands_out(const DiffRow *row) {
    return row->weight != WEIGHT_NONE || row->moved;
}
