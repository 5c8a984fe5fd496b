/* splice.c: copying a module's text, and spelling types as it does. */
#include "engine/formats/llvm/lexer.h"
#include "engine/rewrite/instrument/instrumenter.h"

void splice_copy(Instrumenter *instrumenter, uint32_t end) {
    buffer_add_text(instrumenter->out,
                    text_slice(instrumenter->module->source.text, instrumenter->copied, end));
    instrumenter->copied = end > instrumenter->copied ? end : instrumenter->copied;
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
    for (Lexeme token; (token = llvm_lex(&lexer)).kind != LEXEME_END && token.start < end;) {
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
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    Text rest = buffer_text(&text), piece;
    while (text_split(&rest, '~', &piece)) {
        buffer_add_text(out, piece);
        if (!text_skip(&rest, "{") || !text_split(&rest, '}', &piece))
            continue;
        buffer_add_text(out, instrumenter->typed ? piece : TEXT("ptr"));
        buffer_add_string(out, instrumenter->typed ? "*" : "");
    }
    out->failed |= text.failed;
    buffer_release(&text);
}

/* A module with no pointer at all may be of any version, and every version reads i8*. */
bool splice_wants_typed_pointers(const LlvmModule *module) {
    LlvmLexer lexer = {module->source.text.bytes};
    for (Lexeme token; !module->typed_pointers && (token = llvm_lex(&lexer)).kind != LEXEME_END;)
        if (token.kind == LEXEME_WORD && text_is(llvm_lexeme_text(lexer.text, token), "ptr"))
            return false;
    return true;
}

/* Adds the first type that function spells from offset on, and returns it. */
static LlvmTypeId add_type_at(Instrumenter *instrumenter, const LlvmFunction *function,
                              uint32_t offset) {
    const LlvmGlobal *global = &instrumenter->module->globals[function->global];
    const LlvmTypeUse *uses = instrumenter->module->type_uses + global->first_type_use;
    uint32_t low = 0, high = global->type_use_count - 1; /* it has a result's type at least */
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (uses[middle].span.start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    buffer_add_text(instrumenter->out, llvm_text(instrumenter->module, uses[low].span));
    return uses[low].type;
}

/* A call spells only its result's type, unless the callee is variadic. */
static void add_callee_type(Instrumenter *instrumenter, const LlvmFunction *function,
                            const LlvmInstruction *call) {
    const LlvmType *types = instrumenter->module->types;
    const LlvmOperand *operands = llvm_operands(function, call);
    if (types[add_type_at(instrumenter, function, call->operation_start)].kind !=
        LLVM_TYPE_FUNCTION) {
        buffer_add_string(instrumenter->out, " (");
        for (uint32_t i = 1; i <= call->argument_count; i++) {
            buffer_add_string(instrumenter->out, i > 1 ? ", " : "");
            add_type_at(instrumenter, function, operands[i].type_start);
        }
        buffer_add_byte(instrumenter->out, ')');
    }
    if (types[operands->type].address_space)
        buffer_format(instrumenter->out, " addrspace(%u)", types[operands->type].address_space);
    buffer_add_byte(instrumenter->out, '*');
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
        add_type_at(instrumenter, function, definition->operation_start);
        return;
    }
    const LlvmBlock *users = &function->blocks[block];
    for (uint32_t i = users->phi_count; i < users->statement_count; i++) {
        const LlvmInstruction *user = &function->instructions[users->first_statement + i];
        const LlvmOperand *operands = llvm_operands(function, user);
        const LlvmShape shape = llvm_opcodes[user->opcode].shape;
        for (uint32_t j = 0; j < user->operand_count; j++) {
            if (operands[j].value != llvm_value(LLVM_RESULT, scalar))
                continue;
            if (shape == LLVM_SHAPE_CALL && j == 0)
                add_callee_type(instrumenter, function, user);
            else /* both sides of a comparison have the type before the first */
                add_type_at(instrumenter, function,
                            operands[shape == LLVM_SHAPE_COMPARE ? 0 : j].type_start);
            return;
        }
    }
}

void splice_function_type(Instrumenter *instrumenter, const LlvmFunction *function) {
    const LlvmModule *module = instrumenter->module;
    add_type_at(instrumenter, function, module->globals[function->global].span.start);
    buffer_add_string(instrumenter->out, " (");
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        buffer_add_string(instrumenter->out, i ? ", " : "");
        add_type_at(instrumenter, function, function->parameters[i].span.start);
    }
    if (module->types[module->globals[function->global].type].variadic)
        buffer_add_string(instrumenter->out, function->parameter_count ? ", ..." : "...");
    buffer_add_string(instrumenter->out, ")*");
}
