/* diff_alignment.h: the state that the phases of a listing diff share. Only diff*.c include it. */
#pragma once

#include "engine/listing/diff_sequence.h"
#include "engine/listing/listing.h"

/* A run of lines that moves as one: the header is segment 0, block b is segment b + 1, and what
 * follows the blocks is the last. */
typedef struct {
    uint32_t first_line, line_count;
    uint32_t code_lines; /* those that are not comments */
    uint64_t shape;      /* of its lines, in order */
    uint64_t sketch[4];  /* a bit for the shape of each line, to estimate likeness */
    uint32_t partner;
    bool moved;
} Segment;

typedef struct {
    const Listing *listing;
    Segment *segments;
    uint32_t segment_count;
    /* By line. */
    uint8_t *weights; /* of its heaviest token */
    uint64_t *shapes; /* its code, with local words reduced to their sorts */
    uint64_t *flows;  /* its shape, and those of the lines that its words come from */
    uint64_t *uses;   /* of the lines that use what it defines */
    uint32_t *line_partners;
    /* By word. */
    uint64_t *origins; /* of a local word: the flow of its definition */
    uint32_t *word_partners;
} AlignedSide;

typedef struct {
    Arena *arena;
    bool edges_first; /* trust the way from the entry more than what a block holds */
    AlignedSide before, after;
    uint32_t *order; /* the lines of the before side, with each moved block in its new place */
} Alignment;

static inline uint64_t key_mix(uint64_t key, uint64_t more) {
    key = (key ^ more) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    return key ^ key >> 29;
}

static inline const Token *line_tokens(const Listing *listing, uint32_t line) {
    return listing->tokens + listing->lines[line].first_token;
}

/* Computes the keys of one side. */
void alignment_describe(Arena *arena, const Listing *listing, AlignedSide *side);
/* Readies a side for the phases below, also for a second attempt. */
void alignment_forget_partners(AlignedSide *side);
/* Pairs the blocks that are clearly the same, wherever they stand, and sets the order. */
void alignment_pair_blocks(Alignment *alignment);
/* Changes the order so that the before side's types and constants follow the after side's. */
void alignment_order_dependencies(Alignment *alignment);
/* Pairs lines, keeping the order, and with them the local words. */
void alignment_pair_lines(Alignment *alignment);
/* Equal for two tokens, one of each side, exactly if they mean the same. */
uint64_t alignment_token_key(const Alignment *alignment, const AlignedSide *side, Token token);
