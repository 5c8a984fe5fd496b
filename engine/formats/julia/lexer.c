/* lexer.c: splits a line of Julia's printed code into tokens. */
#include "engine/formats/julia/lexer.h"

#include "engine/base/buffer.h"
#include "engine/formats/common/lexeme.h"

static char byte_at(Text text, size_t at) { return at < text.length ? text.bytes[at] : (char)0; }

static bool is_one_of(char byte, const char *set) { return byte && strchr(set, byte); }

static bool starts_name(char byte) {
    return byte_is_letter(byte) || byte & 0x80 || is_one_of(byte, "_#@");
}

static bool continues_name(char byte) {
    return starts_name(byte) || byte_is_digit(byte) || byte == '!';
}

static bool is_operator(char byte) { return is_one_of(byte, "+-*/\\^%<>=!&|~?"); }

static size_t operator_end(Text text, size_t at) {
    const size_t start = at;
    while (is_operator(byte_at(text, at)) &&
           !(text.bytes[at] == '%' && byte_is_digit(byte_at(text, at + 1))))
        at++;
    const bool subtype = at == start + 1 && is_one_of(text.bytes[start], "<>") &&
                         byte_at(text, at) == ':' &&
                         (byte_at(text, at + 1) != ':' || byte_at(text, at + 2) == ':');
    return at + subtype;
}

static size_t word_end(Text text, size_t at) {
    const size_t start = at;
    while (continues_name(byte_at(text, at)))
        at++;
    if (byte_at(text, at) == '"' && text_is_ignoring_case(text_slice(text, start, at), "var"))
        at += quoted_length(text_from(text, at));
    return at;
}

/* What follows the ".:" of a qualified name: an operator, or anything in parentheses. */
static size_t quoted_member_end(Text text, size_t at) {
    if (byte_at(text, at) != '(')
        return starts_name(byte_at(text, at)) ? word_end(text, at) : operator_end(text, at);
    while (at < text.length && text.bytes[at] != ')')
        at += text.bytes[at] == '"' ? quoted_length(text_from(text, at)) : 1;
    return at + (at < text.length);
}

static size_t name_length(Text text) {
    size_t at = word_end(text, text.bytes[0] == '%');
    while (byte_at(text, at) == '.' && starts_name(byte_at(text, at + 1)))
        at = word_end(text, at + 1);
    return text_starts_with(text_from(text, at), ".:") ? quoted_member_end(text, at + 2) : at;
}

static size_t number_length(Text text) {
    size_t at = 1;
    for (char byte; (byte = byte_at(text, at)); at++) {
        const bool exponent_sign = byte == '-' && is_one_of(text.bytes[at - 1], "ef");
        if (!byte_is_digit(byte) && !byte_is_letter(byte) &&
            !((byte == '.' || exponent_sign) && byte_is_digit(byte_at(text, at + 1))))
            break;
    }
    return at;
}

/* 0 where the quote is the adjoint operator. */
static size_t character_length(Text text) {
    enum { LONGEST = sizeof "'\\U0010ffff'" };
    if (byte_at(text, 1) != '\\') {
        const size_t length = text_character_length(text_from(text, 1));
        return length && byte_at(text, length + 1) == '\'' ? length + 2 : 0;
    }
    const size_t end = text_find(text_slice(text, 3, LONGEST), "'");
    return end == TEXT_NOT_FOUND ? 0 : end + 4;
}

static size_t position_length(Text text) {
    const size_t end = text_find(text, " =#");
    return end == TEXT_NOT_FOUND ? text.length : end + strlen(" =#");
}

static JuliaToken token_of(Text text, JuliaTokenKind kind, size_t length) {
    return (JuliaToken){text_slice(text, 0, length), .kind = kind};
}

/* `attached` tells that an operand ends just before text, as in 1:n. */
static JuliaToken first_token(Text text, bool attached) {
    const char first = text.bytes[0], second = byte_at(text, 1);
    size_t length = 1;
    if (text_starts_with(text, "#= "))
        return token_of(text, JULIA_TOKEN_POSITION, position_length(text));
    if (starts_name(first) || (first == '%' && byte_is_letter(second)))
        return token_of(text, JULIA_TOKEN_NAME, name_length(text));
    if (first == '%' && byte_is_digit(second)) {
        while (byte_is_digit(byte_at(text, length)))
            length++;
        return token_of(text, JULIA_TOKEN_VALUE, length);
    }
    if (byte_is_digit(first) || (first == '-' && byte_is_digit(second) && !attached))
        return token_of(text, JULIA_TOKEN_NUMBER, number_length(text));
    if (first == '"')
        return token_of(text, JULIA_TOKEN_STRING, quoted_length(text));
    if (first == '\'' && !attached && (length = character_length(text)))
        return token_of(text, JULIA_TOKEN_STRING, length);
    if (first == ':' && second == ':')
        return token_of(text, JULIA_TOKEN_MARK, 2);
    if (first == ':' && starts_name(second) && !attached)
        return token_of(text, JULIA_TOKEN_QUOTED, word_end(text, 1));
    if (is_operator(first))
        return token_of(text, JULIA_TOKEN_OPERATOR, operator_end(text, 0));
    return token_of(text, JULIA_TOKEN_MARK, 1);
}

bool julia_lex(Arena *arena, Text text, JuliaTokens *tokens) {
    uint32_t depth = 0;
    bool spaced = false, after_operand = false;
    while (text.length) {
        if (byte_is_space(text.bytes[0])) {
            spaced = true;
            text = text_from(text, 1);
            continue;
        }
        JuliaToken token = first_token(text, after_operand && !spaced);
        const bool closes = is_one_of(text.bytes[0], ")]}");
        depth -= closes && depth;
        token.depth = depth;
        token.spaced = spaced;
        depth += is_one_of(text.bytes[0], "([{");
        if (!VECTOR_PUSH(arena, tokens, token))
            return false;
        after_operand = closes || token.kind > JULIA_TOKEN_OPERATOR;
        spaced = false;
        text = text_from(text, token.text.length);
    }
    return true;
}

Text julia_tokens_text(const JuliaTokens *tokens, uint32_t first, uint32_t end) {
    if (first >= end || end > tokens->count)
        return TEXT("");
    const Text start = tokens->items[first].text, last = tokens->items[end - 1].text;
    return (Text){start.bytes, (size_t)(last.bytes - start.bytes) + last.length};
}

uint32_t julia_closing(const JuliaTokens *tokens, uint32_t open) {
    uint32_t index = open + 1;
    while (index < tokens->count && tokens->items[index].depth > tokens->items[open].depth)
        index++;
    return index < tokens->count ? index : tokens->count;
}

Text julia_unqualified(Text name) {
    for (size_t at = 0; continues_name(byte_at(name, at)) || byte_at(name, at) == '.';) {
        if (name.bytes[at++] == '.') {
            name = text_from(name, at);
            at = 0;
        }
    }
    if (text_starts_with(name, ":(") && text_ends_with(name, ")"))
        return text_slice(name, 2, name.length - 1);
    text_skip(&name, ":");
    return name;
}

Text julia_with_counters(Arena *arena, Text name, Text number) {
    SCOPED(buffer_release) Buffer out = {0};
    size_t copied = 0;
    for (size_t at = 1; at < name.length; at++) {
        if (name.bytes[at - 1] != '#' || !byte_is_digit(name.bytes[at]))
            continue;
        buffer_add_text(&out, text_slice(name, copied, at));
        buffer_add_text(&out, number);
        while (byte_is_digit(byte_at(name, at)))
            at++;
        copied = at;
    }
    if (!copied)
        return name;
    buffer_add_text(&out, text_from(name, copied));
    const Text made = buffer_finish(&out, arena);
    arena->failed |= !made.bytes;
    return made;
}
