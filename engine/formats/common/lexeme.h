/* lexeme.h: the words of one line of assembly-like text. */
#pragma once

#include "engine/base/vector.h"
#include "engine/formats/common/fields.h"
#include "engine/listing/builder.h"

/* The lexer tells the first four apart; a reader refines names into the rest. */
typedef enum {
    ROLE_MARK,
    ROLE_NUMBER,
    ROLE_STRING,
    ROLE_NAME,
    ROLE_OPCODE,
    ROLE_KEYWORD,
    ROLE_TYPE,
    ROLE_REGISTER,
    ROLE_VALUE, /* virtual, so its final digits are only a number */
    ROLE_LABEL,
    ROLE_SYMBOL,
} Role;

typedef struct {
    Text text;
    uint32_t referent; /* which label or symbol it names */
    uint8_t role;      /* Role */
    uint8_t weight;    /* Weight */
    uint8_t flags;     /* the TOKEN_ flags of builder.h */
} Lexeme;

typedef VECTOR(Lexeme) LexemeVector;

/* Names hold letters, digits, "_", "." and "$", and may start with "%". */
enum {
    LEX_DOLLAR_NAMES = 1 << 0, /* "$" starts a name, and not an immediate */
    LEX_PTX = 1 << 1,          /* "::" joins a name, and "." ends a register's */
    LEX_DASHED_NAMES = 1 << 2, /* "-" joins a name, as in MachineIR's implicit-def */
};

/* Appends the lexemes of text, which holds no comment. */
void lexemes_add(Arena *arena, Text text, unsigned rules, LexemeVector *lexemes);

WordClass role_word_class(Role role);
/* Adds a token whose word is only its text: no local, and no symbol to link to. */
void lexeme_list_text(ListingBuilder *builder, WordClass word_class, Weight weight, Text text,
                      unsigned flags);

static inline bool lexeme_is_mark(const Lexeme *lexeme, char mark) {
    return lexeme->role == ROLE_MARK && lexeme->text.bytes[0] == mark;
}

/* The depth of brackets after a lexeme. A closing bracket too many is passed over. */
static inline unsigned lexeme_depth_after(const Lexeme *lexeme, unsigned depth, char opening,
                                          char closing) {
    if (lexeme_is_mark(lexeme, opening))
        return depth + 1;
    if (depth && lexeme_is_mark(lexeme, closing))
        return depth - 1;
    return depth;
}
