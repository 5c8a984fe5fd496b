/* spelling.c: names, strings and types as the current LLVM writes them. */
#include "engine/llvm/lexer.h"
#include "engine/llvm/module.h"

void llvm_spell_string(Text bytes, Buffer *out) {
    buffer_add_byte(out, '"');
    for (size_t i = 0; i < bytes.length; i++) {
        const unsigned char byte = (unsigned char)bytes.bytes[i];
        const char escape[] = {'\\', "0123456789ABCDEF"[byte >> 4], "0123456789ABCDEF"[byte & 15]};
        if (byte >= ' ' && byte < 0x7f && byte != '"' && byte != '\\')
            buffer_add_byte(out, (char)byte);
        else
            buffer_add(out, escape, sizeof escape);
    }
    buffer_add_byte(out, '"');
}

void llvm_spell_name(char sigil, Text name, bool numbered, Buffer *out) {
    bool bare = name.length && (numbered || !byte_is_digit(name.bytes[0]));
    for (size_t i = 0; bare && i < name.length; i++)
        bare = llvm_is_name_byte(name.bytes[i]) && name.bytes[i] != '$';
    if (sigil)
        buffer_add_byte(out, sigil);
    if (bare)
        buffer_add_text(out, name);
    else
        llvm_spell_string(name, out);
}

static void spell_members(const LlvmModule *module, const LlvmType *type, Buffer *out) {
    for (uint64_t i = 0; i < type->count; i++) {
        buffer_add_string(out, i ? ", " : "");
        llvm_spell_type(module, type->members[i], out);
    }
}

void llvm_spell_type(const LlvmModule *module, LlvmTypeId id, Buffer *out) {
    static const char *const simple[] = {
        [LLVM_TYPE_VOID] = "void",     [LLVM_TYPE_HALF] = "half",
        [LLVM_TYPE_BFLOAT] = "bfloat", [LLVM_TYPE_FLOAT] = "float",
        [LLVM_TYPE_DOUBLE] = "double", [LLVM_TYPE_X86_FP80] = "x86_fp80",
        [LLVM_TYPE_FP128] = "fp128",   [LLVM_TYPE_PPC_FP128] = "ppc_fp128",
        [LLVM_TYPE_LABEL] = "label",   [LLVM_TYPE_METADATA] = "metadata"};
    const LlvmType *type = &module->types[id];
    uint64_t number;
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
    case LLVM_TYPE_ARRAY:
        buffer_add_string(out, type->kind == LLVM_TYPE_ARRAY ? "["
                               : type->scalable              ? "<vscale x "
                                                             : "<");
        buffer_add_unsigned(out, type->count);
        buffer_add_string(out, " x ");
        llvm_spell_type(module, type->element, out);
        buffer_add_byte(out, type->kind == LLVM_TYPE_ARRAY ? ']' : '>');
        break;
    case LLVM_TYPE_STRUCT:
        if (type->name.bytes) {
            llvm_spell_name('%', type->name, text_to_unsigned(type->name, &number), out);
            break;
        }
        buffer_format(out, "%s{%s", type->packed ? "<" : "", type->count ? " " : "");
        spell_members(module, type, out);
        buffer_format(out, "%s}%s", type->count ? " " : "", type->packed ? ">" : "");
        break;
    case LLVM_TYPE_FUNCTION:
        llvm_spell_type(module, type->element, out);
        buffer_add_string(out, " (");
        spell_members(module, type, out);
        buffer_add_string(out, !type->variadic ? ")" : type->count ? ", ...)" : "...)");
        break;
    case LLVM_TYPE_OTHER: buffer_add_text(out, type->name); break;
    default: buffer_add_string(out, simple[type->kind]);
    }
}
