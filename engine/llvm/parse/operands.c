/* operands.c: the values and labels that instructions name. */
#include "engine/llvm/parse/parser.h"

bool parser_local(Parser *parser, Text name, bool numbered, uint32_t *local) {
    ParsedBody *body = &parser->body;
    const uint32_t number = interner_add(&body->arena, &body->names[numbered], name);
    if (number == TABLE_NONE)
        return error_memory(parser->error);
    HandleVector *known = &body->locals_by_name[numbered];
    if (number < known->count) {
        *local = known->items[number];
        return true;
    }
    *local = body->locals.count;
    return PARSER_PUSH(parser, &parser->scratch, &body->locals, LLVM_NONE) &&
           PARSER_PUSH(parser, &parser->scratch, known, *local);
}

static bool parse_local(Parser *parser, uint32_t *local) {
    Text name;
    if (parser->token.kind != LEXEME_LOCAL)
        return parser_expected(parser, "a label");
    /* A name that "=" follows opens the next instruction, so this one stopped short. */
    if (parser->token.opens_line && parser_peek(parser).kind == '=')
        return parser_expected(parser, "a value");
    if (!parser_content(parser, &name) ||
        !parser_local(parser, name, llvm_lexeme_is_numbered(parser->text, parser->token), local))
        return false;
    parser_advance(parser);
    return true;
}

static bool parse_metadata_argument(Parser *parser, LlvmTypeId type, uint32_t *index) {
    const uint32_t start = parser->token.start;
    for (int vectors = 0;
         (parser->token.kind != ',' || vectors > 0) && parser->token.kind != ')';) {
        vectors += (parser->token.kind == '<') - (parser->token.kind == '>');
        if (!parser_skip(parser))
            return false;
    }
    if (parser->token.start == start)
        return parser_expected(parser, "metadata");
    const Text text = {parser->text + start, parser->previous_end - start};
    return parser_add_constant(
        parser, (LlvmConstant){.kind = LLVM_CONSTANT_METADATA, .type = type, .text = text}, index);
}

bool parse_value(Parser *parser, LlvmTypeId type, uint32_t type_start, uint32_t attributes_start) {
    LlvmOperand operand = {.type = type,
                           .span.start = parser->token.start,
                           .type_start = type_start,
                           .attributes_start = attributes_start};
    const bool metadata = parser->types.items[type].kind == LLVM_TYPE_METADATA;
    const bool local = parser->token.kind == LEXEME_LOCAL && !metadata;
    uint32_t index;
    if (!(local      ? parse_local(parser, &index)
          : metadata ? parse_metadata_argument(parser, type, &index)
                     : parse_constant(parser, type, &index)))
        return false;
    operand.value = llvm_value(local ? LLVM_RESULT : LLVM_CONSTANT, index);
    operand.span.end = parser->previous_end;
    return PARSER_PUSH(parser, &parser->scratch, &parser->body.operands, operand);
}

bool parse_operand(Parser *parser) {
    const uint32_t start = parser->token.start;
    LlvmTypeId type;
    return parse_type(parser, &type) && parse_value(parser, type, start, parser->token.start);
}

static bool at_attribute(const Parser *parser) {
    if (!parser->word)
        return parser->token.kind == LEXEME_STRING;
    if (parser->word->role != LLVM_ROLE_UNKNOWN)
        return parser->word->opcode == LLVM_WORD_NONE &&
               (parser->word->role == LLVM_ROLE_KEYWORD || parser->word->role == LLVM_ROLE_FACT);
    /* An unknown word is the value itself if the argument ends with it. */
    LlvmLexer ahead = parser->lexer;
    LlvmToken next = llvm_lex(&ahead);
    if (next.kind == '(' && llvm_lex_past_bracket(&ahead))
        next = llvm_lex(&ahead);
    return next.kind != ',' && next.kind != ')' && next.kind != ']';
}

bool parse_argument(Parser *parser) {
    const uint32_t start = parser->token.start;
    LlvmTypeId type;
    if (!parse_type(parser, &type))
        return false;
    const uint32_t attributes_start = parser->token.start;
    while (parser->types.items[type].kind != LLVM_TYPE_METADATA && at_attribute(parser))
        if (!parser_skip_attribute(parser))
            return false;
    return parse_value(parser, type, start, attributes_start);
}

bool parse_target(Parser *parser) {
    if (!parser_expect_word(parser, "label"))
        return false;
    LlvmTarget target = {.span = {parser->token.start, parser->token.end}};
    return parse_local(parser, &target.block) &&
           PARSER_PUSH(parser, &parser->scratch, &parser->body.targets, target);
}
