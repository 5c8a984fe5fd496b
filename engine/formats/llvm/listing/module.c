/* module.c: what a module holds outside its globals that shapes the code made from it. */
#include "engine/formats/common/fields.h"
#include "engine/formats/llvm/listing/lister.h"

const char LLVM_ASSEMBLY_ITEM[] = "module asm", LLVM_FLAGS_ITEM[] = "module flags";

/* The other flags concern debug info, repeat an attribute, or come and go with the version. */
#define CODE_FLAGS                                                                                 \
    "cf-protection-* override-stack-alignment stack-protector-guard* NumRegisterParameters "       \
    "cfguard ehcontguard function_return_thunk_extern indirect_branch_cs_prefix kcfi* "            \
    "SkipRaxSetup nvvm-reflect-*"

/* Takes the next such flag that is not 0 off !llvm.module.flags. */
static bool next_code_flag(const LlvmModule *module, size_t *position, Text *name, Text *value) {
    const Text flags = llvm_metadata_named(module, "llvm.module.flags");
    for (Text reference, behaviour; llvm_metadata_next(flags, position, &reference);) {
        const Text node = llvm_metadata_node(module, llvm_metadata_number(reference));
        size_t item = 0;
        if (!llvm_metadata_next(node, &item, &behaviour) ||
            !llvm_metadata_next(node, &item, name) || !llvm_metadata_next(node, &item, value) ||
            text_is(*value, "i32 0"))
            continue;
        const Text key = without_quotes(text_from(*name, 1));
        if (word_in(key, CODE_FLAGS) || text_is(key, "Code Model"))
            return true;
    }
    return false;
}

bool llvm_has_code_flags(const LlvmModule *module) {
    Text name, value;
    return next_code_flag(module, &(size_t){0}, &name, &value);
}

void list_module_item(Lister *lister, Text item) {
    const LlvmModule *module = lister->module;
    if (text_is(item, LLVM_ASSEMBLY_ITEM)) {
        for (uint32_t i = 0; i < module->assembly_count; i++) {
            listing_open_line(lister->builder, LINE_HEADER, SHOWN_ALWAYS, 0);
            list_span(lister, module->assembly[i], NULL, 0);
        }
        return;
    }
    size_t position = 0;
    for (Text name, value; next_code_flag(module, &position, &name, &value);) {
        listing_open_line(lister->builder, LINE_HEADER, SHOWN_ALWAYS, 0);
        list_word(lister, WORD_STRING, name, 0);
        list_word(lister, WORD_LITERAL, value, TOKEN_SPACED);
    }
}
