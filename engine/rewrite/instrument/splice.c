/* splice.c: copying a module's text, and spelling types as it does. */
#include "engine/llvm/lexer.h"
#include "engine/rewrite/instrument/instrumenter.h"
#include "engine/rewrite/written_types.h"

void splice_copy(Instrumenter *instrumenter, uint32_t end) {
    buffer_add_text(instrumenter->out,
                    text_slice(instrumenter->module->source.text, instrumenter->copied, end));
    if (end > instrumenter->copied)
        instrumenter->copied = end;
}

/* With these, a compiler would drop, merge or move the calls of a function that now prints. */
static bool is_broken_promise(Text word) {
    static const char *const promises[] = {"memory",
                                           "readnone",
                                           "readonly",
                                           "writeonly",
                                           "argmemonly",
                                           "speculatable",
                                           "nosync",
                                           "nofree",
                                           "inaccessiblememonly",
                                           "inaccessiblemem_or_argmemonly"};
    for (size_t i = 0; i < COUNT_OF(promises); i++)
        if (text_is(word, promises[i]))
            return true;
    return false;
}

void splice_copy_attributes(Instrumenter *instrumenter, uint32_t end) {
    LlvmLexer lexer = {instrumenter->module->source.text.bytes, instrumenter->copied};
    for (LlvmToken token; (token = llvm_lex(&lexer)).kind != LEXEME_END && token.start < end;) {
        const Text word = llvm_lexeme_text(lexer.text, token);
        if (token.kind == '(') /* a parameter's readonly stays true */
            llvm_lex_past_bracket(&lexer);
        if (token.kind != LEXEME_WORD || !is_broken_promise(word))
            continue;
        splice_copy(instrumenter, token.start);
        if (text_is(word, "memory") && llvm_lex(&lexer).kind == '(')
            llvm_lex_past_bracket(&lexer);
        instrumenter->copied = lexer.at;
        /* A group of attributes may not be empty. */
        buffer_add_string(instrumenter->out, "\"irlens-traced\"");
    }
    splice_copy(instrumenter, end);
}

void splice_format(Instrumenter *instrumenter, Buffer *out, const char *format, ...) {
    SCOPED(buffer_release) Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    Text rest = buffer_text(&text), piece;
    while (text_split(&rest, '~', &piece)) {
        buffer_add_text(out, piece);
        if (!text_skip(&rest, "{") || !text_split(&rest, '}', &piece))
            continue;
        if (instrumenter->typed)
            buffer_format(out, "%.*s*", TEXT_FORMAT(piece));
        else
            buffer_add_string(out, "ptr");
    }
}

/* A module with no pointer at all may be of any version, and every version reads i8*. */
bool splice_wants_typed_pointers(const LlvmModule *module) {
    if (module->typed_pointers)
        return true;
    LlvmLexer lexer = {module->source.text.bytes};
    for (LlvmToken token; (token = llvm_lex(&lexer)).kind != LEXEME_END;)
        if (token.kind == LEXEME_WORD && text_is(llvm_lexeme_text(lexer.text, token), "ptr"))
            return false;
    return true;
}

void splice_scalar_type(Instrumenter *instrumenter, const LlvmFunction *function, BlockId block,
                        StatementId scalar) {
    const LlvmInstruction *definition = &function->instructions[scalar];
    if (!instrumenter->typed ||
        instrumenter->module->types[definition->type].kind != LLVM_TYPE_POINTER) {
        llvm_spell_type(instrumenter->module, definition->type, instrumenter->out);
        return;
    }
    if (definition->opcode == LLVM_PHI) {
        written_operand_type(instrumenter->module, function, definition, 0, instrumenter->out);
        return;
    }
    const LlvmBlock *users = &function->blocks[block];
    for (uint32_t i = users->phi_count; i < users->statement_count; i++) {
        const LlvmInstruction *user = &function->instructions[users->first_statement + i];
        const LlvmOperand *operands = llvm_operands(function, user);
        for (uint32_t j = 0; j < user->operand_count; j++) {
            if (operands[j].value != llvm_value(LLVM_RESULT, scalar))
                continue;
            written_operand_type(instrumenter->module, function, user, j, instrumenter->out);
            return;
        }
    }
}

bool splice_declare(Instrumenter *instrumenter, Import import, Error *error) {
    const LlvmModule *module = instrumenter->module;
    const LlvmGlobal *global = llvm_find_global(module, text_of(import.name));
    if (!global)
        splice_format(instrumenter, instrumenter->out, "declare %s @%s(%s)\n", import.result,
                      import.name, import.parameters);
    else if (global->function == LLVM_NONE || llvm_is_local(global))
        return error_at(error, (Location){module->source.path, global->line},
                        "this '%s' hides the C library's, which the added code needs; rename it",
                        import.name);
    return true;
}

static void add_address(Instrumenter *instrumenter, Import import) {
    const LlvmModule *module = instrumenter->module;
    const LlvmGlobal *global = llvm_find_global(module, text_of(import.name));
    if (global && global->function != LLVM_NONE && instrumenter->typed) {
        buffer_add_string(instrumenter->out, "bitcast (");
        written_global_type(module, global, instrumenter->out);
        splice_format(instrumenter, instrumenter->out, " @%s to %s (%s)*)", import.name,
                      import.result, import.parameters);
    } else
        buffer_format(instrumenter->out, "@%s", import.name);
}

void splice_code(Instrumenter *instrumenter, const char *code, const Import *imports) {
    Text rest = text_of(code), piece;
    while (text_split(&rest, '$', &piece)) {
        splice_format(instrumenter, instrumenter->out, "%.*s", TEXT_FORMAT(piece));
        if (rest.length)
            add_address(instrumenter, *imports++);
    }
}
