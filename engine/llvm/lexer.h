/* lexer.h: the tokens of LLVM IR. A lexer is a plain value, so looking ahead is a copy. */
#pragma once

#include "engine/base/text.h"

/* Punctuation is its own character. */
typedef enum {
    LEXEME_END = 0,
    LEXEME_WORD = 256,
    LEXEME_LABEL,         /* name:  "name":  12: */
    LEXEME_LOCAL,         /* %name */
    LEXEME_GLOBAL,        /* @name */
    LEXEME_COMDAT,        /* $name */
    LEXEME_METADATA,      /* !name  !12; before a brace or a string, "!" is punctuation */
    LEXEME_ATTRIBUTE_SET, /* #12 */
    LEXEME_RECORD,        /* #dbg_value */
    LEXEME_INTEGER,
    LEXEME_NUMBER, /* any other */
    LEXEME_STRING,
    LEXEME_BYTES,    /* c"..." */
    LEXEME_UNCLOSED, /* a string or comment that does not end */
} LexemeKind;

typedef struct {
    int kind; /* a LexemeKind or a character */
    uint32_t start, end;
    uint32_t line;
    bool opens_line; /* no other token precedes it on its line */
    bool spaced;     /* something separates it from the token before */
} LlvmToken;

typedef struct {
    const char *text; /* ends with a zero byte */
    uint32_t at, line;
} LlvmLexer;

LlvmToken llvm_lex(LlvmLexer *lexer);
/* Moves past the bracket that closes one just taken. False if the text ends first. */
bool llvm_lex_past_bracket(LlvmLexer *lexer);
bool llvm_is_name_byte(char byte);

/* The next token; or, if a parenthesis comes next, the one after all that it encloses. */
LlvmToken llvm_peek_past_parentheses(LlvmLexer lexer);

/* The first token at or after offset. */
static inline LlvmToken llvm_token_at(const char *text, uint32_t offset) {
    return llvm_lex(&(LlvmLexer){.text = text, .at = offset});
}

/* Angle brackets do not count. */
static inline bool llvm_opens_bracket(int kind) {
    return kind == '(' || kind == '[' || kind == '{';
}
static inline bool llvm_closes_bracket(int kind) {
    return kind == ')' || kind == ']' || kind == '}';
}

static inline Text llvm_lexeme_text(const char *text, LlvmToken lexeme) {
    return (Text){text + lexeme.start, lexeme.end - lexeme.start};
}

/* Whether it is an integer, which may be written as "u0x10". */
bool llvm_lexeme_is_integer(const char *text, LlvmToken lexeme);
/* False if it is no such integer, is negative or does not fit. */
bool llvm_lexeme_to_unsigned(const char *text, LlvmToken lexeme, uint64_t *number);

/* Without sigil, colon and quotes; escapes stay. */
Text llvm_lexeme_content(const char *text, LlvmToken lexeme);
/* Whether a name is a number, which a quoted one never is. */
bool llvm_lexeme_is_numbered(const char *text, LlvmToken lexeme);
