/* pieces.h: a part of a result, cut so finely that what varies with the address layout can be set
 * aside, and what stands beside it still be compared.
 *
 * A *piece* has a key, which says which piece it is, and a value. A piece that a list lacks has the
 * value 0. In the text "at 0x4d9e: 7\n", the pieces are "at", " ", "0x4d9e", ": ", "7" and "\n". */
#pragma once

#include "engine/base/vector.h"

typedef struct {
    uint64_t key, value;
    size_t at; /* the byte at which it starts */
} ResultPiece;

typedef VECTOR(ResultPiece) PieceList; /* in order of key */

typedef enum {
    PIECES_WORDS,  /* the length, and each eight bytes; a value has the bits of those */
    PIECES_TOKENS, /* each word of a text and each gap between two, by its line and its position */
    PIECES_TALLY,  /* those, and how often each word and line occurs, wherever it stands */
    PIECES_WHOLE,  /* just one */
} PieceCut;

PieceList pieces_cut(Arena *arena, PieceCut cut, Text bytes);
const ResultPiece *pieces_find(const PieceList *pieces, uint64_t key); /* or NULL */
uint64_t pieces_value(const PieceList *pieces, uint64_t key);
/* The pieces of `own` that `other` lacks or has with another value. One that only `other` has is
 * among them, with the value 0. */
PieceList pieces_unlike(Arena *arena, const PieceList *own, const PieceList *other);
/* From 0, for a key of PIECES_TOKENS. */
uint32_t piece_line(uint64_t key);
