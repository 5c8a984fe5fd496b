/* lexer.c: from text to tokens. The final zero byte ends every scan, so none checks a length. */
#include "engine/llvm/lexer.h"

enum {
    IN_NAME = 1,
    STOPS_SKIP = 2, /* the search for a closing bracket must look at it */
};

static const uint8_t byte_classes[256] = {
    ['a' ... 'z'] = IN_NAME, ['A' ... 'Z'] = IN_NAME, ['0' ... '9'] = IN_NAME, ['_'] = IN_NAME,
    ['.'] = IN_NAME,         ['-'] = IN_NAME,         ['$'] = IN_NAME,         ['\n'] = STOPS_SKIP,
    [';'] = STOPS_SKIP,      ['('] = STOPS_SKIP,      [')'] = STOPS_SKIP,      ['['] = STOPS_SKIP,
    [']'] = STOPS_SKIP,      ['{'] = STOPS_SKIP,      ['}'] = STOPS_SKIP,      ['"'] = STOPS_SKIP,
    [0] = STOPS_SKIP,
};

static bool byte_has(char byte, unsigned class) { return byte_classes[(uint8_t)byte] & class; }

bool llvm_is_name_byte(char byte) { return byte_has(byte, IN_NAME); }

static const char *skip_name(const char *at) {
    while (llvm_is_name_byte(*at))
        at++;
    return at;
}

static void count_lines(LlvmLexer *lexer, const char *from, const char *to) {
    for (;;) {
        const char *newline = memchr(from, '\n', (size_t)(to - from));
        if (!newline)
            return;
        lexer->line++;
        from = newline + 1;
    }
}

/* After the closing quote, or NULL. */
static const char *skip_string(LlvmLexer *lexer, const char *quote) {
    const char *close = strchr(quote + 1, '"');
    if (!close)
        return NULL;
    count_lines(lexer, quote, close);
    return close + 1;
}

/* Skips comments too, but stops at one that does not end. */
static const char *skip_blanks(LlvmLexer *lexer, const char *at) {
    for (;;) {
        if (*at == '\n') {
            lexer->line++;
            at++;
        } else if (byte_is_space(*at)) {
            at++;
        } else if (*at == ';' ||
                   (*at == '*' && !strncmp(at, "*** IR Dump ", 12))) { /* of LLVM 14 */
            at = strchrnul(at, '\n');
        } else if (at[0] == '/' && at[1] == '*') {
            const char *close = strstr(at + 2, "*/");
            if (!close)
                return at;
            count_lines(lexer, at, close);
            at = close + 2;
        } else {
            return at;
        }
    }
}

/* A plus may open a number or follow the letter of its exponent. */
static bool continues_number(const char *start, const char *at) {
    if (*at == '+')
        return at == start || strchr("eEpP", at[-1]);
    return llvm_is_name_byte(*at);
}

static const char *scan_number(const char *at, int *kind) {
    const char *digits = *at == '-' ? at + 1 : at;
    const char *end = digits;
    while (byte_is_digit(*end))
        end++;
    *kind = end > digits ? LEXEME_INTEGER : LEXEME_NUMBER;
    /* As in "[3x i8]". */
    if (end > digits && *end == 'x' && !llvm_is_name_byte(end[1]))
        return end;
    while (continues_number(at, end)) {
        *kind = LEXEME_NUMBER;
        end++;
    }
    return end;
}

/* After a sigil: a bare or quoted name, which makes a token of name_kind. */
static const char *scan_name(LlvmLexer *lexer, const char *sigil, int name_kind, int *kind) {
    *kind = name_kind;
    if (sigil[1] == '"')
        return skip_string(lexer, sigil + 1);
    if (llvm_is_name_byte(sigil[1]))
        return skip_name(sigil + 1);
    *kind = *sigil; /* a sigil alone is punctuation */
    return sigil + 1;
}

/* The end of the token that starts there; NULL for a string or comment that does not end. */
static const char *scan(LlvmLexer *lexer, const char *at, int *kind) {
    switch (*at) {
    case 0: *kind = LEXEME_END; return at;
    case '%': return scan_name(lexer, at, LEXEME_LOCAL, kind);
    case '@': return scan_name(lexer, at, LEXEME_GLOBAL, kind);
    case '$': return scan_name(lexer, at, LEXEME_COMDAT, kind);
    case '!':
        if (!llvm_is_name_byte(at[1]) && at[1] != '\\')
            break;
        *kind = LEXEME_METADATA;
        do
            at = skip_name(at + 1);
        while (*at == '\\');
        return at;
    case '#':
        *kind = byte_is_digit(at[1]) ? LEXEME_ATTRIBUTE_SET : LEXEME_RECORD;
        return skip_name(at + 1);
    case '"': *kind = LEXEME_STRING; return skip_string(lexer, at);
    case '/':
        if (at[1] == '*')
            return NULL;
        break;
    case '+':
    case '-':
    case '0' ... '9': return scan_number(at, kind);
    default:
        if (!llvm_is_name_byte(*at))
            break;
        if (at[0] == 'c' && at[1] == '"') {
            *kind = LEXEME_BYTES;
            return skip_string(lexer, at + 1);
        }
        *kind = LEXEME_WORD;
        return skip_name(at);
    }
    *kind = (unsigned char)*at;
    return at + 1;
}

static bool can_be_label(int kind) {
    switch (kind) {
    case LEXEME_WORD:
    case LEXEME_INTEGER:
    case LEXEME_NUMBER:
    case LEXEME_STRING:
    case LEXEME_COMDAT: return true;
    default: return false;
    }
}

/* Kept out of line, so that the common case saves no registers. */
__attribute__((noinline)) static LlvmToken lex_any(LlvmLexer *lexer) {
    const uint32_t previous_line = lexer->line;
    const char *start = skip_blanks(lexer, lexer->text + lexer->at);
    LlvmToken lexeme = {.start = (uint32_t)(start - lexer->text), .line = lexer->line};
    lexeme.opens_line = lexer->line != previous_line || !lexer->at;
    lexeme.spaced = lexeme.start != lexer->at;
    const char *end = scan(lexer, start, &lexeme.kind);
    if (!end) {
        lexeme.kind = LEXEME_UNCLOSED;
        end = start + strlen(start);
    } else if (*end == ':' && can_be_label(lexeme.kind)) {
        lexeme.kind = LEXEME_LABEL;
        end++;
    }
    lexeme.end = (uint32_t)(end - lexer->text);
    lexer->at = lexeme.end;
    return lexeme;
}

/* Nine tokens in ten are a plain name, word or mark after at most one blank. */
LlvmToken llvm_lex(LlvmLexer *lexer) {
    const char *text = lexer->text;
    const uint32_t previous = lexer->at;
    const uint32_t start = text[previous] == ' ' ? previous + 1 : previous;
    uint32_t end = start + 1;
    int kind = (unsigned char)text[start];
    switch (kind) {
    case ',':
    case '=':
    case '(':
    case ')':
    case '[':
    case ']': break;
    case '%':
    case '!':
    case 'a' ... 'z':
        end = (uint32_t)(skip_name(text + end) - text);
        if (end == start + 1 || text[end] == ':' || text[end] == '\\')
            return lex_any(lexer);
        if (kind == '%')
            kind = LEXEME_LOCAL;
        else if (kind == '!')
            kind = LEXEME_METADATA;
        else
            kind = LEXEME_WORD;
        break;
    default: return lex_any(lexer);
    }
    lexer->at = end;
    return (LlvmToken){.kind = kind,
                       .start = start,
                       .end = end,
                       .line = lexer->line,
                       .opens_line = previous == 0,
                       .spaced = start != previous};
}

bool llvm_lex_past_bracket(LlvmLexer *lexer) {
    const char *at = lexer->text + lexer->at;
    for (size_t depth = 1; depth;) {
        while (!byte_has(*at, STOPS_SKIP))
            at++;
        if (!*at)
            return false;
        if (*at == '"') {
            at = skip_string(lexer, at);
            if (!at)
                return false;
        } else if (*at == ';' || *at == '\n') {
            at = skip_blanks(lexer, at);
        } else if (llvm_opens_bracket(*at)) {
            depth++;
            at++;
        } else {
            depth--;
            at++;
        }
    }
    lexer->at = (uint32_t)(at - lexer->text);
    return true;
}

LlvmToken llvm_peek_past_parentheses(LlvmLexer lexer) {
    const LlvmToken next = llvm_lex(&lexer);
    if (next.kind == '(' && llvm_lex_past_bracket(&lexer))
        return llvm_lex(&lexer);
    return next;
}

/* Without sigil and colon; quotes stay. */
static Text undecorated(const char *text, LlvmToken lexeme) {
    const char *start = text + lexeme.start;
    const size_t length = lexeme.end - lexeme.start;
    switch (lexeme.kind) {
    case LEXEME_LOCAL:
    case LEXEME_GLOBAL:
    case LEXEME_COMDAT:
    case LEXEME_METADATA:
    case LEXEME_ATTRIBUTE_SET:
    case LEXEME_RECORD:
    case LEXEME_BYTES: return (Text){start + 1, length - 1};
    case LEXEME_LABEL: return (Text){start, length - 1};
    default: return (Text){start, length};
    }
}

Text llvm_lexeme_content(const char *text, LlvmToken lexeme) {
    const Text content = undecorated(text, lexeme);
    if (content.length >= 2 && content.bytes[0] == '"')
        return (Text){content.bytes + 1, content.length - 2};
    return content;
}

bool llvm_lexeme_is_numbered(const char *text, LlvmToken lexeme) {
    const Text name = undecorated(text, lexeme);
    for (size_t i = 0; i < name.length; i++)
        if (!byte_is_digit(name.bytes[i]))
            return false;
    return true;
}

bool llvm_lexeme_is_integer(const char *text, LlvmToken lexeme) {
    return lexeme.kind == LEXEME_INTEGER || text_starts_with(llvm_lexeme_text(text, lexeme), "u0x");
}

bool llvm_lexeme_to_unsigned(const char *text, LlvmToken lexeme, uint64_t *number) {
    Text digits = llvm_lexeme_text(text, lexeme);
    if (!text_skip(&digits, "u0x"))
        return text_to_unsigned(digits, number);
    *number = 0;
    for (size_t i = 0; i < digits.length; i++) {
        if (byte_hex_value(digits.bytes[i]) < 0 || *number >> 60)
            return false;
        *number = *number << 4 | (uint64_t)byte_hex_value(digits.bytes[i]);
    }
    return digits.length > 0;
}
