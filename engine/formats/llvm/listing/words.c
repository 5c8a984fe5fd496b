/* words.c: the words for types and globals. */
#include "engine/formats/common/fields.h"
#include "engine/formats/llvm/listing/lister.h"
#include "engine/listing/names.h"

void list_word(Lister *lister, WordClass word_class, Text text, unsigned flags) {
    listing_add_token(lister->builder,
                      listing_word(lister->builder, word_class, lister->weight, text), flags);
}

void list_mark(Lister *lister, const char *mark, unsigned flags) {
    list_word(lister, WORD_PUNCTUATION, text_of(mark), flags);
}

/* Distinct things keep distinct names: the second one with a key is "key.1". */
static Text unique_name(Lister *lister, char sigil, Text key, bool numbered) {
    const uint32_t index = interner_add(lister->arena, &lister->keys, key);
    if (index == TABLE_NONE ||
        (index == lister->key_uses.count && !VECTOR_PUSH(lister->arena, &lister->key_uses, 0)) ||
        index >= lister->key_uses.count)
        return TEXT("");
    const uint32_t ordinal = lister->key_uses.items[index]++;
    SCOPED(buffer_release) Buffer name = {0};
    llvm_spell_name(sigil, key, numbered, &name);
    if (ordinal) {
        const bool quoted = text_ends_with(buffer_text(&name), "\"");
        name.length -= quoted;
        buffer_format(&name, ".%u%s", ordinal, quoted ? "\"" : "");
    }
    return buffer_finish(&name, lister->arena);
}

static WordId add_dependency(Lister *lister, bool is_type, uint32_t index, Text key,
                             Text original) {
    const uint64_t map_key = (uint64_t)index << 1 | is_type;
    uint32_t found = handle_map_get(&lister->dependency_indices, map_key);
    if (found == TABLE_NONE) {
        const Text text = unique_name(lister, is_type ? '%' : '@', key, false);
        const WordId word =
            listing_local(lister->builder, is_type ? WORD_TYPE : WORD_SYMBOL,
                          is_type ? TEXT("%type") : TEXT("@constant"), text, original);
        found = lister->dependencies.count;
        if (!VECTOR_PUSH(lister->arena, &lister->dependencies,
                         (Dependency){index, word, is_type}) ||
            !handle_map_set(lister->arena, &lister->dependency_indices, map_key, found))
            return word;
    }
    lister->dependencies.items[found].is_code |= lister->weight != WEIGHT_POSITION;
    return lister->dependencies.items[found].word;
}

static bool holds_named_type(const LlvmModule *module, LlvmTypeId id) {
    const LlvmType *type = &module->types[id];
    if (type->kind == LLVM_TYPE_STRUCT && type->name.bytes)
        return true;
    for (uint64_t i = 0; type->members && i < type->count; i++)
        if (holds_named_type(module, type->members[i]))
            return true;
    return type->element != LLVM_VOID && holds_named_type(module, type->element);
}

static Text type_text(LlvmUnit *unit, LlvmTypeId id) {
    if (!unit->types[id].text.bytes) {
        SCOPED(buffer_release) Buffer text = {0};
        llvm_spell_type(unit->module, id, &text);
        unit->types[id].text = buffer_finish(&text, unit->arena);
    }
    return unit->types[id].text;
}

void list_members(Lister *lister, const LlvmType *type, unsigned flags) {
    const bool function = type->kind == LLVM_TYPE_FUNCTION;
    list_mark(lister, function ? "(" : type->packed ? "<{" : "{", flags);
    for (uint64_t i = 0; i < type->count; i++) {
        if (i)
            list_mark(lister, ",", 0);
        list_type(lister, type->members[i], (Text){0}, i || !function ? TOKEN_SPACED : 0);
    }
    if (type->variadic)
        list_mark(lister, type->count ? ", ..." : "...", 0);
    list_mark(lister, function ? ")" : type->packed ? "}>" : "}", function ? 0 : TOKEN_SPACED);
}

/* The suffix of "%class.std::vector.12" only counts the types that had this name before. */
static Text type_key(Text name) {
    uint64_t number;
    const size_t dot = text_find_last(name, '.');
    if (dot != TEXT_NOT_FOUND && text_to_unsigned(text_from(name, dot + 1), &number))
        return text_slice(name, 0, dot);
    return text_to_unsigned(name, &number) ? TEXT("type") : name;
}

static void list_composite_type(Lister *lister, const LlvmType *type, unsigned flags) {
    if (type->kind == LLVM_TYPE_FUNCTION)
        list_type(lister, type->element, (Text){0}, flags);
    if (type->members) {
        list_members(lister, type, type->kind == LLVM_TYPE_FUNCTION ? TOKEN_SPACED : flags);
        return;
    }
    const bool array = type->kind == LLVM_TYPE_ARRAY;
    list_word(lister, WORD_TYPE,
              arena_format(lister->arena, "%s%llu x",
                           array            ? "["
                           : type->scalable ? "<vscale x "
                                            : "<",
                           (unsigned long long)type->count),
              flags);
    list_type(lister, type->element, (Text){0}, TOKEN_SPACED);
    list_word(lister, WORD_TYPE, array ? TEXT("]") : TEXT(">"), 0);
}

void list_type(Lister *lister, LlvmTypeId id, Text original, unsigned flags) {
    LlvmUnit *unit = lister->unit;
    Spelt *spelt = &unit->types[id];
    const LlvmType *type = &lister->module->types[id];
    const bool reusable = lister->weight == WEIGHT_CODE && !original.length;
    if (reusable && spelt->listing == unit->listing_count) {
        listing_add_token(lister->builder, spelt->word, flags);
        return;
    }
    WordId word;
    if (type->kind == LLVM_TYPE_STRUCT && type->name.bytes)
        word = add_dependency(lister, true, id, type_key(type->name), type_text(unit, id));
    else if (holds_named_type(lister->module, id)) {
        list_composite_type(lister, type, flags);
        return;
    } else
        word = listing_word_with(lister->builder,
                                 &(Word){type_text(unit, id), original, .word_class = WORD_TYPE,
                                         .weight = lister->weight},
                                 (Text){0});
    if (reusable) {
        spelt->listing = unit->listing_count;
        spelt->word = word;
    }
    listing_add_token(lister->builder, word, flags);
}

bool llvm_is_dependency(const LlvmGlobal *global) {
    if (global->kind != LLVM_GLOBAL_VARIABLE || !global->defined)
        return false;
    if (global->numbered || !global->constant)
        return global->numbered && llvm_is_local(global);
    /* Strings are not private for Microsoft's linker, nor once AddressSanitizer has padded them. */
    return global->linkage == LLVM_LINKAGE_PRIVATE || text_starts_with(global->name, "??_C@") ||
           (llvm_is_local(global) &&
            word_in(global->name, ".str .str.# __func__.* __PRETTY_FUNCTION__.*"));
}

const LlvmGlobal *llvm_named_global(const LlvmModule *module, const LlvmGlobal *global) {
    const LlvmGlobal *target =
        global->numbered && llvm_is_local(global) ? llvm_resolve_alias(module, global) : NULL;
    return target ? target : global;
}

/* With typed pointers an intrinsic's name holds them: llvm.memset.p0i8.i64 is llvm.memset.p0.i64.
 */
static Text intrinsic_key(Arena *arena, Text name) {
    SCOPED(buffer_release) Buffer key = {0};
    for (Text part; text_split(&name, '.', &part);) {
        size_t end = 1;
        while (end < part.length && byte_is_digit(part.bytes[end]))
            end++;
        buffer_add_string(&key, key.length ? "." : "");
        buffer_add_text(&key,
                        text_starts_with(part, "p") && end > 1 ? text_slice(part, 0, end) : part);
    }
    return buffer_finish(&key, arena);
}

Text llvm_global_key(LlvmUnit *unit, const LlvmGlobal *global) {
    Text *key = &unit->globals[global - unit->module->globals].text;
    if (key->bytes)
        return *key;
    if (llvm_is_dependency(global) &&
        (global->numbered || text_starts_with(global->name, "alloc_")))
        *key = global->numbered ? TEXT("constant") : TEXT("alloc");
    else if (text_starts_with(global->name, "??_C@") && global->defined)
        *key = TEXT(".str");
    else if (!unit->julia && name_looks_generated(global->name))
        *key = global->name; /* a C function may be called julia_set_2 */
    else if (unit->module->typed_pointers && text_starts_with(global->name, "llvm."))
        *key = intrinsic_key(unit->arena, global->name);
    else
        *key = name_key(unit->arena, global->name);
    return *key;
}

void list_symbol(Lister *lister, const LlvmGlobal *global, unsigned flags) {
    LlvmUnit *unit = lister->unit;
    global = llvm_named_global(lister->module, global);
    const uint32_t index = (uint32_t)(global - lister->module->globals);
    Spelt *spelt = &unit->globals[index];
    const Text original = llvm_text(lister->module, global->name_span);
    if (llvm_is_dependency(global))
        spelt->word = add_dependency(lister, false, index, llvm_global_key(unit, global), original);
    else if (spelt->listing != unit->listing_count) {
        const LlvmGlobal *shown = global == lister->own ? lister->named : global;
        const Word word = {unique_name(lister, '@', llvm_global_key(unit, shown), shown->numbered),
                           llvm_text(lister->module, shown->name_span), shown->name,
                           .word_class = WORD_SYMBOL};
        const Text compared = unit->marks[index]
                                  ? arena_format(lister->arena, "%.*s %llx", TEXT_FORMAT(word.text),
                                                 (unsigned long long)unit->marks[index])
                                  : (Text){0};
        spelt->listing = unit->listing_count;
        /* Under another name, llvm.global_ctors would mean something else. */
        spelt->word = global == lister->own && !text_starts_with(global->name, "llvm.")
                          ? listing_own_name(lister->builder, word.text, word.original, word.symbol)
                          : listing_word_with(lister->builder, &word, compared);
        /* No use shows that an address may be null, or is each thread's own. */
        if (!global->defined &&
            (global->thread_local || global->linkage == LLVM_LINKAGE_EXTERN_WEAK))
            (void)VECTOR_PUSH(lister->arena, &lister->dependencies,
                              (Dependency){index, spelt->word});
        if (lister->mentions && global != lister->own)
            (void)VECTOR_PUSH(lister->arena, lister->mentions, index);
        if (global->kind == LLVM_GLOBAL_VARIABLE && global->address_space == 3)
            lister->shared_bytes += lister->module->types[global->type].size;
    }
    listing_add_token(lister->builder, spelt->word, flags);
}
