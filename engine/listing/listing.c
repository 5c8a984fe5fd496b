/* listing.c: the hashes and metrics of a listing. */
#include "engine/listing/listing.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/listing/words.h"

/* Arbitrary values that stand between the hashes of words. */
#define STATEMENT_MARK UINT64_C(0x8f3a61c5d2b7e049)
#define BLOCK_MARK UINT64_C(0x3c79ac492ba7b653)

Text word_numbered_text(Arena *arena, Text sort, uint32_t number) {
    size_t length = sort.length + 1;
    for (uint32_t rest = number; rest >= 10; rest /= 10)
        length++;
    char *bytes = arena_allocate(arena, length);
    if (sort.length)
        memcpy(bytes, sort.bytes, sort.length);
    for (size_t i = length; i > sort.length; number /= 10)
        bytes[--i] = (char)('0' + number % 10);
    return (Text){bytes, length};
}

/* Digests all that weighs at least `lightest`, and notes in *weights which weights there are. */
static Digest digest_down_to(const Listing *listing, Weight lightest, uint64_t *stream,
                             unsigned *weights) {
    uint64_t *next = stream;
    unsigned seen = 0;
    for (uint32_t i = 0; i < listing->line_count; i++) {
        const Line *line = &listing->lines[i];
        if (line->kind == LINE_STATEMENT)
            *next++ = STATEMENT_MARK;
        const uint32_t end = line->first_token + line->token_count;
        for (uint32_t index = line->first_token; index < end; index++) {
            const Token token = listing->tokens[index];
            const Weight weight = token_weight(listing, token);
            seen |= 1u << weight;
            *next = word_hash(&listing->words[token.word]);
            next += weight <= lightest;
        }
    }
    for (BlockId block = 0; block < listing->block_count; block++) {
        *next++ = BLOCK_MARK + listing->blocks[block].statement_count;
        for (uint32_t i = 0; i < listing->blocks[block].edge_count; i++)
            *next++ = listing->edges[listing->blocks[block].first_edge + i];
    }
    *weights = seen;
    return digest_of((Text){(const char *)stream, (size_t)(next - stream) * sizeof *stream});
}

void listing_hash(const Listing *listing, CodeHashes *hashes) {
    const size_t capacity = (size_t)listing->token_count + listing->line_count +
                            listing->block_count + listing->edge_count + 1;
    uint64_t *stream = heap_allocate(capacity * sizeof *stream); /* nothing below allocates */
    /* A hash that would leave out no token equals the one before, and is not computed again. */
    unsigned weights;
    hashes->same = digest_down_to(listing, WEIGHT_POSITION, stream, &weights);
    hashes->moved = hashes->same;
    if (weights & 1u << WEIGHT_POSITION)
        hashes->moved = digest_down_to(listing, WEIGHT_FACT, stream, &weights);
    hashes->facts = hashes->moved;
    if (weights & 1u << WEIGHT_FACT)
        hashes->facts = digest_down_to(listing, WEIGHT_CODE, stream, &weights);
    free(stream);
}

void listing_measure(const Listing *listing, Metrics *metrics) {
    static const struct {
        MetricId metric;
        uint32_t trait;
    } counted[] = {{METRIC_CALLS, TRAIT_CALL},
                   {METRIC_LOADS, TRAIT_LOAD},
                   {METRIC_STORES, TRAIT_STORE},
                   {METRIC_VECTOR_OPERATIONS, TRAIT_VECTOR}};
    metrics_set(metrics, METRIC_INSTRUCTIONS, listing->statement_count);
    metrics_set(metrics, METRIC_BLOCKS, listing->block_count);
    for (size_t i = 0; i < COUNT_OF(counted); i++)
        metrics_set(metrics, counted[i].metric, listing_count_trait(listing, counted[i].trait));
}

uint32_t listing_count_trait(const Listing *listing, uint32_t trait) {
    uint32_t count = 0;
    for (StatementId i = 0; i < listing->statement_count; i++)
        count += (listing->statements[i].traits & trait) != 0;
    return count;
}

/* The first symbol of a call, unless its arguments begin before any. */
Text listing_callee(const Listing *listing, StatementId statement) {
    assert(statement < listing->statement_count);
    const Statement *call = &listing->statements[statement];
    if (!(call->traits & TRAIT_CALL))
        return TEXT("");
    const Line *line = &listing->lines[call->line];
    const Token *tokens = listing->tokens + line->first_token;
    for (uint32_t i = 0; i < line->token_count; i++) {
        const Word *word = &listing->words[tokens[i].word];
        if (word->word_class == WORD_SYMBOL && word->symbol.length)
            return word->symbol;
        const bool follows_value =
            i && !tokens[i].spaced && listing->words[tokens[i - 1].word].word_class == WORD_VALUE;
        if (follows_value && text_is(word->text, "("))
            break;
    }
    return TEXT("");
}
