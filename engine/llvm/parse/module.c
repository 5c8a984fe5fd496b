/* module.c: the top level of a file, and what is left to do when it ends. */
#include "engine/llvm/metadata.h"
#include "engine/llvm/parse/parser.h"

static bool skip_line(LlvmParser *parser) {
    do {
        if (!parser_skip(parser))
            return false;
    } while (!parser->token.opens_line && !parser_at(parser, LEXEME_END));
    return true;
}

/* ---- Metadata, which is only indexed */

static void index_node(LlvmParser *parser, uint32_t number, uint32_t offset) {
    /* The array never has more entries than the file has bytes. */
    if (number > offset) {
        handle_map_set(parser->arena, &parser->module->far_metadata, number, offset);
        return;
    }
    HandleVector *dense = &parser->module->metadata;
    while (dense->count <= number)
        VECTOR_PUSH(parser->arena, dense, 0);
    dense->items[number] = offset;
}

/* The node of a line that starts with "!N = "; else NULL. */
static const char *read_node_number(const char *line, uint32_t *number) {
    enum { MOST_DIGITS = 9 }; /* which cannot overflow */
    const char *digits = line + 1;
    const char *at = digits;
    *number = 0;
    for (; byte_is_digit(*at) && at - digits < MOST_DIGITS; at++)
        *number = *number * 10 + (uint32_t)(*at - '0');
    if (at == digits || strncmp(at, " = ", 3) != 0)
        return NULL;
    return at + 3;
}

/* Whether one node ends at this end of a line, and the next line starts another. */
static bool is_between_nodes(const char *end) {
    if (!*end)
        return false;
    const bool closes = end[-1] == ')' || end[-1] == '}';
    return closes && end[1] == '!' && byte_is_digit(end[2]);
}

/* Indexes the lines "!N = ...)" that follow one another as LLVM prints them, without lexing
 * them. That is half of a file. It stops before the last, which is then checked in full. */
static void index_node_lines(LlvmParser *parser) {
    const char *line = parser->text + parser->token.start;
    uint32_t line_number = parser->token.line;
    for (;;) {
        uint32_t number;
        const char *node = read_node_number(line, &number);
        const char *end = strchrnul(line, '\n');
        if (!node || !is_between_nodes(end))
            break;
        index_node(parser, number, (uint32_t)(node - parser->text));
        line = end + 1;
        line_number++;
    }
    parser->lexer = (LlvmLexer){
        .text = parser->text, .at = (uint32_t)(line - parser->text), .line = line_number};
    parser_advance(parser);
}

/* Of two nodes with one name, the first counts. */
static void index_named_node(LlvmParser *parser, Text name, uint32_t offset) {
    const uint32_t index = interner_add(parser->arena, &parser->module->named_metadata, name);
    if (index == parser->named_metadata_offsets.count)
        VECTOR_PUSH(parser->arena, &parser->named_metadata_offsets, offset);
}

static bool parse_metadata(LlvmParser *parser) {
    index_node_lines(parser);
    const Text name = parser_text(parser);
    parser_advance(parser);
    if (!parser_expect_mark(parser, '='))
        return false;
    const uint32_t number = llvm_metadata_number(name);
    if (number != LLVM_NONE)
        index_node(parser, number, parser->token.start);
    else
        index_named_node(parser, text_from(name, 1), parser->token.start);
    /* !{...} or !DIFile(...) */
    parser_accept_word(parser, "distinct");
    if (!parser_at(parser, '!') && !parser_at(parser, LEXEME_METADATA))
        return parser_expected(parser, "a metadata node");
    parser_advance(parser);
    if (!parser_at(parser, '{') && !parser_at(parser, '('))
        return parser_expected(parser, "'{' or '('");
    return parser_skip(parser);
}

/* ---- The other entities */

/* After "attributes": #0 = { ... } */
static bool parse_attribute_set(LlvmParser *parser) {
    uint64_t number;
    if (!parser_at(parser, LEXEME_ATTRIBUTE_SET) ||
        !text_to_unsigned(text_from(parser_text(parser), 1), &number))
        return parser_expected(parser, "a number such as #0");
    parser_advance(parser);
    if (!parser_expect_mark(parser, '='))
        return false;
    if (!parser_expect_mark(parser, '{'))
        return false;
    handle_map_set(parser->arena, &parser->module->attribute_sets, number, parser->previous_end);
    const uint32_t type_use_count = parser->type_uses.count;
    while (!parser_accept(parser, '}')) {
        if (parser_at(parser, LEXEME_END))
            return parser_expected(parser, "'}'");
        if (!parser_skip_attribute(parser))
            return false;
    }
    /* A type use belongs to a global, and a set is none. */
    parser->type_uses.count = type_use_count;
    return true;
}

static bool parse_setting(LlvmParser *parser, Text *setting) {
    if (!parser_expect_mark(parser, '='))
        return false;
    return parse_string(parser, "a string", setting);
}

static bool parse_target_setting(LlvmParser *parser) {
    if (parser_accept_word(parser, "triple"))
        return parse_setting(parser, &parser->module->triple);
    if (!parser_expect_word(parser, "datalayout"))
        return false;
    return parse_setting(parser, &parser->module->data_layout);
}

/* A line that is not understood but may shape the code, so that listings compare its text. */
static bool keep_line(LlvmParser *parser) {
    const uint32_t start = parser->token.start;
    if (!skip_line(parser))
        return false;
    VECTOR_PUSH(parser->arena, &parser->assembly, (LlvmSpan){start, parser->previous_end});
    return true;
}

static bool parse_word_entity(LlvmParser *parser) {
    if (parser_at_word(parser, "define") || parser_at_word(parser, "declare"))
        return parse_function(parser);
    if (parser_accept_word(parser, "attributes"))
        return parse_attribute_set(parser);
    if (parser_accept_word(parser, "source_filename"))
        return parse_setting(parser, &parser->module->source_filename);
    if (parser_accept_word(parser, "target"))
        return parse_target_setting(parser);
    if (parser_at_word(parser, "module"))
        return keep_line(parser);
    if (parser_at_role(parser, LLVM_ROLE_ENTITY))
        return skip_line(parser);
    if (parser_at_role(parser, LLVM_ROLE_UNKNOWN)) {
        parser_note_opaque(parser);
        return keep_line(parser);
    }
    return parser_fail(parser, parser->token.start, "'%.*s' cannot stand outside a function",
                       TEXT_FORMAT(parser_text(parser)));
}

/* $name = comdat any */
static bool parse_comdat(LlvmParser *parser) {
    LlvmModule *module = parser->module;
    const Text name = parser_content(parser);
    parser_advance(parser);
    if (!parser_expect_mark(parser, '='))
        return false;
    if (!parser_expect_word(parser, "comdat"))
        return false;
    if (!parser_at_word(parser, "any") &&
        interner_add(parser->arena, &module->comdats, name) == module->comdat_kinds.count)
        VECTOR_PUSH(parser->arena, &module->comdat_kinds, parser_text(parser));
    return parser_expect(parser, LEXEME_WORD, "a comdat's kind");
}

static bool parse_entity(LlvmParser *parser) {
    switch (parser->token.kind) {
    case LEXEME_WORD: return parse_word_entity(parser);
    case LEXEME_GLOBAL: return parse_global(parser);
    case LEXEME_LOCAL: return parse_type_definition(parser);
    case LEXEME_METADATA: return parse_metadata(parser);
    case LEXEME_COMDAT: return parse_comdat(parser);
    case '^': return skip_line(parser); /* a ThinLTO summary */
    default:
        return parser_fail(parser, parser->token.start,
                           "expected a function, a global, a type or metadata, and found '%.*s'",
                           TEXT_FORMAT(text_slice(parser_text(parser), 0, 40)));
    }
}

/* ---- The end of the file */

static BlockId find_block(const LlvmParser *parser, const LlvmGlobal *global,
                          const ParsedBlockAddress *address) {
    if (global->function == LLVM_NONE)
        return NO_BLOCK;
    const LlvmFunction *function = &parser->functions.items[global->function];
    for (BlockId id = 0; id < function->block_count; id++) {
        const LlvmBlock *block = &function->blocks[id];
        if (block->numbered == address->numbered && text_equal(block->name, address->block))
            return id;
    }
    return NO_BLOCK;
}

static bool bind_block_addresses(LlvmParser *parser) {
    for (uint32_t i = 0; i < parser->block_addresses.count; i++) {
        const ParsedBlockAddress *address = &parser->block_addresses.items[i];
        LlvmConstant *constant = &parser->constants.items[address->constant];
        const BlockId block = find_block(parser, &parser->globals.items[constant->global], address);
        if (block == NO_BLOCK)
            return parser_fail(parser, address->offset, "that function has no such block");
        constant->bits = block;
    }
    return true;
}

/* The function that an item such as "ptr @f" names, or NULL. */
static LlvmFunction *find_annotated(LlvmParser *parser, Text subject) {
    const size_t sigil = text_find(subject, "@");
    if (sigil == TEXT_NOT_FOUND)
        return NULL;
    const LlvmToken token = llvm_token_at(subject.bytes, (uint32_t)sigil);
    const Text name = llvm_unescape(parser->arena, llvm_lexeme_content(subject.bytes, token));
    const LlvmGlobal *global = llvm_find_global(parser->module, name);
    if (!global || global->function == LLVM_NONE)
        return NULL;
    return &parser->functions.items[global->function];
}

/* Older versions say here that a CUDA function is a kernel, and what its launch bounds are:
 * !{ptr @f, !"kernel", i32 1}. */
static void bind_annotations(LlvmParser *parser) {
    const LlvmModule *module = parser->module;
    const Text list = llvm_metadata_named(module, "nvvm.annotations");
    size_t position = 0;
    for (Text reference; llvm_metadata_next(list, &position, &reference);) {
        const Text node = llvm_metadata_node(module, llvm_metadata_number(reference));
        size_t rest = 0;
        Text subject;
        if (!llvm_metadata_next(node, &rest, &subject))
            continue;
        LlvmFunction *function = find_annotated(parser, subject);
        if (!function)
            continue;
        Text said = text_trim(text_slice(node, rest, node.length - 1));
        if (text_contains(said, "!\"kernel\", i32 1"))
            function->kernel = true;
        if (function->annotations.length)
            said = arena_format(parser->arena, "%.*s, %.*s", TEXT_FORMAT(function->annotations),
                                TEXT_FORMAT(said));
        function->annotations = said;
    }
}

static void publish_arrays(const LlvmParser *parser) {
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
}

static void parser_release(LlvmParser *parser) {
    arena_release(&parser->scratch);
    arena_release(&parser->body.arena);
    buffer_release(&parser->key);
}

const LlvmModule *llvm_parse(Arena *arena, const Source *source, Error *error) {
    LlvmModule *module = ARENA_NEW(arena, LlvmModule);
    module->source = *source;
    SCOPED(parser_release)
    LlvmParser parser = {.arena = arena,
                         .error = error,
                         .module = module,
                         .text = source->text.bytes,
                         .lexer = {.text = source->text.bytes, .line = 1}};
    parser_add_basic_types(&parser);
    parser_advance(&parser);
    while (!parser_at(&parser, LEXEME_END))
        if (!parse_entity(&parser))
            return NULL;
    if (!parser_check_complete(&parser))
        return NULL;
    if (!bind_block_addresses(&parser))
        return NULL;
    if (!parser_lay_out_types(&parser))
        return NULL;
    publish_arrays(&parser);
    bind_annotations(&parser);
    return module;
}
