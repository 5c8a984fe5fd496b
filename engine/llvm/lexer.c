/* lexer.c: the text's final zero byte ends every scan, so none checks a length. */
#include "engine/llvm/lexer.h"

enum { IN_NAME = 1, STARTS_BLANK = 2, ENDS_RUN = 4 /* within brackets */ };

static const uint8_t byte_classes[256] = {
    ['a' ... 'z'] = IN_NAME,
    ['A' ... 'Z'] = IN_NAME,
    ['0' ... '9'] = IN_NAME,
    ['_'] = IN_NAME,
    ['.'] = IN_NAME,
    ['-'] = IN_NAME,
    ['$'] = IN_NAME,
    [' '] = STARTS_BLANK,
    ['\t'] = STARTS_BLANK,
    ['\v' ... '\r'] = STARTS_BLANK,
    ['/'] = STARTS_BLANK,
    ['\n'] = STARTS_BLANK | ENDS_RUN,
    [';'] = STARTS_BLANK | ENDS_RUN,
    ['('] = ENDS_RUN,
    [')'] = ENDS_RUN,
    ['['] = ENDS_RUN,
    [']'] = ENDS_RUN,
    ['{'] = ENDS_RUN,
    ['}'] = ENDS_RUN,
    ['"'] = ENDS_RUN,
    [0] = ENDS_RUN,
};

static bool byte_has(char byte, unsigned class) { return byte_classes[(uint8_t)byte] & class; }

bool llvm_is_name_byte(char byte) { return byte_has(byte, IN_NAME); }

static const char *skip_name(const char *at) {
    while (llvm_is_name_byte(*at))
        at++;
    return at;
}

static void count_lines(LlvmLexer *lexer, const char *from, const char *to) {
    while ((from = memchr(from, '\n', (size_t)(to - from)))) {
        lexer->line++;
        from++;
    }
}

/* After the closing quote, or NULL. */
static const char *skip_string(LlvmLexer *lexer, const char *quote) {
    const char *close = strchr(quote + 1, '"');
    if (close)
        count_lines(lexer, quote, close);
    return close ? close + 1 : NULL;
}

static const char *skip_blanks(LlvmLexer *lexer, const char *at) {
    for (;;) {
        const char *close;
        if (*at == ' ' || byte_is_space(*at))
            lexer->line += *at++ == '\n';
        else if (*at == ';')
            at = strchrnul(at, '\n');
        else if (at[0] == '/' && at[1] == '*' && (close = strstr(at + 2, "*/"))) {
            count_lines(lexer, at, close);
            at = close + 2;
        } else
            return at;
    }
}

static const char *scan_number(const char *at, int *kind) {
    const char *end = at + (*at == '-');
    while (byte_is_digit(*end))
        end++;
    *kind = end > at && byte_is_digit(end[-1]) ? LEXEME_INTEGER : LEXEME_NUMBER;
    while (llvm_is_name_byte(*end) || (*end == '+' && (end == at || strchr("eEpP", end[-1])))) {
        *kind = LEXEME_NUMBER;
        end++;
    }
    return end;
}

static const char *scan(LlvmLexer *lexer, const char *at, int *kind) {
    switch (*at) {
    case 0: *kind = LEXEME_END; return at;
    case '%':
    case '@':
    case '$':
        if (at[1] != '"' && !llvm_is_name_byte(at[1]))
            break;
        *kind = *at == '%' ? LEXEME_LOCAL : *at == '@' ? LEXEME_GLOBAL : LEXEME_COMDAT;
        return at[1] == '"' ? skip_string(lexer, at + 1) : skip_name(at + 1);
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
    case '-': return scan_number(at, kind);
    default:
        if (byte_is_digit(*at))
            return scan_number(at, kind);
        if (!llvm_is_name_byte(*at))
            break;
        *kind = at[0] == 'c' && at[1] == '"' ? LEXEME_BYTES : LEXEME_WORD;
        return *kind == LEXEME_BYTES ? skip_string(lexer, at + 1) : skip_name(at);
    }
    *kind = (unsigned char)*at;
    return at + 1;
}

static bool can_be_label(int kind) {
    return kind == LEXEME_WORD || kind == LEXEME_INTEGER || kind == LEXEME_NUMBER ||
           kind == LEXEME_STRING || kind == LEXEME_COMDAT;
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
    lexer->at = lexeme.end = (uint32_t)(end - lexer->text);
    return lexeme;
}

/* Nine tokens in ten are a plain name, word or mark after at most one blank. */
LlvmToken llvm_lex(LlvmLexer *lexer) {
    const char *text = lexer->text;
    const uint32_t previous = lexer->at, start = previous + (text[previous] == ' ');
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
        kind = kind == '%' ? LEXEME_LOCAL : kind == '!' ? LEXEME_METADATA : LEXEME_WORD;
        break;
    default: return lex_any(lexer);
    }
    lexer->at = end;
    return (LlvmToken){kind, start, end, lexer->line, !previous, start != previous};
}

bool llvm_lex_past_bracket(LlvmLexer *lexer) {
    const char *at = lexer->text + lexer->at;
    for (size_t depth = 1; depth;) {
        while (!byte_has(*at, ENDS_RUN))
            at++;
        if (!*at)
            return false;
        if (*at == '"') {
            if (!(at = skip_string(lexer, at)))
                return false;
        } else if (*at == ';' || *at == '\n')
            at = skip_blanks(lexer, at);
        else {
            depth = *at == '(' || *at == '[' || *at == '{' ? depth + 1 : depth - 1;
            at++;
        }
    }
    lexer->at = (uint32_t)(at - lexer->text);
    return true;
}

static bool has_sigil(int kind) {
    return (kind >= LEXEME_LOCAL && kind <= LEXEME_RECORD) || kind == LEXEME_BYTES;
}

Text llvm_lexeme_content(const char *text, LlvmToken lexeme) {
    const uint32_t start = lexeme.start + has_sigil(lexeme.kind);
    const uint32_t end = lexeme.end - (lexeme.kind == LEXEME_LABEL);
    const uint32_t quoted = end - start >= 2 && text[start] == '"';
    return (Text){text + start + quoted, end - start - 2 * quoted};
}

bool llvm_lexeme_is_numbered(const char *text, LlvmToken lexeme) {
    const uint32_t end = lexeme.end - (lexeme.kind == LEXEME_LABEL);
    for (uint32_t at = lexeme.start + has_sigil(lexeme.kind); at < end; at++)
        if (!byte_is_digit(text[at]))
            return false;
    return true;
}
