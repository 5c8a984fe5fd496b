/* module.c: questions about a parsed module. */
#include "engine/llvm/module.h"

#include "engine/llvm/lexer.h"

const LlvmGlobal *llvm_find_global(const LlvmModule *module, Text name) {
    const uint32_t index = interner_find(&module->global_names, name);
    return index == TABLE_NONE ? NULL : &module->globals[index];
}

static bool keeps_address(const LlvmModule *module, const LlvmConstant *expression) {
    if (expression->opcode != LLVM_GETELEMENTPTR)
        return expression->opcode == LLVM_BITCAST || expression->opcode == LLVM_ADDRSPACECAST;
    for (uint32_t i = 1; i < expression->element_count; i++) {
        const LlvmConstant *index = &module->constants[expression->elements[i]];
        if (index->kind != LLVM_CONSTANT_INTEGER || index->bits)
            return false;
    }
    return true;
}

const LlvmGlobal *llvm_constant_global(const LlvmModule *module, uint32_t constant) {
    const LlvmConstant *found = &module->constants[constant];
    while (found->kind == LLVM_CONSTANT_EXPRESSION && keeps_address(module, found))
        found = &module->constants[found->elements[0]];
    return found->kind == LLVM_CONSTANT_GLOBAL ? &module->globals[found->global] : NULL;
}

const LlvmGlobal *llvm_resolve_alias(const LlvmModule *module, const LlvmGlobal *global) {
    for (unsigned depth = 0; global && depth < LLVM_NESTING_LIMIT; depth++) {
        if (global->kind != LLVM_GLOBAL_ALIAS)
            return global;
        global = llvm_constant_global(module, global->initializer);
    }
    return NULL;
}

const LlvmGlobal *llvm_callee(const LlvmModule *module, const LlvmFunction *function,
                              const LlvmInstruction *instruction) {
    if (llvm_opcodes[instruction->opcode].shape != LLVM_SHAPE_CALL)
        return NULL;
    const LlvmValue callee = llvm_operands(function, instruction)[0].value;
    return llvm_value_kind(callee) == LLVM_CONSTANT
               ? llvm_constant_global(module, llvm_value_index(callee))
               : NULL;
}

/* Moves past what belongs to the attribute just taken, and returns it. */
static Text take_argument(LlvmLexer *lexer) {
    LlvmLexer ahead = *lexer;
    LlvmToken next = llvm_lex(&ahead);
    if (next.kind == '(' && llvm_lex_past_bracket(&ahead)) {
        *lexer = ahead;
        return (Text){lexer->text + next.end, ahead.at - 1 - next.end};
    }
    if (next.kind == '=')
        next = llvm_lex(&ahead);
    else if (next.kind != LEXEME_INTEGER)
        return TEXT("");
    *lexer = ahead;
    return llvm_lexeme_content(lexer->text, next);
}

static bool find_attribute(const LlvmModule *module, LlvmSpan span, bool in_set, const char *name,
                           Text *value) {
    LlvmLexer lexer = {module->source.text.bytes, span.start};
    while (lexer.at < span.end) {
        const LlvmToken token = llvm_lex(&lexer);
        if (token.start >= span.end || token.kind == LEXEME_END || token.kind == '}')
            break;
        const Text content = llvm_lexeme_content(lexer.text, token);
        uint64_t number;
        if (token.kind == LEXEME_ATTRIBUTE_SET && !in_set && text_to_unsigned(content, &number)) {
            const LlvmSpan set = {handle_map_get(&module->attribute_sets, number), UINT32_MAX};
            if (set.start != TABLE_NONE && find_attribute(module, set, true, name, value))
                return true;
        } else if (token.kind == LEXEME_WORD || token.kind == LEXEME_STRING) {
            const Text argument = take_argument(&lexer);
            if (!text_is(content, name))
                continue;
            if (value) /* the number after an argument's last attribute is the argument */
                *value = lexer.at <= span.end ? argument : TEXT("");
            return true;
        }
    }
    return false;
}

bool llvm_find_attribute(const LlvmModule *module, LlvmSpan span, const char *name, Text *value) {
    return find_attribute(module, span, false, name, value);
}

LlvmTypeId llvm_attribute_type(const LlvmModule *module, const LlvmFunction *function,
                               LlvmSpan span, const char *name) {
    Text written;
    if (!llvm_find_attribute(module, span, name, &written))
        return LLVM_NONE;
    written = text_trim(written);
    const size_t wanted =
        written.length ? (size_t)(written.bytes - module->source.text.bytes) : span.start - 1;
    const LlvmGlobal *global = &module->globals[function->global];
    const LlvmTypeUse *uses = module->type_uses + global->first_type_use;
    uint32_t low = 0, high = global->type_use_count; /* low becomes the first use after `wanted` */
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (uses[middle].span.start <= wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return !low ? LLVM_NONE : written.length ? uses[low - 1].type : uses[low - 1].pointee;
}
