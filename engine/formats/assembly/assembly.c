/* assembly.c: what readers build an Assembly with. */
#include "engine/formats/assembly/assembly.h"

#include "engine/formats/assembly/comments.h"
#include "engine/formats/common/position_arguments.h"

Assembly *assembly_begin(Arena *arena, Unit *unit, const Dialect *dialect) {
    Assembly *assembly = ARENA_NEW(arena, Assembly);
    if (assembly)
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

AssemblySymbol *assembly_find(const Assembly *assembly, Text name) {
    const uint32_t id = interner_find(&assembly->names, without_local_alias(name));
    return id < assembly->symbols.count ? assembly->symbols.items[id] : NULL;
}

AssemblySymbol *assembly_symbol(Assembly *assembly, Text name) {
    Arena *arena = assembly->arena;
    name = without_local_alias(name);
    const uint32_t id = arena->failed ? TABLE_NONE : interner_add(arena, &assembly->names, name);
    if (id < assembly->symbols.count)
        return assembly->symbols.items[id];
    AssemblySymbol *symbol = id == TABLE_NONE ? NULL : ARENA_NEW(arena, AssemblySymbol);
    if (!symbol || !VECTOR_PUSH(arena, &assembly->symbols, symbol))
        return &assembly->spare_symbol;
    *symbol = (AssemblySymbol){.name = {.raw = name, .id = id}};
    return symbol;
}

Definition *assembly_function(const Assembly *assembly, Text name) {
    const AssemblySymbol *symbol = assembly_find(assembly, name);
    const bool found = symbol && symbol->definition && !symbol->is_label &&
                       symbol->definition->kind == DEFINITION_FUNCTION;
    return found ? symbol->definition : NULL;
}

static AssemblySymbol *fresh_symbol(Assembly *assembly, Text name) {
    AssemblySymbol *first = assembly_symbol(assembly, name), *symbol = first;
    for (uint32_t number = assembly->definitions.count;
         symbol->definition && symbol->definition->kind != DEFINITION_DECLARATION &&
         !assembly->arena->failed;
         number++)
        symbol = assembly_symbol(
            assembly, arena_format(assembly->arena, "%.*s.%u", TEXT_FORMAT(name), number));
    symbol->flags = first->flags;
    return symbol;
}

Definition *assembly_define(Assembly *assembly, DefinitionKind kind, Text name, uint32_t raw_line) {
    Definition *definition = ARENA_NEW(assembly->arena, Definition);
    if (!definition || !VECTOR_PUSH(assembly->arena, &assembly->definitions, definition))
        definition = &assembly->spare_definition;
    *definition =
        (Definition){.kind = kind, .raw_line = raw_line, .id = assembly->definitions.count - 1};
    if (name.length) {
        definition->symbol = fresh_symbol(assembly, name);
        definition->symbol->definition = definition;
    }
    return definition;
}

void assembly_add_row(Assembly *assembly, Definition *definition, AssemblyRow row) {
    if (VECTOR_PUSH(assembly->arena, &definition->rows, row))
        definition->content_count += row.kind == ROW_INSTRUCTION || row.kind == ROW_DIRECTIVE;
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
            (AssemblyRow){comment, .raw_line = raw_line, .kind = ROW_NOTE, .shown = shown});
}

void assembly_add_section(Assembly *assembly, Definition *definition, Text section) {
    const Text text = arena_format(assembly->arena, ".section %.*s", TEXT_FORMAT(section));
    assembly_add_row(assembly, definition,
                     (AssemblyRow){text, .kind = ROW_HEADER, .shown = SHOWN_METADATA, .depth = 4});
}

void assembly_attach(Assembly *assembly, Definition *owner, Definition *attached) {
    const DefinitionVector *known = &owner->attached;
    if (!known->count || known->items[known->count - 1] != attached)
        attached->used |= VECTOR_PUSH(assembly->arena, &owner->attached, attached);
}

void assembly_set_figure(Assembly *assembly, Definition *definition, const char *name,
                         int64_t value) {
    metrics_set_named(assembly->arena, &definition->figures, text_of(name), value);
}

bool assembly_is_own_file(const Assembly *assembly, Text path) {
    if (!is_source_path(path))
        return false;
    for (uint32_t i = 0; i < assembly->files.count; i++)
        if (same_file_name(path, assembly->files.items[i].name))
            return true;
    return same_file_name(path, assembly->source_name);
}

void assembly_count_opaque(Assembly *assembly, uint32_t raw_line) {
    if (!assembly->unit->opaque_count++)
        assembly->unit->first_opaque_line = raw_line;
}

bool assembly_sources(Arena *arena, Unit *unit, SourceReference **sources, uint32_t *count,
                      Error *error) {
    const Assembly *assembly = unit->state;
    *sources = ARENA_ARRAY(arena, SourceReference, assembly->files.count);
    if (!*sources)
        return error_memory(error);
    *count = assembly->files.count;
    for (uint32_t i = 0; i < *count; i++)
        (*sources)[i] = assembly->files.items[i];
    return true;
}
