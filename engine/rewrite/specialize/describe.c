/* describe.c: a mutable function's values in the terms of their source. */
#include "engine/llvm/lexer.h"
#include "engine/llvm/metadata.h"
#include "engine/rewrite/specialize/function.h"

enum { LONGEST_OPERATION = 56 };

/* A debug record names the value and then its variable's node. */
static Text source_variable(const LlvmModule *module, const LlvmFunction *function, Text name) {
    for (uint32_t i = 0; i < function->debug_record_count; i++) {
        const LlvmSpan span = function->debug_records[i].span;
        LlvmLexer lexer = {module->source.text.bytes, span.start};
        bool named = false;
        while (lexer.at < span.end) {
            const LlvmToken token = llvm_lex(&lexer);
            named |= token.kind == LEXEME_LOCAL &&
                     text_equal(llvm_lexeme_content(lexer.text, token), name);
            if (named && token.kind == LEXEME_METADATA)
                return llvm_metadata_field(
                    llvm_metadata_node(module,
                                       llvm_metadata_number(llvm_lexeme_text(lexer.text, token))),
                    "name");
        }
    }
    return TEXT("");
}

void describe_name(const MutableFunction *code, NodeId id, Buffer *out) {
    const Node *node = node_at(code, id);
    const LlvmFunction *function = node_function(code, node);
    Text name = TEXT("?");
    if (node->kind == NODE_ARGUMENT)
        name = function->parameters[node->bits].name;
    else if (node->origin)
        name = node->origin->name;
    const Text variable = source_variable(code->module, function, name);
    if (variable.length) {
        buffer_add_text(out, variable);
        return;
    }
    buffer_add_byte(out, '%');
    buffer_add_text(out, name);
}

void describe_place(const MutableFunction *code, NodeId id, Buffer *out) {
    const LlvmModule *module = code->module;
    const Node *node = node_at(code, id);
    const LlvmFunction *function = node_function(code, node);
    LlvmLocation location = {.scope = function->subprogram};
    LlvmScope scope;
    if (node->origin)
        llvm_read_location(module, node->origin->location, &location);
    if (llvm_read_scope(module, location.scope, &scope))
        buffer_format(out, "%.*s:%u",
                      TEXT_FORMAT(text_from(scope.file, text_find_last(scope.file, '/') + 1)),
                      location.line ? location.line : scope.line);
    else
        buffer_format(out, "line %u",
                      node->origin ? node->origin->line : module->globals[function->global].line);
}

void describe_operation(const MutableFunction *code, NodeId id, Buffer *out) {
    const Node *node = node_at(code, id);
    if (!node->origin || node->kind == NODE_PHI) {
        if (node->kind == NODE_PHI)
            buffer_add_string(out, "where paths meet, ");
        describe_name(code, id, out);
        return;
    }
    const Text text = llvm_text(
        code->module, (LlvmSpan){node->origin->span.start, node->origin->attachments_start});
    const Text line = text_slice(text, 0, text_find(text, "\n"));
    buffer_format(out, "%.*s%s", TEXT_FORMAT(text_slice(line, 0, LONGEST_OPERATION)),
                  line.length > LONGEST_OPERATION ? "..." : "");
}
