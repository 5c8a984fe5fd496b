/* operands.c: the values and labels that instructions name. */
#include "engine/llvm/parse/parser.h"

uint32_t parser_local(LlvmParser *parser, Text name, bool numbered) {
    ParsedBody *body = &parser->body;
    ParsedNames *sort = numbered ? &body->numbered : &body->named;
    const uint32_t index = interner_add(&body->arena, &sort->names, name);
    if (index == sort->locals.count) {
        VECTOR_PUSH(&parser->scratch, &sort->locals, body->locals.count);
        VECTOR_PUSH(&parser->scratch, &body->locals, LLVM_NONE);
    }
    return sort->locals.items[index];
}

static bool parse_local(LlvmParser *parser, uint32_t *local) {
    if (!parser_at(parser, LEXEME_LOCAL))
        return parser_expected(parser, "a label");
    /* A name that "=" follows opens the next instruction, so this one stopped short. */
    if (parser->token.opens_line && parser_peek(parser).kind == '=')
        return parser_expected(parser, "a value");
    *local = parser_local(parser, parser_content(parser), parser_name_is_numbered(parser));
    parser_advance(parser);
    return true;
}

/* Kept as text, up to the comma or parenthesis that ends the argument. */
static bool parse_metadata_argument(LlvmParser *parser, LlvmTypeId type, uint32_t *index) {
    const uint32_t start = parser->token.start;
    int open_vectors = 0; /* parser_skip does not pair angle brackets */
    while (!parser_at(parser, ')')) {
        if (parser_at(parser, ',') && open_vectors <= 0)
            break;
        if (parser_at(parser, '<'))
            open_vectors++;
        else if (parser_at(parser, '>'))
            open_vectors--;
        if (!parser_skip(parser))
            return false;
    }
    if (parser->token.start == start)
        return parser_expected(parser, "metadata");
    const LlvmConstant constant = {
        .kind = LLVM_CONSTANT_METADATA, .type = type, .text = parser_text_since(parser, start)};
    *index = parser_add_constant(parser, constant);
    return true;
}

static bool is_metadata(const LlvmParser *parser, LlvmTypeId type) {
    return parser->types.items[type].kind == LLVM_TYPE_METADATA;
}

bool parse_value(LlvmParser *parser, LlvmTypeId type, uint32_t type_start,
                 uint32_t attributes_start) {
    const uint32_t start = parser->token.start;
    LlvmValueKind kind = LLVM_CONSTANT;
    uint32_t index = 0;
    if (is_metadata(parser, type)) {
        if (!parse_metadata_argument(parser, type, &index))
            return false;
    } else if (parser_at(parser, LEXEME_LOCAL)) {
        kind = LLVM_RESULT; /* any local counts as one until the function ends */
        if (!parse_local(parser, &index))
            return false;
    } else if (!parse_constant(parser, type, &index)) {
        return false;
    }
    const LlvmOperand operand = {.value = llvm_value(kind, index),
                                 .type = type,
                                 .span = {start, parser->previous_end},
                                 .type_start = type_start,
                                 .attributes_start = attributes_start};
    VECTOR_PUSH(&parser->scratch, &parser->body.operands, operand);
    return true;
}

bool parse_bare_value(LlvmParser *parser, LlvmTypeId type) {
    return parse_value(parser, type, parser->token.start, parser->token.start);
}

bool parse_operand(LlvmParser *parser) {
    const uint32_t start = parser->token.start;
    LlvmTypeId type;
    if (!parse_type(parser, &type))
        return false;
    return parse_value(parser, type, start, parser->token.start);
}

static bool at_argument_attribute(const LlvmParser *parser) {
    if (!parser->word)
        return parser_at(parser, LEXEME_STRING);
    if (parser->word->role != LLVM_ROLE_UNKNOWN)
        return parser_at_attribute_word(parser);
    /* An unknown word is the value itself if the argument ends with it. */
    const int next = llvm_peek_past_parentheses(parser->lexer).kind;
    return next != ',' && next != ')' && next != ']';
}

/* A type, attributes and a value. */
static bool parse_argument(LlvmParser *parser) {
    const uint32_t start = parser->token.start;
    LlvmTypeId type;
    if (!parse_type(parser, &type))
        return false;
    const uint32_t attributes_start = parser->token.start;
    while (!is_metadata(parser, type) && at_argument_attribute(parser))
        if (!parser_skip_attribute(parser))
            return false;
    return parse_value(parser, type, start, attributes_start);
}

bool parse_arguments(LlvmParser *parser, char closing) {
    while (!parser_at(parser, closing)) {
        /* A musttail call passes its own variable arguments on as "...". */
        if (parser_at_word(parser, "..."))
            parser_advance(parser);
        else if (!parse_argument(parser))
            return false;
        if (!parser_accept(parser, ','))
            break;
    }
    return parser_expect_list_end(parser, closing);
}

bool parse_target(LlvmParser *parser) {
    if (!parser_expect_word(parser, "label"))
        return false;
    LlvmTarget target = {.span = parser_token_span(parser)};
    if (!parse_local(parser, &target.block))
        return false;
    VECTOR_PUSH(&parser->scratch, &parser->body.targets, target);
    return true;
}

bool parse_targets(LlvmParser *parser) {
    if (!parser_expect_mark(parser, '['))
        return false;
    while (!parser_at(parser, ']')) {
        if (!parse_target(parser))
            return false;
        if (!parser_accept(parser, ','))
            break;
    }
    return parser_expect_list_end(parser, ']');
}
