/* diff_blocks.c: which block became which. Blocks with a key that is unique on both sides pair
 * first, and pairs then spread along edges. What is left in doubt is settled line by line. */
#include <assert.h>

#include "engine/base/table.h"
#include "engine/listing/diff_alignment.h"

/* A shorter block says too little to be recognized far from its neighbours. */
enum { TELLING_LINES = 3 };

typedef struct {
    Alignment *alignment;
    HandleVector paired; /* segments of the before side, in the order in which they paired */
} Pairing;

static void pair_segments(Pairing *pairing, uint32_t before, uint32_t after) {
    assert(pairing->paired.count < pairing->paired.capacity);
    pairing->alignment->before.segments[before].partner = after;
    pairing->alignment->after.segments[after].partner = before;
    pairing->paired.items[pairing->paired.count++] = before;
}

static uint64_t segment_flow(const AlignedSide *side, const Segment *segment) {
    uint64_t flow = 0;
    for (uint32_t line = segment->first_line; line < segment->first_line + segment->line_count;
         line++)
        if (side->weights[line] != WEIGHT_NONE)
            flow = key_mix(flow, side->flows[line]);
    return flow;
}

static uint64_t segment_key(const AlignedSide *side, uint32_t segment, bool by_flow) {
    return by_flow ? segment_flow(side, &side->segments[segment]) : side->segments[segment].shape;
}

enum { REPEATED = TABLE_NONE - 1 };

static void index_blocks(Arena *arena, const AlignedSide *side, bool by_flow, HandleMap *index) {
    for (uint32_t i = 1; i + 1 < side->segment_count; i++) {
        if (side->segments[i].partner != NO_PARTNER || side->segments[i].code_lines < TELLING_LINES)
            continue;
        const uint64_t key = segment_key(side, i, by_flow);
        handle_map_set(arena, index, key, handle_map_get(index, key) == TABLE_NONE ? i : REPEATED);
    }
}

static void pair_unique_blocks(Pairing *pairing, bool by_flow) {
    Alignment *alignment = pairing->alignment;
    HandleMap before = {0}, after = {0};
    index_blocks(alignment->arena, &alignment->before, by_flow, &before);
    index_blocks(alignment->arena, &alignment->after, by_flow, &after);
    for (uint32_t i = 1; i + 1 < alignment->after.segment_count; i++) {
        const uint64_t key = segment_key(&alignment->after, i, by_flow);
        const uint32_t partner = handle_map_get(&before, key);
        if (partner < REPEATED && handle_map_get(&after, key) == i)
            pair_segments(pairing, partner, i);
    }
}

/* Whether they are about as long, and over half of their kinds of line are common to both. */
static bool segments_alike(const Segment *before, const Segment *after) {
    int common = 0, all = 0;
    for (size_t i = 0; i < COUNT_OF(before->sketch); i++) {
        common += __builtin_popcountll(before->sketch[i] & after->sketch[i]);
        all += __builtin_popcountll(before->sketch[i] | after->sketch[i]);
    }
    return 2 * common > all && before->code_lines <= 2 * after->code_lines &&
           after->code_lines <= 2 * before->code_lines;
}

static void pair_successors(Pairing *pairing, bool only_equal) {
    const AlignedSide *before = &pairing->alignment->before, *after = &pairing->alignment->after;
    for (uint32_t next = 0; next < pairing->paired.count; next++) {
        const uint32_t from = pairing->paired.items[next];
        const BlockSpan old = listing_successors(before->listing, from - 1);
        const BlockSpan new =
            listing_successors(after->listing, before->segments[from].partner - 1);
        if (old.count != new.count)
            continue;
        for (uint32_t i = 0; i < old.count; i++) {
            const Segment *left = &before->segments[old.ids[i] + 1];
            const Segment *right = &after->segments[new.ids[i] + 1];
            if (left->partner != NO_PARTNER || right->partner != NO_PARTNER)
                continue;
            if (left->shape == right->shape || (!only_equal && segments_alike(left, right)))
                pair_segments(pairing, old.ids[i] + 1, new.ids[i] + 1);
        }
    }
}

/* Marks as moved the fewest blocks that leave the others in order. */
static void find_moves(Alignment *alignment) {
    Segment *before = alignment->before.segments, *after = alignment->after.segments;
    const uint32_t count = alignment->after.segment_count;
    uint32_t *rising = arena_handle_array(alignment->arena, count);
    for (uint32_t i = 0; i < count; i++)
        rising[i] = after[i].partner;
    sequence_keep_rising(alignment->arena, rising, count);
    for (uint32_t i = 0; i < count; i++)
        if (rising[i] != after[i].partner)
            after[i].moved = before[after[i].partner].moved = true;
}

static uint32_t *append_lines(uint32_t *order, const Segment *segment) {
    for (uint32_t i = 0; i < segment->line_count; i++)
        *order++ = segment->first_line + i;
    return order;
}

/* A block without a partner stays behind the last one before it that has not moved. */
static void order_lines(Alignment *alignment) {
    const Segment *before = alignment->before.segments;
    uint32_t *order = alignment->order;
    for (uint32_t i = 0; i < alignment->after.segment_count; i++) {
        uint32_t at = alignment->after.segments[i].partner;
        if (at == NO_PARTNER)
            continue;
        order = append_lines(order, &before[at]);
        if (before[at].moved)
            continue;
        for (at++; at < alignment->before.segment_count; at++) {
            if (before[at].moved)
                continue;
            if (before[at].partner != NO_PARTNER)
                break;
            order = append_lines(order, &before[at]);
        }
    }
}

void alignment_pair_blocks(Alignment *alignment) {
    AlignedSide *before = &alignment->before, *after = &alignment->after;
    Pairing pairing = {.alignment = alignment};
    alignment->order = arena_handle_array(alignment->arena, before->listing->line_count);
    VECTOR_RESERVE(alignment->arena, &pairing.paired, before->segment_count);
    /* The headers pair, as do the dependencies after the blocks, and the entry blocks. */
    pair_segments(&pairing, 0, 0);
    pair_segments(&pairing, before->segment_count - 1, after->segment_count - 1);
    pairing.paired.count = 0; /* those two have no edges to follow */
    if (before->listing->block_count && after->listing->block_count)
        pair_segments(&pairing, 1, 1);
    if (alignment->edges_first)
        pair_successors(&pairing, false);
    /* From the surest evidence to the weakest. */
    pair_unique_blocks(&pairing, true);
    pair_successors(&pairing, true);
    pair_unique_blocks(&pairing, false);
    pair_successors(&pairing, true);
    pair_successors(&pairing, false);
    find_moves(alignment);
    order_lines(alignment);
}
