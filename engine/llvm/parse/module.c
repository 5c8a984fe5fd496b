/* module.c: the top level of a file, and the checks that need all of it. */
#include <stdio.h>

#include "engine/llvm/metadata.h"
#include "engine/llvm/parse/parser.h"

bool parser_declare_global(Parser *parser, LlvmGlobal *global, uint32_t *index) {
    global->name_span = (LlvmSpan){parser->token.start, parser->token.end};
    if (!parser_global(parser, index))
        return false;
    global->name = parser->globals.items[*index].name;
    global->numbered = parser->globals.items[*index].numbered;
    return true;
}

bool parser_finish_global(Parser *parser, LlvmGlobal *global, uint32_t index) {
    LlvmGlobal *known = &parser->globals.items[index];
    /* Julia prints one module after another, each with the declarations that it needs. */
    if (known->defined && global->defined)
        return parser_fail(parser, global->name_span.start, "'@%.*s' is already defined on line %u",
                           TEXT_FORMAT(global->name), known->line);
    global->span.end = parser->previous_end;
    global->type_use_count = parser->type_uses.count - global->first_type_use;
    global->address_taken = known->address_taken;
    if (!known->defined)
        *known = *global;
    return true;
}

static bool parse_global_words(Parser *parser, LlvmGlobal *global) {
    global->defined = true;
    for (bool succeeded;;) {
        global->constant = parser_at_word(parser, "constant");
        global->kind = parser_at_word(parser, "alias")   ? LLVM_GLOBAL_ALIAS
                       : parser_at_word(parser, "ifunc") ? LLVM_GLOBAL_IFUNC
                                                         : LLVM_GLOBAL_VARIABLE;
        if (global->constant || global->kind != LLVM_GLOBAL_VARIABLE ||
            parser_at_word(parser, "global")) {
            global->defined |= global->kind != LLVM_GLOBAL_VARIABLE;
            return parser_skip(parser);
        }
        if (!parser->word || parser_at_role(parser, LLVM_ROLE_TYPE))
            return parser_expected(parser, "'global', 'constant', 'alias' or 'ifunc'");
        if (parser->word->linkage != LLVM_WORD_NONE) {
            global->linkage = parser->word->linkage;
            global->defined = global->linkage != LLVM_LINKAGE_EXTERNAL &&
                              global->linkage != LLVM_LINKAGE_EXTERN_WEAK;
        }
        global->thread_local |= parser_at_word(parser, "thread_local");
        global->externally_initialized |= parser_at_word(parser, "externally_initialized");
        succeeded = parser_accept_word(parser, "addrspace")
                        ? parser_address_space(parser, &global->address_space)
                        : parser_skip_attribute(parser);
        if (!succeeded)
            return false;
    }
}

static bool parse_initializer(Parser *parser, LlvmGlobal *global) {
    LlvmTypeId type = global->type;
    if (global->kind != LLVM_GLOBAL_VARIABLE) {
        /* An expression that is an alias's target has no type before it. */
        type = LLVM_PTR;
        if (!parser_expect(parser, ',', "','") ||
            (parser_starts_type(parser, parser->token) && !parse_type(parser, &type)))
            return false;
    }
    global->initializer_span.start = parser->token.start;
    if (!parse_constant(parser, type, &global->initializer))
        return false;
    global->initializer_span.end = parser->previous_end;
    return true;
}

static bool parse_global_option(Parser *parser, LlvmGlobal *global) {
    uint64_t alignment;
    uint32_t node;
    if (parser->token.kind == LEXEME_METADATA)
        return parser_skip_attachment(parser, &node);
    if (parser_accept_word(parser, "section"))
        return parser_content(parser, &global->section) &&
               parser_expect(parser, LEXEME_STRING, "a section's name");
    if (parser_accept_word(parser, "align"))
        return parser_number(parser, UINT64_C(1) << 32, &alignment) &&
               (global->alignment = alignment >> 32 ? UINT32_C(1) << 31 : (uint32_t)alignment,
                true);
    return parser->word ? parser_skip_attribute(parser) : parser_expected(parser, "a property");
}

static bool parse_global(Parser *parser) {
    LlvmGlobal global = {.initializer = LLVM_NONE,
                         .function = LLVM_NONE,
                         .span.start = parser->token.start,
                         .line = parser->token.line,
                         .first_type_use = parser->type_uses.count};
    uint32_t index;
    if (!parser_declare_global(parser, &global, &index) || !parser_expect(parser, '=', "'='") ||
        !parse_global_words(parser, &global) || !parse_type(parser, &global.type) ||
        (global.defined && !parse_initializer(parser, &global)))
        return false;
    for (;;) {
        const int kind = parser->token.kind;
        const bool attribute = kind == LEXEME_ATTRIBUTE_SET || kind == LEXEME_STRING ||
                               (parser->word && !parser->token.opens_line &&
                                !parser_at_role(parser, LLVM_ROLE_ENTITY));
        if (!attribute && !parser_accept(parser, ','))
            return parser_finish_global(parser, &global, index);
        if (!(attribute ? parser_skip_attribute(parser) : parse_global_option(parser, &global)))
            return false;
    }
}

static bool skip_line(Parser *parser) {
    do
        if (!parser_skip(parser))
            return false;
    while (!parser->token.opens_line && parser->token.kind != LEXEME_END);
    return true;
}

static bool index_node(Parser *parser, uint32_t number, uint32_t offset) {
    HandleVector *dense = &parser->module->metadata;
    if (number > offset)
        return handle_map_set(parser->arena, &parser->module->far_metadata, number, offset) ||
               error_memory(parser->error);
    while (dense->count <= number)
        if (!PARSER_PUSH(parser, parser->arena, dense, 0))
            return false;
    dense->items[number] = offset;
    return true;
}

/* Indexes the lines "!N = ...)" that follow one another as LLVM prints them, without lexing
 * them. That is half of a file. It stops before the last, which is then checked in full. */
static bool index_node_lines(Parser *parser) {
    const char *line = parser->text + parser->token.start;
    uint32_t line_number = parser->token.line;
    for (;; line_number++) {
        const char *at = line + 1, *end = strchrnul(line, '\n');
        uint32_t number = 0;
        while (byte_is_digit(*at) && at - line < 10)
            number = number * 10 + (uint32_t)(*at++ - '0');
        if (!*end || end[1] != '!' || !byte_is_digit(end[2]) ||
            (end[-1] != ')' && end[-1] != '}') || strncmp(at, " = ", 3) != 0 || at == line + 1)
            break;
        if (!index_node(parser, number, (uint32_t)(at + 3 - parser->text)))
            return false;
        line = end + 1;
    }
    parser->lexer = (LlvmLexer){parser->text, (uint32_t)(line - parser->text), line_number};
    parser_advance(parser);
    return true;
}

static bool parse_metadata(Parser *parser) {
    if (!index_node_lines(parser))
        return false;
    const Text name = text_from(parser_text(parser), 1);
    const uint32_t number = llvm_metadata_number(parser_text(parser));
    parser_advance(parser);
    if (!parser_expect(parser, '=', "'='"))
        return false;
    LlvmModule *module = parser->module;
    if (number != LLVM_NONE) {
        if (!index_node(parser, number, parser->token.start))
            return false;
    } else if (interner_find(&module->named_metadata, name) == TABLE_NONE &&
               (interner_add(parser->arena, &module->named_metadata, name) == TABLE_NONE ||
                !VECTOR_PUSH(parser->arena, &parser->named_metadata_offsets, parser->token.start)))
        return error_memory(parser->error);
    parser_accept_word(parser, "distinct");
    if (!parser_accept(parser, '!') && !parser_expect(parser, LEXEME_METADATA, "a metadata node"))
        return false;
    return parser->token.kind == '{' || parser->token.kind == '('
               ? parser_skip(parser)
               : parser_expected(parser, "'{' or '('");
}

static bool parse_attribute_set(Parser *parser) {
    uint64_t number;
    if (parser->token.kind != LEXEME_ATTRIBUTE_SET ||
        !text_to_unsigned(text_from(parser_text(parser), 1), &number))
        return parser_expected(parser, "a number such as #0");
    parser_advance(parser);
    if (!parser_expect(parser, '=', "'='") || !parser_expect(parser, '{', "'{'"))
        return false;
    if (!handle_map_set(parser->arena, &parser->module->attribute_sets, number,
                        parser->previous_end))
        return error_memory(parser->error);
    const uint32_t type_use_count = parser->type_uses.count;
    while (!parser_accept(parser, '}'))
        if (!(parser->token.kind == LEXEME_END ? parser_expected(parser, "'}'")
                                               : parser_skip_attribute(parser)))
            return false;
    parser->type_uses.count = type_use_count;
    return true;
}

static bool parse_setting(Parser *parser, Text *setting) {
    return parser_expect(parser, '=', "'='") &&
           (parser->token.kind != LEXEME_STRING || parser_content(parser, setting)) &&
           parser_expect(parser, LEXEME_STRING, "a string");
}

static bool parse_word_entity(Parser *parser) {
    LlvmModule *module = parser->module;
    const uint32_t start = parser->token.start;
    if (parser_at_word(parser, "define") || parser_at_word(parser, "declare"))
        return parse_function(parser);
    if (parser_accept_word(parser, "attributes"))
        return parse_attribute_set(parser);
    if (parser_accept_word(parser, "source_filename"))
        return parse_setting(parser, &module->source_filename);
    if (parser_accept_word(parser, "target"))
        return parser_accept_word(parser, "triple")
                   ? parse_setting(parser, &module->triple)
                   : parser_expect_word(parser, "datalayout") &&
                         parse_setting(parser, &module->data_layout);
    const bool unknown = parser_at_role(parser, LLVM_ROLE_UNKNOWN);
    if (!unknown && !parser_at_role(parser, LLVM_ROLE_ENTITY))
        return parser_fail(parser, start, "'%.*s' cannot stand outside a function",
                           TEXT_FORMAT(parser_text(parser)));
    const bool compared = unknown || parser_at_word(parser, "module");
    if (unknown)
        parser_note_opaque(parser);
    return skip_line(parser) && (!compared || PARSER_PUSH(parser, parser->arena, &parser->assembly,
                                                          (LlvmSpan){start, parser->previous_end}));
}

static bool parse_entity(Parser *parser) {
    switch (parser->token.kind) {
    case LEXEME_WORD: return parse_word_entity(parser);
    case LEXEME_GLOBAL: return parse_global(parser);
    case LEXEME_LOCAL: return parse_type_definition(parser);
    case LEXEME_METADATA: return parse_metadata(parser);
    case LEXEME_COMDAT:
        return parser_skip(parser) && parser_expect(parser, '=', "'='") &&
               parser_expect_word(parser, "comdat") &&
               parser_expect(parser, LEXEME_WORD, "a comdat's kind");
    case '^': return skip_line(parser); /* a ThinLTO summary */
    default:
        return parser_fail(parser, parser->token.start,
                           "expected a function, a global, a type or metadata, and found '%.*s'",
                           TEXT_FORMAT(text_slice(parser_text(parser), 0, 40)));
    }
}

static bool bind_block_addresses(Parser *parser) {
    for (uint32_t i = 0; i < parser->block_addresses.count; i++) {
        const BlockAddress *address = &parser->block_addresses.items[i];
        LlvmConstant *constant = &parser->constants.items[address->constant];
        const uint32_t index = parser->globals.items[constant->global].function;
        const LlvmFunction *function = index == LLVM_NONE ? NULL : &parser->functions.items[index];
        const uint32_t count = function ? function->block_count : 0;
        while (constant->bits < count &&
               (function->blocks[constant->bits].numbered != address->numbered ||
                !text_equal(function->blocks[constant->bits].name, address->block)))
            constant->bits++;
        if (constant->bits == count)
            return parser_fail(parser, address->offset, "that function has no such block");
    }
    return true;
}

/* Where the text names the node after its last one, or 0. LLVM numbers nodes without gaps. */
static uint32_t find_missing_node(const Parser *parser) {
    const LlvmModule *module = parser->module;
    if (!module->metadata.count || module->far_metadata.count)
        return 0;
    char name[16];
    snprintf(name, sizeof name, "!%u", module->metadata.count);
    for (const char *found = parser->text; (found = strstr(found, name)); found++) {
        const char *line = memrchr(parser->text, '\n', (size_t)(found - parser->text));
        LlvmLexer lexer = {parser->text, line ? (uint32_t)(line - parser->text) : 0};
        LlvmToken token = llvm_lex(&lexer);
        while (token.kind != LEXEME_END && parser->text + token.start < found)
            token = llvm_lex(&lexer);
        if (parser->text + token.start == found &&
            text_is(llvm_lexeme_text(parser->text, token), name))
            return token.start;
        found = parser->text + token.start > found ? parser->text + token.start - 1 : found;
    }
    return 0;
}

/* A file that was cut between two lines still parses, but lacks what its start refers to. The
 * fragments that Julia prints lack the same, so only a file that opens as a module is judged. */
static bool check_complete(Parser *parser) {
    const LlvmModule *module = parser->module;
    if (!module->source_filename.bytes)
        return true;
    uint32_t missing = 0;
    for (uint32_t i = 0; !module->metadata.count && !module->attribute_sets.count && !missing &&
                         i < parser->globals.count;
         i++)
        if (!parser->globals.items[i].line &&
            !text_starts_with(parser->globals.items[i].name, "llvm."))
            missing = parser->globals.items[i].name_span.start;
    if (!missing &&
        handle_map_get(&module->attribute_sets, parser->highest_attribute_set.number) ==
            TABLE_NONE &&
        !module->metadata.count)
        missing = parser->highest_attribute_set.offset;
    if (!missing && llvm_metadata_offset(module, parser->highest_node.number) == LLVM_NONE)
        missing = parser->highest_node.offset;
    if (!missing && !(missing = find_missing_node(parser)))
        return true;
    const LlvmToken name = llvm_lex(&(LlvmLexer){parser->text, missing});
    return parser_fail(parser, missing, "'%.*s' is never defined; is the file cut short?",
                       TEXT_FORMAT(llvm_lexeme_text(parser->text, name)));
}

/* Older versions say here that a CUDA function is a kernel, and what its launch bounds are:
 * !{ptr @f, !"kernel", i32 1}. */
static bool bind_annotations(Parser *parser) {
    const LlvmModule *module = parser->module;
    const Text list = llvm_metadata_named(module, "nvvm.annotations");
    Text reference, subject;
    for (size_t position = 0; llvm_metadata_next(list, &position, &reference);) {
        const Text node = llvm_metadata_node(module, llvm_metadata_number(reference));
        size_t rest = 0;
        if (!llvm_metadata_next(node, &rest, &subject) || !text_contains(subject, "@"))
            continue;
        const char *sigil = subject.bytes + text_find(subject, "@");
        const Text name = llvm_lexeme_content(sigil, llvm_lex(&(LlvmLexer){sigil}));
        const LlvmGlobal *global = llvm_find_global(module, llvm_unescape(parser->arena, name));
        if (!global || global->function == LLVM_NONE)
            continue;
        LlvmFunction *function = &parser->functions.items[global->function];
        const Text said = text_trim(text_slice(node, rest, node.length - 1));
        function->kernel |= text_contains(said, "!\"kernel\", i32 1");
        function->annotations =
            function->annotations.length
                ? arena_format(parser->arena, "%.*s, %.*s", TEXT_FORMAT(function->annotations),
                               TEXT_FORMAT(said))
                : said;
    }
    return !parser->arena->failed || error_memory(parser->error);
}

static bool parse_module(Parser *parser) {
    if (!parse_basic_types(parser))
        return false;
    parser_advance(parser);
    while (parser->token.kind != LEXEME_END)
        if (!parse_entity(parser))
            return false;
    if (!check_complete(parser) || !bind_block_addresses(parser) || !parser_lay_out_types(parser))
        return false;
    for (uint32_t i = 0; i < parser->globals.count; i++)
        parser->globals.items[i].intrinsic = llvm_find_intrinsic(parser->globals.items[i].name);
    LlvmModule *module = parser->module;
    module->types = parser->types.items;
    module->type_count = parser->types.count;
    module->constants = parser->constants.items;
    module->constant_count = parser->constants.count;
    module->globals = parser->globals.items;
    module->global_count = parser->globals.count;
    module->functions = parser->functions.items;
    module->function_count = parser->functions.count;
    module->type_uses = parser->type_uses.items;
    module->assembly = parser->assembly.items;
    module->assembly_count = parser->assembly.count;
    module->named_metadata_offsets = parser->named_metadata_offsets.items;
    return bind_annotations(parser);
}

const LlvmModule *llvm_parse(Arena *arena, const Source *source, Error *error) {
    LlvmModule *module = ARENA_NEW(arena, LlvmModule);
    if (!module) {
        error_memory(error);
        return NULL;
    }
    module->source = *source;
    Parser parser = {.arena = arena,
                     .error = error,
                     .module = module,
                     .text = source->text.bytes,
                     .lexer = {source->text.bytes, 0, 1}};
    const bool succeeded = parse_module(&parser);
    arena_release(&parser.scratch);
    arena_release(&parser.body.arena);
    buffer_release(&parser.key);
    return succeeded ? module : NULL;
}
