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
    if (index == lister->key_uses.count)
        VECTOR_PUSH(lister->arena, &lister->key_uses, 0);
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
        WordId word;
        if (is_type)
            word = listing_local(lister->builder, WORD_TYPE, TEXT("%type"),
                                 unique_name(lister, '%', key, false), original);
        else
            word = listing_local(lister->builder, WORD_SYMBOL, TEXT("@constant"),
                                 unique_name(lister, '@', key, false), original);
        found = lister->dependencies.count;
        VECTOR_PUSH(lister->arena, &lister->dependencies,
                    (Dependency){.index = index, .word = word, .is_type = is_type});
        handle_map_set(lister->arena, &lister->dependency_indices, map_key, found);
    }
    lister->dependencies.items[found].is_code |= lister->weight != WEIGHT_POSITION;
    return lister->dependencies.items[found].word;
}

static bool is_named_type(const LlvmType *type) {
    return type->kind == LLVM_TYPE_STRUCT && type->name.bytes;
}

static bool holds_named_type(const LlvmModule *module, LlvmTypeId id) {
    const LlvmType *type = &module->types[id];
    if (is_named_type(type))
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

Brackets llvm_brackets(const LlvmType *type) {
    if (type->kind == LLVM_TYPE_FUNCTION)
        return (Brackets){.open = "(", .close = ")"};
    if (type->kind == LLVM_TYPE_ARRAY)
        return (Brackets){.open = "[", .close = "]"};
    if (type->kind != LLVM_TYPE_STRUCT)
        return (Brackets){.open = "<", .close = ">"};
    if (type->packed)
        return (Brackets){.open = "<{", .close = "}>", .inner_flags = TOKEN_SPACED};
    return (Brackets){.open = "{", .close = "}", .inner_flags = TOKEN_SPACED};
}

void list_members(Lister *lister, const LlvmType *type, unsigned flags) {
    const Brackets brackets = llvm_brackets(type);
    list_mark(lister, brackets.open, flags);
    for (uint64_t i = 0; i < type->count; i++) {
        if (i)
            list_mark(lister, ",", 0);
        list_type(lister, type->members[i], (Text){0}, i ? TOKEN_SPACED : brackets.inner_flags);
    }
    if (type->variadic)
        list_mark(lister, type->count ? ", ..." : "...", 0);
    list_mark(lister, brackets.close, brackets.inner_flags);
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
    const Brackets brackets = llvm_brackets(type);
    const bool scalable = type->kind == LLVM_TYPE_VECTOR && type->scalable;
    const Text opening = arena_format(lister->arena, "%s%s%llu x", brackets.open,
                                      scalable ? "vscale x " : "", (unsigned long long)type->count);
    list_word(lister, WORD_TYPE, opening, flags);
    list_type(lister, type->element, (Text){0}, TOKEN_SPACED);
    list_word(lister, WORD_TYPE, text_of(brackets.close), 0);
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
    if (is_named_type(type)) {
        word = add_dependency(lister, true, id, type_key(type->name), type_text(unit, id));
    } else if (holds_named_type(lister->module, id)) {
        /* A named type is a word of its own, so this one is written in pieces. */
        list_composite_type(lister, type, flags);
        return;
    } else {
        const Word whole = {.text = type_text(unit, id),
                            .original = original,
                            .word_class = WORD_TYPE,
                            .weight = lister->weight};
        word = listing_word_with(lister->builder, &whole, (Text){0});
    }
    if (reusable) {
        spelt->listing = unit->listing_count;
        spelt->word = word;
    }
    listing_add_token(lister->builder, word, flags);
}

bool llvm_is_dependency(const LlvmGlobal *global) {
    if (global->kind != LLVM_GLOBAL_VARIABLE || !global->defined)
        return false;
    if (global->numbered)
        return llvm_is_local(global);
    if (!global->constant)
        return false;
    if (global->linkage == LLVM_LINKAGE_PRIVATE)
        return true;
    /* Strings are not private for Microsoft's linker, nor once AddressSanitizer has padded them. */
    if (text_starts_with(global->name, "??_C@"))
        return true;
    return llvm_is_local(global) &&
           word_in(global->name, ".str .str.# __func__.* __PRETTY_FUNCTION__.*");
}

const LlvmGlobal *llvm_named_global(const LlvmModule *module, const LlvmGlobal *global) {
    if (!global->numbered || !llvm_is_local(global))
        return global;
    const LlvmGlobal *target = llvm_resolve_alias(module, global);
    return target ? target : global;
}

/* Drops the pointees from an intrinsic's name: llvm.memset.p0i8.i64 becomes llvm.memset.p0.i64. */
static Text intrinsic_key(Arena *arena, Text name) {
    SCOPED(buffer_release) Buffer key = {0};
    for (Text part; text_split(&name, '.', &part);) {
        const size_t end = digits_end(part, 1);
        if (text_starts_with(part, "p") && end > 1)
            part.length = end;
        if (key.length)
            buffer_add_byte(&key, '.');
        buffer_add_text(&key, part);
    }
    return buffer_finish(&key, arena);
}

static Text make_key(const LlvmUnit *unit, const LlvmGlobal *global) {
    if (llvm_is_dependency(global)) {
        if (global->numbered)
            return TEXT("constant");
        if (text_starts_with(global->name, "alloc_"))
            return TEXT("alloc");
    }
    if (text_starts_with(global->name, "??_C@") && global->defined)
        return TEXT(".str");
    if (!unit->julia && name_looks_generated(global->name))
        return global->name; /* a C function may be called julia_set_2 */
    if (unit->module->typed_pointers && llvm_is_reserved(global->name))
        return intrinsic_key(unit->arena, global->name);
    if (!llvm_is_local(global) && !unit->julia)
        return name_linked_key(unit->arena, global->name);
    return name_key(unit->arena, global->name);
}

Text llvm_global_key(LlvmUnit *unit, const LlvmGlobal *global) {
    Text *key = &unit->globals[global - unit->module->globals].text;
    if (!key->bytes)
        *key = make_key(unit, global);
    return *key;
}

/* The word of a global that is no dependency. */
static WordId symbol_word(Lister *lister, uint32_t index) {
    const LlvmGlobal *global = &lister->module->globals[index];
    const LlvmGlobal *shown = global == lister->own ? lister->named : global;
    const Word word = {
        .text = unique_name(lister, '@', llvm_global_key(lister->unit, shown), shown->numbered),
        .original = llvm_text(lister->module, shown->name_span),
        .symbol = shown->name,
        .word_class = WORD_SYMBOL};
    /* An item's own name is not compared, unless it has a meaning, as llvm.global_ctors has. */
    if (global == lister->own && !llvm_is_reserved(global->name))
        return listing_own_name(lister->builder, word.text, word.original, word.symbol);
    Text compared = {0};
    const uint32_t rank = lister->unit->ranks[index];
    if (rank)
        compared = arena_format(lister->arena, "%.*s %x", TEXT_FORMAT(word.text), rank);
    return listing_word_with(lister->builder, &word, compared);
}

static void note_first_use(Lister *lister, uint32_t index, WordId word) {
    const LlvmGlobal *global = &lister->module->globals[index];
    const Declared *declared = llvm_declared(lister->unit, global);
    if (declared->code.length || declared->facts.length)
        VECTOR_PUSH(lister->arena, &lister->dependencies,
                    (Dependency){.index = index, .word = word});
    if (global_is_gpu_shared(global))
        lister->shared_bytes += lister->module->types[global->type].size;
}

void list_symbol(Lister *lister, const LlvmGlobal *global, unsigned flags) {
    LlvmUnit *unit = lister->unit;
    global = llvm_named_global(lister->module, global);
    const uint32_t index = (uint32_t)(global - lister->module->globals);
    Spelt *spelt = &unit->globals[index];
    if (llvm_is_dependency(global)) {
        const Text original = llvm_text(lister->module, global->name_span);
        spelt->word = add_dependency(lister, false, index, llvm_global_key(unit, global), original);
    } else if (spelt->listing != unit->listing_count) {
        spelt->word = symbol_word(lister, index);
        spelt->listing = unit->listing_count;
        note_first_use(lister, index, spelt->word);
    }
    listing_add_token(lister->builder, spelt->word, flags);
}

void list_unnamed_dependency(Lister *lister, const LlvmGlobal *global) {
    add_dependency(lister, false, (uint32_t)(global - lister->module->globals),
                   llvm_global_key(lister->unit, global),
                   llvm_text(lister->module, global->name_span));
}
