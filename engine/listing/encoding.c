/* encoding.c: listings to blobs and back.
 *
 * Words are written in the order of their first tokens, and unused ones not at all, so the code
 * part depends only on the cleaned code. A token names a new word by 0, a local one by how far back
 * it is and any other by its index, which makes like statements like bytes for the compressor. */
#include "engine/listing/encoding.h"

#include <stdlib.h>

#include "engine/listing/words.h"

/* How a word's text and identity are written. */
typedef enum {
    FORM_PLAIN,     /* the text, which is also what is compared */
    FORM_SAME_SORT, /* a local word named by its number, of the latest sort */
    FORM_NEW_SORT,  /* the same, after the sort */
    FORM_COMPARED,  /* the text and the identity */
    FORM_LOCAL,     /* the text, the identity and the number */
    FORM_COUNT
} WordForm;

static bool form_is_numbered(WordForm form) {
    return form == FORM_SAME_SORT || form == FORM_NEW_SORT;
}

/* Small fields share one number. Each has room for its enumeration to grow. */
enum { CLASS_ROOM = 16, FORM_ROOM = 8, WEIGHT_ROOM = 4, KIND_ROOM = 8, INDENT_ROOM = 256 };
enum { CODE_SPACED = 1, CODE_HAS_FLAGS = 2, CODE_SHIFT = 2 };
enum { FLAG_DEFINES = 1, FLAG_WRAPS = 2, FLAG_ASIDE = 4 };

/* The latest local word that is named by its number. */
typedef struct {
    Text sort;
    uint64_t identity;
    uint32_t number;
} Numbered;

/* Most numbers here take one byte, and a call for each would double the time. */
static inline void pack_small(Buffer *out, uint64_t number) {
    if (number < 128)
        buffer_add_byte(out, (char)number);
    else
        pack_unsigned(out, number);
}

static inline uint64_t unpack_small(Unpacker *in) {
    if (!in->rest.length || (uint8_t)*in->rest.bytes >= 128)
        return unpack_unsigned(in);
    in->rest.length--;
    return (uint8_t)*in->rest.bytes++;
}

static bool split_number(const Word *word, Text *sort) {
    size_t length = word->text.length;
    uint32_t rest = word->number;
    do {
        if (!length || word->text.bytes[--length] != (char)('0' + rest % 10))
            return false;
    } while (rest /= 10);
    *sort = text_slice(word->text, 0, length);
    return true;
}

static WordForm choose_form(const Word *word, const Numbered *latest, Text *sort) {
    if (!word->local)
        return word->identity == word_identity(word->text) ? FORM_PLAIN : FORM_COMPARED;
    if (!split_number(word, sort))
        return FORM_LOCAL;
    if (word->identity == latest->identity && text_equal(*sort, latest->sort))
        return FORM_SAME_SORT;
    return word->identity == sort_identity(*sort) ? FORM_NEW_SORT : FORM_LOCAL;
}

static void pack_word(const Word *word, Numbered *latest, Buffer *code, Buffer *names) {
    Text sort = {0};
    const WordForm form = choose_form(word, latest, &sort);
    const unsigned manner = word->shown * WEIGHT_ROOM + word->weight;
    pack_small(code, (manner * FORM_ROOM + form) * CLASS_ROOM + word->word_class);
    if (form_is_numbered(form)) {
        if (form == FORM_NEW_SORT)
            pack_text(code, sort);
        pack_signed(code, (int64_t)word->number - latest->number);
        *latest = (Numbered){sort, word->identity, word->number};
    } else {
        pack_text(code, word->text);
        if (form != FORM_PLAIN)
            pack_unsigned(code, word->identity);
        if (form == FORM_LOCAL)
            pack_unsigned(code, word->number);
    }
    pack_small(names, word->original.length << 1 | (word->symbol.length != 0));
    buffer_add_text(names, word->original);
    if (word->symbol.length)
        pack_text(names, word->symbol);
}

static void pack_token(Token token, uint64_t reference, Buffer *code) {
    const unsigned flags =
        token.defines * FLAG_DEFINES | token.wraps * FLAG_WRAPS | token.aside * FLAG_ASIDE;
    pack_small(code,
               reference << CODE_SHIFT | (flags ? CODE_HAS_FLAGS : 0) | token.spaced * CODE_SPACED);
    if (flags)
        pack_small(code, flags);
}

/* `order` has a 0 for each word, and gets its new index + 1. */
static void pack_words(const Listing *listing, uint32_t *order, Buffer *code, Buffer *names) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < listing->token_count; i++)
        if (!order[listing->tokens[i].word])
            order[listing->tokens[i].word] = ++count;
    pack_unsigned(code, count);
    Numbered latest = {0};
    for (uint32_t i = 0, written = 0; written < count; i++) {
        const uint32_t word = listing->tokens[i].word;
        if (order[word] > written) {
            pack_word(&listing->words[word], &latest, code, names);
            written++;
        }
    }
}

/* How a token names its word. rank is the word's index + 1, and `seen` words have had a token. */
static uint64_t word_reference(uint64_t rank, uint32_t seen, bool local) {
    if (rank > seen)
        return 0;
    return local ? 2 * (seen + 1 - rank) : 2 * rank - 1;
}

/* The index of the word that a reference names. */
static uint64_t referenced_word(uint64_t reference, uint32_t seen) {
    return reference & 1 ? reference / 2 : seen - reference / 2;
}

static void pack_tokens(const Listing *listing, const uint32_t *order, Buffer *code) {
    pack_unsigned(code, listing->token_count);
    for (uint32_t i = 0, seen = 0; i < listing->token_count; i++) {
        const Token token = listing->tokens[i];
        const uint64_t rank = order[token.word];
        const bool local = listing->words[token.word].local;
        pack_token(token, word_reference(rank, seen, local), code);
        seen += rank > seen;
    }
}

static void pack_lines(const Listing *listing, Buffer *code) {
    pack_unsigned(code, listing->line_count);
    pack_unsigned(code, listing->statement_count);
    for (uint32_t i = 0; i < listing->line_count; i++) {
        const Line *line = &listing->lines[i];
        pack_small(code, (line->shown * INDENT_ROOM + line->indent) * KIND_ROOM + line->kind);
        pack_small(code, line->token_count);
        if (line->kind == LINE_STATEMENT)
            pack_small(code, listing->statements[line->statement].traits);
    }
}

static void pack_blocks(const Listing *listing, Buffer *code, Buffer *names) {
    pack_unsigned(code, listing->block_count);
    pack_unsigned(code, listing->edge_count);
    for (uint32_t block = 0, line = 0; block < listing->block_count; block++) {
        const ListingBlock *found = &listing->blocks[block];
        pack_small(code, found->first_line - line);
        pack_small(code, found->line_count);
        pack_small(code, found->edge_count);
        for (uint32_t i = 0; i < found->edge_count; i++)
            pack_signed(code, (int64_t)listing->edges[found->first_edge + i] - block);
        pack_text(names, found->name);
        line = found->first_line + found->line_count;
    }
}

static void pack_positions(const Listing *listing, Buffer *positions, Buffer *anchors) {
    pack_unsigned(anchors, listing->raw_line);
    pack_unsigned(positions, listing->scope_count);
    for (uint32_t i = 0; i < listing->scope_count; i++) {
        pack_text(positions, listing->scopes[i].name);
        pack_text(positions, listing->scopes[i].file);
        pack_unsigned(anchors, listing->scopes[i].line);
    }
    pack_unsigned(positions, listing->place_count);
    for (uint32_t i = 0; i < listing->place_count; i++) {
        const Place *place = &listing->places[i];
        pack_small(positions, (uint64_t)place->scope << 1 | (place->line != 0));
        if (place->line)
            pack_signed(positions, (int64_t)place->line - listing->scopes[place->scope].line);
        pack_small(positions, place->column);
        pack_small(positions, place->inlined_at == NO_PLACE ? 0 : i - place->inlined_at);
    }
    uint32_t raw_line = listing->raw_line, place = 0;
    for (StatementId i = 0; i < listing->statement_count; i++) {
        const Statement *statement = &listing->statements[i];
        const bool placed = statement->place != NO_PLACE;
        pack_signed(positions, ((int64_t)statement->raw_line - raw_line) * 2 + placed);
        raw_line = statement->raw_line;
        if (placed) {
            pack_signed(positions, (int64_t)statement->place - place);
            place = statement->place;
        }
    }
    for (BlockId block = 0; block < listing->block_count; block++)
        pack_handle(positions, listing->blocks[block].loop_place);
}

void listing_parts_release(Buffer (*parts)[LISTING_PART_COUNT]) {
    for (int part = 0; part < LISTING_PART_COUNT; part++)
        buffer_release(&(*parts)[part]);
}

static void order_release(uint32_t **order) { free(*order); }

void listing_pack(const Listing *listing, Buffer parts[LISTING_PART_COUNT]) {
    SCOPED(order_release) uint32_t *order = heap_zeroed_array(listing->word_count, sizeof *order);
    pack_unsigned(&parts[LISTING_CODE], listing->layout);
    pack_words(listing, order, &parts[LISTING_CODE], &parts[LISTING_NAMES]);
    pack_tokens(listing, order, &parts[LISTING_CODE]);
    pack_lines(listing, &parts[LISTING_CODE]);
    pack_blocks(listing, &parts[LISTING_CODE], &parts[LISTING_NAMES]);
    pack_positions(listing, &parts[LISTING_POSITIONS], &parts[LISTING_ANCHORS]);
}

/* The listing being read, with its arrays still writable. Each unpack_ function that returns a bool
 * returns false on damage. */
typedef struct {
    Arena *arena;
    Unpacker code, names, positions, anchors;
    Listing *listing;
    Word *words;
    Line *lines;
    Statement *statements;
    ListingBlock *blocks;
} Decoder;

#define ALLOCATE(decoder, Type, count)                                                             \
    ((Type *)arena_allocate((decoder)->arena, (size_t)(count) * sizeof(Type)))

/* Wraps around, as damage may; whoever needs an index checks it. */
static uint32_t unpack_relative(Unpacker *in, uint32_t base) {
    return base + (uint32_t)unpack_signed(in);
}

static bool unpack_word_names(Unpacker *names, Word *word) {
    const uint64_t head = unpack_small(names), length = head >> 1;
    if (length > names->rest.length)
        return false;
    word->original = text_slice(names->rest, 0, length);
    names->rest = text_from(names->rest, length);
    if (head & 1)
        word->symbol = unpack_text(names);
    return true;
}

static bool unpack_word(Decoder *decoder, Numbered *latest, Word *word) {
    Unpacker *code = &decoder->code;
    const uint64_t head = unpack_small(code), manner = head / CLASS_ROOM / FORM_ROOM;
    const WordForm form = head / CLASS_ROOM % FORM_ROOM;
    if (head % CLASS_ROOM >= WORD_CLASS_COUNT || form >= FORM_COUNT ||
        manner / WEIGHT_ROOM >= SHOWN_COUNT)
        return false;
    *word = (Word){.definition = NO_LINE,
                   .word_class = head % CLASS_ROOM,
                   .weight = manner % WEIGHT_ROOM,
                   .shown = manner / WEIGHT_ROOM,
                   .local = form != FORM_PLAIN && form != FORM_COMPARED};
    if (form == FORM_NEW_SORT) {
        latest->sort = unpack_text(code);
        latest->identity = sort_identity(latest->sort);
    }
    if (form_is_numbered(form)) {
        word->number = latest->number = unpack_relative(code, latest->number);
        word->identity = latest->identity;
        word->text = word_numbered_text(decoder->arena, latest->sort, word->number);
    } else {
        word->text = unpack_text(code);
        word->identity = form == FORM_PLAIN ? word_identity(word->text) : unpack_unsigned(code);
        word->number = form == FORM_LOCAL ? (uint32_t)unpack_unsigned(code) : 0;
    }
    return unpack_word_names(&decoder->names, word);
}

static bool unpack_words(Decoder *decoder) {
    const uint32_t count = decoder->listing->word_count = unpack_count(&decoder->code);
    decoder->listing->words = decoder->words = ALLOCATE(decoder, Word, count);
    Numbered latest = {0};
    for (uint32_t i = 0; i < count; i++)
        if (!unpack_word(decoder, &latest, &decoder->words[i]))
            return false;
    return true;
}

static bool unpack_tokens(Decoder *decoder) {
    const uint32_t count = decoder->listing->token_count = unpack_count(&decoder->code);
    Token *tokens = ALLOCATE(decoder, Token, count);
    decoder->listing->tokens = tokens;
    for (uint32_t i = 0, seen = 0; i < count; i++) {
        const uint64_t head = unpack_small(&decoder->code), reference = head >> CODE_SHIFT;
        const uint64_t flags = head & CODE_HAS_FLAGS ? unpack_small(&decoder->code) : 0;
        const uint64_t word = referenced_word(reference, seen);
        seen += reference == 0;
        if (word >= decoder->listing->word_count)
            return false;
        tokens[i] = (Token){.word = word,
                            .spaced = (head & CODE_SPACED) != 0,
                            .defines = (flags & FLAG_DEFINES) != 0,
                            .wraps = (flags & FLAG_WRAPS) != 0,
                            .aside = (flags & FLAG_ASIDE) != 0};
    }
    return true;
}

static void note_definitions(Decoder *decoder, uint32_t line) {
    const Line *found = &decoder->lines[line];
    for (uint32_t i = found->first_token; i < found->first_token + found->token_count; i++) {
        const Token token = decoder->listing->tokens[i];
        Word *word = &decoder->words[token.word];
        if (token.defines && !token.aside && word->local && word->definition == NO_LINE)
            word->definition = line;
    }
}

static bool unpack_lines(Decoder *decoder) {
    Listing *listing = decoder->listing;
    listing->line_count = unpack_count(&decoder->code);
    listing->statement_count = unpack_count(&decoder->code);
    listing->lines = decoder->lines = ALLOCATE(decoder, Line, listing->line_count);
    listing->statements = decoder->statements =
        ALLOCATE(decoder, Statement, listing->statement_count);
    uint32_t token = 0, statement = 0;
    for (uint32_t i = 0; i < listing->line_count; i++) {
        const uint64_t head = unpack_small(&decoder->code), count = unpack_small(&decoder->code);
        const LineKind kind = head % KIND_ROOM;
        const uint64_t shown = head / KIND_ROOM / INDENT_ROOM;
        if (kind > LINE_DEPENDENCY || shown >= SHOWN_COUNT || count > listing->token_count - token)
            return false;
        if (kind == LINE_STATEMENT) {
            if (statement == listing->statement_count)
                return false;
            decoder->statements[statement++] = (Statement){
                .line = i, .block = NO_BLOCK, .traits = (uint32_t)unpack_small(&decoder->code)};
        }
        const bool in_statement = line_kind_is_in_statement(kind);
        decoder->lines[i] = (Line){.first_token = token,
                                   .token_count = (uint32_t)count,
                                   .block = NO_BLOCK,
                                   .statement = in_statement ? statement - 1 : NO_STATEMENT,
                                   .kind = kind,
                                   .shown = (uint8_t)shown,
                                   .indent = head / KIND_ROOM % INDENT_ROOM};
        note_definitions(decoder, i);
        token += (uint32_t)count;
    }
    return statement == listing->statement_count;
}

/* Gives a block its lines and statements; `statement` is the first that no block has yet. */
static void fill_block(Decoder *decoder, BlockId block, StatementId *statement) {
    ListingBlock *found = &decoder->blocks[block];
    const uint32_t end = found->first_line + found->line_count;
    for (uint32_t line = found->first_line; line < end; line++)
        decoder->lines[line].block = block;
    const uint32_t count = decoder->listing->statement_count;
    while (*statement < count && decoder->statements[*statement].line < found->first_line)
        ++*statement;
    found->first_statement = *statement;
    while (*statement < count && decoder->statements[*statement].line < end)
        decoder->statements[(*statement)++].block = block;
    found->statement_count = *statement - found->first_statement;
}

static bool unpack_blocks(Decoder *decoder) {
    Listing *listing = decoder->listing;
    Unpacker *code = &decoder->code;
    listing->block_count = unpack_count(code);
    listing->edge_count = unpack_count(code);
    listing->blocks = decoder->blocks = ALLOCATE(decoder, ListingBlock, listing->block_count);
    BlockId *edges = ALLOCATE(decoder, BlockId, listing->edge_count);
    listing->edges = edges;
    uint32_t line = 0, edge = 0, statement = 0;
    for (BlockId block = 0; block < listing->block_count; block++) {
        const uint64_t gap = unpack_small(code), lines = unpack_small(code);
        const uint64_t edge_count = unpack_small(code);
        if (gap > listing->line_count - line || lines > listing->line_count - line - gap ||
            edge_count > listing->edge_count - edge)
            return false;
        decoder->blocks[block] = (ListingBlock){.name = unpack_text(&decoder->names),
                                                .first_line = line + (uint32_t)gap,
                                                .line_count = (uint32_t)lines,
                                                .first_edge = edge,
                                                .edge_count = (uint32_t)edge_count};
        fill_block(decoder, block, &statement);
        line += (uint32_t)(gap + lines);
        for (uint64_t i = 0; i < edge_count; i++, edge++) {
            edges[edge] = unpack_relative(code, block);
            if (edges[edge] >= listing->block_count)
                return false;
        }
    }
    return edge == listing->edge_count;
}

static void unpack_scopes(Decoder *decoder) {
    const uint32_t count = decoder->listing->scope_count = unpack_count(&decoder->positions);
    Scope *scopes = ALLOCATE(decoder, Scope, count);
    decoder->listing->scopes = scopes;
    for (uint32_t i = 0; i < count; i++) {
        scopes[i].name = unpack_text(&decoder->positions);
        scopes[i].file = unpack_text(&decoder->positions);
        scopes[i].line = (uint32_t)unpack_unsigned(&decoder->anchors);
    }
}

static bool unpack_places(Decoder *decoder) {
    Listing *listing = decoder->listing;
    Unpacker *in = &decoder->positions;
    listing->place_count = unpack_count(in);
    Place *places = ALLOCATE(decoder, Place, listing->place_count);
    listing->places = places;
    for (uint32_t i = 0; i < listing->place_count; i++) {
        const uint64_t head = unpack_small(in), scope = head >> 1;
        if (scope >= listing->scope_count)
            return false;
        places[i].scope = (uint32_t)scope;
        places[i].line = head & 1 ? unpack_relative(in, listing->scopes[scope].line) : 0;
        places[i].column = (uint32_t)unpack_small(in);
        const uint64_t distance = unpack_small(in);
        if (distance > i)
            return false;
        places[i].inlined_at = distance ? i - (uint32_t)distance : NO_PLACE;
    }
    return true;
}

static bool unpack_uses_of_places(Decoder *decoder) {
    const Listing *listing = decoder->listing;
    uint32_t raw_line = listing->raw_line, place = 0;
    for (StatementId i = 0; i < listing->statement_count; i++) {
        const int64_t head = unpack_signed(&decoder->positions), placed = head & 1;
        raw_line += (uint32_t)((head - placed) / 2);
        decoder->statements[i].raw_line = raw_line;
        decoder->statements[i].place = NO_PLACE;
        if (!placed)
            continue;
        place = unpack_relative(&decoder->positions, place);
        if (place >= listing->place_count)
            return false;
        decoder->statements[i].place = place;
    }
    for (BlockId block = 0; block < listing->block_count; block++)
        decoder->blocks[block].loop_place =
            unpack_handle(&decoder->positions, listing->place_count);
    return true;
}

static bool read_whole(const Unpacker *in) { return !in->failed && !in->rest.length; }

static bool unpack_parts(Decoder *decoder) {
    if (!unpack_words(decoder))
        return false;
    if (!unpack_tokens(decoder))
        return false;
    if (!unpack_lines(decoder))
        return false;
    if (!unpack_blocks(decoder))
        return false;
    unpack_scopes(decoder);
    if (!unpack_places(decoder))
        return false;
    if (!unpack_uses_of_places(decoder))
        return false;
    return read_whole(&decoder->code) && read_whole(&decoder->names) &&
           read_whole(&decoder->positions) && read_whole(&decoder->anchors);
}

bool listing_unpack(Arena *arena, const Text parts[LISTING_PART_COUNT], Listing *listing,
                    Error *error) {
    Decoder decoder = {.arena = arena,
                       .code = {parts[LISTING_CODE]},
                       .names = {parts[LISTING_NAMES]},
                       .positions = {parts[LISTING_POSITIONS]},
                       .anchors = {parts[LISTING_ANCHORS]},
                       .listing = listing};
    *listing = (Listing){.raw_line = (uint32_t)unpack_unsigned(&decoder.anchors),
                         .layout = (uint32_t)unpack_unsigned(&decoder.code)};
    if (unpack_parts(&decoder))
        return true;
    *listing = (Listing){0};
    return error_set(error, "a stored listing is damaged");
}
