/* lexeme.c: the lexer that the assembly-like formats share. */
#include "engine/formats/common/lexeme.h"

static inline bool continues_name(char byte) {
    return byte_is_letter(byte) || byte_is_digit(byte) || byte == '_' || byte == '.' ||
           byte == '$' || byte & 0x80;
}

static size_t name_length(Text text, unsigned rules) {
    const bool stops_at_dot = rules & LEX_PTX && text.bytes[0] == '%';
    size_t end = 1;
    while (end < text.length) {
        const char byte = text.bytes[end];
        if (stops_at_dot && byte == '.')
            break;
        if (continues_name(byte) || (byte == '-' && rules & LEX_DASHED_NAMES))
            end++;
        else if (rules & LEX_PTX && text_starts_with(text_from(text, end), "::"))
            end += 2;
        else
            break;
    }
    return end;
}

static size_t number_length(Text text) {
    const char exponent = text_starts_with(text, "0x") ? 'p' : 'e';
    size_t end = 1;
    for (; end < text.length; end++) {
        const char byte = text.bytes[end];
        if (continues_name(byte))
            continue;
        /* A sign belongs to the number only in its exponent, as in 1e-5 or 0x1P+3. */
        const bool is_sign = byte == '-' || byte == '+';
        if (!is_sign || (text.bytes[end - 1] | 32) != exponent)
            break;
    }
    return end;
}

static bool starts_name(Text text, unsigned rules) {
    const char byte = text.bytes[0];
    if (byte == '$' && !(rules & LEX_DOLLAR_NAMES))
        return false;
    if (byte == '%' || byte == '$')
        return continues_name(field_byte(text, 1));
    return continues_name(byte);
}

static Lexeme first_lexeme(Text text, unsigned rules) {
    Lexeme lexeme = {.text = {text.bytes, 1}, .role = ROLE_MARK};
    if (text.bytes[0] == '"') {
        lexeme.role = ROLE_STRING;
        lexeme.text.length = quoted_length(text);
    } else if (byte_is_digit(text.bytes[0])) {
        lexeme.role = ROLE_NUMBER;
        lexeme.text.length = number_length(text);
    } else if (starts_name(text, rules)) {
        lexeme.role = ROLE_NAME;
        lexeme.text.length = name_length(text, rules);
    }
    return lexeme;
}

void lexemes_add(Arena *arena, Text text, unsigned rules, LexemeVector *lexemes) {
    unsigned flags = 0;
    for (size_t i = 0; i < text.length;) {
        if (byte_is_space(text.bytes[i])) {
            flags = TOKEN_SPACED;
            i++;
            continue;
        }
        Lexeme lexeme = first_lexeme(text_from(text, i), rules);
        lexeme.flags = flags;
        VECTOR_PUSH(arena, lexemes, lexeme);
        i += lexeme.text.length;
        flags = 0;
    }
}

WordClass role_word_class(Role role) {
    static const WordClass classes[] = {
        [ROLE_MARK] = WORD_PUNCTUATION, [ROLE_NUMBER] = WORD_LITERAL,
        [ROLE_STRING] = WORD_STRING,    [ROLE_NAME] = WORD_SYMBOL,
        [ROLE_OPCODE] = WORD_OPCODE,    [ROLE_KEYWORD] = WORD_KEYWORD,
        [ROLE_TYPE] = WORD_TYPE,        [ROLE_REGISTER] = WORD_REGISTER,
        [ROLE_VALUE] = WORD_VALUE,      [ROLE_LABEL] = WORD_LABEL,
        [ROLE_SYMBOL] = WORD_SYMBOL};
    return classes[role];
}

void lexeme_list_text(ListingBuilder *builder, WordClass word_class, Weight weight, Text text,
                      unsigned flags) {
    listing_add_token(builder, listing_word(builder, word_class, weight, text), flags);
}
