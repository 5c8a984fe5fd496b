/* spelling.c: names, strings and types as the current LLVM writes them. */
#include "engine/llvm/lexer.h"
#include "engine/llvm/module.h"

static bool needs_escape(unsigned char byte) {
    return byte < ' ' || byte >= 0x7f || byte == '"' || byte == '\\';
}

void llvm_spell_string(Text bytes, Buffer *out) {
    static const char digits[] = "0123456789ABCDEF";
    buffer_add_byte(out, '"');
    for (size_t i = 0; i < bytes.length; i++) {
        const unsigned char byte = (unsigned char)bytes.bytes[i];
        if (needs_escape(byte)) {
            const char escape[] = {'\\', digits[byte >> 4], digits[byte & 15]};
            buffer_add(out, escape, sizeof escape);
        } else {
            buffer_add_byte(out, (char)byte);
        }
    }
    buffer_add_byte(out, '"');
}

static bool needs_quotes(Text name, bool numbered) {
    if (name.length == 0)
        return true;
    if (!numbered && byte_is_digit(name.bytes[0]))
        return true;
    for (size_t i = 0; i < name.length; i++)
        if (!llvm_is_name_byte(name.bytes[i]) || name.bytes[i] == '$')
            return true;
    return false;
}

void llvm_spell_name(char sigil, Text name, bool numbered, Buffer *out) {
    if (sigil)
        buffer_add_byte(out, sigil);
    if (needs_quotes(name, numbered))
        llvm_spell_string(name, out);
    else
        buffer_add_text(out, name);
}

static void spell_members(const LlvmModule *module, const LlvmType *type, Buffer *out) {
    for (uint64_t i = 0; i < type->count; i++) {
        if (i)
            buffer_add_string(out, ", ");
        llvm_spell_type(module, type->members[i], out);
    }
}

static void spell_sequence(const LlvmModule *module, const LlvmType *type, Buffer *out) {
    const bool array = type->kind == LLVM_TYPE_ARRAY;
    buffer_add_byte(out, array ? '[' : '<');
    if (type->scalable)
        buffer_add_string(out, "vscale x ");
    buffer_add_unsigned(out, type->count);
    buffer_add_string(out, " x ");
    llvm_spell_type(module, type->element, out);
    buffer_add_byte(out, array ? ']' : '>');
}

static void spell_struct(const LlvmModule *module, const LlvmType *type, Buffer *out) {
    if (type->name.bytes) {
        uint64_t number;
        llvm_spell_name('%', type->name, text_to_unsigned(type->name, &number), out);
        return;
    }
    if (type->packed)
        buffer_add_byte(out, '<');
    if (type->count) {
        buffer_add_string(out, "{ ");
        spell_members(module, type, out);
        buffer_add_string(out, " }");
    } else {
        buffer_add_string(out, "{}");
    }
    if (type->packed)
        buffer_add_byte(out, '>');
}

static void spell_function(const LlvmModule *module, const LlvmType *type, Buffer *out) {
    llvm_spell_type(module, type->element, out);
    buffer_add_string(out, " (");
    spell_members(module, type, out);
    if (type->variadic)
        buffer_add_string(out, type->count ? ", ..." : "...");
    buffer_add_byte(out, ')');
}

void llvm_spell_type(const LlvmModule *module, LlvmTypeId id, Buffer *out) {
    static const char *const simple[] = {
        [LLVM_TYPE_VOID] = "void",     [LLVM_TYPE_HALF] = "half",
        [LLVM_TYPE_BFLOAT] = "bfloat", [LLVM_TYPE_FLOAT] = "float",
        [LLVM_TYPE_DOUBLE] = "double", [LLVM_TYPE_X86_FP80] = "x86_fp80",
        [LLVM_TYPE_FP128] = "fp128",   [LLVM_TYPE_PPC_FP128] = "ppc_fp128",
        [LLVM_TYPE_LABEL] = "label",   [LLVM_TYPE_METADATA] = "metadata"};
    assert(id < module->type_count);
    const LlvmType *type = &module->types[id];
    switch (type->kind) {
    case LLVM_TYPE_INTEGER:
        buffer_add_byte(out, 'i');
        buffer_add_unsigned(out, type->bits);
        break;
    case LLVM_TYPE_POINTER:
        buffer_add_string(out, "ptr");
        if (type->address_space)
            buffer_format(out, " addrspace(%u)", type->address_space);
        break;
    case LLVM_TYPE_VECTOR:
    case LLVM_TYPE_ARRAY: spell_sequence(module, type, out); break;
    case LLVM_TYPE_STRUCT: spell_struct(module, type, out); break;
    case LLVM_TYPE_FUNCTION: spell_function(module, type, out); break;
    case LLVM_TYPE_OTHER: buffer_add_text(out, type->name); break;
    default: buffer_add_string(out, simple[type->kind]);
    }
}
