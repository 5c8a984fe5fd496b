/* builder.c: collects a listing's arrays, interns its words and numbers the local ones. */
#include "engine/listing/builder.h"

#include <assert.h>

#include "engine/base/table.h"
#include "engine/listing/words.h"

enum { FIRST_SLOT_COUNT = 128, WORD_LIMIT = 1 << 28 };
#define UNNUMBERED UINT32_MAX

typedef struct {
    BlockId from, to;
} Edge;

typedef struct {
    WordId word;
    uint32_t sort;
} Local;

typedef struct {
    BlockId latch;
    uint32_t place;
} LoopPlace;

struct ListingBuilder {
    Arena *arena;
    VECTOR(Word) words;
    VECTOR(Token) tokens;
    VECTOR(Line) lines;
    VECTOR(Statement) statements;
    VECTOR(ListingBlock) blocks;
    VECTOR(Edge) edges;
    VECTOR(LoopPlace) loop_places;
    VECTOR(Scope) scopes;
    VECTOR(Place) places;
    VECTOR(Local) locals;
    Interner sorts;
    uint32_t *slots; /* open addressing by identity; a word's id + 1, or 0 */
    uint32_t slot_count, used_slots;
    uint32_t marks[128]; /* the same for plain punctuation of one byte, a third of all tokens */
    BlockId block;
    uint32_t raw_line, layout;
};

#define PUSH(builder, vector, ...) VECTOR_PUSH((builder)->arena, &(builder)->vector, __VA_ARGS__)

ListingBuilder *listing_begin(Arena *arena, uint32_t raw_line, uint32_t layout) {
    ListingBuilder *builder = ARENA_NEW(arena, ListingBuilder);
    builder->arena = arena;
    builder->slots = ARENA_ARRAY(arena, uint32_t, FIRST_SLOT_COUNT);
    builder->slot_count = FIRST_SLOT_COUNT;
    builder->block = NO_BLOCK;
    builder->raw_line = raw_line;
    builder->layout = layout;
    VECTOR_RESERVE(arena, &builder->words, FIRST_SLOT_COUNT / 2);
    VECTOR_RESERVE(arena, &builder->tokens, 256);
    return builder;
}

static WordId push_word(ListingBuilder *builder, const Word *word) {
    if (builder->words.count == WORD_LIMIT) /* a Token has no more bits for it */
        out_of_memory();
    PUSH(builder, words, *word);
    return builder->words.count - 1;
}

/* Symbols that share a key share an identity, so their raw names must spread them out. */
static uint64_t slot_hash(const Word *word) {
    return word->original.length ? hash_of(word->original, word->identity) : word->identity;
}

static void grow_slots(ListingBuilder *builder) {
    const uint32_t count = builder->slot_count * 4;
    uint32_t *slots = ARENA_ARRAY(builder->arena, uint32_t, count);
    for (WordId id = 0; id < builder->words.count; id++) {
        if (builder->words.items[id].local)
            continue;
        uint64_t slot = slot_hash(&builder->words.items[id]);
        while (slots[slot & (count - 1)])
            slot++;
        slots[slot & (count - 1)] = id + 1;
    }
    builder->slots = slots;
    builder->slot_count = count;
}

static bool words_equal(const Word *left, const Word *right) {
    return left->identity == right->identity && left->word_class == right->word_class &&
           left->weight == right->weight && left->shown == right->shown &&
           text_equal(left->text, right->text) && text_equal(left->original, right->original) &&
           text_equal(left->symbol, right->symbol);
}

static WordId intern_word(ListingBuilder *builder, const Word *word) {
    if (builder->used_slots >= builder->slot_count / 2)
        grow_slots(builder);
    for (uint64_t probe = slot_hash(word);; probe++) {
        uint32_t *slot = &builder->slots[probe & (builder->slot_count - 1)];
        if (!*slot) {
            builder->used_slots++;
            *slot = push_word(builder, word) + 1;
            return *slot - 1;
        }
        if (words_equal(&builder->words.items[*slot - 1], word))
            return *slot - 1;
    }
}

WordId listing_word(ListingBuilder *builder, WordClass word_class, Weight weight, Text text) {
    const bool is_mark = word_class == WORD_PUNCTUATION && weight == WEIGHT_CODE &&
                         text.length == 1 && (uint8_t)text.bytes[0] < COUNT_OF(builder->marks);
    if (is_mark && builder->marks[(uint8_t)text.bytes[0]])
        return builder->marks[(uint8_t)text.bytes[0]] - 1;
    const Word word = {.text = text,
                       .identity = word_identity(text),
                       .definition = NO_LINE,
                       .word_class = word_class,
                       .weight = weight};
    const WordId id = intern_word(builder, &word);
    if (is_mark)
        builder->marks[(uint8_t)text.bytes[0]] = id + 1;
    return id;
}

WordId listing_word_with(ListingBuilder *builder, const Word *word, Text compared) {
    Word made = *word;
    made.identity = word_identity(compared.length ? compared : word->text);
    made.number = 0;
    made.definition = NO_LINE;
    made.local = false;
    if (text_equal(made.original, made.text))
        made.original = (Text){0};
    return intern_word(builder, &made);
}

WordId listing_word_weighing(ListingBuilder *builder, WordId id, Weight weight) {
    Word word = builder->words.items[id];
    assert(!word.local);
    word.weight = weight;
    return intern_word(builder, &word);
}

WordId listing_own_name(ListingBuilder *builder, Text text, Text original, Text symbol) {
    const Word word = {
        .text = text, .original = original, .symbol = symbol, .word_class = WORD_SYMBOL};
    return listing_word_with(builder, &word, TEXT("\0own name"));
}

WordId listing_local(ListingBuilder *builder, WordClass word_class, Text sort, Text text,
                     Text original) {
    const uint32_t sort_number = interner_add(builder->arena, &builder->sorts, sort);
    const WordId id = push_word(builder, &(Word){.text = text,
                                                 .original = original,
                                                 .identity = sort_number, /* until the finish */
                                                 .number = UNNUMBERED,
                                                 .definition = NO_LINE,
                                                 .word_class = word_class,
                                                 .local = true});
    PUSH(builder, locals, (Local){id, sort_number});
    return id;
}

void listing_add_token(ListingBuilder *builder, WordId word, unsigned flags) {
    assert(word < builder->words.count);
    const Token token = {.word = word,
                         .spaced = (flags & TOKEN_SPACED) != 0,
                         .defines = (flags & TOKEN_DEFINES) != 0,
                         .wraps = (flags & TOKEN_WRAPS) != 0,
                         .aside = (flags & TOKEN_ASIDE) != 0};
    PUSH(builder, tokens, token);
}

BlockId listing_open_block(ListingBuilder *builder, Text name) {
    builder->block = builder->blocks.count;
    PUSH(builder, blocks,
         (ListingBlock){.name = name,
                        .first_line = builder->lines.count,
                        .first_statement = builder->statements.count,
                        .loop_place = NO_PLACE});
    return builder->block;
}

void listing_end_blocks(ListingBuilder *builder) { builder->block = NO_BLOCK; }

void listing_add_edge(ListingBuilder *builder, BlockId from, BlockId to) {
    PUSH(builder, edges, (Edge){from, to});
}

void listing_set_loop_place(ListingBuilder *builder, BlockId latch, uint32_t place) {
    PUSH(builder, loop_places, (LoopPlace){latch, place});
}

void listing_open_line(ListingBuilder *builder, LineKind kind, Shown shown, unsigned indent) {
    const bool in_statement = line_kind_is_in_statement(kind);
    PUSH(builder, lines,
         (Line){.first_token = builder->tokens.count,
                .block = builder->block,
                .statement = in_statement ? builder->statements.count - 1 : NO_STATEMENT,
                .kind = kind,
                .shown = shown,
                .indent = LESSER(indent, UINT8_MAX)});
    if (builder->block < builder->blocks.count)
        builder->blocks.items[builder->block].line_count++;
}

StatementId listing_open_statement(ListingBuilder *builder, unsigned indent, uint32_t raw_line,
                                   uint32_t place, uint32_t traits) {
    const StatementId id = builder->statements.count;
    PUSH(builder, statements,
         (Statement){.line = builder->lines.count,
                     .block = builder->block,
                     .place = place,
                     .raw_line = raw_line,
                     .traits = traits});
    listing_open_line(builder, LINE_STATEMENT, SHOWN_ALWAYS, indent);
    if (builder->block < builder->blocks.count)
        builder->blocks.items[builder->block].statement_count++;
    return id;
}

uint32_t listing_add_scope(ListingBuilder *builder, Scope scope) {
    const uint32_t index = builder->scopes.count;
    PUSH(builder, scopes, scope);
    return index;
}

uint32_t listing_add_place(ListingBuilder *builder, Place place) {
    const uint32_t index = builder->places.count;
    PUSH(builder, places, place);
    return index;
}

static void number_word(Word *word, uint32_t *counters) {
    if (word->number == UNNUMBERED)
        word->number = counters[word->identity]++;
}

static void number_definitions(ListingBuilder *builder, uint32_t *counters) {
    for (uint32_t i = 0; i < builder->lines.count; i++) {
        Line *line = &builder->lines.items[i];
        const uint32_t end =
            i + 1 < builder->lines.count ? line[1].first_token : builder->tokens.count;
        line->token_count = end - line->first_token;
        for (uint32_t index = line->first_token; index < end; index++) {
            const Token token = builder->tokens.items[index];
            Word *word = &builder->words.items[token.word];
            if (token.defines && !token.aside && word->number == UNNUMBERED) {
                word->definition = i;
                number_word(word, counters);
            }
        }
    }
}

/* Defined words come first, then those that are only used, and last those of comments alone. */
static void number_locals(ListingBuilder *builder) {
    const TextVector *sorts = &builder->sorts.texts;
    uint32_t *counters = ARENA_ARRAY(builder->arena, uint32_t, sorts->count);
    uint64_t *identities = ARENA_ARRAY(builder->arena, uint64_t, sorts->count);
    number_definitions(builder, counters);
    size_t numbered = 0;
    for (uint32_t sort = 0; sort < sorts->count; sort++) {
        identities[sort] = sort_identity(sorts->items[sort]);
        numbered += counters[sort];
    }
    for (uint32_t i = 0; numbered < builder->locals.count && i < builder->tokens.count; i++)
        if (!builder->tokens.items[i].aside)
            number_word(&builder->words.items[builder->tokens.items[i].word], counters);
    for (uint32_t i = 0; i < builder->locals.count; i++) {
        const Local local = builder->locals.items[i];
        Word *word = &builder->words.items[local.word];
        number_word(word, counters);
        word->identity = identities[local.sort];
        if (!word->text.length)
            word->text = word_numbered_text(builder->arena, sorts->items[local.sort], word->number);
        if (text_equal(word->original, word->text))
            word->original = (Text){0};
    }
}

/* Groups the edges by block, each block's in the order they came in. */
static BlockId *group_edges(ListingBuilder *builder, Error *error) {
    ListingBlock *blocks = builder->blocks.items;
    for (uint32_t i = 0; i < builder->edges.count; i++) {
        const Edge edge = builder->edges.items[i];
        if (edge.from >= builder->blocks.count || edge.to >= builder->blocks.count) {
            error_set(error, "a branch leads to a block that does not exist");
            return NULL;
        }
        blocks[edge.from].edge_count++;
    }
    for (uint32_t i = 0, first = 0; i < builder->blocks.count; i++) {
        blocks[i].first_edge = first;
        first += blocks[i].edge_count;
        blocks[i].edge_count = 0;
    }
    BlockId *edges = ARENA_ARRAY(builder->arena, BlockId, builder->edges.count);
    for (uint32_t i = 0; i < builder->edges.count; i++) {
        ListingBlock *from = &blocks[builder->edges.items[i].from];
        edges[from->first_edge + from->edge_count++] = builder->edges.items[i].to;
    }
    return edges;
}

bool listing_finish(ListingBuilder *builder, Listing *listing, Error *error) {
    number_locals(builder);
    const BlockId *edges = group_edges(builder, error);
    if (!edges)
        return false;
    for (uint32_t i = 0; i < builder->loop_places.count; i++) {
        const LoopPlace loop = builder->loop_places.items[i];
        if (loop.latch < builder->blocks.count)
            builder->blocks.items[loop.latch].loop_place = loop.place;
    }
    *listing = (Listing){
        .words = builder->words.items,
        .tokens = builder->tokens.items,
        .lines = builder->lines.items,
        .statements = builder->statements.items,
        .blocks = builder->blocks.items,
        .edges = edges,
        .scopes = builder->scopes.items,
        .places = builder->places.items,
        .word_count = builder->words.count,
        .token_count = builder->tokens.count,
        .line_count = builder->lines.count,
        .statement_count = builder->statements.count,
        .block_count = builder->blocks.count,
        .edge_count = builder->edges.count,
        .scope_count = builder->scopes.count,
        .place_count = builder->places.count,
        .raw_line = builder->raw_line,
        .layout = builder->layout,
    };
    return true;
}
