/* reader.c: a parsed module as a Unit. */
#include "engine/formats/common/fields.h"
#include "engine/formats/llvm/listing/lister.h"
#include "engine/formats/llvm/ssa.h"
#include "engine/formats/llvm/structs.h"
#include "engine/listing/names.h"

const LlvmModule *llvm_unit_module(const Unit *unit) {
    return ((const LlvmUnit *)unit->state)->module;
}

static const LlvmFunction *body_of(const LlvmModule *module, const LlvmGlobal *global) {
    global = llvm_resolve_alias(module, global);
    if (!global || !global->defined || global->kind != LLVM_GLOBAL_FUNCTION)
        return NULL;
    return &module->functions[global->function];
}

const LlvmFunction *llvm_unit_function(const Unit *unit, uint32_t item) {
    assert(item < unit->item_count);
    const LlvmUnit *state = unit->state;
    const uint32_t global = state->item_globals[item];
    if (global == LLVM_NONE)
        return NULL;
    return body_of(state->module, &state->module->globals[global]);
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
                return RECOGNIZED_CERTAINLY;
        if ((text_starts_with(line, "define ") || text_starts_with(line, "declare ")) &&
            text_contains(line, " @"))
            return RECOGNIZED_CERTAINLY;
    }
    return RECOGNIZED_NO;
}

typedef struct {
    uint32_t global, start;
} Entry;

static int compare_entries(const void *left, const void *right) {
    const Entry *first = left, *second = right;
    return field_order(first->start, second->start);
}

static UnitItem describe_item(const LlvmModule *module, const LlvmGlobal *global) {
    const LlvmFunction *body = body_of(module, global);
    if (!body)
        return (UnitItem){
            .kind = ITEM_GLOBAL, .symbol = global->name, .internal = llvm_is_local(global)};
    return (UnitItem){.kind = ITEM_FUNCTION,
                      .symbol = global->name,
                      .internal = llvm_is_local(global),
                      .kernel = body->kernel,
                      .alias = global->kind == LLVM_GLOBAL_ALIAS};
}

static bool is_item(const LlvmModule *module, const LlvmGlobal *global) {
    if (!global->defined || llvm_is_dependency(global))
        return false;
    if (llvm_named_global(module, global) != global)
        return false;
    /* This section is never emitted, and holds lines and hashes. */
    if (text_is(global->section, "llvm.metadata"))
        return false;
    /* AddressSanitizer's records only repeat the names and sizes of the variables. */
    return !word_in(global->name, "__asan_global_* __asan_binder_*");
}

/* Julia numbers its functions, as in julia_sum_123, and calls each one's first block "top". */
static bool is_julia_function(const LlvmModule *module, const LlvmGlobal *global) {
    if (!text_starts_with(global->name, "j") || !name_looks_generated(global->name))
        return false;
    const LlvmFunction *body = body_of(module, global);
    return body && text_is(body->blocks[0].name, "top");
}

static void gather_items(Arena *arena, Unit *unit, LlvmUnit *state) {
    enum { MODULE_ITEMS = 2 }; /* its assembly and its flags */
    const LlvmModule *module = state->module;
    /* Globals are numbered as they are first named, but items go in the order of definition. */
    Entry *entries = ARENA_ARRAY(arena, Entry, module->global_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < module->global_count; i++)
        if (is_item(module, &module->globals[i]))
            entries[count++] = (Entry){.global = i, .start = module->globals[i].span.start};
    array_sort(entries, count, sizeof *entries, compare_entries);

    uint32_t *globals = arena_handle_array(arena, count + MODULE_ITEMS);
    unit->items = ARENA_ARRAY(arena, UnitItem, count + MODULE_ITEMS);
    for (uint32_t i = 0; i < count; i++) {
        const LlvmGlobal *global = &module->globals[entries[i].global];
        globals[i] = entries[i].global;
        unit->items[i] = describe_item(module, global);
        if (is_julia_function(module, global))
            state->julia = true;
    }
    for (uint32_t i = 0; i < count && !state->julia; i++)
        if (!unit->items[i].internal && text_contains(unit->items[i].symbol, "."))
            unit->items[i].key = name_linked_key(arena, unit->items[i].symbol);
    if (module->assembly_count)
        unit->items[count++] =
            (UnitItem){.kind = ITEM_GLOBAL, .symbol = text_of(LLVM_ASSEMBLY_ITEM)};
    if (llvm_has_flags(module))
        unit->items[count++] = (UnitItem){.kind = ITEM_GLOBAL, .symbol = TEXT(MODULE_FLAGS_ITEM)};
    state->item_globals = globals;
    unit->item_count = count;
}

static Text first_item(Text node) {
    size_t position = 0;
    Text item;
    return llvm_metadata_next(node, &position, &item) ? item : TEXT("");
}

static bool read_unit(Arena *arena, Unit *unit, Error *error) {
    const LlvmModule *module = llvm_parse(arena, &unit->source, error);
    /* Where nothing in the text is IR, a byte that is no text tells more than the parser can. */
    const bool is_understood = module && module->global_count;
    if (!is_understood && recognize(unit->source.text) == RECOGNIZED_NO &&
        !unit_expect_text(unit, "LLVM IR", error))
        return false;
    if (!module)
        return false;
    LlvmUnit *state = ARENA_NEW(arena, LlvmUnit);
    *state = (LlvmUnit){.arena = arena, .module = module};
    unit->state = state;
    /* The compiler is named as in: !llvm.ident = !{!0}  !0 = !{!"clang version 18"} */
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
    gather_items(arena, unit, state);
    return true;
}

static bool list_sources(Arena *arena, Unit *unit, SourceReference **sources, uint32_t *count,
                         Error *error) {
    (void)error;
    VECTOR(SourceReference) found = {0};
    Text rest = unit->source.text;
    for (;;) {
        const size_t at = text_find(rest, "= !DIFile(");
        if (at == TEXT_NOT_FOUND)
            break;
        rest = text_from(rest, at + strlen("= "));
        const bool md5 = text_is(llvm_metadata_field(rest, "checksumkind"), "CSK_MD5");
        const SourceReference source = {
            .name = llvm_unescape(arena, llvm_metadata_field(rest, "filename")),
            .folder = llvm_unescape(arena, llvm_metadata_field(rest, "directory")),
            .checksum = md5 ? llvm_metadata_field(rest, "checksum") : TEXT("")};
        VECTOR_PUSH(arena, &found, source);
    }
    *sources = found.items;
    *count = found.count;
    return true;
}

static StructSizeList list_struct_sizes(Arena *arena, Unit *unit) {
    return llvm_struct_sizes(arena, llvm_unit_module(unit));
}

const FormatReader llvm_reader = {
    .format = &llvm_format,
    .recognize = recognize,
    .read = read_unit,
    .list = llvm_list,
    .cfg = unit_graph,
    .sources = list_sources,
    .struct_sizes = list_struct_sizes,
    .analyses = &llvm_analyses,
};
