/* types.c: types, interned by their structure; named structs by their name. */
#include "engine/llvm/parse/parser.h"

enum { WIDEST_INTEGER = 1 << 24 };

static LlvmTypeId add_type(LlvmParser *parser, LlvmType type) {
    VECTOR_PUSH(parser->arena, &parser->types, type);
    return parser->types.count - 1;
}

static bool has_members(const LlvmType *type) {
    return type->kind == LLVM_TYPE_STRUCT || type->kind == LLVM_TYPE_FUNCTION;
}

/* Bytes that are equal exactly for equal types. Valid until the next call. */
static Text type_key(LlvmParser *parser, const LlvmType *type) {
    const uint64_t head[] = {type->kind | (uint64_t)type->packed << 8 |
                                 (uint64_t)type->variadic << 9 | (uint64_t)type->scalable << 10 |
                                 (uint64_t)type->element << 32,
                             type->bits | (uint64_t)type->address_space << 32, type->count};
    parser->key.length = 0;
    buffer_add(&parser->key, head, sizeof head);
    if (has_members(type))
        buffer_add(&parser->key, type->members, type->count * sizeof *type->members);
    buffer_add_text(&parser->key, type->name);
    return buffer_text(&parser->key);
}

LlvmTypeId parser_intern_type(LlvmParser *parser, LlvmType type) {
    const uint32_t key =
        interner_add_copy(&parser->scratch, &parser->type_keys, type_key(parser, &type));
    if (key < parser->types_by_key.count)
        return parser->types_by_key.items[key];
    if (has_members(&type))
        type.members = parser_keep(parser, type.members, type.count, sizeof *type.members);
    const LlvmTypeId id = add_type(parser, type);
    VECTOR_PUSH(&parser->scratch, &parser->types_by_key, id);
    return id;
}

static LlvmTypeId integer_type(LlvmParser *parser, uint32_t bits) {
    const bool cached = bits < COUNT_OF(parser->integer_types);
    if (cached && parser->integer_types[bits])
        return parser->integer_types[bits];
    const LlvmTypeId id =
        parser_intern_type(parser, (LlvmType){.kind = LLVM_TYPE_INTEGER, .bits = bits});
    if (cached)
        parser->integer_types[bits] = id;
    return id;
}

LlvmTypeId parser_pointer_type(LlvmParser *parser, uint32_t address_space) {
    if (address_space == 0)
        return LLVM_PTR;
    return parser_intern_type(
        parser, (LlvmType){.kind = LLVM_TYPE_POINTER, .address_space = address_space});
}

/* In the order of their fixed ids. */
void parser_add_basic_types(LlvmParser *parser) {
    add_type(parser, (LlvmType){.kind = LLVM_TYPE_VOID});
    integer_type(parser, 1);
    integer_type(parser, 8);
    integer_type(parser, 32);
    integer_type(parser, 64);
    add_type(parser, (LlvmType){.kind = LLVM_TYPE_POINTER});
    add_type(parser, (LlvmType){.kind = LLVM_TYPE_OTHER, .name = TEXT("unknown")});
    assert(parser->types.count - 1 == LLVM_UNKNOWN_TYPE);
}

bool parser_starts_type(const LlvmParser *parser, LlvmToken token) {
    switch (token.kind) {
    case LEXEME_WORD:
        return llvm_word(llvm_lexeme_text(parser->text, token))->role == LLVM_ROLE_TYPE;
    case LEXEME_LOCAL:
    case '[':
    case '{':
    case '<': return true;
    default: return false;
    }
}

bool parser_names_type(const LlvmParser *parser, LlvmToken token) {
    const Text name = llvm_lexeme_content(parser->text, token);
    return interner_find(&parser->type_names, name) != TABLE_NONE;
}

bool parser_before_type(const LlvmParser *parser) {
    if (!parser->word)
        return parser_at(parser, LEXEME_STRING);
    if (parser->word->role != LLVM_ROLE_UNKNOWN)
        return parser->word->role != LLVM_ROLE_TYPE;
    /* An unknown word is itself the type unless one can still follow it. */
    const LlvmToken next = llvm_peek_past_parentheses(parser->lexer);
    if (next.opens_line)
        return false;
    if (next.kind == LEXEME_LOCAL)
        return parser_names_type(parser, next);
    if (next.kind != LEXEME_WORD)
        return parser_starts_type(parser, next);
    /* "true" and "false" are also predicates, which a type follows. */
    const LlvmWord *word = llvm_word(llvm_lexeme_text(parser->text, next));
    return word->role != LLVM_ROLE_CONSTANT || word->predicate != LLVM_WORD_NONE;
}

/* Takes "%name" and returns its index in types_by_name. A struct that is named before its
 * definition starts out opaque. */
static uint32_t take_type_name(LlvmParser *parser) {
    const Text spelling = parser_content(parser);
    parser_advance(parser);
    const uint32_t name = interner_add(&parser->scratch, &parser->type_names, spelling);
    if (name == parser->types_by_name.count) {
        const LlvmTypeId id =
            add_type(parser, (LlvmType){.kind = LLVM_TYPE_STRUCT, .name = spelling});
        VECTOR_PUSH(&parser->scratch, &parser->types_by_name, id);
    }
    return name;
}

static bool parse_nested_type(LlvmParser *parser, LlvmTypeId *type, LlvmTypeId *pointee);

/* Unlike parse_type, this records no type use. */
static bool parse_inner_type(LlvmParser *parser, LlvmTypeId *type) {
    LlvmTypeId pointee;
    return parse_nested_type(parser, type, &pointee);
}

/* Leaves type->members on the parser's stack, valid until the next push. */
static bool parse_members(LlvmParser *parser, char closing, LlvmType *type) {
    const uint32_t first = parser->stack.count;
    while (!parser_at(parser, closing)) {
        if (closing == ')' && parser_accept_word(parser, "...")) {
            type->variadic = true;
        } else {
            LlvmTypeId member;
            if (!parse_inner_type(parser, &member))
                return false;
            VECTOR_PUSH(&parser->scratch, &parser->stack, member);
        }
        if (!parser_accept(parser, ','))
            break;
    }
    type->count = parser->stack.count - first;
    type->members = type->count ? parser->stack.items + first : NULL;
    parser->stack.count = first;
    return parser_expect_list_end(parser, closing);
}

static bool at_struct(const LlvmParser *parser) {
    return parser_at(parser, '{') || parser_at_pair(parser, '<', '{');
}

static bool parse_struct(LlvmParser *parser, LlvmType *type) {
    *type = (LlvmType){.kind = LLVM_TYPE_STRUCT};
    type->packed = parser_accept(parser, '<');
    parser_advance(parser);
    if (!parse_members(parser, '}', type))
        return false;
    if (type->packed)
        return parser_expect_mark(parser, '>');
    return true;
}

/* [4 x i8], <4 x i8> or <vscale x 4 x i8>. */
static bool parse_sequence(LlvmParser *parser, LlvmTypeId *id) {
    const bool vector = parser_at(parser, '<');
    LlvmType type = {.kind = vector ? LLVM_TYPE_VECTOR : LLVM_TYPE_ARRAY};
    parser_advance(parser);
    if (vector && parser_accept_word(parser, "vscale")) {
        type.scalable = true;
        if (!parser_expect_word(parser, "x"))
            return false;
    }
    if (!parse_unsigned(parser, vector ? UINT32_MAX : UINT64_MAX, &type.count))
        return false;
    if (!parser_expect_word(parser, "x"))
        return false;
    if (!parse_inner_type(parser, &type.element))
        return false;
    if (!parser_expect_mark(parser, vector ? '>' : ']'))
        return false;
    *id = parser_intern_type(parser, type);
    return true;
}

static bool parse_integer_type(LlvmParser *parser, LlvmTypeId *id) {
    uint64_t bits;
    const bool readable = text_to_unsigned(text_from(parser_text(parser), 1), &bits);
    if (!readable || bits == 0 || bits > WIDEST_INTEGER)
        return parser_fail(parser, parser->token.start, "no integer type has this width");
    parser_advance(parser);
    *id = integer_type(parser, (uint32_t)bits);
    return true;
}

/* "addrspace(N)", if it comes next. */
static bool parse_optional_space(LlvmParser *parser, uint32_t *space) {
    *space = 0;
    if (parser_accept_word(parser, "addrspace"))
        return parse_address_space(parser, space);
    return true;
}

/* A type that irlens knows only by its spelling, with any parameters: target("spirv.Image"). */
static bool parse_other_type(LlvmParser *parser, LlvmTypeId *id) {
    const uint32_t start = parser->token.start;
    parser_advance(parser);
    const bool has_parameters = parser_at(parser, '(') && !parser->token.spaced;
    if (has_parameters && !parser_skip(parser))
        return false;
    *id = parser_intern_type(
        parser, (LlvmType){.kind = LLVM_TYPE_OTHER, .name = parser_text_since(parser, start)});
    return true;
}

static bool parse_word_type(LlvmParser *parser, LlvmTypeId *id) {
    const LlvmTypeKind kind = parser->word->type;
    if (kind == LLVM_TYPE_INTEGER)
        return parse_integer_type(parser, id);
    if (kind == LLVM_TYPE_OTHER)
        return parse_other_type(parser, id);
    parser_advance(parser);
    if (kind == LLVM_TYPE_VOID) {
        *id = LLVM_VOID;
    } else if (kind == LLVM_TYPE_POINTER) {
        uint32_t space;
        if (!parse_optional_space(parser, &space))
            return false;
        *id = parser_pointer_type(parser, space);
    } else {
        *id = parser_intern_type(parser, (LlvmType){.kind = kind});
    }
    return true;
}

static bool parse_base_type(LlvmParser *parser, LlvmTypeId *id) {
    if (parser_at_role(parser, LLVM_ROLE_TYPE))
        return parse_word_type(parser, id);
    if (parser_at_role(parser, LLVM_ROLE_UNKNOWN)) {
        parser_note_opaque(parser);
        return parse_other_type(parser, id);
    }
    if (parser_at(parser, LEXEME_LOCAL)) {
        const uint32_t name = take_type_name(parser);
        *id = parser->types_by_name.items[name];
        return true;
    }
    if (at_struct(parser)) {
        LlvmType type;
        if (!parse_struct(parser, &type))
            return false;
        *id = parser_intern_type(parser, type);
        return true;
    }
    if (parser_at(parser, '[') || parser_at(parser, '<'))
        return parse_sequence(parser, id);
    return parser_expected(parser, "a type");
}

static bool parse_nested_type(LlvmParser *parser, LlvmTypeId *type, LlvmTypeId *pointee) {
    *pointee = LLVM_NONE;
    if (!parser_enter(parser))
        return false;
    if (!parse_base_type(parser, type))
        return false;
    /* Each suffix makes a function or a typed pointer of the type so far: i32 (i8*)*. */
    for (;;) {
        if (parser_accept(parser, '(')) {
            LlvmType function = {.kind = LLVM_TYPE_FUNCTION, .element = *type};
            if (!parse_members(parser, ')', &function))
                return false;
            *type = parser_intern_type(parser, function);
        } else if (parser_at(parser, '*') || parser_at_word(parser, "addrspace")) {
            uint32_t space;
            if (!parse_optional_space(parser, &space))
                return false;
            if (!parser_expect_mark(parser, '*'))
                return false;
            parser->module->typed_pointers = true;
            *pointee = *type;
            *type = parser_pointer_type(parser, space);
        } else {
            break;
        }
    }
    parser->depth--;
    return true;
}

bool parse_type(LlvmParser *parser, LlvmTypeId *type) {
    LlvmTypeUse use = {.span.start = parser->token.start};
    if (!parse_nested_type(parser, type, &use.pointee))
        return false;
    use.span.end = parser->previous_end;
    use.type = *type;
    if (parser->constant_depth == 0)
        VECTOR_PUSH(parser->arena, &parser->type_uses, use);
    return true;
}

bool parse_type_definition(LlvmParser *parser) {
    const uint32_t start = parser->token.start;
    const uint32_t name = take_type_name(parser);
    if (!parser_expect_mark(parser, '='))
        return false;
    if (!parser_expect_word(parser, "type"))
        return false;
    if (parser_accept_word(parser, "opaque"))
        return true;
    if (!at_struct(parser)) {
        /* A mere second name for another type. */
        LlvmTypeId other;
        if (!parse_inner_type(parser, &other))
            return false;
        parser->types_by_name.items[name] = other;
        return true;
    }
    LlvmType type;
    if (!parse_struct(parser, &type))
        return false;
    LlvmType *named = &parser->types.items[parser->types_by_name.items[name]];
    if (named->members || named->kind != LLVM_TYPE_STRUCT)
        return parser_fail(parser, start, "this type is defined twice");
    type.members = parser_keep(parser, type.members, type.count, sizeof *type.members);
    type.name = named->name;
    *named = type;
    return true;
}
