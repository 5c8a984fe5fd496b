/* diff.c: from the alignment of two listings to rows, marked tokens and the fate of each block. */
#include "engine/listing/diff.h"

#include <assert.h>

#include "engine/base/table.h"
#include "engine/listing/diff_alignment.h"

/* The tokens of one line that are compared. */
typedef struct {
    uint64_t *keys;
    uint32_t *tokens;
    uint32_t count;
    uint64_t hashes[WEIGHT_NONE]; /* of the tokens of each weight and the heavier ones */
} ComparedTokens;

static void gather_tokens(const Alignment *alignment, const AlignedSide *side, uint32_t line,
                          ComparedTokens *compared) {
    const Listing *listing = side->listing;
    *compared = (ComparedTokens){.keys = compared->keys, .tokens = compared->tokens};
    const uint32_t first = listing->lines[line].first_token;
    for (uint32_t i = first; i < first + listing->lines[line].token_count; i++) {
        const Weight weight = token_weight(listing, listing->tokens[i]);
        if (weight == WEIGHT_NONE)
            continue;
        const uint64_t key = alignment_token_key(alignment, side, listing->tokens[i]);
        for (unsigned lighter = weight; lighter < WEIGHT_NONE; lighter++)
            compared->hashes[lighter] = key_mix(compared->hashes[lighter], key);
        compared->keys[compared->count] = key;
        compared->tokens[compared->count++] = i;
    }
}

/* Marks the tokens that are no part of the two lines' common subsequence. */
static void mark_tokens(Arena *arena, const ComparedTokens *old, const ComparedTokens *new,
                        ListingDiff *diff) {
    const uint32_t *partners =
        sequence_align(arena, (Sequence){old->keys, old->count}, (Sequence){new->keys, new->count});
    for (uint32_t i = 0; i < old->count; i++)
        diff->before.marked[old->tokens[i]] = true;
    for (uint32_t i = 0; i < new->count; i++) {
        if (partners[i] == NO_PARTNER)
            diff->after.marked[new->tokens[i]] = true;
        else
            diff->before.marked[old->tokens[partners[i]]] = false;
    }
}

static ComparedTokens room_for_tokens(Arena *arena, const Listing *listing) {
    uint32_t most = 0;
    for (uint32_t i = 0; i < listing->line_count; i++)
        most = GREATER(most, listing->lines[i].token_count);
    return (ComparedTokens){.keys = ARENA_ARRAY(arena, uint64_t, most),
                            .tokens = ARENA_ARRAY(arena, uint32_t, most)};
}

/* Most paired lines are identical, and this is quicker than finding out how they differ. */
static bool lines_are_identical(const Alignment *alignment, const DiffRow *row) {
    const AlignedSide *before = &alignment->before, *after = &alignment->after;
    const Token *old = line_tokens(before->listing, row->before);
    const Token *new = line_tokens(after->listing, row->after);
    const uint32_t count = before->listing->lines[row->before].token_count;
    if (count != after->listing->lines[row->after].token_count)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (token_weight(before->listing, old[i]) != token_weight(after->listing, new[i]) ||
            alignment_token_key(alignment, before, old[i]) !=
                alignment_token_key(alignment, after, new[i]))
            return false;
    return true;
}

static void compare_paired_rows(const Alignment *alignment, ListingDiff *diff) {
    ComparedTokens old = room_for_tokens(alignment->arena, alignment->before.listing);
    ComparedTokens new = room_for_tokens(alignment->arena, alignment->after.listing);
    for (DiffRow *row = diff->rows; row < diff->rows + diff->row_count; row++) {
        if (row->kind != ROW_SAME)
            continue;
        if (lines_are_identical(alignment, row))
            continue;
        gather_tokens(alignment, &alignment->before, row->before, &old);
        gather_tokens(alignment, &alignment->after, row->after, &new);
        /* The row weighs as much as the heaviest tokens that differ. */
        row->weight = WEIGHT_CODE;
        while (row->weight < WEIGHT_NONE && old.hashes[row->weight] == new.hashes[row->weight])
            row->weight++;
        if (row->weight == WEIGHT_NONE)
            continue;
        row->kind = ROW_CHANGED;
        mark_tokens(alignment->arena, &old, &new, diff);
    }
}

static bool line_has_moved(const AlignedSide *side, uint32_t line) {
    const BlockId block = side->listing->lines[line].block;
    if (block == NO_BLOCK)
        return false;
    return side->segments[block + 1].moved;
}

static DiffRow next_row(const Alignment *alignment, uint32_t old, uint32_t new) {
    const AlignedSide *before = &alignment->before, *after = &alignment->after;
    if (old != NO_LINE && before->line_partners[old] == NO_LINE)
        return (DiffRow){.before = old,
                         .after = NO_LINE,
                         .kind = ROW_REMOVED,
                         .weight = before->weights[old],
                         .moved = line_has_moved(before, old)};
    assert(new < after->listing->line_count);
    if (after->line_partners[new] == NO_LINE)
        return (DiffRow){.before = NO_LINE,
                         .after = new,
                         .kind = ROW_ADDED,
                         .weight = after->weights[new],
                         .moved = line_has_moved(after, new)};
    return (DiffRow){.before = old,
                     .after = new,
                     .kind = ROW_SAME,
                     .weight = WEIGHT_NONE,
                     .moved = line_has_moved(before, old) || line_has_moved(after, new)};
}

static void make_rows(const Alignment *alignment, ListingDiff *diff) {
    const uint32_t before_count = alignment->before.listing->line_count;
    const uint32_t after_count = alignment->after.listing->line_count;
    for (uint32_t at = 0, line = 0; at < before_count || line < after_count;) {
        const uint32_t old = at < before_count ? alignment->order[at] : NO_LINE;
        const DiffRow row = next_row(alignment, old, line);
        at += row.before != NO_LINE;
        line += row.after != NO_LINE;
        diff->rows[diff->row_count++] = row;
    }
}

static void take_block_pairs(const AlignedSide *side, DiffSide *out) {
    for (BlockId block = 0; block < side->listing->block_count; block++) {
        const Segment *segment = &side->segments[block + 1];
        const BlockId partner = segment->partner == NO_PARTNER ? NO_BLOCK : segment->partner - 1;
        out->blocks[block] =
            (DiffBlock){.partner = partner, .change = BLOCK_SAME, .moved = segment->moved};
    }
}

static DiffBlock *block_of_line(DiffSide *side, uint32_t line) {
    if (line == NO_LINE)
        return NULL;
    const BlockId block = side->listing.lines[line].block;
    return block == NO_BLOCK ? NULL : &side->blocks[block];
}

static void note_change(DiffBlock *block, DiffSide *other_side) {
    if (!block)
        return;
    block->change = BLOCK_CHANGED;
    if (block->partner != NO_BLOCK)
        other_side->blocks[block->partner].change = BLOCK_CHANGED;
}

/* Blocks that were left in doubt pair by the first lines that they share. */
static void pair_remaining_blocks(ListingDiff *diff) {
    for (const DiffRow *row = diff->rows; row < diff->rows + diff->row_count; row++) {
        DiffBlock *old = block_of_line(&diff->before, row->before);
        DiffBlock *new = block_of_line(&diff->after, row->after);
        if (!old || !new)
            continue;
        if (old->partner == NO_BLOCK && new->partner == NO_BLOCK) {
            old->partner = (BlockId)(new - diff->after.blocks);
            new->partner = (BlockId)(old - diff->before.blocks);
        }
    }
}

static void judge_blocks(ListingDiff *diff) {
    for (const DiffRow *row = diff->rows; row < diff->rows + diff->row_count; row++) {
        DiffBlock *old = block_of_line(&diff->before, row->before);
        DiffBlock *new = block_of_line(&diff->after, row->after);
        const bool changed_block = old && new && old->partner != new - diff->after.blocks;
        if (row->weight != WEIGHT_NONE || changed_block) {
            note_change(old, &diff->after);
            note_change(new, &diff->before);
        }
    }
    for (BlockId block = 0; block < diff->before.listing.block_count; block++)
        if (diff->before.blocks[block].partner == NO_BLOCK)
            diff->before.blocks[block].change = BLOCK_REMOVED;
    for (BlockId block = 0; block < diff->after.listing.block_count; block++) {
        if (diff->after.blocks[block].partner == NO_BLOCK)
            diff->after.blocks[block].change = BLOCK_ADDED;
        diff->blocks_moved += diff->after.blocks[block].moved;
    }
}

/* Spells each local word of the before side like its partner. A type keeps its own name, which
 * tells the reader more. */
static Word *respell_words(Arena *arena, const Alignment *alignment, Listing *before) {
    const Listing *after = alignment->after.listing;
    Word *words = ARENA_ARRAY(arena, Word, before->word_count);
    Interner taken = {0};
    for (uint32_t i = 0; i < after->word_count; i++)
        if (after->words[i].local)
            interner_add(alignment->arena, &taken, after->words[i].text);
    for (uint32_t i = 0; i < before->word_count; i++) {
        words[i] = before->words[i];
        if (!words[i].local)
            continue;
        const uint32_t partner = alignment->before.word_partners[i];
        if (partner == NO_PARTNER && interner_find(&taken, words[i].text) != TABLE_NONE)
            words[i].text = arena_format(arena, "%.*s'", TEXT_FORMAT(words[i].text));
        else if (partner != NO_PARTNER && words[i].word_class != WORD_TYPE)
            words[i].text = after->words[partner].text;
    }
    before->words = words;
    return words;
}

static bool rows_read_alike(const ListingDiff *diff, const DiffRow *row) {
    const Listing *before = &diff->before.listing, *after = &diff->after.listing;
    const uint32_t count = before->lines[row->before].token_count;
    if (count != after->lines[row->after].token_count)
        return false;
    const Token *old = line_tokens(before, row->before), *new = line_tokens(after, row->after);
    for (uint32_t i = 0; i < count; i++)
        if (!text_equal(before->words[old[i].word].text, after->words[new[i].word].text))
            return false;
    return true;
}

/* Two things may have one name, as variables that differ by a counter do. Where nothing else shows
 * why a row differs, the older one gets a prime. */
static void prime_lookalikes(Arena *arena, ListingDiff *diff, Word *words) {
    const Listing *before = &diff->before.listing;
    for (const DiffRow *row = diff->rows; row < diff->rows + diff->row_count; row++) {
        if (row->kind != ROW_CHANGED || !rows_read_alike(diff, row))
            continue;
        const Line *line = &before->lines[row->before];
        for (uint32_t i = line->first_token; i < line->first_token + line->token_count; i++) {
            Word *word = &words[before->tokens[i].word];
            if (diff->before.marked[i])
                word->text = arena_format(arena, "%.*s'", TEXT_FORMAT(word->text));
        }
    }
}

static DiffSide side_for(Arena *arena, const Listing *listing) {
    return (DiffSide){.listing = *listing,
                      .marked = ARENA_ARRAY(arena, bool, listing->token_count),
                      .blocks = ARENA_ARRAY(arena, DiffBlock, listing->block_count)};
}

static void finish_diff(Arena *arena, const Alignment *alignment, ListingDiff *diff) {
    make_rows(alignment, diff);
    compare_paired_rows(alignment, diff);
    for (const DiffRow *row = diff->rows; row < diff->rows + diff->row_count; row++) {
        if (row->weight == WEIGHT_NONE)
            continue;
        diff->lines_added += row->after != NO_LINE;
        diff->lines_removed += row->before != NO_LINE;
    }
    take_block_pairs(&alignment->before, &diff->before);
    take_block_pairs(&alignment->after, &diff->after);
    pair_remaining_blocks(diff);
    judge_blocks(diff);
    prime_lookalikes(arena, diff, respell_words(arena, alignment, &diff->before.listing));
}

static void make_diff(Arena *arena, Alignment *alignment, ListingDiff *diff) {
    const Listing *before = alignment->before.listing, *after = alignment->after.listing;
    *diff = (ListingDiff){
        .before = side_for(arena, before),
        .after = side_for(arena, after),
        .rows = ARENA_ARRAY(arena, DiffRow, (size_t)before->line_count + after->line_count),
    };
    alignment_forget_partners(&alignment->before);
    alignment_forget_partners(&alignment->after);
    alignment_pair_blocks(alignment);
    alignment_order_dependencies(alignment);
    alignment_pair_lines(alignment);
    finish_diff(arena, alignment, diff);
}

static uint64_t reading_cost(const ListingDiff *diff) {
    return (uint64_t)diff->lines_added + diff->lines_removed + 2 * (uint64_t)diff->blocks_moved;
}

/* In repetitive code a block that looks unique can pair with a distant one, and throw off all
 * between them. So a long diff is made in both ways, and the shorter is kept. */
static void make_shorter_diff(Arena *arena, Alignment *alignment, ListingDiff *diff) {
    enum { LONG_DIFF = 40 };
    make_diff(arena, alignment, diff);
    if (reading_cost(diff) < LONG_DIFF)
        return;
    if (alignment->before.listing->block_count < 2 || alignment->after.listing->block_count < 2)
        return;
    ListingDiff other;
    alignment->edges_first = true;
    make_diff(arena, alignment, &other);
    if (reading_cost(&other) < reading_cost(diff))
        *diff = other;
}

void listing_diff(Arena *arena, const Listing *before, const Listing *after, ListingDiff *diff) {
    static const Listing nothing;
    SCOPED(arena_release) Arena scratch = {0};
    Alignment alignment = {.arena = &scratch};
    alignment_describe(&scratch, before ? before : &nothing, &alignment.before);
    alignment_describe(&scratch, after ? after : &nothing, &alignment.after);
    make_shorter_diff(arena, &alignment, diff);
}
