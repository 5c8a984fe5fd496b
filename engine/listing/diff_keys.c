/* diff_keys.c: hashes by which lines and blocks are recognized whatever their values are called. */
#include "engine/listing/diff_alignment.h"

/* How many definitions back a flow looks. More tells more lines apart, and spreads an edit more. */
enum { FLOW_DEPTH = 2 };

/* A line without code, such as a comment or a list of attributes, goes by its heaviest tokens. */
static void describe_line(AlignedSide *side, uint32_t line) {
    const Listing *listing = side->listing;
    const Token *tokens = line_tokens(listing, line);
    uint64_t shapes[WEIGHT_NONE + 1] = {0};
    Weight heaviest = WEIGHT_NONE;
    for (uint32_t i = 0; i < listing->lines[line].token_count; i++) {
        const Weight weight = token_weight(listing, tokens[i]);
        shapes[weight] = key_mix(shapes[weight], listing->words[tokens[i].word].identity);
        heaviest = weight_higher(weight, heaviest);
    }
    side->weights[line] = (uint8_t)heaviest;
    side->shapes[line] = key_mix(shapes[heaviest], listing->lines[line].kind);
}

static void describe_segments(AlignedSide *side) {
    const Listing *listing = side->listing;
    uint32_t blocks_end = listing->line_count;
    while (blocks_end > 0 && listing->lines[blocks_end - 1].block == NO_BLOCK)
        blocks_end--;
    uint32_t current = 0;
    for (uint32_t line = 0; line < listing->line_count; line++) {
        const BlockId block = listing->lines[line].block;
        if (line >= blocks_end)
            current = side->segment_count - 1;
        else if (block != NO_BLOCK && block + 1 > current)
            current = block + 1;
        Segment *segment = &side->segments[current];
        if (segment->line_count++ == 0)
            segment->first_line = line;
        if (side->weights[line] == WEIGHT_NONE)
            continue;
        const uint64_t shape = side->shapes[line];
        segment->code_lines++;
        segment->shape = key_mix(segment->shape, shape);
        segment->sketch[shape >> 6 & 3] |= UINT64_C(1) << (shape & 63);
    }
}

static void describe_origins(AlignedSide *side, const uint64_t *line_keys) {
    const Listing *listing = side->listing;
    for (uint32_t i = 0; i < listing->word_count; i++) {
        const Word *word = &listing->words[i];
        if (!word->local || word->definition == NO_LINE)
            continue;
        const Line *line = &listing->lines[word->definition];
        if (line->kind == LINE_LABEL && line->block != NO_BLOCK)
            side->origins[i] = side->segments[line->block + 1].shape;
        else if (line->kind == LINE_HEADER)
            side->origins[i] = word->number; /* an argument goes by its position */
        else
            side->origins[i] = line_keys[word->definition];
    }
}

static void describe_flows(AlignedSide *side) {
    const Listing *listing = side->listing;
    for (uint32_t line = 0; line < listing->line_count; line++) {
        const Token *tokens = line_tokens(listing, line);
        uint64_t flow = side->shapes[line];
        for (uint32_t i = 0; i < listing->lines[line].token_count; i++) {
            const Word *word = &listing->words[tokens[i].word];
            if (word->local && token_weight(listing, tokens[i]) == WEIGHT_CODE)
                flow = key_mix(flow, side->origins[tokens[i].word]);
        }
        side->flows[line] = flow;
    }
}

static void describe_uses(AlignedSide *side) {
    const Listing *listing = side->listing;
    for (uint32_t line = 0; line < listing->line_count; line++) {
        const Token *tokens = line_tokens(listing, line);
        for (uint32_t i = 0; i < listing->lines[line].token_count; i++) {
            const Word *word = &listing->words[tokens[i].word];
            if (word->local && word->definition != NO_LINE &&
                token_weight(listing, tokens[i]) == WEIGHT_CODE)
                side->uses[word->definition] += side->flows[line];
        }
    }
}

void alignment_describe(Arena *arena, const Listing *listing, AlignedSide *side) {
    *side = (AlignedSide){
        .listing = listing,
        .segments = ARENA_ARRAY(arena, Segment, (size_t)listing->block_count + 2),
        .segment_count = listing->block_count + 2,
        .weights = ARENA_ARRAY(arena, uint8_t, listing->line_count),
        .shapes = ARENA_ARRAY(arena, uint64_t, listing->line_count),
        .flows = ARENA_ARRAY(arena, uint64_t, listing->line_count),
        .uses = ARENA_ARRAY(arena, uint64_t, listing->line_count),
        .line_partners = arena_handle_array(arena, listing->line_count),
        .origins = ARENA_ARRAY(arena, uint64_t, listing->word_count),
        .word_partners = arena_handle_array(arena, listing->word_count),
    };
    for (uint32_t line = 0; line < listing->line_count; line++)
        describe_line(side, line);
    describe_segments(side);
    for (unsigned depth = 0; depth < FLOW_DEPTH; depth++) {
        describe_origins(side, depth ? side->flows : side->shapes);
        describe_flows(side);
    }
    describe_uses(side);
}

void alignment_forget_partners(AlignedSide *side) {
    for (uint32_t i = 0; i < side->segment_count; i++) {
        side->segments[i].partner = NO_PARTNER;
        side->segments[i].moved = false;
    }
    memset(side->line_partners, 0xff, side->listing->line_count * sizeof *side->line_partners);
    memset(side->word_partners, 0xff, side->listing->word_count * sizeof *side->word_partners);
}

uint64_t alignment_token_key(const Alignment *alignment, const AlignedSide *side, Token token) {
    const Word *word = &side->listing->words[token.word];
    if (!word->local)
        return word->identity;
    const bool is_before = side == &alignment->before;
    const uint32_t partner = side->word_partners[token.word];
    /* A word without a partner equals nothing on the other side. Partners share one key. */
    if (partner == NO_PARTNER)
        return key_mix(is_before ? 1 : 2, (uint64_t)token.word << 2);
    return key_mix(3, (uint64_t)(is_before ? partner : token.word) << 2);
}
