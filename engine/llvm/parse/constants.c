/* constants.c: constants and constant expressions of every version. */
#include "engine/llvm/parse/parser.h"

/* Small numbers, null and the like are most operands, so equal ones share an entry. Their key is
 * 40 bits of value, 20 of type and 4 of kind. False for a constant that has none. */
static bool sharing_key(const LlvmConstant *constant, uint64_t *key) {
    const bool simple = llvm_is_number(constant) || llvm_is_undefined(constant) ||
                        constant->kind == LLVM_CONSTANT_ZERO;
    if (!simple || constant->words || constant->type >= 1 << 20)
        return false;
    *key = constant->bits << 24 | (uint64_t)constant->type << 4 | constant->kind;
    return (uint64_t)integer_signed(40, constant->bits) == constant->bits;
}

uint32_t parser_add_constant(LlvmParser *parser, LlvmConstant constant) {
    const uint32_t index = parser->constants.count;
    uint64_t key;
    if (sharing_key(&constant, &key)) {
        const uint32_t known = handle_map_get(&parser->simple_constants, key);
        if (known != TABLE_NONE)
            return known;
        handle_map_set(&parser->scratch, &parser->simple_constants, key, index);
    }
    VECTOR_PUSH(parser->arena, &parser->constants, constant);
    return index;
}

/* The uses of one global's address share an entry too, as long as their types agree. */
static uint32_t add_address(LlvmParser *parser, LlvmConstant address) {
    uint32_t *known = &parser->global_constants.items[address.global];
    if (*known == LLVM_NONE || parser->constants.items[*known].type != address.type)
        *known = parser_add_constant(parser, address);
    return *known;
}

static bool parse_address(LlvmParser *parser, LlvmConstant *constant) {
    constant->kind = LLVM_CONSTANT_GLOBAL;
    if (!parse_global_name(parser, &constant->global))
        return false;
    /* Only a callee is followed by a parenthesis. */
    if (!parser_at(parser, '('))
        parser->globals.items[constant->global].address_taken = true;
    return true;
}

static bool parse_element(LlvmParser *parser, uint32_t *element) {
    parser_accept_word(parser, "inrange");
    /* The indices of an old extractvalue come without a type. */
    if (parser_at(parser, LEXEME_INTEGER))
        return parse_constant(parser, LLVM_I32, element);
    return parse_typed_constant(parser, element);
}

/* After the opening bracket. Also takes the "to T" of a cast. */
static bool parse_elements(LlvmParser *parser, char closing, LlvmConstant *constant) {
    const uint32_t first = parser->stack.count;
    while (!parser_at(parser, closing)) {
        uint32_t element;
        if (!parse_element(parser, &element))
            return false;
        VECTOR_PUSH(&parser->scratch, &parser->stack, element);
        if (!parser_accept(parser, ','))
            break;
    }
    if (closing == ')' && parser_accept_word(parser, "to")) {
        if (!parse_type(parser, &constant->type))
            return false;
    }
    const uint32_t count = parser->stack.count - first;
    const uint32_t *elements = count ? parser->stack.items + first : NULL;
    constant->elements = parser_keep(parser, elements, count, sizeof *elements);
    constant->element_count = count;
    parser->stack.count = first;
    return parser_expect_list_end(parser, closing);
}

static bool elements_fit(const LlvmParser *parser, const LlvmConstant *constant) {
    const LlvmType *type = &parser->types.items[constant->type];
    const bool has_elements = type->kind == LLVM_TYPE_STRUCT || type->kind == LLVM_TYPE_ARRAY ||
                              type->kind == LLVM_TYPE_VECTOR;
    if (!has_elements || type->count != constant->element_count)
        return false;
    for (uint32_t i = 0; i < constant->element_count; i++)
        if (parser->constants.items[constant->elements[i]].type != llvm_member_type(type, i))
            return false;
    return true;
}

/* An array, a struct or a vector, from its opening bracket. */
static bool parse_aggregate(LlvmParser *parser, char closing, LlvmConstant *constant) {
    const uint32_t start = parser->token.start;
    const bool packed = parser_at_pair(parser, '<', '{');
    if (packed) {
        parser_advance(parser);
        closing = '}';
    }
    parser_advance(parser);
    constant->kind = LLVM_CONSTANT_AGGREGATE;
    if (!parse_elements(parser, closing, constant))
        return false;
    if (packed && !parser_expect_mark(parser, '>'))
        return false;
    if (llvm_is_opaque_type(&parser->types.items[constant->type])) {
        constant->kind = LLVM_CONSTANT_OPAQUE;
        constant->text = parser_text_since(parser, start);
        return true;
    }
    if (!elements_fit(parser, constant))
        return parser_fail(parser, start, "these elements do not fit their type");
    return true;
}

static bool parse_bytes(LlvmParser *parser, LlvmConstant *constant) {
    const LlvmType *type = &parser->types.items[constant->type];
    constant->kind = LLVM_CONSTANT_BYTES;
    constant->text = parser_content(parser);
    if (type->kind != LLVM_TYPE_ARRAY)
        return parser_fail(parser, parser->token.start, "a string does not fit this type");
    if (type->count != constant->text.length)
        return parser_fail(parser, parser->token.start, "this string has %zu bytes, its type %llu",
                           constant->text.length, (unsigned long long)type->count);
    parser_advance(parser);
    return true;
}

/* The flags and predicate between an expression's opcode and its parenthesis. */
static bool parse_expression_words(LlvmParser *parser, LlvmConstant *constant) {
    const uint32_t start = parser->token.start;
    while (parser->word) {
        if (parser_at_flag(parser))
            constant->flags |= UINT32_C(1) << parser->word->flag;
        if (parser_at_predicate(parser))
            constant->predicate = parser->word->predicate;
        parser_advance(parser);
        /* As in inrange(-16, 8). */
        const bool has_numbers =
            !parser->token.spaced && parser_at_pair(parser, '(', LEXEME_INTEGER);
        if (has_numbers && !parser_skip(parser))
            return false;
    }
    constant->text = (Text){parser->text + start, parser->token.start - start};
    return true;
}

static bool parse_expression(LlvmParser *parser, LlvmConstant *constant) {
    const uint32_t start = parser->token.start;
    constant->kind = LLVM_CONSTANT_EXPRESSION;
    constant->opcode = parser->word->opcode;
    parser_advance(parser);
    if (!parse_expression_words(parser, constant))
        return false;
    if (!parser_expect_mark(parser, '('))
        return false;
    if (constant->opcode == LLVM_GETELEMENTPTR) {
        if (!parse_type(parser, &constant->source_type))
            return false;
        if (!parser_expect_mark(parser, ','))
            return false;
    }
    if (!parse_elements(parser, ')', constant))
        return false;
    const LlvmShape shape = llvm_opcodes[constant->opcode].shape;
    const uint32_t least = shape == LLVM_SHAPE_BINARY || shape == LLVM_SHAPE_COMPARE ? 2 : 1;
    if (constant->element_count < least)
        return parser_fail(parser, start, "this expression lacks an operand");
    return true;
}

static bool parse_block_address(LlvmParser *parser, LlvmConstant *constant) {
    constant->kind = LLVM_CONSTANT_BLOCK_ADDRESS;
    if (!parser_expect_mark(parser, '('))
        return false;
    if (!parse_global_name(parser, &constant->global))
        return false;
    if (!parser_expect_mark(parser, ','))
        return false;
    if (!parser_at(parser, LEXEME_LOCAL))
        return parser_expected(parser, "a block's name");
    /* Its function may come later, so the block is looked up when the module ends. */
    const ParsedBlockAddress address = {.constant = parser->constants.count,
                                        .offset = parser->token.start,
                                        .block = parser_content(parser),
                                        .numbered = parser_name_is_numbered(parser)};
    VECTOR_PUSH(&parser->scratch, &parser->block_addresses, address);
    parser_advance(parser);
    return parser_expect_mark(parser, ')');
}

static bool parse_assembly(LlvmParser *parser, LlvmConstant *constant) {
    constant->kind = LLVM_CONSTANT_ASSEMBLY;
    while (parser->word)
        parser_advance(parser);
    if (!parser_expect(parser, LEXEME_STRING, "the assembly text"))
        return false;
    if (!parser_expect_mark(parser, ','))
        return false;
    return parse_string(parser, "the assembly's constraints", &constant->text);
}

static bool parse_splat(LlvmParser *parser, LlvmConstant *constant) {
    const uint32_t start = parser->token.start;
    constant->kind = LLVM_CONSTANT_SPLAT;
    if (!parser_expect_mark(parser, '('))
        return false;
    if (!parse_elements(parser, ')', constant))
        return false;
    const LlvmType *type = &parser->types.items[constant->type];
    const bool fits = type->kind == LLVM_TYPE_VECTOR && constant->element_count == 1 &&
                      parser->constants.items[constant->elements[0]].type == type->element;
    if (!fits)
        return parser_fail(parser, start, "this splat does not fit its type");
    return true;
}

/* From a "(" to its ")". Each global in there counts as having its address taken. */
static bool skip_opaque_arguments(LlvmParser *parser) {
    size_t depth = 0;
    do {
        LlvmConstant address;
        if (parser_accept(parser, '(')) {
            depth++;
        } else if (parser_accept(parser, ')')) {
            depth--;
        } else if (parser_at(parser, LEXEME_GLOBAL)) {
            if (!parse_address(parser, &address))
                return false;
        } else if (!parser_skip(parser)) {
            return false;
        }
    } while (depth);
    return true;
}

/* A word or number that irlens cannot read, with its flags and whatever it has in parentheses. */
static bool parse_opaque(LlvmParser *parser, LlvmConstant *constant) {
    const uint32_t start = parser->token.start;
    if (!parser_at_word(parser, "ptrauth"))
        parser_note_opaque(parser);
    parser_advance(parser);
    while (parser_at_flag(parser) && !parser->token.opens_line)
        parser_advance(parser);
    if (parser_at(parser, '(') && !skip_opaque_arguments(parser))
        return false;
    constant->text = parser_text_since(parser, start);
    return true;
}

/* true, false, a word such as u0x1F, or the zeroinitializer of a type of numbers. */
static bool at_number_word(const LlvmParser *parser, LlvmTypeId type) {
    if (!parser_at_word(parser, "zeroinitializer"))
        return parser_at_predicate(parser) || parser->word->spelling.length == 0;
    const LlvmTypeKind kind = parser->types.items[type].kind;
    return kind == LLVM_TYPE_INTEGER || llvm_is_float_kind(kind);
}

static bool parse_word_constant(LlvmParser *parser, LlvmConstant *constant) {
    if (at_number_word(parser, constant->type))
        return parse_number(parser, constant);
    const Text word = parser_text(parser);
    if (text_is(word, "ptrauth"))
        return true; /* it stays opaque */
    parser_advance(parser);
    if (text_is(word, "zeroinitializer") || text_is(word, "null") || text_is(word, "none")) {
        constant->kind = LLVM_CONSTANT_ZERO;
        return true;
    }
    if (text_is(word, "undef")) {
        constant->kind = LLVM_CONSTANT_UNDEF;
        return true;
    }
    if (text_is(word, "poison")) {
        constant->kind = LLVM_CONSTANT_POISON;
        return true;
    }
    if (text_is(word, "splat"))
        return parse_splat(parser, constant);
    if (text_is(word, "blockaddress"))
        return parse_block_address(parser, constant);
    if (text_is(word, "asm"))
        return parse_assembly(parser, constant);
    constant->text = word; /* no_cfi or dso_local_equivalent */
    return parse_address(parser, constant);
}

static bool at_expression(const LlvmParser *parser) {
    if (!parser_at_opcode(parser))
        return false;
    /* An opcode that opens a line and has a type after it is the next instruction. */
    return !parser->token.opens_line || !parser_starts_type(parser, parser_peek(parser));
}

/* Takes no token if the constant is one that irlens cannot read. */
static bool parse_known_constant(LlvmParser *parser, LlvmConstant *constant) {
    switch (parser->token.kind) {
    case LEXEME_GLOBAL: return parse_address(parser, constant);
    case LEXEME_INTEGER:
    case LEXEME_NUMBER: return parse_number(parser, constant);
    case LEXEME_BYTES: return parse_bytes(parser, constant);
    case '[': return parse_aggregate(parser, ']', constant);
    case '{': return parse_aggregate(parser, '}', constant);
    case '<': return parse_aggregate(parser, '>', constant);
    default: break;
    }
    if (parser_at_role(parser, LLVM_ROLE_CONSTANT))
        return parse_word_constant(parser, constant);
    if (at_expression(parser))
        return parse_expression(parser, constant);
    if (parser_at_role(parser, LLVM_ROLE_UNKNOWN))
        return true;
    return parser_expected(parser, "a value");
}

bool parse_constant(LlvmParser *parser, LlvmTypeId type, uint32_t *index) {
    LlvmConstant constant = {.kind = LLVM_CONSTANT_OPAQUE, .type = type};
    const uint32_t start = parser->token.start;
    if (!parser_enter(parser))
        return false;
    parser->constant_depth++;
    if (!parse_known_constant(parser, &constant))
        return false;
    if (parser->token.start == start && !parse_opaque(parser, &constant))
        return false;
    parser->constant_depth--;
    parser->depth--;
    if (constant.kind == LLVM_CONSTANT_ASSEMBLY)
        constant.span = (LlvmSpan){start, parser->previous_end};
    if (constant.kind == LLVM_CONSTANT_GLOBAL && constant.text.length == 0)
        *index = add_address(parser, constant);
    else
        *index = parser_add_constant(parser, constant);
    return true;
}

bool parse_typed_constant(LlvmParser *parser, uint32_t *constant) {
    LlvmTypeId type;
    if (!parse_type(parser, &type))
        return false;
    return parse_constant(parser, type, constant);
}
