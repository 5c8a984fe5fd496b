/* constants.c: constants and constant expressions of every version. */
#include "engine/llvm/parse/parser.h"

bool parser_add_constant(Parser *parser, LlvmConstant constant, uint32_t *index) {
    /* Small numbers and the like are most operands, so equal ones share an entry. */
    const int64_t small = (int64_t)(constant.bits << 24) >> 24;
    const bool shared = constant.kind <= LLVM_CONSTANT_POISON && !constant.words &&
                        constant.type < 1 << 20 && (uint64_t)small == constant.bits;
    const uint64_t key = constant.bits << 24 | (uint64_t)constant.type << 4 | constant.kind;
    if (shared && (*index = handle_map_get(&parser->simple_constants, key)) != TABLE_NONE)
        return true;
    *index = parser->constants.count;
    return (VECTOR_PUSH(parser->arena, &parser->constants, constant) &&
            (!shared ||
             handle_map_set(&parser->scratch, &parser->simple_constants, key, *index))) ||
           error_memory(parser->error);
}

bool parser_global(Parser *parser, uint32_t *global) {
    if (parser->token.kind != LEXEME_GLOBAL)
        return parser_expected(parser, "a global's name");
    LlvmGlobal mentioned = {.numbered = llvm_lexeme_is_numbered(parser->text, parser->token),
                            .type = LLVM_I8,
                            .initializer = LLVM_NONE,
                            .function = LLVM_NONE,
                            .name_span = {parser->token.start, parser->token.end}};
    uint64_t number;
    if (!parser_content(parser, &mentioned.name))
        return false;
    if (!mentioned.numbered && text_to_unsigned(mentioned.name, &number))
        mentioned.name = text_from(parser_text(parser), 1); /* @"5" is not @5 */
    parser_advance(parser);
    *global = interner_add(parser->arena, &parser->module->global_names, mentioned.name);
    if (*global == TABLE_NONE)
        return error_memory(parser->error);
    return *global < parser->globals.count ||
           (PARSER_PUSH(parser, parser->arena, &parser->globals, mentioned) &&
            PARSER_PUSH(parser, &parser->scratch, &parser->global_constants, LLVM_NONE));
}

static bool parse_address(Parser *parser, LlvmConstant *constant) {
    constant->kind = LLVM_CONSTANT_GLOBAL;
    if (!parser_global(parser, &constant->global))
        return false;
    /* Only a callee is followed by a parenthesis. */
    parser->globals.items[constant->global].address_taken |= parser->token.kind != '(';
    return true;
}

/* Typed constants up to `closing`; the indices of an old extractvalue come without a type. */
static bool parse_elements(Parser *parser, char closing, LlvmConstant *constant) {
    const uint32_t first = parser->stack.count;
    while (parser->token.kind != closing) {
        uint32_t element;
        parser_accept_word(parser, "inrange");
        if (!(parser->token.kind == LEXEME_INTEGER ? parse_constant(parser, LLVM_I32, &element)
                                                   : parse_typed_constant(parser, &element)) ||
            !PARSER_PUSH(parser, &parser->scratch, &parser->stack, element))
            return false;
        if (!parser_accept(parser, ','))
            break;
    }
    if (closing == ')' && parser_accept_word(parser, "to") && !parse_type(parser, &constant->type))
        return false;
    constant->element_count = parser->stack.count - first;
    constant->elements =
        parser_keep(parser, constant->element_count ? parser->stack.items + first : NULL,
                    constant->element_count, sizeof(uint32_t));
    parser->stack.count = first;
    const char expected[] = {'\'', ',', '\'', ' ', 'o', 'r', ' ', '\'', closing, '\'', 0};
    return constant->elements && parser_expect(parser, closing, expected);
}

static bool parse_aggregate(Parser *parser, LlvmConstant *constant) {
    const uint32_t start = parser->token.start;
    const bool packed = parser->token.kind == '<' && parser_peek(parser).kind == '{';
    if (packed)
        parser_advance(parser);
    const char closing = parser->token.kind == '[' ? ']' : parser->token.kind == '{' ? '}' : '>';
    parser_advance(parser);
    constant->kind = LLVM_CONSTANT_AGGREGATE;
    if (!parse_elements(parser, closing, constant) ||
        (packed && !parser_expect(parser, '>', "'>'")))
        return false;
    const LlvmType *type = &parser->types.items[constant->type];
    const bool structure = type->kind == LLVM_TYPE_STRUCT;
    if (type->kind == LLVM_TYPE_OTHER || (structure && !type->members)) {
        constant->kind = LLVM_CONSTANT_OPAQUE;
        constant->text = (Text){parser->text + start, parser->previous_end - start};
        return true;
    }
    bool fits = type->count == constant->element_count &&
                (structure || type->kind == LLVM_TYPE_ARRAY || type->kind == LLVM_TYPE_VECTOR);
    for (uint32_t i = 0; fits && i < constant->element_count; i++)
        fits = parser->constants.items[constant->elements[i]].type ==
               (structure ? type->members[i] : type->element);
    return fits || parser_fail(parser, start, "these elements do not fit their type");
}

static bool parse_bytes(Parser *parser, LlvmConstant *constant) {
    const LlvmType *type = &parser->types.items[constant->type];
    constant->kind = LLVM_CONSTANT_BYTES;
    if (!parser_content(parser, &constant->text))
        return false;
    if (type->kind != LLVM_TYPE_ARRAY)
        return parser_fail(parser, parser->token.start, "a string does not fit this type");
    if (type->count != constant->text.length)
        return parser_fail(parser, parser->token.start, "this string has %zu bytes, its type %llu",
                           constant->text.length, (unsigned long long)type->count);
    parser_advance(parser);
    return true;
}

static bool parse_expression(Parser *parser, LlvmConstant *constant) {
    const uint32_t start = parser->token.start;
    constant->kind = LLVM_CONSTANT_EXPRESSION;
    constant->opcode = parser->word->opcode;
    parser_advance(parser);
    const uint32_t words_start = parser->token.start;
    while (parser->word) {
        if (parser->word->flag != LLVM_WORD_NONE)
            constant->flags |= UINT32_C(1) << parser->word->flag;
        if (parser->word->predicate != LLVM_WORD_NONE)
            constant->predicate = parser->word->predicate;
        parser_advance(parser);
        if (parser->token.kind == '(' && !parser->token.spaced &&
            parser_peek(parser).kind == LEXEME_INTEGER && !parser_skip(parser))
            return false;
    }
    constant->text = (Text){parser->text + words_start, parser->token.start - words_start};
    if (!parser_expect(parser, '(', "'('"))
        return false;
    if (constant->opcode == LLVM_GETELEMENTPTR &&
        !(parse_type(parser, &constant->source_type) && parser_expect(parser, ',', "','")))
        return false;
    if (!parse_elements(parser, ')', constant))
        return false;
    const LlvmShape shape = llvm_opcodes[constant->opcode].shape;
    return constant->element_count >=
               1u + (shape == LLVM_SHAPE_BINARY || shape == LLVM_SHAPE_COMPARE) ||
           parser_fail(parser, start, "this expression lacks an operand");
}

static bool parse_block_address(Parser *parser, LlvmConstant *constant) {
    constant->kind = LLVM_CONSTANT_BLOCK_ADDRESS;
    if (!parser_expect(parser, '(', "'('") || !parser_global(parser, &constant->global) ||
        !parser_expect(parser, ',', "','"))
        return false;
    /* Its function may come later, so the block is looked up when the module ends. */
    BlockAddress address = {parser->constants.count, parser->token.start};
    if (parser->token.kind != LEXEME_LOCAL)
        return parser_expected(parser, "a block's name");
    address.numbered = llvm_lexeme_is_numbered(parser->text, parser->token);
    return parser_content(parser, &address.block) && parser_skip(parser) &&
           PARSER_PUSH(parser, &parser->scratch, &parser->block_addresses, address) &&
           parser_expect(parser, ')', "')'");
}

static bool parse_assembly(Parser *parser, LlvmConstant *constant) {
    constant->kind = LLVM_CONSTANT_ASSEMBLY;
    while (parser->word)
        parser_advance(parser);
    if (!parser_expect(parser, LEXEME_STRING, "the assembly text") ||
        !parser_expect(parser, ',', "','"))
        return false;
    return (parser->token.kind != LEXEME_STRING || parser_content(parser, &constant->text)) &&
           parser_expect(parser, LEXEME_STRING, "the assembly's constraints");
}

static bool parse_splat(Parser *parser, LlvmConstant *constant) {
    const uint32_t start = parser->token.start;
    constant->kind = LLVM_CONSTANT_SPLAT;
    if (!parser_expect(parser, '(', "'('") || !parse_elements(parser, ')', constant))
        return false;
    const LlvmType *type = &parser->types.items[constant->type];
    return (type->kind == LLVM_TYPE_VECTOR && constant->element_count == 1 &&
            parser->constants.items[constant->elements[0]].type == type->element) ||
           parser_fail(parser, start, "this splat does not fit its type");
}

/* A word or number with whatever it has in parentheses; the globals in there escape. */
static bool parse_opaque(Parser *parser, LlvmConstant *constant) {
    const uint32_t start = parser->token.start;
    if (!parser_at_word(parser, "ptrauth"))
        parser_note_opaque(parser);
    do
        parser_advance(parser);
    while (parser->word && !parser->token.opens_line && parser->word->flag != LLVM_WORD_NONE);
    for (size_t depth = 0; depth || parser->token.kind == '(';) {
        LlvmConstant address;
        depth += (size_t)(parser->token.kind == '(') - (parser->token.kind == ')');
        if (parser->token.kind == '(')
            parser_advance(parser);
        else if (!(parser->token.kind == LEXEME_GLOBAL ? parse_address(parser, &address)
                                                       : parser_skip(parser)))
            return false;
        if (!depth)
            break;
    }
    constant->text = (Text){parser->text + start, parser->previous_end - start};
    return true;
}

static bool parse_word_constant(Parser *parser, LlvmConstant *constant) {
    const Text word = parser_text(parser);
    const LlvmTypeKind kind = parser->types.items[constant->type].kind;
    const bool zeros = text_is(word, "zeroinitializer");
    if (zeros ? kind >= LLVM_TYPE_INTEGER && kind <= LLVM_TYPE_PPC_FP128
              : parser->word->predicate != LLVM_WORD_NONE || !parser->word->spelling.length)
        return parse_number(parser, constant);
    if (text_is(word, "ptrauth"))
        return true;
    parser_advance(parser);
    if (zeros || text_is(word, "null") || text_is(word, "none"))
        constant->kind = LLVM_CONSTANT_ZERO;
    else if (text_is(word, "undef") || text_is(word, "poison"))
        constant->kind = text_is(word, "undef") ? LLVM_CONSTANT_UNDEF : LLVM_CONSTANT_POISON;
    else if (text_is(word, "splat"))
        return parse_splat(parser, constant);
    else if (text_is(word, "blockaddress"))
        return parse_block_address(parser, constant);
    else if (text_is(word, "asm"))
        return parse_assembly(parser, constant);
    else {
        constant->text = word; /* no_cfi or dso_local_equivalent */
        return parse_address(parser, constant);
    }
    return true;
}

static bool parse_kind(Parser *parser, LlvmConstant *constant) {
    switch (parser->token.kind) {
    case LEXEME_GLOBAL: return parse_address(parser, constant);
    case LEXEME_INTEGER:
    case LEXEME_NUMBER: return parse_number(parser, constant);
    case LEXEME_BYTES: return parse_bytes(parser, constant);
    case '[':
    case '{':
    case '<': return parse_aggregate(parser, constant);
    default: break;
    }
    if (parser_at_role(parser, LLVM_ROLE_CONSTANT))
        return parse_word_constant(parser, constant);
    /* At the start of a line, an opcode is the next instruction: this one stopped short. */
    if (parser->word && parser->word->opcode != LLVM_WORD_NONE &&
        !(parser->token.opens_line && parser_starts_type(parser, parser_peek(parser))))
        return parse_expression(parser, constant);
    return parser_at_role(parser, LLVM_ROLE_UNKNOWN) || parser_expected(parser, "a value");
}

bool parse_constant(Parser *parser, LlvmTypeId type, uint32_t *index) {
    LlvmConstant constant = {.kind = LLVM_CONSTANT_OPAQUE, .type = type};
    const uint32_t start = parser->token.start;
    parser->constant_depth++;
    if (!parser_enter(parser) || !parse_kind(parser, &constant) ||
        (parser->token.start == start && !parse_opaque(parser, &constant)))
        return false;
    if (constant.kind == LLVM_CONSTANT_ASSEMBLY)
        constant.span = (LlvmSpan){start, parser->previous_end};
    parser->constant_depth--;
    parser->depth--;
    if (constant.kind != LLVM_CONSTANT_GLOBAL || constant.text.length)
        return parser_add_constant(parser, constant, index);
    uint32_t *known = &parser->global_constants.items[constant.global];
    if ((*known == LLVM_NONE || parser->constants.items[*known].type != type) &&
        !parser_add_constant(parser, constant, known))
        return false;
    *index = *known;
    return true;
}

bool parse_typed_constant(Parser *parser, uint32_t *constant) {
    LlvmTypeId type;
    return parse_type(parser, &type) && parse_constant(parser, type, constant);
}
