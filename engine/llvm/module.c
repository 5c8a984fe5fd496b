/* module.c: questions about a parsed module. */
#include "engine/llvm/module.h"

#include "engine/llvm/lexer.h"

const LlvmGlobal *llvm_find_global(const LlvmModule *module, Text name) {
    const uint32_t index = interner_find(&module->global_names, name);
    return index == TABLE_NONE ? NULL : &module->globals[index];
}

/* Whether a constant expression has the address that its first element has. */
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
    assert(constant < module->constant_count);
    const LlvmConstant *found = &module->constants[constant];
    while (found->kind == LLVM_CONSTANT_EXPRESSION && keeps_address(module, found))
        found = &module->constants[found->elements[0]];
    return found->kind == LLVM_CONSTANT_GLOBAL ? &module->globals[found->global] : NULL;
}

const LlvmGlobal *llvm_resolve_alias(const LlvmModule *module, const LlvmGlobal *global) {
    /* The bound ends a damaged chain that goes round in a circle. */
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
    if (llvm_value_kind(callee) != LLVM_CONSTANT)
        return NULL;
    return llvm_constant_global(module, llvm_value_index(callee));
}

/* Moves past the argument of the attribute just taken, and returns it: (8), ="x" or a bare 8. */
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

uint32_t llvm_attribute_set_offset(const LlvmModule *module, Text digits) {
    uint64_t number;
    if (!text_to_unsigned(digits, &number))
        return LLVM_NONE;
    return handle_map_get(&module->attribute_sets, number);
}

/* With in_set, span is the inside of an attribute set and ends at its brace. */
static bool find_attribute(const LlvmModule *module, LlvmSpan span, bool in_set, const char *name,
                           Text *value) {
    LlvmLexer lexer = {.text = module->source.text.bytes, .at = span.start};
    while (lexer.at < span.end) {
        const LlvmToken token = llvm_lex(&lexer);
        if (token.start >= span.end || token.kind == LEXEME_END || token.kind == '}')
            break;
        const Text content = llvm_lexeme_content(lexer.text, token);
        if (token.kind == LEXEME_ATTRIBUTE_SET && !in_set) {
            const LlvmSpan set = {llvm_attribute_set_offset(module, content), UINT32_MAX};
            if (set.start != LLVM_NONE && find_attribute(module, set, true, name, value))
                return true;
        } else if (token.kind == LEXEME_WORD || token.kind == LEXEME_STRING) {
            const Text argument = take_argument(&lexer);
            if (!text_is(content, name))
                continue;
            /* In `i32 noundef 5`, the 5 lies beyond the span and is no part of the attribute. */
            if (value)
                *value = lexer.at <= span.end ? argument : TEXT("");
            return true;
        }
    }
    return false;
}

bool llvm_find_attribute(const LlvmModule *module, LlvmSpan span, const char *name, Text *value) {
    return find_attribute(module, span, false, name, value);
}

/* The last of a global's type uses that starts at or before offset; or NULL. */
static const LlvmTypeUse *type_use_at(const LlvmModule *module, const LlvmGlobal *global,
                                      size_t offset) {
    const LlvmTypeUse *uses = module->type_uses + global->first_type_use;
    uint32_t low = 0, high = global->type_use_count; /* low becomes the first use after offset */
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (uses[middle].span.start <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &uses[low - 1] : NULL;
}

LlvmTypeId llvm_attribute_type(const LlvmModule *module, const LlvmFunction *function,
                               LlvmSpan span, const char *name) {
    Text written;
    if (!llvm_find_attribute(module, span, name, &written))
        return LLVM_NONE;
    written = text_trim(written);
    const LlvmGlobal *global = &module->globals[function->global];
    if (written.length == 0) {
        const LlvmTypeUse *pointer = type_use_at(module, global, span.start - 1);
        return pointer ? pointer->pointee : LLVM_NONE;
    }
    const size_t offset = (size_t)(written.bytes - module->source.text.bytes);
    const LlvmTypeUse *use = type_use_at(module, global, offset);
    return use ? use->type : LLVM_NONE;
}
