/* diff_sequence.c: equal ends are trimmed, a short middle is solved exactly, and a long one is cut
 * at keys that occur once on each side. Where there are none, a window slides along it. */
#include "engine/listing/diff_sequence.h"

#include <stdlib.h>

#include "engine/base/table.h"

enum { WINDOW = 384, MOST_CUTS = 4 };

/* Elements start .. end - 1 of each side. */
typedef struct {
    uint32_t before_start, before_end, after_start, after_end;
} Stretch;

typedef struct {
    const uint64_t *before, *after;
    uint32_t *partners;
} Aligner;

/* The longest increasing subsequence, by patience sorting. */
void sequence_keep_rising(Arena *arena, uint32_t *partners, uint32_t count) {
    uint32_t *ends = arena_handle_array(arena, count); /* of the best chain of each length */
    uint32_t *previous = arena_handle_array(arena, count);
    uint32_t longest = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (partners[i] == NO_PARTNER)
            continue;
        uint32_t low = 0, high = longest;
        while (low < high) {
            const uint32_t middle = low + (high - low) / 2;
            if (partners[ends[middle]] < partners[i])
                low = middle + 1;
            else
                high = middle;
        }
        previous[i] = low ? ends[low - 1] : NO_PARTNER;
        ends[low] = i;
        longest += low == longest;
    }
    uint32_t kept = longest ? ends[longest - 1] : NO_PARTNER;
    for (uint32_t i = count; i-- > 0;) {
        if (i == kept)
            kept = previous[i];
        else
            partners[i] = NO_PARTNER;
    }
}

static bool stretch_is_open(Stretch s) {
    return s.before_start < s.before_end && s.after_start < s.after_end;
}

static void trim_equal_ends(const Aligner *aligner, Stretch *s) {
    while (stretch_is_open(*s) &&
           aligner->before[s->before_start] == aligner->after[s->after_start])
        aligner->partners[s->after_start++] = s->before_start++;
    while (stretch_is_open(*s) &&
           aligner->before[s->before_end - 1] == aligner->after[s->after_end - 1])
        aligner->partners[--s->after_end] = --s->before_end;
}

/* Solves the first WINDOW elements of each side and moves the stretch's start past what is settled.
 * Of a side that goes on, only the first half is, since the rest may match better later. */
static void align_window(const Aligner *aligner, Stretch *s) {
    const uint64_t *before = aligner->before + s->before_start;
    const uint64_t *after = aligner->after + s->after_start;
    const uint32_t all_rows = s->before_end - s->before_start;
    const uint32_t all_columns = s->after_end - s->after_start;
    const uint32_t rows = LESSER(all_rows, WINDOW);
    const uint32_t columns = LESSER(all_columns, WINDOW);
    const size_t width = columns + 1;
    /* The length of the longest common subsequence of each two suffixes. Nothing else is
     * allocated before it is freed. */
    uint16_t *common = heap_zeroed_array((rows + 1) * width, sizeof *common);
    for (uint32_t i = rows; i-- > 0;) {
        uint16_t *row = common + i * width;
        const uint16_t *below = row + width;
        for (uint32_t j = columns; j-- > 0;) {
            const uint16_t skipping = GREATER(below[j], row[j + 1]);
            row[j] = before[i] == after[j] ? (uint16_t)(below[j + 1] + 1) : skipping;
        }
    }
    const uint32_t settled_rows = rows < all_rows ? rows / 2 : rows;
    const uint32_t settled_columns = columns < all_columns ? columns / 2 : columns;
    uint32_t i = 0, j = 0;
    while (i < settled_rows && j < settled_columns) {
        const uint16_t without_before = common[(i + 1) * width + j];
        const uint16_t without_after = common[i * width + j + 1];
        const bool before_is_longer = all_rows - i > all_columns - j; /* this breaks a tie */
        if (before[i] == after[j])
            aligner->partners[s->after_start + j++] = s->before_start + i++;
        else if (without_before > without_after ||
                 (without_before == without_after && before_is_longer))
            i++;
        else
            j++;
    }
    free(common);
    s->before_start += i;
    s->after_start += j;
}

/* Pairs the keys that occur once on each side, as far as they rise. */
static void anchor_unique_keys(const Aligner *aligner, Stretch s) {
    enum { REPEATED = TABLE_NONE - 1 };
    SCOPED(arena_release) Arena scratch = {0};
    HandleMap before = {0}, after = {0};
    for (uint32_t i = s.before_start; i < s.before_end; i++) {
        const bool seen = handle_map_get(&before, aligner->before[i]) != TABLE_NONE;
        handle_map_set(&scratch, &before, aligner->before[i], seen ? REPEATED : i);
    }
    for (uint32_t j = s.after_start; j < s.after_end; j++) {
        const bool seen = handle_map_get(&after, aligner->after[j]) != TABLE_NONE;
        handle_map_set(&scratch, &after, aligner->after[j], seen ? REPEATED : j);
    }
    for (uint32_t j = s.after_start; j < s.after_end; j++) {
        const uint32_t i = handle_map_get(&before, aligner->after[j]);
        if (i < REPEATED && handle_map_get(&after, aligner->after[j]) == j)
            aligner->partners[j] = i;
    }
    sequence_keep_rising(&scratch, aligner->partners + s.after_start, s.after_end - s.after_start);
}

static void align_stretch(const Aligner *aligner, Stretch s, unsigned cuts) {
    trim_equal_ends(aligner, &s);
    const bool is_long =
        s.before_end - s.before_start > WINDOW || s.after_end - s.after_start > WINDOW;
    if (!is_long || !stretch_is_open(s) || cuts == MOST_CUTS) {
        while (stretch_is_open(s)) {
            align_window(aligner, &s);
            trim_equal_ends(aligner, &s);
        }
        return;
    }
    anchor_unique_keys(aligner, s);
    Stretch rest = s;
    for (uint32_t j = s.after_start; j < s.after_end; j++) {
        const uint32_t i = aligner->partners[j];
        if (i == NO_PARTNER)
            continue;
        const Stretch between = {.before_start = rest.before_start,
                                 .before_end = i,
                                 .after_start = rest.after_start,
                                 .after_end = j};
        align_stretch(aligner, between, cuts + 1);
        rest.before_start = i + 1;
        rest.after_start = j + 1;
    }
    /* Without an anchor the rest is the whole stretch, which cannot be cut. */
    const bool anchored = rest.after_start != s.after_start;
    align_stretch(aligner, rest, anchored ? cuts + 1 : MOST_CUTS);
}

uint32_t *sequence_align(Arena *arena, Sequence before, Sequence after) {
    const Aligner aligner = {.before = before.keys,
                             .after = after.keys,
                             .partners = arena_handle_array(arena, after.count)};
    align_stretch(&aligner, (Stretch){.before_end = before.count, .after_end = after.count}, 0);
    return aligner.partners;
}
