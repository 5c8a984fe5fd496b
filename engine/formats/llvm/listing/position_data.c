/* position_data.c: the records and strings in which compilers keep source positions. */
#include "engine/formats/common/fields.h"
#include "engine/formats/common/position_arguments.h"
#include "engine/formats/llvm/listing/lister.h"

const LlvmConstant *llvm_string_of(const LlvmModule *module, const LlvmGlobal *global) {
    const LlvmConstant *value = &module->constants[global->initializer];
    /* AddressSanitizer pads it. */
    if (value->kind == LLVM_CONSTANT_AGGREGATE && value->element_count == 2 &&
        module->constants[value->elements[1]].kind == LLVM_CONSTANT_ZERO)
        value = &module->constants[value->elements[0]];
    const LlvmType *type = &module->types[value->type];
    const bool wide = value->kind == LLVM_CONSTANT_AGGREGATE && type->kind == LLVM_TYPE_ARRAY &&
                      text_starts_with(global->name, "??_C@");
    return value->kind == LLVM_CONSTANT_BYTES || wide ? value : NULL;
}

Text llvm_pointed_string(const LlvmModule *module, uint32_t constant) {
    const LlvmGlobal *global = llvm_constant_global(module, constant);
    const LlvmConstant *string =
        global && llvm_is_dependency(global) ? llvm_string_of(module, global) : NULL;
    const Text bytes = string ? string->text : TEXT("");
    return text_slice(bytes, 0, bytes.length - (bytes.length && !bytes.bytes[bytes.length - 1]));
}

static bool is_position_record(const LlvmModule *module, const LlvmGlobal *owner,
                               const LlvmConstant *record) {
    const Text file = llvm_pointed_string(module, record->elements[0]);
    const LlvmConstant *last = &module->constants[record->elements[record->element_count - 1]];
    if (!file.length)
        return false;
    /* Rust's Location: the file, then its length, a line and a column. */
    if (record->element_count == 2)
        return text_ends_with(file, ".rs") && last->kind == LLVM_CONSTANT_BYTES &&
               last->text.length == 8 + module->types[LLVM_PTR].size &&
               (uint8_t)last->text.bytes[0] == (uint8_t)file.length;
    /* The file, line and column of a sanitizer's check, whose record has no name and is written to
     * when it fails; and std::source_location. */
    return last->type == LLVM_I32 &&
           (record->element_count == 3
                ? owner->numbered && !owner->constant
                : record->element_count == 4 && text_starts_with(owner->name, ".constant"));
}

uint32_t llvm_first_position(const LlvmModule *module, const LlvmGlobal *owner,
                             const LlvmConstant *record) {
    /* OpenMP's ident_t has three words of flags, then a string's length and the string. */
    enum { IDENT_MEMBERS = 5, IDENT_FLAGS = 3 };
    if (!owner || !llvm_is_dependency(owner) || record->element_count < 2 ||
        module->types[record->type].kind != LLVM_TYPE_STRUCT)
        return LLVM_NONE;
    if (record->element_count == IDENT_MEMBERS && owner->numbered &&
        is_openmp_position(llvm_pointed_string(module, record->elements[IDENT_MEMBERS - 1])))
        return IDENT_FLAGS;
    return is_position_record(module, owner, record) ? 0 : LLVM_NONE;
}

bool llvm_holds_only_positions(const LlvmGlobal *global) {
    /* The name of a lambda's type holds its counter, which tells only where it stands. */
    if (word_in(global->name, "_ZTS* ??_R0*"))
        return text_contains(global->name, "$_") || text_contains(global->name, "<lambda_");
    /* What AddressSanitizer's reports say of variables, and the regions of coverage reports. */
    return word_in(global->name, "___asan_gen_* __covrec_* __llvm_coverage_mapping");
}
