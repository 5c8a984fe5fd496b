/* listing.h: one function or global as lines of classified tokens. Hashing, diffing, printing,
 * highlighting and graph drawing work on listings, and so know no format.
 *
 * A *word* is an entry of the listing's dictionary, and a *token* is one use of a word on a line.
 * A *local* word, such as a value or a label, has a name that means nothing outside the function.
 * Local words are numbered in the order of their definitions, each *sort* ("%", "%rd", ".L") by
 * itself, and are compared by that number. Every word has a *weight*: how much it matters if the
 * word differs. A *statement* is one instruction, and its *place* is its position in the source.
 *
 *     %sum = add nsw i32 %a, 1 ; carry     %sum and %a are local, so renaming them changes nothing
 *                                          add, i32 and 1 have WEIGHT_CODE: the status `changed`
 *                                          nsw has WEIGHT_FACT: the status `facts`
 *                                          the comment has WEIGHT_NONE: the status `same`
 *
 * The invariant: a listing's hashes depend only on its words' identities, numbers and weights, and
 * on the order of its tokens, statements and edges. Spelling, layout and places never count.
 *
 * A reader makes a listing with builder.h. It is then read-only and lives in one arena; it may
 * borrow from the text or the blobs that it was made from. */
#pragma once

#include "engine/model/summary.h"

#define NO_LINE UINT32_MAX
#define NO_PLACE UINT32_MAX

/* Stored blobs hold the numbers of all these enumerations, so new members go at the end. */
typedef enum {
    WORD_PUNCTUATION,
    WORD_OPCODE,
    WORD_KEYWORD,
    WORD_TYPE,
    WORD_VALUE,
    WORD_REGISTER, /* a physical one, whose name is part of the code */
    WORD_LABEL,
    WORD_SYMBOL,
    WORD_LITERAL,
    WORD_STRING,
    WORD_COMMENT,
    WORD_OPAQUE, /* syntax that the reader does not know */
    WORD_CLASS_COUNT
} WordClass;

/* The mildest status that a difference in this word can give. */
typedef enum {
    WEIGHT_CODE,     /* changed */
    WEIGHT_FACT,     /* facts: nsw, alignment, nounwind, and the commas that come with them */
    WEIGHT_POSITION, /* moved: an assertion's line or path */
    WEIGHT_NONE,     /* same: comments */
} Weight;

/* Of two weights, the one whose differences matter less, and the one whose matter more. */
static inline Weight weight_lower(Weight left, Weight right) { return left > right ? left : right; }
static inline Weight weight_higher(Weight left, Weight right) {
    return left < right ? left : right;
}

/* The cleanup option that lets a word or a line be printed. It never affects a hash. */
typedef enum {
    SHOWN_ALWAYS,
    SHOWN_DBINFO,
    SHOWN_LOOP_COMMENTS,
    SHOWN_BLOCK_COMMENTS,
    SHOWN_DEMOTING_COMMENTS,
    SHOWN_MISC_COMMENTS,
    SHOWN_METADATA,
    SHOWN_KERNEL_METADATA,
    SHOWN_LLVMCALL_EXPANDED, /* inline LLVM IR as lines of its own */
    SHOWN_LLVMCALL_ESCAPED,  /* the same as one string, when expand_llvmcall is off */
    SHOWN_COUNT
} Shown;

/* An entry of the listing's dictionary; all tokens that name one value share one word. */
typedef struct {
    Text text;     /* cleaned: canonical numbers, no hashes or counters */
    Text original; /* as the file spells it, where that differs; else empty */
    Text symbol;   /* for WORD_SYMBOL, the raw symbol to link to; else empty */
    /* What is compared. A local word (a value, a label, a private constant, a named type) is
     * compared by its number instead, and its identity tells only its sort, such as "%rd". */
    uint64_t identity;
    uint32_t number;     /* for a local word, its canonical number among its sort */
    uint32_t definition; /* the line that first defines a local word, or NO_LINE */
    uint8_t word_class;  /* WordClass */
    uint8_t weight;      /* Weight */
    uint8_t shown;       /* Shown */
    bool local;
} Word;

typedef struct {
    uint32_t word : 28;
    uint32_t spaced : 1;  /* a blank precedes it */
    uint32_t defines : 1; /* it defines its local word */
    uint32_t wraps : 1;   /* it may start a new printed line, as a PTX call's argument does */
    uint32_t aside : 1;   /* part of a comment: never compared, and shown as the token before is */
} Token;

typedef enum {
    LINE_HEADER,     /* the signature, and what else stands outside the blocks */
    LINE_LABEL,      /* opens a block */
    LINE_STATEMENT,  /* the first line of a statement */
    LINE_CONTINUED,  /* a further line of it: a switch's case, inline LLVM IR */
    LINE_DIRECTIVE,  /* or a comment: within a block, but no statement */
    LINE_DEPENDENCY, /* after the body: a type or private constant that the function uses */
} LineKind;

typedef struct {
    uint32_t first_token, token_count;
    BlockId block;         /* or NO_BLOCK */
    StatementId statement; /* or NO_STATEMENT */
    uint8_t kind;          /* LineKind */
    uint8_t shown;         /* Shown */
    uint8_t indent;        /* columns */
} Line;

static inline bool line_kind_is_in_statement(LineKind kind) {
    return kind == LINE_STATEMENT || kind == LINE_CONTINUED;
}

/* What a statement does, for metrics and rules that know no format. */
enum {
    TRAIT_CALL = 1 << 0, /* of a function, not of an intrinsic */
    TRAIT_LOAD = 1 << 1,
    TRAIT_STORE = 1 << 2,
    TRAIT_VECTOR = 1 << 3,
    TRAIT_BRANCH = 1 << 4,
    TRAIT_RETURN = 1 << 5,
    TRAIT_PHI = 1 << 6,
    TRAIT_BARRIER = 1 << 7,
    TRAIT_SPILL = 1 << 8,
    TRAIT_DISPATCH = 1 << 9,         /* a call whose method is chosen at run time */
    TRAIT_BOX = 1 << 10,             /* makes a box for a captured variable */
    TRAIT_VECTORIZER_MARK = 1 << 11, /* the latch of a loop that the loop vectorizer made */
    TRAIT_STAYS_ROLLED = 1 << 12,    /* the latch of a loop that is not to be unrolled */
};

typedef struct {
    uint32_t line;
    BlockId block;
    uint32_t place;    /* or NO_PLACE */
    uint32_t raw_line; /* in the compiler's output */
    uint32_t traits;
} Statement;

typedef struct {
    Text name; /* as `analyze` and trace lines give it */
    uint32_t first_line, line_count;
    StatementId first_statement;
    uint32_t statement_count;
    uint32_t first_edge, edge_count; /* into the listing's edges */
    uint32_t loop_place; /* on a loop's latch, where the source loop starts; or NO_PLACE */
} ListingBlock;

/* A source function. Scope 0, if there is any, is the listing's own; the rest were inlined. */
typedef struct {
    Text name, file;
    uint32_t line; /* places are stored relative to it, so an added comment changes only this */
} Scope;

typedef struct {
    uint32_t scope;
    uint32_t line, column; /* 0 if unknown */
    uint32_t inlined_at;   /* the place of the call, an earlier one; or NO_PLACE */
} Place;

typedef struct {
    const Word *words;
    const Token *tokens;
    const Line *lines;
    const Statement *statements;
    const ListingBlock *blocks; /* none for a global */
    const BlockId *edges;
    const Scope *scopes;
    const Place *places;
    uint32_t word_count, token_count, line_count, statement_count, block_count, edge_count,
        scope_count, place_count;
    uint32_t raw_line; /* of its first line */
    uint32_t layout;   /* the LAYOUT_ flags of print.h that suit its format */
} Listing;

static inline BlockSpan listing_successors(const Listing *listing, BlockId block) {
    const ListingBlock *found = &listing->blocks[block];
    return (BlockSpan){listing->edges + found->first_edge, found->edge_count};
}

static inline Weight token_weight(const Listing *listing, Token token) {
    return token.aside ? WEIGHT_NONE : (Weight)listing->words[token.word].weight;
}

/* Equal for words that compare equal, in one listing or in two. */
static inline uint64_t word_hash(const Word *word) {
    return word->identity + (word->local ? (word->number + UINT64_C(1)) * 0x9e3779b97f4a7c15u : 0);
}

/* Line breaks and blanks are not hashed; the order of tokens, statements and edges is. */
void listing_hash(const Listing *listing, CodeHashes *hashes);
/* Sets the metrics that follow from traits: instructions, blocks, calls, loads, stores and
 * vector operations. */
void listing_measure(const Listing *listing, Metrics *metrics);
/* How many statements have any of these traits. */
uint32_t listing_count_trait(const Listing *listing, uint32_t trait);
/* The raw symbol that a statement calls directly; empty if it is no such call. */
Text listing_callee(const Listing *listing, StatementId statement);
