/* structs.c: the optimizer leaves few named types in the IR, so debug info is the better source. */
#include "engine/formats/llvm/structs.h"

#include "engine/llvm/metadata.h"
#include "engine/model/provenance.h"

static Text field_node(const LlvmModule *module, Text node, const char *name) {
    return llvm_metadata_node(module, llvm_metadata_number(llvm_metadata_field(node, name)));
}

/* A struct without a name of its own goes by that of its typedef. */
static bool read_struct(const LlvmModule *module, Text node, StructSize *size) {
    Text composite = node;
    if (text_starts_with(node, "!DIDerivedType(tag: DW_TAG_typedef")) {
        composite = field_node(module, node, "baseType");
        if (llvm_metadata_field(composite, "name").length)
            return false;
    }
    if (!text_starts_with(composite, "!DICompositeType(tag: DW_TAG_structure_type") &&
        !text_starts_with(composite, "!DICompositeType(tag: DW_TAG_class_type"))
        return false;
    int64_t bits;
    size->name = llvm_metadata_field(node, "name");
    if (!size->name.length || !text_to_signed(llvm_metadata_field(composite, "size"), &bits))
        return false;
    size->bytes = (uint64_t)bits / 8;
    if (source_is_of_toolchain(llvm_metadata_field(field_node(module, node, "file"), "filename")))
        return false;
    /* rustc gives a type no file. The instances of generics are mostly its library's. */
    return !text_contains(size->name, "<") && byte_is_letter(size->name.bytes[0]);
}

static void add_named_types(Arena *arena, const LlvmModule *module, StructSizeList *sizes) {
    for (uint32_t i = 0; i < module->type_count; i++) {
        const LlvmType *type = &module->types[i];
        Text name = type->name;
        if (type->kind != LLVM_TYPE_STRUCT || !type->sized)
            continue;
        if ((text_skip(&name, "struct.") || text_skip(&name, "class.")) &&
            !text_contains(name, ".") && !text_starts_with(name, "std::"))
            VECTOR_PUSH(arena, sizes, (StructSize){name, type->size});
    }
}

StructSizeList llvm_struct_sizes(Arena *arena, const LlvmModule *module) {
    StructSizeList sizes = {0};
    for (uint32_t number = 0; number < module->metadata.count; number++) {
        const Text start = text_from(module->source.text, module->metadata.items[number]);
        const Text head = text_slice(start, 0, 48);
        if (!text_contains(head, "DICompositeType") && !text_contains(head, "DW_TAG_typedef"))
            continue;
        StructSize size;
        if (read_struct(module, llvm_metadata_node(module, number), &size))
            VECTOR_PUSH(arena, &sizes, size);
    }
    if (!sizes.count)
        add_named_types(arena, module, &sizes);
    return sizes;
}
