/* truncation.c: notices a file that was cut between two lines. It still parses, but lacks what its
 * start refers to. LLVM prints globals, then attribute sets, then metadata, so a cut in one part
 * leaves the later ones empty. Each search here gives the offset of a reference, or 0. */
#include <stdio.h>

#include "engine/llvm/metadata.h"
#include "engine/llvm/parse/parser.h"

static uint32_t find_missing_global(const LlvmParser *parser) {
    if (parser->module->metadata.count || parser->module->attribute_sets.count)
        return 0;
    for (uint32_t i = 0; i < parser->globals.count; i++) {
        const LlvmGlobal *global = &parser->globals.items[i];
        /* An intrinsic need not be declared. */
        if (global->line == 0 && !llvm_is_reserved(global->name))
            return global->name_span.start;
    }
    return 0;
}

static uint32_t find_missing_attribute_set(const LlvmParser *parser) {
    const ParsedReference highest = parser->highest_attribute_set;
    if (parser->module->metadata.count)
        return 0;
    if (handle_map_get(&parser->module->attribute_sets, highest.number) != TABLE_NONE)
        return 0;
    return highest.offset;
}

/* The first token that starts at or after offset. Lexing starts with the line, so that no part of a
 * string or a comment is taken for a token. */
static LlvmToken first_token_from(const char *text, uint32_t offset) {
    const char *newline = memrchr(text, '\n', offset);
    LlvmLexer lexer = {.text = text, .at = newline ? (uint32_t)(newline - text) : 0};
    LlvmToken token = llvm_lex(&lexer);
    while (token.kind != LEXEME_END && token.start < offset)
        token = llvm_lex(&lexer);
    return token;
}

static uint32_t find_missing_node(const LlvmParser *parser) {
    const LlvmModule *module = parser->module;
    const ParsedReference highest = parser->highest_node;
    if (highest.offset && llvm_metadata_offset(module, highest.number) == LLVM_NONE)
        return highest.offset;
    if (module->metadata.count == 0 || module->far_metadata.count)
        return 0;
    /* The references among nodes are not parsed. But LLVM numbers nodes without gaps, so it is
     * enough to search the text for the one after the last. */
    char name[16];
    snprintf(name, sizeof name, "!%u", module->metadata.count);
    const char *found = strstr(parser->text, name);
    while (found) {
        const uint32_t offset = (uint32_t)(found - parser->text);
        const LlvmToken token = first_token_from(parser->text, offset);
        if (token.start == offset && text_is(llvm_lexeme_text(parser->text, token), name))
            return offset;
        found = strstr(parser->text + GREATER(token.start, offset + 1), name);
    }
    return 0;
}

bool parser_check_complete(LlvmParser *parser) {
    /* The fragments that Julia prints lack the same, so only a whole module is judged. */
    if (!parser->module->source_filename.bytes)
        return true;
    uint32_t missing = find_missing_global(parser);
    if (!missing)
        missing = find_missing_attribute_set(parser);
    if (!missing)
        missing = find_missing_node(parser);
    if (!missing)
        return true;
    const Text name = llvm_lexeme_text(parser->text, llvm_token_at(parser->text, missing));
    return parser_fail(parser, missing, "'%.*s' is never defined; is the file cut short?",
                       TEXT_FORMAT(name));
}
