/* position_data.c: the records and strings in which compilers keep source positions. */
#include "engine/formats/common/fields.h"
#include "engine/formats/common/source_positions.h"
#include "engine/formats/llvm/listing/lister.h"

/* AddressSanitizer wraps a string in a struct, with zeros after it. */
static const LlvmConstant *without_padding(const LlvmModule *module, const LlvmConstant *value) {
    if (value->kind != LLVM_CONSTANT_AGGREGATE || value->element_count != 2)
        return value;
    if (module->constants[value->elements[1]].kind != LLVM_CONSTANT_ZERO)
        return value;
    return &module->constants[value->elements[0]];
}

const LlvmConstant *llvm_string_of(const LlvmModule *module, const LlvmGlobal *global) {
    const LlvmConstant *value = without_padding(module, &module->constants[global->initializer]);
    if (value->kind == LLVM_CONSTANT_BYTES)
        return value;
    /* A wide string is an array of integers, which only Microsoft's name for it gives away. */
    const bool is_array = value->kind == LLVM_CONSTANT_AGGREGATE &&
                          module->types[value->type].kind == LLVM_TYPE_ARRAY;
    if (is_array && text_starts_with(global->name, "??_C@"))
        return value;
    return NULL;
}

Text llvm_pointed_string(const LlvmModule *module, uint32_t constant) {
    const LlvmGlobal *global = llvm_constant_global(module, constant);
    if (!global || !llvm_is_dependency(global))
        return TEXT("");
    const LlvmConstant *string = llvm_string_of(module, global);
    if (!string || !string->text.length)
        return TEXT("");
    Text bytes = string->text;
    if (!bytes.bytes[bytes.length - 1])
        bytes.length--;
    return bytes;
}

/* `numbers` holds the path's length, which is as wide as a pointer, and a line and a column. */
static bool is_rust_location(const LlvmModule *module, Text file, const LlvmConstant *numbers) {
    if (!text_ends_with(file, ".rs") || numbers->kind != LLVM_CONSTANT_BYTES)
        return false;
    if (numbers->text.length != module->types[LLVM_PTR].size + 2 * sizeof(uint32_t))
        return false;
    return (uint8_t)numbers->text.bytes[0] == (uint8_t)file.length;
}

static bool is_position_record(const LlvmModule *module, const LlvmGlobal *owner,
                               const LlvmConstant *record) {
    const Text file = llvm_pointed_string(module, record->elements[0]);
    if (!file.length)
        return false;
    const LlvmConstant *last = &module->constants[record->elements[record->element_count - 1]];
    switch (record->element_count) {
    case POSITION_RUST_MEMBERS: return is_rust_location(module, file, last);
    case POSITION_CHECK_MEMBERS:
        /* A sanitizer's record has no name, and is written to when its check fails. */
        return last->type == LLVM_I32 && owner->numbered && !owner->constant;
    case POSITION_CXX_MEMBERS:
        return last->type == LLVM_I32 && text_starts_with(owner->name, ".constant");
    default: return false;
    }
}

static bool is_openmp_record(const LlvmModule *module, const LlvmGlobal *owner,
                             const LlvmConstant *record) {
    if (record->element_count != POSITION_OPENMP_MEMBERS || !owner->numbered)
        return false;
    return is_openmp_position(
        llvm_pointed_string(module, record->elements[POSITION_OPENMP_STRING]));
}

uint32_t llvm_first_position(const LlvmModule *module, const LlvmGlobal *owner,
                             const LlvmConstant *record) {
    if (!owner || !llvm_is_dependency(owner))
        return LLVM_NONE;
    if (record->element_count < 2 || module->types[record->type].kind != LLVM_TYPE_STRUCT)
        return LLVM_NONE;
    if (is_openmp_record(module, owner, record))
        return POSITION_OPENMP_LENGTH;
    if (is_position_record(module, owner, record))
        return 0;
    return LLVM_NONE;
}

bool llvm_holds_only_positions(const LlvmGlobal *global) {
    /* The name of a lambda's type holds its counter, which tells only where it stands. */
    if (word_in(global->name, "_ZTS* ??_R0*"))
        return text_contains(global->name, "$_") || text_contains(global->name, "<lambda_");
    /* What AddressSanitizer's reports say of variables, and the regions of coverage reports. */
    return word_in(global->name, "___asan_gen_* __covrec_* __llvm_coverage_mapping");
}
