/* lexer.c: splits a line of Julia's printed code into tokens. */
#include "engine/formats/julia/lexer.h"

#include "engine/base/buffer.h"
#include "engine/formats/common/lexeme.h"

static bool is_one_of(char byte, const char *set) { return byte && strchr(set, byte); }

static bool starts_name(char byte) {
    return byte_is_letter(byte) || byte & 0x80 || is_one_of(byte, "_#@");
}

static bool continues_name(char byte) {
    return starts_name(byte) || byte_is_digit(byte) || byte == '!';
}

static bool is_operator(char byte) { return is_one_of(byte, "+-*/\\^%<>=!&|~?"); }

/* Whether text starts with "<:" or ">:". In "<::T" the colons instead give the type of "<". */
static bool starts_subtype_operator(Text text) {
    if (!is_one_of(field_byte(text, 0), "<>") || field_byte(text, 1) != ':')
        return false;
    return field_byte(text, 2) != ':' || field_byte(text, 3) == ':';
}

/* As in %3. */
static bool starts_value(Text text, size_t at) {
    return field_byte(text, at) == '%' && byte_is_digit(field_byte(text, at + 1));
}

static size_t operator_end(Text text, size_t at) {
    if (starts_subtype_operator(text_from(text, at)))
        return at + strlen("<:");
    while (is_operator(field_byte(text, at)) && !starts_value(text, at))
        at++;
    return at;
}

static size_t word_end(Text text, size_t at) {
    const size_t start = at;
    while (continues_name(field_byte(text, at)))
        at++;
    if (field_byte(text, at) == '"' && text_is_ignoring_case(text_slice(text, start, at), "var"))
        at += quoted_length(text_from(text, at));
    return at;
}

/* What follows the ".:" of a qualified name: an operator, or anything in parentheses. */
static size_t quoted_member_end(Text text, size_t at) {
    if (starts_name(field_byte(text, at)))
        return word_end(text, at);
    if (field_byte(text, at) != '(')
        return operator_end(text, at);
    while (at < text.length) {
        if (text.bytes[at] == ')')
            return at + 1;
        at += text.bytes[at] == '"' ? quoted_length(text_from(text, at)) : 1;
    }
    return at;
}

static size_t name_length(Text text) {
    size_t at = word_end(text, text.bytes[0] == '%');
    while (field_byte(text, at) == '.' && starts_name(field_byte(text, at + 1)))
        at = word_end(text, at + 1);
    if (text_starts_with(text_from(text, at), ".:"))
        return quoted_member_end(text, at + 2);
    return at;
}

static bool continues_number(Text text, size_t at) {
    const char byte = field_byte(text, at);
    if (byte_is_digit(byte) || byte_is_letter(byte))
        return true;
    /* A point, or the sign of an exponent as in 1.0f-3, needs a digit after it. */
    if (!byte_is_digit(field_byte(text, at + 1)))
        return false;
    return byte == '.' || (byte == '-' && is_one_of(text.bytes[at - 1], "ef"));
}

static size_t number_length(Text text) {
    size_t at = 1;
    while (continues_number(text, at))
        at++;
    return at;
}

/* The length of a character's literal; 0 where the quote is the adjoint operator. */
static size_t character_length(Text text) {
    enum { LONGEST = sizeof "'\\U0010ffff'" };
    if (field_byte(text, 1) == '\\') {
        const size_t end = text_find(text_slice(text, 3, LONGEST), "'");
        return end == TEXT_NOT_FOUND ? 0 : end + 4;
    }
    const size_t length = text_character_length(text_from(text, 1));
    if (!length || field_byte(text, length + 1) != '\'')
        return 0;
    return length + 2;
}

static size_t position_length(Text text) {
    const size_t end = text_find(text, " =#");
    return end == TEXT_NOT_FOUND ? text.length : end + strlen(" =#");
}

static JuliaToken token_of(Text text, JuliaTokenKind kind, size_t length) {
    return (JuliaToken){.text = text_slice(text, 0, length), .kind = kind};
}

/* `attached` tells that an operand ends just before text, as in 1:n. */
static JuliaToken first_token(Text text, bool attached) {
    const char first = text.bytes[0], second = field_byte(text, 1);
    if (text_starts_with(text, "#= "))
        return token_of(text, JULIA_TOKEN_POSITION, position_length(text));
    if (starts_name(first) || (first == '%' && byte_is_letter(second)))
        return token_of(text, JULIA_TOKEN_NAME, name_length(text));
    if (starts_value(text, 0))
        return token_of(text, JULIA_TOKEN_VALUE, digits_end(text, 1));
    if (byte_is_digit(first) || (first == '-' && byte_is_digit(second) && !attached))
        return token_of(text, JULIA_TOKEN_NUMBER, number_length(text));
    if (first == '"')
        return token_of(text, JULIA_TOKEN_STRING, quoted_length(text));
    if (first == '\'' && !attached) {
        const size_t length = character_length(text);
        if (length)
            return token_of(text, JULIA_TOKEN_STRING, length);
    }
    if (text_starts_with(text, "::"))
        return token_of(text, JULIA_TOKEN_MARK, 2);
    if (first == ':' && starts_name(second) && !attached)
        return token_of(text, JULIA_TOKEN_QUOTED, word_end(text, 1));
    if (is_operator(first))
        return token_of(text, JULIA_TOKEN_OPERATOR, operator_end(text, 0));
    return token_of(text, JULIA_TOKEN_MARK, 1);
}

static bool is_operand(JuliaTokenKind kind) {
    return kind != JULIA_TOKEN_MARK && kind != JULIA_TOKEN_OPERATOR;
}

void julia_lex(Arena *arena, Text text, JuliaTokens *tokens) {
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
        if (closes && depth)
            depth--;
        token.depth = depth;
        token.spaced = spaced;
        if (is_one_of(text.bytes[0], "([{"))
            depth++;
        VECTOR_PUSH(arena, tokens, token);
        after_operand = closes || is_operand(token.kind);
        spaced = false;
        text = text_from(text, token.text.length);
    }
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
    return LESSER(index, tokens->count);
}

Text julia_unqualified(Text name) {
    for (size_t at = 0; continues_name(field_byte(name, at)) || field_byte(name, at) == '.';) {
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
        at = digits_end(name, at);
        copied = at;
    }
    if (!copied)
        return name;
    buffer_add_text(&out, text_from(name, copied));
    return buffer_finish(&out, arena);
}
