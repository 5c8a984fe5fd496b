/* describe.c: a routine's values in the terms of their source. */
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

void describe_name(const MutableFunction *routine, NodeId id, Buffer *out) {
    const Node *node = routine_node(routine, id);
    const LlvmFunction *function = node_function(routine, node);
    const Text name = node->kind == NODE_ARGUMENT ? function->parameters[node->bits].name
                      : node->origin              ? node->origin->name
                                                  : TEXT("?");
    const Text variable = source_variable(routine->module, function, name);
    buffer_add_string(out, variable.length ? "" : "%");
    buffer_add_text(out, variable.length ? variable : name);
}

void describe_place(const MutableFunction *routine, NodeId id, Buffer *out) {
    const LlvmModule *module = routine->module;
    const Node *node = routine_node(routine, id);
    const LlvmFunction *function = node_function(routine, node);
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

void describe_operation(const MutableFunction *routine, NodeId id, Buffer *out) {
    const Node *node = routine_node(routine, id);
    if (!node->origin || node->kind == NODE_PHI) {
        buffer_add_string(out, node->kind == NODE_PHI ? "where paths meet, " : "");
        describe_name(routine, id, out);
        return;
    }
    const Text text = llvm_text(
        routine->module, (LlvmSpan){node->origin->span.start, node->origin->attachments_start});
    const Text line = text_slice(text, 0, text_find(text, "\n"));
    buffer_format(out, "%.*s%s", TEXT_FORMAT(text_slice(line, 0, LONGEST_OPERATION)),
                  line.length > LONGEST_OPERATION ? "..." : "");
}
