/* tokens.c: moving through tokens, skipping what needs no meaning, and reporting errors. */
#include <stdio.h>

#include "engine/llvm/metadata.h"
#include "engine/llvm/parse/parser.h"

void parser_advance(LlvmParser *parser) {
    parser->previous_end = parser->lexer.at;
    parser->token = llvm_lex(&parser->lexer);
    parser->word = parser_at(parser, LEXEME_WORD) ? llvm_word(parser_text(parser)) : NULL;
}

LlvmToken parser_peek(const LlvmParser *parser) {
    LlvmLexer ahead = parser->lexer;
    return llvm_lex(&ahead);
}

bool parser_at_pair(const LlvmParser *parser, int first, int second) {
    return parser_at(parser, first) && parser_peek(parser).kind == second;
}

bool parser_fail(LlvmParser *parser, uint32_t offset, const char *format, ...) {
    char message[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return error_at(parser->error, source_locate(&parser->module->source, offset), "%s", message);
}

bool parser_expected(LlvmParser *parser, const char *what) {
    if (parser_at(parser, LEXEME_END))
        return parser_fail(parser, parser->previous_end,
                           "expected %s, but the file ends here; is it cut short?", what);
    if (parser_at(parser, LEXEME_UNCLOSED))
        return parser_fail(parser, parser->token.start, "this string or comment does not end");
    const Text found = text_slice(parser_text(parser), 0, 40);
    /* What is missing belongs on the line that stopped short, not on the next one. */
    if (parser->token.opens_line)
        return parser_fail(parser, parser->previous_end, "expected %s before '%.*s'", what,
                           TEXT_FORMAT(found));
    return parser_fail(parser, parser->token.start, "expected %s and found '%.*s'", what,
                       TEXT_FORMAT(found));
}

bool parser_accept(LlvmParser *parser, int kind) {
    if (!parser_at(parser, kind))
        return false;
    parser_advance(parser);
    return true;
}

bool parser_accept_word(LlvmParser *parser, const char *word) {
    if (!parser_at_word(parser, word))
        return false;
    parser_advance(parser);
    return true;
}

bool parser_expect(LlvmParser *parser, int kind, const char *what) {
    if (parser_accept(parser, kind))
        return true;
    return parser_expected(parser, what);
}

bool parser_expect_word(LlvmParser *parser, const char *word) {
    if (parser_accept_word(parser, word))
        return true;
    char quoted[32];
    snprintf(quoted, sizeof quoted, "'%s'", word);
    return parser_expected(parser, quoted);
}

bool parser_expect_mark(LlvmParser *parser, char mark) {
    if (parser_accept(parser, mark))
        return true;
    const char quoted[] = {'\'', mark, '\'', 0};
    return parser_expected(parser, quoted);
}

bool parser_expect_list_end(LlvmParser *parser, char closing) {
    if (parser_accept(parser, closing))
        return true;
    char choice[16];
    snprintf(choice, sizeof choice, "',' or '%c'", closing);
    return parser_expected(parser, choice);
}

bool parse_unsigned(LlvmParser *parser, uint64_t limit, uint64_t *number) {
    if (!llvm_lexeme_is_integer(parser->text, parser->token))
        return parser_expected(parser, "a number");
    if (!llvm_lexeme_to_unsigned(parser->text, parser->token, number) || *number > limit)
        return parser_fail(parser, parser->token.start, "this number is out of range");
    parser_advance(parser);
    return true;
}

bool parse_alignment(LlvmParser *parser, uint32_t *alignment) {
    /* LLVM's greatest does not fit 32 bits, so it is halved. */
    const uint64_t greatest = UINT64_C(1) << 32;
    uint64_t number = 0;
    if (!parse_unsigned(parser, greatest, &number))
        return false;
    *alignment = (uint32_t)(number == greatest ? greatest / 2 : number);
    return true;
}

bool parse_address_space(LlvmParser *parser, uint32_t *space) {
    if (!parser_expect_mark(parser, '('))
        return false;
    /* A string names one of the data layout's spaces, which irlens does not tell apart. */
    uint64_t number = 0;
    if (parser_at(parser, LEXEME_STRING))
        parser_advance(parser);
    else if (!parse_unsigned(parser, 1 << 24, &number))
        return false;
    *space = (uint32_t)number;
    return parser_expect_mark(parser, ')');
}

Text parser_content(LlvmParser *parser) {
    return llvm_unescape(parser->arena, llvm_lexeme_content(parser->text, parser->token));
}

bool parser_name_is_numbered(const LlvmParser *parser) {
    return llvm_lexeme_is_numbered(parser->text, parser->token);
}

bool parse_string(LlvmParser *parser, const char *what, Text *content) {
    if (!parser_at(parser, LEXEME_STRING))
        return parser_expected(parser, what);
    *content = parser_content(parser);
    parser_advance(parser);
    return true;
}

bool parser_skip(LlvmParser *parser) {
    const LlvmToken token = parser->token;
    if (token.kind == LEXEME_END || token.kind == LEXEME_UNCLOSED)
        return parser_expected(parser, "more");
    if (llvm_opens_bracket(token.kind) && !llvm_lex_past_bracket(&parser->lexer))
        return parser_fail(parser, token.start, "this '%c' is never closed; is the file cut short?",
                           token.kind);
    parser_advance(parser);
    return true;
}

/* The number of the "!12" or "#12" that the token is, or LLVM_NONE. */
static uint32_t note_reference(LlvmParser *parser, ParsedReference *highest) {
    uint64_t number;
    if (!text_to_unsigned(text_from(parser_text(parser), 1), &number) || number >= LLVM_NONE)
        return LLVM_NONE;
    if (number >= highest->number)
        *highest = (ParsedReference){.number = (uint32_t)number, .offset = parser->token.start};
    return (uint32_t)number;
}

static bool takes_type(const LlvmParser *parser) {
    static const char *const names[] = {"byval",    "sret",         "byref",
                                        "inalloca", "preallocated", "elementtype"};
    if (!parser_at_role(parser, LLVM_ROLE_KEYWORD))
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (parser_at_word(parser, names[i]))
            return true;
    return false;
}

static bool skip_word_attribute(LlvmParser *parser) {
    if (parser_at_role(parser, LLVM_ROLE_UNKNOWN))
        parser_note_opaque(parser);
    const bool typed = takes_type(parser);
    const bool takes_number = parser_at_word(parser, "align") || parser_at_word(parser, "cc");
    parser_advance(parser);
    if (typed && parser_accept(parser, '(')) {
        /* Parsed rather than skipped, so that the module has it among its type uses. */
        LlvmTypeId type;
        if (!parse_type(parser, &type))
            return false;
        return parser_expect_mark(parser, ')');
    }
    if (parser_at(parser, '('))
        return parser_skip(parser);
    if (takes_number && llvm_lexeme_is_integer(parser->text, parser->token))
        parser_advance(parser);
    return true;
}

bool parser_skip_attribute(LlvmParser *parser) {
    if (parser->word)
        return skip_word_attribute(parser);
    if (parser_accept(parser, LEXEME_STRING)) {
        if (parser_accept(parser, '='))
            return parser_expect(parser, LEXEME_STRING, "a string");
        return true;
    }
    if (parser_at(parser, LEXEME_ATTRIBUTE_SET))
        note_reference(parser, &parser->highest_attribute_set);
    return parser_skip(parser);
}

bool parser_skip_attachment(LlvmParser *parser, uint32_t *debug_node) {
    const bool debug = text_is(parser_text(parser), "!dbg");
    parser_advance(parser);
    if (parser_accept(parser, '!'))
        return parser_skip(parser);
    if (!parser_at(parser, LEXEME_METADATA))
        return parser_expected(parser, "a metadata node");
    const uint32_t number = note_reference(parser, &parser->highest_node);
    if (debug)
        *debug_node = number;
    parser_advance(parser);
    /* A node that is written in place, such as !DIExpression(). */
    if (number == LLVM_NONE && parser_at(parser, '('))
        return parser_skip(parser);
    return true;
}

void parser_note_opaque(LlvmParser *parser) {
    if (parser->module->opaque_count == 0)
        parser->module->first_opaque_line = parser->token.line;
    parser->module->opaque_count++;
}

bool parser_enter(LlvmParser *parser) {
    parser->depth++;
    if (parser->depth >= LLVM_NESTING_LIMIT)
        return parser_fail(parser, parser->token.start, "nested deeper than the limit of %d",
                           LLVM_NESTING_LIMIT);
    return true;
}

void *parser_keep(LlvmParser *parser, const void *items, size_t count, size_t size) {
    void *kept = arena_allocate(parser->arena, count * size);
    if (count)
        memcpy(kept, items, count * size);
    return kept;
}
