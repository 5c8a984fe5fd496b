/* reader.c: a parsed module as a Unit. */
#include "engine/formats/llvm/listing/lister.h"
#include "engine/formats/llvm/ssa.h"
#include "engine/listing/names.h"

const LlvmModule *llvm_unit_module(const Unit *unit) {
    return ((const LlvmUnit *)unit->state)->module;
}

static const LlvmFunction *body_of(const LlvmModule *module, const LlvmGlobal *global) {
    global = llvm_resolve_alias(module, global);
    return global && global->defined && global->kind == LLVM_GLOBAL_FUNCTION
               ? &module->functions[global->function]
               : NULL;
}

const LlvmFunction *llvm_unit_function(const Unit *unit, uint32_t item) {
    const LlvmUnit *state = unit->state;
    const uint32_t global = state->item_globals[item];
    return global == LLVM_NONE ? NULL : body_of(state->module, &state->module->globals[global]);
}

static bool unit_graph(Arena *arena, Unit *unit, uint32_t item, Cfg *cfg, Error *error) {
    (void)arena, (void)error;
    *cfg = llvm_cfg(llvm_unit_function(unit, item));
    return true;
}

static int recognize(Text text) {
    static const char *const certain[] = {
        "; ModuleID = ", "source_filename = ", "target triple = ", "target datalayout = "};
    /* MachineIR holds a module too, but indented, so only the starts of lines count. */
    Text rest = text_slice(text, 0, 1 << 16);
    for (Text line; text_split(&rest, '\n', &line);) {
        for (size_t i = 0; i < COUNT_OF(certain); i++)
            if (text_starts_with(line, certain[i]))
                return 2;
        if ((text_starts_with(line, "define ") || text_starts_with(line, "declare ")) &&
            text_contains(line, " @"))
            return 2;
    }
    return 0;
}

typedef struct {
    uint32_t global, start;
} Entry;

static int compare_entries(const void *left, const void *right) {
    const Entry *first = left, *second = right;
    return (first->start > second->start) - (first->start < second->start);
}

static UnitItem describe_item(const LlvmModule *module, const LlvmGlobal *global) {
    const LlvmFunction *body = body_of(module, global);
    return (UnitItem){body ? ITEM_FUNCTION : ITEM_GLOBAL, global->name, llvm_is_local(global),
                      body && body->kernel, body && global->kind == LLVM_GLOBAL_ALIAS};
}

/* The section llvm.metadata is never emitted, and holds lines and hashes. AddressSanitizer's only
 * repeats the names and sizes of the variables. */
static bool is_item(const LlvmModule *module, const LlvmGlobal *global) {
    return global->defined && llvm_named_global(module, global) == global &&
           !llvm_is_dependency(global) && !text_is(global->section, "llvm.metadata") &&
           !text_starts_with(global->name, "__asan_global_") &&
           !text_starts_with(global->name, "__asan_binder_");
}

static bool gather_items(Arena *arena, Unit *unit, LlvmUnit *state) {
    const LlvmModule *module = state->module;
    Entry *entries = ARENA_ARRAY(arena, Entry, module->global_count);
    uint32_t *globals = ARENA_ARRAY(arena, uint32_t, module->global_count + 2), count = 0;
    unit->items = ARENA_ARRAY(arena, UnitItem, module->global_count + 2);
    if (!entries || !(state->item_globals = globals) || !unit->items)
        return false;
    for (uint32_t i = 0; i < module->global_count; i++)
        if (is_item(module, &module->globals[i]))
            entries[count++] = (Entry){i, module->globals[i].span.start};
    array_sort(entries, count, sizeof *entries, compare_entries);
    for (uint32_t i = 0; i < count; i++) {
        unit->items[i] = describe_item(module, &module->globals[globals[i] = entries[i].global]);
        state->julia |=
            unit->items[i].kind == ITEM_FUNCTION && text_starts_with(unit->items[i].symbol, "j") &&
            name_looks_generated(unit->items[i].symbol) &&
            text_is(body_of(module, &module->globals[globals[i]])->blocks[0].name, "top");
    }
    if (module->assembly_count) {
        globals[count] = LLVM_NONE;
        unit->items[count++] = (UnitItem){ITEM_GLOBAL, text_of(LLVM_ASSEMBLY_ITEM)};
    }
    if (llvm_has_code_flags(module)) {
        globals[count] = LLVM_NONE;
        unit->items[count++] = (UnitItem){ITEM_GLOBAL, text_of(LLVM_FLAGS_ITEM)};
    }
    unit->item_count = count;
    return true;
}

static Text first_item(Text node) {
    size_t position = 0;
    Text item;
    return llvm_metadata_next(node, &position, &item) ? item : TEXT("");
}

static bool read_unit(Arena *arena, Unit *unit, Error *error) {
    LlvmUnit *state = unit->state = ARENA_NEW(arena, LlvmUnit);
    if (!state)
        return error_memory(error);
    state->arena = arena;
    const LlvmModule *module = state->module = llvm_parse(arena, &unit->source, error);
    if (!module)
        return false;
    const uint32_t identity =
        llvm_metadata_number(first_item(llvm_metadata_named(module, "llvm.ident")));
    const Text quoted = first_item(llvm_metadata_node(module, identity));
    unit->compiler = llvm_unescape(arena, text_slice(quoted, 2, quoted.length - 1));
    unit->target = module->triple;
    for (uint32_t i = 0; i < module->function_count && !unit->cpu.length; i++)
        if (module->functions[i].block_count)
            llvm_find_attribute(module, module->functions[i].trailing, "target-cpu", &unit->cpu);
    unit->opaque_count = module->opaque_count;
    unit->first_opaque_line = module->first_opaque_line;
    return (unit->compiler.bytes && gather_items(arena, unit, state)) || error_memory(error);
}

static bool list_sources(Arena *arena, Unit *unit, SourceReference **sources, uint32_t *count,
                         Error *error) {
    VECTOR(SourceReference) found = {0};
    Text rest = unit->source.text;
    for (size_t at; (at = text_find(rest, "= !DIFile(")) != TEXT_NOT_FOUND;) {
        rest = text_from(rest, at + 2);
        const bool md5 = text_is(llvm_metadata_field(rest, "checksumkind"), "CSK_MD5");
        const SourceReference source = {
            llvm_unescape(arena, llvm_metadata_field(rest, "filename")),
            llvm_unescape(arena, llvm_metadata_field(rest, "directory")),
            md5 ? llvm_metadata_field(rest, "checksum") : TEXT("")};
        if (!source.name.bytes || !source.folder.bytes || !VECTOR_PUSH(arena, &found, source))
            return error_memory(error);
    }
    *sources = found.items;
    *count = found.count;
    return true;
}

const FormatReader llvm_reader = {
    .format = &llvm_format,
    .recognize = recognize,
    .read = read_unit,
    .list = llvm_list,
    .cfg = unit_graph,
    .sources = list_sources,
    .analyses = &llvm_analyses,
};
