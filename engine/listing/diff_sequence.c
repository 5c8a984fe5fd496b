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

bool sequence_keep_rising(Arena *arena, uint32_t *partners, uint32_t count) {
    uint32_t *ends = arena_handle_array(arena, count); /* of the best chain of each length */
    uint32_t *previous = arena_handle_array(arena, count);
    if (!ends || !previous)
        return false;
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
    return true;
}

static void trim_equal_ends(const Aligner *aligner, Stretch *s) {
    while (s->before_start < s->before_end && s->after_start < s->after_end &&
           aligner->before[s->before_start] == aligner->after[s->after_start])
        aligner->partners[s->after_start++] = s->before_start++;
    while (s->before_start < s->before_end && s->after_start < s->after_end &&
           aligner->before[s->before_end - 1] == aligner->after[s->after_end - 1])
        aligner->partners[--s->after_end] = --s->before_end;
}

static bool stretch_is_open(Stretch s) {
    return s.before_start < s.before_end && s.after_start < s.after_end;
}

/* Solves the first WINDOW elements of each side and moves the stretch's start past what is settled.
 * Of a side that goes on, only the first half is, since the rest may match better later. */
static bool align_window(const Aligner *aligner, Stretch *s) {
    const uint64_t *before = aligner->before + s->before_start;
    const uint64_t *after = aligner->after + s->after_start;
    const uint32_t all_rows = s->before_end - s->before_start;
    const uint32_t all_columns = s->after_end - s->after_start;
    const uint32_t rows = all_rows < WINDOW ? all_rows : WINDOW;
    const uint32_t columns = all_columns < WINDOW ? all_columns : WINDOW;
    const size_t width = columns + 1;
    uint16_t *common = calloc((rows + 1) * width, sizeof *common); /* of the two suffixes */
    if (!common)
        return false;
    for (uint32_t i = rows; i-- > 0;) {
        uint16_t *row = common + i * width;
        const uint16_t *below = row + width;
        for (uint32_t j = columns; j-- > 0;) {
            const uint16_t skipping = below[j] > row[j + 1] ? below[j] : row[j + 1];
            row[j] = before[i] == after[j] ? (uint16_t)(below[j + 1] + 1) : skipping;
        }
    }
    const uint32_t settled_rows = rows < all_rows ? rows / 2 : rows;
    const uint32_t settled_columns = columns < all_columns ? columns / 2 : columns;
    uint32_t i = 0, j = 0;
    while (i < settled_rows && j < settled_columns) {
        const uint16_t without_before = common[(i + 1) * width + j];
        const uint16_t without_after = common[i * width + j + 1];
        if (before[i] == after[j])
            aligner->partners[s->after_start + j++] = s->before_start + i++;
        else if (without_before != without_after ? without_before > without_after
                                                 : all_rows - i > all_columns - j)
            i++;
        else
            j++;
    }
    free(common);
    s->before_start += i;
    s->after_start += j;
    return true;
}

/* Pairs the keys that occur once on each side, as far as they rise. */
static bool anchor_unique_keys(const Aligner *aligner, Stretch s) {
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
    const bool done =
        !scratch.failed && sequence_keep_rising(&scratch, aligner->partners + s.after_start,
                                                s.after_end - s.after_start);
    arena_release(&scratch);
    return done;
}

static bool align_stretch(const Aligner *aligner, Stretch s, unsigned cuts) {
    trim_equal_ends(aligner, &s);
    const bool is_long =
        s.before_end - s.before_start > WINDOW || s.after_end - s.after_start > WINDOW;
    if (!is_long || !stretch_is_open(s) || cuts == MOST_CUTS) {
        for (; stretch_is_open(s); trim_equal_ends(aligner, &s))
            if (!align_window(aligner, &s))
                return false;
        return true;
    }
    if (!anchor_unique_keys(aligner, s))
        return false;
    Stretch rest = s;
    for (uint32_t j = s.after_start; j < s.after_end; j++) {
        const uint32_t i = aligner->partners[j];
        if (i == NO_PARTNER)
            continue;
        if (!align_stretch(aligner, (Stretch){rest.before_start, i, rest.after_start, j}, cuts + 1))
            return false;
        rest.before_start = i + 1;
        rest.after_start = j + 1;
    }
    return align_stretch(aligner, rest, rest.after_start == s.after_start ? MOST_CUTS : cuts + 1);
}

uint32_t *sequence_align(Arena *arena, Sequence before, Sequence after) {
    const Aligner aligner = {before.keys, after.keys, arena_handle_array(arena, after.count)};
    if (aligner.partners && align_stretch(&aligner, (Stretch){0, before.count, 0, after.count}, 0))
        return aligner.partners;
    arena->failed = true; /* the memory that ran out may have been another's */
    return NULL;
}
