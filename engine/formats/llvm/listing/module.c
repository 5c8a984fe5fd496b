/* module.c: what a module holds outside its globals that shapes the code made from it. */
#include "engine/formats/common/fields.h"
#include "engine/formats/llvm/listing/lister.h"
#include "engine/listing/print.h"

const char LLVM_ASSEMBLY_ITEM[] = "module asm", LLVM_FLAGS_ITEM[] = "module flags";

/* The other flags concern debug info, repeat an attribute, or come and go with the version. */
#define CODE_FLAGS                                                                                 \
    "cf-protection-* override-stack-alignment stack-protector-guard* NumRegisterParameters "       \
    "cfguard ehcontguard function_return_thunk_extern indirect_branch_cs_prefix kcfi* "            \
    "SkipRaxSetup nvvm-reflect-*"

/* A flag reads !{behaviour, name, value}. */
static bool read_flag(Text node, Text *name, Text *value) {
    size_t position = 0;
    Text behaviour;
    if (!llvm_metadata_next(node, &position, &behaviour))
        return false;
    if (!llvm_metadata_next(node, &position, name))
        return false;
    return llvm_metadata_next(node, &position, value);
}

/* Takes the next such flag that is not 0 off !llvm.module.flags. */
static bool next_code_flag(const LlvmModule *module, size_t *position, Text *name, Text *value) {
    const Text flags = llvm_metadata_named(module, "llvm.module.flags");
    for (Text reference; llvm_metadata_next(flags, position, &reference);) {
        const Text node = llvm_metadata_node(module, llvm_metadata_number(reference));
        if (!read_flag(node, name, value) || text_is(*value, "i32 0"))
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
        const Location start = source_locate(&module->source, module->assembly[0].start);
        lister->builder = listing_begin(lister->arena, start.line, LAYOUT_PLAIN);
        for (uint32_t i = 0; i < module->assembly_count; i++) {
            listing_open_line(lister->builder, LINE_HEADER, SHOWN_ALWAYS, 0);
            list_span(lister, module->assembly[i], NULL, 0);
        }
        return;
    }
    lister->builder = listing_begin(lister->arena, 1, LAYOUT_PLAIN);
    size_t position = 0;
    for (Text name, value; next_code_flag(module, &position, &name, &value);) {
        listing_open_line(lister->builder, LINE_HEADER, SHOWN_ALWAYS, 0);
        list_word(lister, WORD_STRING, name, 0);
        list_word(lister, WORD_LITERAL, value, TOKEN_SPACED);
    }
}
