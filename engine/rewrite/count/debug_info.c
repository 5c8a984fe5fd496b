/* debug_info.c: a module's text without debug info, which is over half of it and of the time that
 * compiling it takes. Other metadata is kept if what remains refers to it. */
#include "engine/llvm/lexer.h"
#include "engine/llvm/metadata.h"
#include "engine/rewrite/count/counting.h"

typedef struct {
    Arena arena;
    const LlvmModule *module;
    HandleVector kept; /* nodes, in order of first mention */
    HandleMap is_kept;
} Stripper;

static void stripper_release(Stripper *stripper) { arena_release(&stripper->arena); }

/* From after "!N = " to the end of the file; empty if there is no such node. */
static Text definition_of(const LlvmModule *module, uint32_t node) {
    const uint32_t offset = llvm_metadata_offset(module, node);
    return offset == LLVM_NONE ? TEXT("") : text_from(module->source.text, offset);
}

/* Of a reference such as "!12", or a node that is written in its place. */
static bool is_debug_info(const LlvmModule *module, Text item) {
    const uint32_t node = llvm_metadata_number(item);
    if (node != LLVM_NONE)
        item = definition_of(module, node);
    text_skip(&item, "distinct ");
    return text_starts_with(item, "!DI");
}

static void keep(Stripper *stripper, Text reference) {
    const uint32_t node = llvm_metadata_number(reference);
    if (node == LLVM_NONE || handle_map_get(&stripper->is_kept, node) != TABLE_NONE)
        return;
    handle_map_set(&stripper->arena, &stripper->is_kept, node, true);
    VECTOR_PUSH(&stripper->arena, &stripper->kept, node);
}

/* Moves from after the name of a node to after its definition. */
static void skip_definition(LlvmLexer *lexer) {
    /* As LLVM prints them, one to a line, they need no lexing. */
    const char *end = strchrnul(lexer->text + lexer->at, '\n');
    if (*end && end[-1] == ')' && end[1] == '!' && byte_is_digit(end[2])) {
        lexer->at = (uint32_t)(end - lexer->text);
        return;
    }
    for (LlvmToken token; (token = llvm_lex(lexer)).kind != LEXEME_END;)
        if (llvm_opens_bracket(token.kind))
            break;
    llvm_lex_past_bracket(lexer);
}

/* All but the numbered nodes, the list of compile units, and attachments such as ", !dbg !12". */
static void copy_without_nodes(Stripper *stripper, Text text, Buffer *out) {
    LlvmLexer lexer = {text.bytes};
    uint32_t copied = 0;
    LlvmToken previous = {0};
    for (LlvmToken token; (token = llvm_lex(&lexer)).kind != LEXEME_END; previous = token) {
        if (token.kind != LEXEME_METADATA)
            continue;
        const Text name = llvm_lexeme_text(text.bytes, token);
        const bool is_numbered = llvm_metadata_number(name) != LLVM_NONE;
        const LlvmToken next = llvm_token_at(text.bytes, lexer.at);
        uint32_t start = token.start;
        if (next.kind == '=' && (is_numbered || text_is(name, "!llvm.dbg.cu"))) {
            skip_definition(&lexer);
            lexer.at += text.bytes[lexer.at] == '\n';
        } else if (!is_numbered && next.kind == LEXEME_METADATA &&
                   is_debug_info(stripper->module, llvm_lexeme_text(text.bytes, next))) {
            lexer.at = next.end;
            if (previous.kind == ',')
                start = previous.start;
        } else {
            keep(stripper, name);
            continue;
        }
        buffer_add_text(out, text_slice(text, copied, start));
        copied = lexer.at;
    }
    buffer_add_text(out, text_from(text, copied));
}

static void keep_references(Stripper *stripper, Text item) {
    LlvmLexer lexer = {item.bytes};
    for (LlvmToken token; (token = llvm_lex(&lexer)).kind != LEXEME_END;) {
        if (token.start >= item.length)
            return;
        if (token.kind == LEXEME_METADATA)
            keep(stripper, llvm_lexeme_text(item.bytes, token));
    }
}

/* A loop's node, for one, lists source locations among its properties. */
static void add_node(Stripper *stripper, uint32_t number, Buffer *out) {
    const Text node = llvm_metadata_node(stripper->module, number);
    const bool is_distinct = text_starts_with(definition_of(stripper->module, number), "distinct");
    buffer_format(out, "!%u = %s!{", number, is_distinct ? "distinct " : "");
    const char *separator = "";
    size_t position = 0;
    for (Text item; !text_starts_with(node, "!DI") && llvm_metadata_next(node, &position, &item);) {
        if (is_debug_info(stripper->module, item))
            continue;
        buffer_format(out, "%s%.*s", separator, TEXT_FORMAT(item));
        keep_references(stripper, item);
        separator = ", ";
    }
    buffer_add_string(out, "}\n");
}

void debug_info_strip(const LlvmModule *module, Text text, Buffer *out) {
    SCOPED(stripper_release) Stripper stripper = {.module = module};
    copy_without_nodes(&stripper, text, out);
    for (uint32_t i = 0; i < stripper.kept.count; i++)
        add_node(&stripper, stripper.kept.items[i], out);
}
