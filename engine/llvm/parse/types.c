/* types.c: types, interned by their structure; named structs by their name. */
#include "engine/llvm/metadata.h"
#include "engine/llvm/parse/parser.h"

enum { WIDEST_INTEGER = 1 << 24 };

static bool add_type(Parser *parser, LlvmType type, LlvmTypeId *id) {
    *id = parser->types.count;
    return PARSER_PUSH(parser, parser->arena, &parser->types, type);
}

bool parser_intern_type(Parser *parser, LlvmType type, LlvmTypeId *id) {
    const uint64_t head[] = {type.kind | (uint64_t)type.packed << 8 | (uint64_t)type.variadic << 9 |
                                 (uint64_t)type.scalable << 10 | (uint64_t)type.element << 32,
                             type.bits | (uint64_t)type.address_space << 32, type.count};
    const bool has_members = type.kind == LLVM_TYPE_STRUCT || type.kind == LLVM_TYPE_FUNCTION;
    parser->key.length = 0;
    buffer_add(&parser->key, head, sizeof head);
    buffer_add(&parser->key, type.members, has_members ? type.count * sizeof *type.members : 0);
    buffer_add_text(&parser->key, type.name);
    const uint32_t key =
        interner_add_copy(&parser->scratch, &parser->type_keys, buffer_text(&parser->key));
    if (key == TABLE_NONE || parser->key.failed)
        return error_memory(parser->error);
    if (key < parser->types_by_key.count) {
        *id = parser->types_by_key.items[key];
        return true;
    }
    if (has_members &&
        !(type.members = parser_keep(parser, type.members, type.count, sizeof *type.members)))
        return false;
    return add_type(parser, type, id) &&
           PARSER_PUSH(parser, &parser->scratch, &parser->types_by_key, *id);
}

static bool integer_type(Parser *parser, uint32_t bits, LlvmTypeId *id) {
    const bool cached = bits < COUNT_OF(parser->integer_types);
    if (cached && (*id = parser->integer_types[bits]))
        return true;
    if (!parser_intern_type(parser, (LlvmType){.kind = LLVM_TYPE_INTEGER, .bits = bits}, id))
        return false;
    if (cached)
        parser->integer_types[bits] = *id;
    return true;
}

bool parser_pointer_type(Parser *parser, uint32_t address_space, LlvmTypeId *id) {
    *id = LLVM_PTR;
    return !address_space ||
           parser_intern_type(
               parser, (LlvmType){.kind = LLVM_TYPE_POINTER, .address_space = address_space}, id);
}

bool parse_basic_types(Parser *parser) {
    LlvmTypeId id;
    return add_type(parser, (LlvmType){.kind = LLVM_TYPE_VOID}, &id) &&
           integer_type(parser, 1, &id) && integer_type(parser, 8, &id) &&
           integer_type(parser, 32, &id) && integer_type(parser, 64, &id) &&
           add_type(parser, (LlvmType){.kind = LLVM_TYPE_POINTER}, &id) &&
           add_type(parser, (LlvmType){.kind = LLVM_TYPE_OTHER, .name = TEXT("unknown")}, &id);
}

bool parser_starts_type(const Parser *parser, LlvmToken token) {
    if (token.kind == LEXEME_WORD)
        return llvm_word(llvm_lexeme_text(parser->text, token))->role == LLVM_ROLE_TYPE;
    return token.kind == '[' || token.kind == '{' || token.kind == '<' ||
           token.kind == LEXEME_LOCAL;
}

bool parser_before_type(const Parser *parser) {
    if (!parser->word)
        return parser->token.kind == LEXEME_STRING;
    if (parser->word->role != LLVM_ROLE_UNKNOWN)
        return parser->word->role != LLVM_ROLE_TYPE;
    /* An unknown word is itself the type unless one can still follow it. */
    LlvmLexer ahead = parser->lexer;
    LlvmToken next = llvm_lex(&ahead);
    if (next.kind == '(' && llvm_lex_past_bracket(&ahead))
        next = llvm_lex(&ahead);
    if (next.opens_line)
        return false;
    if (next.kind == LEXEME_LOCAL)
        return interner_find(&parser->type_names, llvm_lexeme_content(parser->text, next)) !=
               TABLE_NONE;
    if (next.kind != LEXEME_WORD)
        return parser_starts_type(parser, next);
    const LlvmWord *word = llvm_word(llvm_lexeme_text(parser->text, next));
    return word->role != LLVM_ROLE_CONSTANT || word->predicate != LLVM_WORD_NONE;
}

/* A struct that is named before its definition starts out opaque. */
static bool named_type(Parser *parser, uint32_t *name, LlvmTypeId *id) {
    Text spelling;
    if (!parser_content(parser, &spelling))
        return false;
    parser_advance(parser);
    if ((*name = interner_add(&parser->scratch, &parser->type_names, spelling)) == TABLE_NONE)
        return error_memory(parser->error);
    if (*name < parser->types_by_name.count) {
        *id = parser->types_by_name.items[*name];
        return true;
    }
    return add_type(parser, (LlvmType){.kind = LLVM_TYPE_STRUCT, .name = spelling}, id) &&
           PARSER_PUSH(parser, &parser->scratch, &parser->types_by_name, *id);
}

static bool parse_nested_type(Parser *parser, LlvmTypeId *type, LlvmTypeId *pointee);

static bool parse_inner_type(Parser *parser, LlvmTypeId *type) {
    LlvmTypeId pointee;
    return parse_nested_type(parser, type, &pointee);
}

/* Leaves type->members on the parser's stack, valid until the next push. */
static bool parse_members(Parser *parser, char closing, LlvmType *type) {
    const uint32_t first = parser->stack.count;
    while (parser->token.kind != closing) {
        LlvmTypeId member;
        if (closing == ')' && parser_accept_word(parser, "..."))
            type->variadic = true;
        else if (!parse_inner_type(parser, &member) ||
                 !PARSER_PUSH(parser, &parser->scratch, &parser->stack, member))
            return false;
        if (!parser_accept(parser, ','))
            break;
    }
    type->count = parser->stack.count - first;
    type->members = type->count ? parser->stack.items + first : NULL;
    parser->stack.count = first;
    return parser_expect(parser, closing, closing == ')' ? "',' or ')'" : "',' or '}'");
}

static bool at_struct(const Parser *parser) {
    return parser->token.kind == '{' ||
           (parser->token.kind == '<' && parser_peek(parser).kind == '{');
}

static bool parse_struct(Parser *parser, LlvmType *type) {
    *type = (LlvmType){.kind = LLVM_TYPE_STRUCT, .packed = parser_accept(parser, '<')};
    parser_advance(parser);
    return parse_members(parser, '}', type) && (!type->packed || parser_expect(parser, '>', "'>'"));
}

static bool parse_sequence(Parser *parser, LlvmTypeId *id) {
    const bool vector = parser->token.kind == '<';
    LlvmType type = {.kind = vector ? LLVM_TYPE_VECTOR : LLVM_TYPE_ARRAY};
    parser_advance(parser);
    type.scalable = vector && parser_accept_word(parser, "vscale");
    return (!type.scalable || parser_expect_word(parser, "x")) &&
           parser_number(parser, vector ? UINT32_MAX : UINT64_MAX, &type.count) &&
           parser_expect_word(parser, "x") && parse_inner_type(parser, &type.element) &&
           parser_expect(parser, vector ? '>' : ']', vector ? "'>'" : "']'") &&
           parser_intern_type(parser, type, id);
}

static bool parse_word_type(Parser *parser, LlvmTypeId *id) {
    const LlvmToken token = parser->token;
    const Text spelling = parser_text(parser);
    const bool known = parser->word->role == LLVM_ROLE_TYPE;
    const LlvmTypeKind kind = known ? parser->word->type : LLVM_TYPE_OTHER;
    if (!known)
        parser_note_opaque(parser);
    parser_advance(parser);
    uint64_t bits;
    uint32_t space = 0;
    switch (kind) {
    case LLVM_TYPE_VOID: *id = LLVM_VOID; return true;
    case LLVM_TYPE_INTEGER:
        if (!text_to_unsigned(text_from(spelling, 1), &bits) || !bits || bits > WIDEST_INTEGER)
            return parser_fail(parser, token.start, "no integer type has this width");
        return integer_type(parser, (uint32_t)bits, id);
    case LLVM_TYPE_POINTER:
        return (!parser_accept_word(parser, "addrspace") || parser_address_space(parser, &space)) &&
               parser_pointer_type(parser, space, id);
    case LLVM_TYPE_OTHER:
        if (parser->token.kind == '(' && !parser->token.spaced && !parser_skip(parser))
            return false;
        const Text name = {spelling.bytes, parser->previous_end - token.start};
        return parser_intern_type(parser, (LlvmType){.kind = kind, .name = name}, id);
    default: return parser_intern_type(parser, (LlvmType){.kind = kind}, id);
    }
}

static bool parse_base_type(Parser *parser, LlvmTypeId *id) {
    uint32_t name;
    LlvmType type;
    if (parser_at_role(parser, LLVM_ROLE_TYPE) || parser_at_role(parser, LLVM_ROLE_UNKNOWN))
        return parse_word_type(parser, id);
    if (parser->token.kind == LEXEME_LOCAL)
        return named_type(parser, &name, id);
    if (at_struct(parser))
        return parse_struct(parser, &type) && parser_intern_type(parser, type, id);
    if (parser->token.kind == '[' || parser->token.kind == '<')
        return parse_sequence(parser, id);
    return parser_expected(parser, "a type");
}

static bool parse_nested_type(Parser *parser, LlvmTypeId *type, LlvmTypeId *pointee) {
    *pointee = LLVM_NONE;
    if (!parser_enter(parser) || !parse_base_type(parser, type))
        return false;
    for (;;) {
        uint32_t space = 0;
        if (parser_accept(parser, '(')) {
            LlvmType function = {.kind = LLVM_TYPE_FUNCTION, .element = *type};
            if (!parse_members(parser, ')', &function) ||
                !parser_intern_type(parser, function, type))
                return false;
        } else if (parser->token.kind == '*' || parser_at_word(parser, "addrspace")) {
            *pointee = *type;
            parser->module->typed_pointers = true;
            if ((parser_accept(parser, LEXEME_WORD) && !parser_address_space(parser, &space)) ||
                !parser_expect(parser, '*', "'*'") || !parser_pointer_type(parser, space, type))
                return false;
        } else
            break;
    }
    parser->depth--;
    return true;
}

bool parse_type(Parser *parser, LlvmTypeId *type) {
    LlvmTypeUse use = {.span.start = parser->token.start};
    if (!parse_nested_type(parser, type, &use.pointee))
        return false;
    use.span.end = parser->previous_end;
    use.type = *type;
    return parser->constant_depth || PARSER_PUSH(parser, parser->arena, &parser->type_uses, use);
}

bool parse_type_definition(Parser *parser) {
    const uint32_t start = parser->token.start;
    uint32_t name;
    LlvmTypeId id;
    if (!named_type(parser, &name, &id) || !parser_expect(parser, '=', "'='") ||
        !parser_expect_word(parser, "type"))
        return false;
    if (parser_accept_word(parser, "opaque"))
        return true;
    if (!at_struct(parser)) /* a mere second name for another type */
        return parse_inner_type(parser, &id) && (parser->types_by_name.items[name] = id, true);
    LlvmType type;
    if (!parse_struct(parser, &type) ||
        !(type.members = parser_keep(parser, type.members, type.count, sizeof *type.members)))
        return false;
    LlvmType *named = &parser->types.items[id];
    if (named->members || named->kind != LLVM_TYPE_STRUCT)
        return parser_fail(parser, start, "this type is defined twice");
    type.name = named->name;
    *named = type;
    return true;
}
