/* globals.c: the names of all globals, and the definitions of variables, aliases and ifuncs. */
#include "engine/llvm/parse/parser.h"

/* What is assumed of a global until it is declared: an external variable. */
static void add_mentioned_global(LlvmParser *parser, Text name, bool numbered) {
    const LlvmGlobal global = {.name = name,
                               .numbered = numbered,
                               .intrinsic = llvm_find_intrinsic(name),
                               .type = LLVM_I8,
                               .initializer = LLVM_NONE,
                               .function = LLVM_NONE,
                               .name_span = parser_token_span(parser)};
    VECTOR_PUSH(parser->arena, &parser->globals, global);
    VECTOR_PUSH(&parser->scratch, &parser->global_constants, LLVM_NONE);
}

bool parse_global_name(LlvmParser *parser, uint32_t *global) {
    if (!parser_at(parser, LEXEME_GLOBAL))
        return parser_expected(parser, "a global's name");
    const bool numbered = parser_name_is_numbered(parser);
    Text name = parser_content(parser);
    /* @"5" is not @5, so it keeps its quotes. */
    uint64_t number;
    if (!numbered && text_to_unsigned(name, &number))
        name = text_from(parser_text(parser), 1);
    *global = interner_add(parser->arena, &parser->module->global_names, name);
    if (*global == parser->globals.count)
        add_mentioned_global(parser, name, numbered);
    parser_advance(parser);
    return true;
}

bool parser_declare_global(LlvmParser *parser, LlvmGlobal *global, uint32_t *index) {
    global->name_span = parser_token_span(parser);
    if (!parse_global_name(parser, index))
        return false;
    const LlvmGlobal *mentioned = &parser->globals.items[*index];
    global->name = mentioned->name;
    global->numbered = mentioned->numbered;
    global->intrinsic = mentioned->intrinsic;
    return true;
}

bool parser_finish_global(LlvmParser *parser, LlvmGlobal *global, uint32_t index) {
    LlvmGlobal *known = &parser->globals.items[index];
    if (known->defined && global->defined)
        return parser_fail(parser, global->name_span.start, "'@%.*s' is already defined on line %u",
                           TEXT_FORMAT(global->name), known->line);
    global->span.end = parser->previous_end;
    global->type_use_count = parser->type_uses.count - global->first_type_use;
    global->address_taken = known->address_taken;
    /* A declaration may follow the definition: Julia prints one module after another, each with
     * the declarations that it needs. */
    if (!known->defined)
        *known = *global;
    return true;
}

/* Takes the word that says what kind of global this is, if it comes next. */
static bool accept_kind(LlvmParser *parser, LlvmGlobal *global) {
    if (parser_accept_word(parser, "constant")) {
        global->constant = true;
        return true;
    }
    if (parser_accept_word(parser, "alias")) {
        global->kind = LLVM_GLOBAL_ALIAS;
        return true;
    }
    if (parser_accept_word(parser, "ifunc")) {
        global->kind = LLVM_GLOBAL_IFUNC;
        return true;
    }
    return parser_accept_word(parser, "global");
}

/* One of the words before that. */
static bool parse_qualifier(LlvmParser *parser, LlvmGlobal *global) {
    if (!parser->word || parser_at_role(parser, LLVM_ROLE_TYPE))
        return parser_expected(parser, "'global', 'constant', 'alias' or 'ifunc'");
    if (parser_accept_word(parser, "addrspace"))
        return parse_address_space(parser, &global->address_space);
    if (parser_at_linkage(parser)) {
        /* A variable that is defined with external linkage does not say so. */
        global->linkage = parser->word->linkage;
        global->defined =
            global->linkage != LLVM_LINKAGE_EXTERNAL && global->linkage != LLVM_LINKAGE_EXTERN_WEAK;
    } else if (parser_at_word(parser, "thread_local")) {
        global->thread_local = true;
    } else if (parser_at_word(parser, "externally_initialized")) {
        global->externally_initialized = true;
    }
    return parser_skip_attribute(parser);
}

static bool parse_initializer(LlvmParser *parser, LlvmGlobal *global, LlvmTypeId type) {
    global->initializer_span.start = parser->token.start;
    if (!parse_constant(parser, type, &global->initializer))
        return false;
    global->initializer_span.end = parser->previous_end;
    return true;
}

/* What an alias stands for, or an ifunc's resolver. */
static bool parse_aliasee(LlvmParser *parser, LlvmGlobal *global) {
    global->defined = true;
    if (!parser_expect_mark(parser, ','))
        return false;
    /* An expression has no type before it. */
    LlvmTypeId type = LLVM_PTR;
    if (parser_starts_type(parser, parser->token) && !parse_type(parser, &type))
        return false;
    return parse_initializer(parser, global, type);
}

/* What follows a comma. */
static bool parse_property(LlvmParser *parser, LlvmGlobal *global) {
    if (parser_at(parser, LEXEME_METADATA)) {
        uint32_t unused;
        return parser_skip_attachment(parser, &unused);
    }
    if (parser_accept_word(parser, "section"))
        return parse_string(parser, "a section's name", &global->section);
    if (parser_accept_word(parser, "align"))
        return parse_alignment(parser, &global->alignment);
    if (!parser->word)
        return parser_expected(parser, "a property");
    return parser_skip_attribute(parser);
}

static bool at_attribute(const LlvmParser *parser) {
    if (!parser->word)
        return parser_at_set_or_string(parser);
    return !parser->token.opens_line && parser->word->role != LLVM_ROLE_ENTITY;
}

static bool parse_properties(LlvmParser *parser, LlvmGlobal *global) {
    for (;;) {
        while (at_attribute(parser))
            if (!parser_skip_attribute(parser))
                return false;
        if (!parser_accept(parser, ','))
            return true;
        if (!parse_property(parser, global))
            return false;
    }
}

bool parse_global(LlvmParser *parser) {
    LlvmGlobal global = {.kind = LLVM_GLOBAL_VARIABLE,
                         .defined = true,
                         .initializer = LLVM_NONE,
                         .function = LLVM_NONE,
                         .span.start = parser->token.start,
                         .line = parser->token.line,
                         .first_type_use = parser->type_uses.count};
    uint32_t index;
    if (!parser_declare_global(parser, &global, &index))
        return false;
    if (!parser_expect_mark(parser, '='))
        return false;
    while (!accept_kind(parser, &global))
        if (!parse_qualifier(parser, &global))
            return false;
    if (!parse_type(parser, &global.type))
        return false;
    if (global.kind != LLVM_GLOBAL_VARIABLE) {
        if (!parse_aliasee(parser, &global))
            return false;
    } else if (global.defined) {
        if (!parse_initializer(parser, &global, global.type))
            return false;
    }
    if (!parse_properties(parser, &global))
        return false;
    return parser_finish_global(parser, &global, index);
}
