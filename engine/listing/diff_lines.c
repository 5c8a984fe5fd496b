/* diff_lines.c: which line became which. Each round aligns the lines that lie between pairs, by a
 * looser key than the round before. The words that paired lines define become partners, which
 * sharpens the keys of the next round. */
#include <assert.h>

#include "engine/listing/diff_alignment.h"

typedef enum {
    BY_USES,     /* as the next, and the result is used in the same way */
    BY_FLOW,     /* the same code on values that are computed in the same way */
    BY_PARTNERS, /* the same code on the same values, as far as those are known */
    BY_SHAPE,    /* the same code on any values */
    BY_OPCODE,
    BY_OPERANDS,
    BY_KIND,    /* only where one line stands against one */
    BY_COMMENT, /* last, so that no comment keeps two lines of code apart */
} Likeness;

static const Likeness rounds[] = {BY_USES,   BY_FLOW,     BY_PARTNERS, BY_PARTNERS, BY_SHAPE,
                                  BY_OPCODE, BY_OPERANDS, BY_KIND,     BY_COMMENT};

static void pair_words(Alignment *alignment, uint32_t before, uint32_t after) {
    const Word *left = &alignment->before.listing->words[before];
    const Word *right = &alignment->after.listing->words[after];
    assert(left->local && right->local);
    if (left->identity != right->identity) /* they are of two sorts */
        return;
    if (alignment->before.word_partners[before] != NO_PARTNER ||
        alignment->after.word_partners[after] != NO_PARTNER)
        return;
    alignment->before.word_partners[before] = after;
    alignment->after.word_partners[after] = before;
}

/* The local words of a line that it defines, or that it uses; start with position 0. */
typedef struct {
    const Listing *listing;
    uint32_t line, position;
} LocalWalk;

static bool next_local(LocalWalk *walk, bool defined, uint32_t *word) {
    const Token *tokens = line_tokens(walk->listing, walk->line);
    while (walk->position < walk->listing->lines[walk->line].token_count) {
        const Token token = tokens[walk->position++];
        *word = token.word;
        if (walk->listing->words[*word].local && token.defines == defined &&
            token_weight(walk->listing, token) != WEIGHT_NONE)
            return true;
    }
    return false;
}

static void pair_definitions(Alignment *alignment, uint32_t before, uint32_t after) {
    LocalWalk left = {alignment->before.listing, before}, right = {alignment->after.listing, after};
    for (uint32_t old, new; next_local(&left, true, &old) && next_local(&right, true, &new);)
        pair_words(alignment, old, new);
}

static void pair_lines(Alignment *alignment, uint32_t before, uint32_t after) {
    alignment->before.line_partners[before] = after;
    alignment->after.line_partners[after] = before;
    pair_definitions(alignment, before, after);
}

static bool defined_outside(const Listing *listing, uint32_t word) {
    const uint32_t line = listing->words[word].definition;
    return line == NO_LINE || listing->lines[line].kind == LINE_DEPENDENCY;
}

/* Types and constants pair by where they are used. So, in the end, does a value whose definition
 * has only moved: its users then do not all show as changed. */
static bool may_pair_by_use(const Alignment *alignment, uint32_t old, uint32_t new, bool at_last) {
    const AlignedSide *before = &alignment->before, *after = &alignment->after;
    const bool outside = defined_outside(before->listing, old);
    if (outside != defined_outside(after->listing, new))
        return false;
    if (outside)
        return at_last || before->origins[old] == after->origins[new];
    if (!at_last)
        return false;
    return before->shapes[before->listing->words[old].definition] ==
           after->shapes[after->listing->words[new].definition];
}

static void pair_uses(Alignment *alignment, bool at_last) {
    for (uint32_t after = 0; after < alignment->after.listing->line_count; after++) {
        const uint32_t before = alignment->after.line_partners[after];
        if (before == NO_LINE || alignment->before.shapes[before] != alignment->after.shapes[after])
            continue;
        LocalWalk left = {alignment->before.listing, before};
        LocalWalk right = {alignment->after.listing, after};
        for (uint32_t old, new; next_local(&left, false, &old) && next_local(&right, false, &new);)
            if (may_pair_by_use(alignment, old, new, at_last))
                pair_words(alignment, old, new);
    }
}

static bool starts_with_label(const AlignedSide *side, const Segment *segment) {
    return segment->line_count && side->listing->lines[segment->first_line].kind == LINE_LABEL;
}

/* Blocks of one shape pair line for line. Of others only the labels are known to be partners. */
static void pair_within_segments(Alignment *alignment, const Segment *old, const Segment *new) {
    const AlignedSide *before = &alignment->before, *after = &alignment->after;
    uint32_t left = old->first_line, right = new->first_line;
    if (old->shape != new->shape || old->code_lines != new->code_lines) {
        if (starts_with_label(before, old) && starts_with_label(after, new))
            pair_definitions(alignment, left, right);
        return;
    }
    for (uint32_t i = 0; i < old->code_lines; i++) {
        while (before->weights[left] == WEIGHT_NONE)
            left++;
        while (after->weights[right] == WEIGHT_NONE)
            right++;
        pair_lines(alignment, left++, right++);
    }
}

static bool likeness_looks_at(Likeness likeness, const Word *word) {
    switch (likeness) {
    case BY_OPCODE: return word->word_class == WORD_OPCODE;
    case BY_OPERANDS: return word->word_class != WORD_OPCODE;
    default: return true;
    }
}

static bool likeness_follows_flow(Likeness likeness) { return likeness <= BY_FLOW; }

static uint64_t line_key(const Alignment *alignment, const AlignedSide *side, uint32_t line,
                         Likeness likeness) {
    const Listing *listing = side->listing;
    if (likeness == BY_SHAPE || likeness == BY_COMMENT)
        return side->shapes[line];
    const Token *tokens = line_tokens(listing, line);
    uint64_t key = key_mix(listing->lines[line].kind, (uint64_t)side->weights[line] << 8);
    if (likeness == BY_KIND)
        return key;
    for (uint32_t i = 0; i < listing->lines[line].token_count; i++) {
        const uint32_t index = tokens[i].word;
        const Word *word = &listing->words[index];
        if (token_weight(listing, tokens[i]) != side->weights[line] ||
            !likeness_looks_at(likeness, word))
            continue;
        if (!word->local || side->word_partners[index] != NO_PARTNER)
            key = key_mix(key, alignment_token_key(alignment, side, tokens[i]));
        else if (likeness_follows_flow(likeness))
            key = key_mix(key, word->identity + side->origins[index]);
        else
            key = key_mix(key, word->identity);
    }
    return likeness == BY_USES ? key_mix(key, side->uses[line]) : key;
}

/* The unpaired lines of one side between two pairs. */
typedef struct {
    uint32_t *lines;
    uint64_t *keys;
    uint32_t count;
} Gap;

static void gap_add(Gap *gap, const AlignedSide *side, uint32_t line, Likeness likeness) {
    if ((side->weights[line] == WEIGHT_NONE) == (likeness == BY_COMMENT))
        gap->lines[gap->count++] = line;
}

static void close_gap(Alignment *alignment, const Gap *old, const Gap *new, Likeness likeness) {
    if (!old->count || !new->count)
        return;
    if (likeness == BY_KIND && old->count + new->count > 2)
        return;
    for (uint32_t i = 0; i < old->count; i++)
        old->keys[i] = line_key(alignment, &alignment->before, old->lines[i], likeness);
    for (uint32_t i = 0; i < new->count; i++)
        new->keys[i] = line_key(alignment, &alignment->after, new->lines[i], likeness);
    const uint32_t *partners = sequence_align(alignment->arena, (Sequence){old->keys, old->count},
                                              (Sequence){new->keys, new->count});
    for (uint32_t i = 0; i < new->count; i++)
        if (partners[i] != NO_PARTNER)
            pair_lines(alignment, old->lines[partners[i]], new->lines[i]);
}

static void run_round(Alignment *alignment, Gap *old, Gap *new, Likeness likeness) {
    const AlignedSide *before = &alignment->before, *after = &alignment->after;
    const uint32_t before_count = before->listing->line_count;
    const uint32_t after_count = after->listing->line_count;
    for (uint32_t at = 0, line = 0; at < before_count && line < after_count; at++, line++) {
        /* Each turn takes the lines up to the next pair, and then passes over that pair. */
        old->count = new->count = 0;
        for (; at < before_count && before->line_partners[alignment->order[at]] == NO_LINE; at++)
            gap_add(old, before, alignment->order[at], likeness);
        for (; line < after_count && after->line_partners[line] == NO_LINE; line++)
            gap_add(new, after, line, likeness);
        close_gap(alignment, old, new, likeness);
    }
}

static Gap gap_for(Arena *arena, const Listing *listing) {
    return (Gap){.lines = ARENA_ARRAY(arena, uint32_t, listing->line_count),
                 .keys = ARENA_ARRAY(arena, uint64_t, listing->line_count)};
}

void alignment_pair_lines(Alignment *alignment) {
    Gap old = gap_for(alignment->arena, alignment->before.listing);
    Gap new = gap_for(alignment->arena, alignment->after.listing);
    /* The last segment is left out: its constants may look alike and still differ in their use. */
    for (uint32_t i = 0; i + 1 < alignment->after.segment_count; i++) {
        const Segment *segment = &alignment->after.segments[i];
        if (segment->partner != NO_PARTNER)
            pair_within_segments(alignment, &alignment->before.segments[segment->partner], segment);
    }
    pair_uses(alignment, false);
    for (size_t i = 0; i < COUNT_OF(rounds); i++)
        run_round(alignment, &old, &new, rounds[i]);
    pair_uses(alignment, true);
}
