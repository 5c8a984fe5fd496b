/* lexer.h: the tokens of Julia's printed code. Constants are printed by their own `show` methods,
 * so any text must give tokens. */
#pragma once

#include "engine/base/vector.h"

typedef enum {
    JULIA_TOKEN_MARK,     /* a bracket, a comma, "::" */
    JULIA_TOKEN_OPERATOR, /* in ASCII; the others are names */
    JULIA_TOKEN_NAME,     /* with its modules: x@_4, #3, Main.:+, var"#1#2", %new */
    JULIA_TOKEN_QUOTED,   /* :name */
    JULIA_TOKEN_VALUE,    /* %3 */
    JULIA_TOKEN_NUMBER,
    JULIA_TOKEN_STRING,   /* or a character */
    JULIA_TOKEN_POSITION, /* #= file:line =# */
} JuliaTokenKind;

typedef struct {
    Text text;
    uint32_t depth; /* of brackets around it; a bracket is outside itself */
    uint8_t kind;   /* JuliaTokenKind */
    bool spaced;
} JuliaToken;

typedef VECTOR(JuliaToken) JuliaTokens;

/* Appends the tokens of text. */
void julia_lex(Arena *arena, Text text, JuliaTokens *tokens);

/* False beyond the last token. */
static inline bool julia_token_is(const JuliaTokens *tokens, uint32_t index, const char *text) {
    return index < tokens->count && text_is(tokens->items[index].text, text);
}

/* False beyond the last token. */
static inline bool julia_token_has_kind(const JuliaTokens *tokens, uint32_t index,
                                        JuliaTokenKind kind) {
    return index < tokens->count && tokens->items[index].kind == kind;
}

/* The text of tokens first .. end - 1. */
Text julia_tokens_text(const JuliaTokens *tokens, uint32_t first, uint32_t end);
/* The bracket that closes the one at `open`, or the count of tokens. */
uint32_t julia_closing(const JuliaTokens *tokens, uint32_t open);
/* "Base.Math.sin" gives "sin", and "Main.:+" gives "+". */
Text julia_unqualified(Text name);
/* The name with `number` in place of each counter of a gensym or closure, such as the 277 of
 * once#277, or the 1 and 2 of var"#1#2". */
Text julia_with_counters(Arena *arena, Text name, Text number);
