/* tokens.c: moving through tokens, skipping what needs no meaning, and reporting errors. */
#include <stdio.h>

#include "engine/llvm/metadata.h"
#include "engine/llvm/parse/parser.h"

void parser_advance(Parser *parser) {
    parser->previous_end = parser->lexer.at;
    parser->token = llvm_lex(&parser->lexer);
    parser->word = parser->token.kind == LEXEME_WORD ? llvm_word(parser_text(parser)) : NULL;
}

LlvmToken parser_peek(const Parser *parser) {
    LlvmLexer ahead = parser->lexer;
    return llvm_lex(&ahead);
}

bool parser_fail(Parser *parser, uint32_t offset, const char *format, ...) {
    char message[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return error_at(parser->error, source_locate(&parser->module->source, offset), "%s", message);
}

bool parser_expected(Parser *parser, const char *what) {
    if (parser->token.kind == LEXEME_END)
        return parser_fail(parser, parser->previous_end,
                           "expected %s, but the file ends here; is it cut short?", what);
    if (parser->token.kind == LEXEME_UNCLOSED)
        return parser_fail(parser, parser->token.start, "this string or comment does not end");
    /* What is missing belongs on the line that stopped short, not on the next one. */
    return parser_fail(
        parser, parser->token.opens_line ? parser->previous_end : parser->token.start,
        "expected %s %s '%.*s'", what, parser->token.opens_line ? "before" : "and found",
        TEXT_FORMAT(text_slice(parser_text(parser), 0, 40)));
}

bool parser_accept(Parser *parser, int kind) {
    if (parser->token.kind != kind)
        return false;
    parser_advance(parser);
    return true;
}

bool parser_expect(Parser *parser, int kind, const char *what) {
    return parser_accept(parser, kind) || parser_expected(parser, what);
}

bool parser_accept_word(Parser *parser, const char *word) {
    return parser_at_word(parser, word) && parser_accept(parser, LEXEME_WORD);
}

bool parser_expect_word(Parser *parser, const char *word) {
    if (parser_accept_word(parser, word))
        return true;
    char quoted[32];
    snprintf(quoted, sizeof quoted, "'%s'", word);
    return parser_expected(parser, quoted);
}

bool parser_number(Parser *parser, uint64_t limit, uint64_t *number) {
    if (parser->token.kind != LEXEME_INTEGER)
        return parser_expected(parser, "a number");
    if (!text_to_unsigned(parser_text(parser), number) || *number > limit)
        return parser_fail(parser, parser->token.start, "this number is out of range");
    parser_advance(parser);
    return true;
}

bool parser_address_space(Parser *parser, uint32_t *space) {
    uint64_t number = 0;
    /* A string names one of the data layout's spaces, which irlens does not tell apart. */
    if (!parser_expect(parser, '(', "'('") ||
        !(parser_accept(parser, LEXEME_STRING) || parser_number(parser, 1 << 24, &number)))
        return false;
    *space = (uint32_t)number;
    return parser_expect(parser, ')', "')'");
}

bool parser_content(Parser *parser, Text *content) {
    *content = llvm_unescape(parser->arena, llvm_lexeme_content(parser->text, parser->token));
    return content->bytes || error_memory(parser->error);
}

bool parser_skip(Parser *parser) {
    const LlvmToken token = parser->token;
    if (token.kind == LEXEME_END || token.kind == LEXEME_UNCLOSED)
        return parser_expected(parser, "more");
    if ((token.kind == '(' || token.kind == '[' || token.kind == '{') &&
        !llvm_lex_past_bracket(&parser->lexer))
        return parser_fail(parser, token.start, "this '%c' is never closed; is the file cut short?",
                           token.kind);
    parser_advance(parser);
    return true;
}

static uint32_t note_number(Parser *parser, NumberUse *highest) {
    uint64_t number;
    if (!text_to_unsigned(text_from(parser_text(parser), 1), &number) || number >= LLVM_NONE)
        return LLVM_NONE;
    if (number >= highest->number)
        *highest = (NumberUse){(uint32_t)number, parser->token.start};
    return (uint32_t)number;
}

static bool takes_type(const Parser *parser) {
    static const char *const names[] = {"byval",    "sret",         "byref",
                                        "inalloca", "preallocated", "elementtype"};
    for (size_t i = 0; parser_at_role(parser, LLVM_ROLE_KEYWORD) && i < COUNT_OF(names); i++)
        if (parser_at_word(parser, names[i]))
            return true;
    return false;
}

bool parser_skip_attribute(Parser *parser) {
    if (parser->token.kind == LEXEME_ATTRIBUTE_SET)
        note_number(parser, &parser->highest_attribute_set);
    if (parser_accept(parser, LEXEME_STRING))
        return !parser_accept(parser, '=') || parser_expect(parser, LEXEME_STRING, "a string");
    if (!parser->word)
        return parser_skip(parser);
    if (parser_at_role(parser, LLVM_ROLE_UNKNOWN))
        parser_note_opaque(parser);
    const bool typed = takes_type(parser);
    const bool numbered = parser_at_word(parser, "align") || parser_at_word(parser, "cc");
    parser_advance(parser);
    LlvmTypeId type;
    if (typed && parser_accept(parser, '('))
        return parse_type(parser, &type) && parser_expect(parser, ')', "')'");
    if (parser->token.kind == '(' || (numbered && parser->token.kind == LEXEME_INTEGER))
        return parser_skip(parser);
    return true;
}

bool parser_skip_attachment(Parser *parser, uint32_t *debug_node) {
    const bool debug = text_is(parser_text(parser), "!dbg");
    parser_advance(parser);
    if (parser_accept(parser, '!'))
        return parser_skip(parser);
    if (parser->token.kind != LEXEME_METADATA)
        return parser_expected(parser, "a metadata node");
    const uint32_t number = note_number(parser, &parser->highest_node);
    if (debug)
        *debug_node = number;
    parser_advance(parser);
    return number != LLVM_NONE || parser->token.kind != '(' || parser_skip(parser);
}

void parser_note_opaque(Parser *parser) {
    if (!parser->module->opaque_count++)
        parser->module->first_opaque_line = parser->token.line;
}

bool parser_enter(Parser *parser) {
    return ++parser->depth < LLVM_NESTING_LIMIT ||
           parser_fail(parser, parser->token.start, "nested deeper than the limit of %d",
                       LLVM_NESTING_LIMIT);
}

void *parser_keep(Parser *parser, const void *items, size_t count, size_t size) {
    void *kept = arena_allocate(parser->arena, count * size);
    if (!kept)
        error_memory(parser->error);
    else if (count)
        memcpy(kept, items, count * size);
    return kept;
}
