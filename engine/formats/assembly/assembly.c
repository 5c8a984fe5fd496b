/* assembly.c: what readers build an Assembly with. */
#include "engine/formats/assembly/assembly.h"

#include "engine/formats/assembly/comments.h"
#include "engine/formats/common/source_positions.h"
#include "engine/listing/names.h"

Assembly *assembly_begin(Arena *arena, Unit *unit, const Dialect *dialect) {
    Assembly *assembly = ARENA_NEW(arena, Assembly);
    *assembly = (Assembly){.arena = arena, .unit = unit, .dialect = dialect};
    unit->state = assembly;
    return assembly;
}

/* Compilers name a function's own copy apart, so that calls of it cannot be interposed. */
static Text without_local_alias(Text name) {
    if (text_starts_with(name, ".L") && text_ends_with(name, "$local"))
        return text_slice(name, strlen(".L"), name.length - strlen("$local"));
    if (text_ends_with(name, ".localalias"))
        name.length -= strlen(".localalias");
    return name;
}

bool assembly_name_is_private(Text name) {
    return byte_is_digit(name.bytes[0]) || name_is_rust_constant(name) ||
           word_in(name, ".* $L* $BB* $tmp# $func_* $.* $CPI* $JTI* $ehgcr_* GCC_except_table# "
                         "CSWTCH.# C.* __func__.# __FUNCTION__.# "
                         "__PRETTY_FUNCTION__.# ??_C@* __real@* __xmm@* __ymm@* anon.*");
}

AssemblySymbol *assembly_find(const Assembly *assembly, Text name) {
    const uint32_t id = interner_find(&assembly->names, without_local_alias(name));
    if (id == TABLE_NONE)
        return NULL;
    return assembly->symbols.items[id];
}

AssemblySymbol *assembly_symbol(Assembly *assembly, Text name) {
    name = without_local_alias(name);
    const uint32_t id = interner_add(assembly->arena, &assembly->names, name);
    if (id == assembly->symbols.count) {
        AssemblySymbol *symbol = ARENA_NEW(assembly->arena, AssemblySymbol);
        symbol->name = (CleanName){.raw = name, .id = id};
        VECTOR_PUSH(assembly->arena, &assembly->symbols, symbol);
    }
    return assembly->symbols.items[id];
}

Definition *assembly_function(const Assembly *assembly, Text name) {
    const AssemblySymbol *symbol = assembly_find(assembly, name);
    if (!symbol || symbol->is_label)
        return NULL;
    if (!symbol->definition || symbol->definition->kind != DEFINITION_FUNCTION)
        return NULL;
    return symbol->definition;
}

static bool is_defined(const AssemblySymbol *symbol) {
    return symbol->definition && symbol->definition->kind != DEFINITION_DECLARATION;
}

/* The symbol of that name or, if that is already defined, a new one with a suffix. */
static AssemblySymbol *fresh_symbol(Assembly *assembly, Text name) {
    AssemblySymbol *first = assembly_symbol(assembly, name);
    AssemblySymbol *symbol = first;
    for (uint32_t number = assembly->definitions.count; is_defined(symbol); number++)
        symbol = assembly_symbol(
            assembly, arena_format(assembly->arena, "%.*s.%u", TEXT_FORMAT(name), number));
    symbol->flags = first->flags | (symbol == first ? 0 : SYMBOL_REPEATED);
    return symbol;
}

Definition *assembly_define(Assembly *assembly, DefinitionKind kind, Text name, uint32_t raw_line) {
    Definition *definition = ARENA_NEW(assembly->arena, Definition);
    *definition =
        (Definition){.kind = kind, .raw_line = raw_line, .id = assembly->definitions.count};
    VECTOR_PUSH(assembly->arena, &assembly->definitions, definition);
    if (name.length) {
        definition->symbol = fresh_symbol(assembly, name);
        definition->symbol->definition = definition;
    }
    return definition;
}

void assembly_add_row(Assembly *assembly, Definition *definition, AssemblyRow row) {
    VECTOR_PUSH(assembly->arena, &definition->rows, row);
    if (row.kind == ROW_INSTRUCTION || row.kind == ROW_DIRECTIVE)
        definition->content_count++;
}

void assembly_add_label(Assembly *assembly, Definition *definition, AssemblyRow row) {
    row.kind = ROW_LABEL;
    assembly_add_row(assembly, definition, row);
    AssemblySymbol *symbol = assembly_symbol(assembly, row.text);
    if (!symbol->definition) {
        symbol->definition = definition;
        symbol->is_label = true;
        symbol->offset = definition->content_count;
    }
}

void assembly_add_comment(Assembly *assembly, Definition *definition, Text comment,
                          uint32_t raw_line) {
    Shown shown;
    if (comment_is_kept(comment, &shown))
        assembly_add_row(
            assembly, definition,
            (AssemblyRow){.text = comment, .raw_line = raw_line, .kind = ROW_NOTE, .shown = shown});
}

void assembly_add_section(Assembly *assembly, Definition *definition, Text section) {
    const Text text = arena_format(assembly->arena, ".section %.*s", TEXT_FORMAT(section));
    assembly_add_row(
        assembly, definition,
        (AssemblyRow){.text = text, .kind = ROW_HEADER, .shown = SHOWN_METADATA, .depth = 4});
}

void assembly_attach(Assembly *assembly, Definition *owner, Definition *attached) {
    const DefinitionVector *known = &owner->attached;
    /* A table is attached once for each label in it, and those calls come in a row. */
    if (known->count && known->items[known->count - 1] == attached)
        return;
    VECTOR_PUSH(assembly->arena, &owner->attached, attached);
    attached->used = true;
}

void assembly_set_metric(Assembly *assembly, Definition *definition, const char *name,
                         int64_t value) {
    metrics_set_named(assembly->arena, &definition->stated_metrics, text_of(name), value);
}

bool assembly_is_own_file(const Assembly *assembly, Text path) {
    if (!is_source_path(path))
        return false;
    for (uint32_t i = 0; i < assembly->files.count; i++)
        if (same_file_name(path, assembly->files.items[i].name))
            return true;
    return same_file_name(path, assembly->source_name);
}

bool assembly_sources(Arena *arena, Unit *unit, SourceReference **sources, uint32_t *count,
                      Error *error) {
    (void)error;
    const Assembly *assembly = unit->state;
    *count = assembly->files.count;
    *sources = ARENA_ARRAY(arena, SourceReference, *count);
    for (uint32_t i = 0; i < *count; i++)
        (*sources)[i] = assembly->files.items[i];
    return true;
}
