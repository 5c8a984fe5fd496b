/* pieces.c: every list starts with the key 0, so that an empty part differs from an absent one. */
#include "engine/run/cases/pieces.h"

#include "engine/base/digest.h"

/* Set in the key of a count, so that counts come after all other pieces. */
#define COUNT_KEY (UINT64_C(1) << 63)

static void cut_words(Arena *arena, Text bytes, PieceList *pieces) {
    VECTOR_RESERVE(arena, pieces, bytes.length / sizeof(uint64_t) + 2);
    VECTOR_PUSH(arena, pieces, (ResultPiece){.value = bytes.length + 1, .at = bytes.length});
    for (size_t at = 0; at < bytes.length; at += sizeof(uint64_t)) {
        ResultPiece piece = {.key = at + 1, .at = at};
        memcpy(&piece.value, bytes.bytes + at, LESSER(bytes.length - at, sizeof piece.value));
        VECTOR_PUSH(arena, pieces, piece);
    }
}

static bool is_in_word(char byte) { return byte_is_digit(byte) || byte_is_letter(byte); }

static size_t token_end(Text text, size_t start) {
    if (text.bytes[start] == '\n')
        return start + 1;
    size_t end = start;
    while (end < text.length && text.bytes[end] != '\n' &&
           is_in_word(text.bytes[end]) == is_in_word(text.bytes[start]))
        end++;
    return end;
}

static void cut_tokens(Arena *arena, Text text, PieceList *pieces) {
    uint64_t line = 0, position = 0;
    VECTOR_PUSH(arena, pieces, (ResultPiece){.value = 1});
    for (size_t at = 0; at < text.length;) {
        const Text token = text_slice(text, at, token_end(text, at));
        position++;
        VECTOR_PUSH(arena, pieces, (ResultPiece){line << 32 | position, hash_of(token, 0) | 1, at});
        at += token.length;
        if (token.bytes[0] == '\n') {
            line++;
            position = 0;
        }
    }
}

static int compare_pieces(const void *left_piece, const void *right_piece) {
    const ResultPiece *left = left_piece, *right = right_piece;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return (left->at > right->at) - (left->at < right->at);
}

/* Lines that come in the order of their addresses stand nowhere in particular, but can be counted.
 */
static void add_counts(Arena *arena, Text text, PieceList *pieces) {
    const uint32_t first = pieces->count;
    for (uint32_t i = 1; i < first; i++) {
        const ResultPiece token = pieces->items[i];
        if (is_in_word(text.bytes[token.at]))
            VECTOR_PUSH(arena, pieces, (ResultPiece){token.value | COUNT_KEY, 1, token.at});
    }
    size_t at = 0;
    for (Text rest = text, line; text_split(&rest, '\n', &line); at += line.length + 1)
        VECTOR_PUSH(arena, pieces, (ResultPiece){hash_of(line, 1) | COUNT_KEY, 1, at});
    array_sort(pieces->items + first, pieces->count - first, sizeof(ResultPiece), compare_pieces);

    uint32_t kept = first;
    for (uint32_t i = first; i < pieces->count; i++) {
        if (pieces->items[kept - 1].key == pieces->items[i].key)
            pieces->items[kept - 1].value++;
        else
            pieces->items[kept++] = pieces->items[i];
    }
    pieces->count = kept;
}

PieceList pieces_cut(Arena *arena, PieceCut cut, Text bytes) {
    PieceList pieces = {0};
    if (cut == PIECES_WHOLE)
        VECTOR_PUSH(arena, &pieces, (ResultPiece){.value = hash_of(bytes, 0) | 1});
    else if (cut == PIECES_WORDS)
        cut_words(arena, bytes, &pieces);
    else
        cut_tokens(arena, bytes, &pieces);
    if (cut == PIECES_TALLY)
        add_counts(arena, bytes, &pieces);
    return pieces;
}

const ResultPiece *pieces_find(const PieceList *pieces, uint64_t key) {
    uint32_t low = 0, high = pieces->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (pieces->items[middle].key == key)
            return &pieces->items[middle];
        if (pieces->items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

uint64_t pieces_value(const PieceList *pieces, uint64_t key) {
    const ResultPiece *piece = pieces_find(pieces, key);
    return piece ? piece->value : 0;
}

PieceList pieces_unlike(Arena *arena, const PieceList *own, const PieceList *other) {
    PieceList unlike = {0};
    uint32_t i = 0, j = 0;
    while (i < own->count || j < other->count) {
        const uint64_t own_key = i < own->count ? own->items[i].key : UINT64_MAX;
        const uint64_t other_key = j < other->count ? other->items[j].key : UINT64_MAX;
        const ResultPiece *theirs =
            j < other->count && other_key <= own_key ? &other->items[j++] : NULL;
        ResultPiece piece = {.key = other_key, .at = theirs ? theirs->at : 0};
        if (i < own->count && own_key <= other_key)
            piece = own->items[i++];
        if (piece.value != (theirs ? theirs->value : 0))
            VECTOR_PUSH(arena, &unlike, piece);
    }
    return unlike;
}

uint32_t piece_line(uint64_t key) { return (uint32_t)(key >> 32); }
