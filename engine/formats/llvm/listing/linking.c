/* linking.c: the kind of a global's comdat, and whether llvm.used retains it. */
#include "engine/formats/llvm/listing/lister.h"

static void retain_members(LlvmUnit *unit, const char *list_name, Retention retention) {
    const LlvmModule *module = unit->module;
    const LlvmGlobal *list = llvm_find_global(module, text_of(list_name));
    if (!list || !list->defined || list->kind != LLVM_GLOBAL_VARIABLE)
        return;
    const LlvmConstant *members = &module->constants[list->initializer];
    if (members->kind != LLVM_CONSTANT_AGGREGATE)
        return;
    for (uint32_t i = 0; i < members->element_count; i++) {
        const LlvmGlobal *member = llvm_constant_global(module, members->elements[i]);
        if (member)
            unit->retentions[member - module->globals] = retention;
    }
}

void llvm_find_retentions(LlvmUnit *unit) {
    unit->retentions = ARENA_ARRAY(unit->arena, uint8_t, unit->module->global_count);
    retain_members(unit, "llvm.compiler.used", RETAINED_BY_COMPILER);
    retain_members(unit, "llvm.used", RETAINED_BY_LINKER);
}

/* Empty for the usual kind, `any`. */
static Text comdat_kind(const Lister *lister, const LlvmGlobal *global, LlvmSpan attributes) {
    const LlvmModule *module = lister->module;
    Text name = {0};
    if (!module->comdats.texts.count || !llvm_find_attribute(module, attributes, "comdat", &name))
        return TEXT("");
    if (name.length) {
        const LlvmToken token = llvm_token_at(name.bytes, 0);
        name = llvm_unescape(lister->arena, llvm_lexeme_content(name.bytes, token));
    }
    const uint32_t index = interner_find(&module->comdats, name.length ? name : global->name);
    return index == TABLE_NONE ? TEXT("") : module->comdat_kinds.items[index];
}

void list_partition(Lister *lister, const LlvmGlobal *global) {
    const Text text = global ? llvm_text(lister->module, global->span) : TEXT("");
    const size_t start = text_find(text, "partition \"");
    if (start != TEXT_NOT_FOUND)
        list_word(lister, WORD_KEYWORD, text_trim(text_from(text, start)), TOKEN_SPACED);
}

void list_linking(Lister *lister, const LlvmGlobal *global, LlvmSpan attributes) {
    const Text kind = comdat_kind(lister, global, attributes);
    if (kind.length)
        list_word(lister, WORD_KEYWORD, kind, TOKEN_SPACED);
    const Retention retention = lister->unit->retentions[global - lister->module->globals];
    const Weight weight = lister->weight;
    if (retention == RETAINED_BY_LINKER) {
        list_word(lister, WORD_KEYWORD, TEXT("llvm.used"), TOKEN_SPACED);
        list_partition(lister, llvm_find_global(lister->module, TEXT("llvm.used")));
    }
    lister->weight = weight_lower(weight, WEIGHT_FACT);
    if (retention == RETAINED_BY_COMPILER)
        list_word(lister, WORD_KEYWORD, TEXT("llvm.compiler.used"), TOKEN_SPACED);
    lister->weight = weight;
}
