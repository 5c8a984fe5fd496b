/* symbols.c: decides which symbols are functions and variables, and defines them. */
#include "engine/formats/assembly/sections.h"
#include "engine/formats/binary/rebuild.h"

ImageSymbol *symbol_at(const Rebuilder *rebuilder, uint64_t address) {
    const uint32_t next = FIRST_FROM(&rebuilder->placed, address + 1);
    ImageSymbol *symbol = next ? rebuilder->placed.items[next - 1].symbol : NULL;
    return symbol && address < symbol->end ? symbol : NULL;
}

InstructionRange symbol_instructions(const Image *image, const ImageSymbol *symbol) {
    ImageInstruction *all = image->instructions.items;
    if (!all)
        return (InstructionRange){0};
    return (InstructionRange){all + FIRST_FROM(&image->instructions, symbol->address),
                              all + FIRST_FROM(&image->instructions, symbol->end)};
}

Text symbol_name(const ImageSymbol *symbol) {
    return symbol->definition ? symbol->definition->symbol->name.raw : symbol->name;
}

static bool is_exported(const ImageSymbol *symbol) {
    return symbol->flags & (SYMBOL_GLOBAL | SYMBOL_WEAK);
}

static void add_marker(Rebuilder *rebuilder, const ImageSymbol *symbol) {
    const uint32_t index = (uint32_t)(symbol - rebuilder->image->symbols.items);
    if (handle_map_get(&rebuilder->markers, symbol->address) == TABLE_NONE)
        handle_map_set(rebuilder->arena, &rebuilder->markers, symbol->address, index);
}

static void place(Rebuilder *rebuilder, ImageSymbol *symbol, const ImageSection *section) {
    const uint64_t room = section_end(section) - symbol->address;
    symbol->end = symbol->address + (symbol->size ? LESSER(symbol->size, room) : room);
    symbol->owner = symbol;
    symbol->is_private =
        !symbol->is_code && !is_exported(symbol) && assembly_name_is_private(symbol->name);
    VECTOR_PUSH(rebuilder->arena, &rebuilder->placed, (PlacedSymbol){symbol->address, symbol});
}

/* The symbols come in the order of their addresses. */
static void place_symbol(Rebuilder *rebuilder, ImageSymbol *symbol) {
    const ImageSection *section = image_section_at(rebuilder->image, symbol->address);
    if (section && (section->kind == IMAGE_STUBS || section->kind == IMAGE_HANDLERS))
        return;
    symbol->is_code = section && section->kind == IMAGE_CODE && !(symbol->flags & SYMBOL_OBJECT);
    const bool is_data = section && section->kind <= IMAGE_DATA && symbol->size;
    if (!symbol->is_code && !is_data) {
        add_marker(rebuilder, symbol);
        return;
    }
    ImageSymbol *covering = symbol_at(rebuilder, symbol->address);
    if (covering) {
        const bool is_label = !symbol->size && !(symbol->flags & SYMBOL_FUNCTION);
        const bool starts_there = covering->address == symbol->address;
        if (is_label && (covering->size || starts_there))
            return;
        if (starts_there || !covering->is_code) {
            symbol->owner = covering;
            return;
        }
        covering->end = symbol->address;
    }
    place(rebuilder, symbol, section);
}

static int compare_placed(const void *left, const void *right) {
    return field_order(((const PlacedSymbol *)left)->address,
                       ((const PlacedSymbol *)right)->address);
}

/* Code that no symbol covers becomes a function that is named after its section. */
static void place_stray_code(Rebuilder *rebuilder) {
    const Image *image = rebuilder->image;
    VECTOR(PlacedSymbol) strays = {0};
    uint64_t covered = 0;
    for (uint32_t i = 0; i < image->instructions.count; i++) {
        const ImageInstruction *instruction = &image->instructions.items[i];
        if (instruction->address < covered || instruction_may_pad(instruction))
            continue;
        const ImageSymbol *known = symbol_at(rebuilder, instruction->address);
        const ImageSection *section = image_section_at(image, instruction->address);
        if (!section)
            continue;
        covered = known ? known->end : section_end(section);
        if (known || section->kind != IMAGE_CODE)
            continue;
        const uint32_t next = FIRST_FROM(&rebuilder->placed, instruction->address);
        if (next < rebuilder->placed.count)
            covered = LESSER(covered, rebuilder->placed.items[next].address);
        ImageSymbol *stray = ARENA_NEW(rebuilder->arena, ImageSymbol);
        *stray = (ImageSymbol){.address = instruction->address,
                               .name = arena_format(rebuilder->arena, "(%s)", section->name.bytes),
                               .end = covered,
                               .owner = stray,
                               .is_code = true};
        VECTOR_PUSH(rebuilder->arena, &strays, (PlacedSymbol){stray->address, stray});
    }
    for (uint32_t i = 0; i < strays.count; i++)
        VECTOR_PUSH(rebuilder->arena, &rebuilder->placed, strays.items[i]);
    VECTOR_SORT(&rebuilder->placed, compare_placed);
}

/* gcc moves a function's unlikely blocks to "f.cold". A static f is looked for in its own file. */
static void join_cold_parts(Rebuilder *rebuilder) {
    const Image *image = rebuilder->image;
    HandleMap functions = {0};
    for (uint32_t i = 0; i < image->symbols.count; i++) {
        const ImageSymbol *symbol = &image->symbols.items[i];
        if (!symbol->is_code || !symbol->owner)
            continue;
        handle_map_set(rebuilder->arena, &functions, hash_of(symbol->name, symbol->source_file), i);
        handle_map_set(rebuilder->arena, &functions, hash_of(symbol->name, UINT64_MAX), i);
    }
    for (uint32_t i = 0; i < rebuilder->placed.count; i++) {
        ImageSymbol *part = rebuilder->placed.items[i].symbol;
        if (!part->is_code || !text_ends_with(part->name, ".cold") || part->cold)
            continue;
        const Text name = text_slice(part->name, 0, part->name.length - strlen(".cold"));
        uint32_t found = handle_map_get(&functions, hash_of(name, part->source_file));
        if (found == TABLE_NONE)
            found = handle_map_get(&functions, hash_of(name, UINT64_MAX));
        ImageSymbol *function = found == TABLE_NONE ? NULL : image->symbols.items[found].owner;
        if (!function || function == part || function->owner != function || function->cold ||
            !function->is_code)
            continue;
        function->cold = part;
        part->owner = function;
    }
}

void symbols_place(Rebuilder *rebuilder) {
    for (uint32_t i = 0; i < rebuilder->image->symbols.count; i++)
        place_symbol(rebuilder, &rebuilder->image->symbols.items[i]);
    place_stray_code(rebuilder);
    join_cold_parts(rebuilder);
}

/* Statics of several files may have one name, which may also be one that the linker looks up. */
static Text unused_name(Rebuilder *rebuilder, HandleMap *counters, Text name) {
    const uint64_t key = hash_of(name, 0);
    uint32_t counter = handle_map_get(counters, key);
    Text unused = name;
    while (assembly_find(rebuilder->assembly, unused)) {
        counter = counter == TABLE_NONE ? 1 : counter + 1;
        unused = arena_format(rebuilder->arena, "%.*s.%u", TEXT_FORMAT(name), counter);
        handle_map_set(rebuilder->arena, counters, key, counter);
    }
    return unused;
}

static void add_fact(Rebuilder *rebuilder, Definition *definition, const char *directive,
                     Text text) {
    AssemblyRow *row = rebuild_add_row(rebuilder, definition, ROW_HEADER, "%s \"%.*s\"", directive,
                                       TEXT_FORMAT(text));
    row->shown = SHOWN_METADATA;
    row->depth = 4;
}

static void define(Rebuilder *rebuilder, ImageSymbol *symbol, Text name) {
    Assembly *assembly = rebuilder->assembly;
    const bool is_function = symbol_is_function(symbol);
    const ImageInstruction *first = image_instruction_at(rebuilder->image, symbol->address);
    const uint32_t raw_line = first && first->raw_line ? first->raw_line - 1 : 1;
    Definition *definition = assembly_define(
        assembly, is_function ? DEFINITION_FUNCTION : DEFINITION_DATA, name, raw_line);
    symbol->definition = definition;
    definition->symbol->flags = symbol->flags | (definition->symbol->flags & SYMBOL_REPEATED);
    assembly_add_row(assembly, definition, (AssemblyRow){.kind = ROW_HEADER});
    const Text section = section_without_symbol(
        image_section_at(rebuilder->image, symbol->address)->name, symbol->name);
    definition->section = section_family(section);
    if (!section_is_usual_for_code(section) && !rebuilder->image->is_listing)
        assembly_add_section(assembly, definition, section);
    if (symbol->export.length)
        add_fact(rebuilder, definition, ".export", symbol->export);
    if (symbol->indirect)
        add_fact(rebuilder, definition, ".type", TEXT("gnu_indirect_function"));
    if (symbol->size)
        metrics_set(&definition->stated_metrics, METRIC_BYTES, (int64_t)symbol->size);
    if (symbol->cold && symbol->cold->size)
        assembly_set_metric(assembly, definition, COLD_BYTES_METRIC, (int64_t)symbol->cold->size);
}

static bool needs_definition(const ImageSymbol *symbol) {
    if (!symbol->owner || symbol->is_private || symbol->owner->cold == symbol)
        return false;
    return symbol->owner == symbol || is_exported(symbol) ||
           !assembly_name_is_private(symbol->name);
}

/* Its version and its weakness are compared with each function that uses it. */
static void declare(Rebuilder *rebuilder, const ImageImport *import) {
    if (!import->name.length || assembly_symbol(rebuilder->assembly, import->name)->definition)
        return;
    if (!import->version.length && !import->weak)
        return;
    Definition *declaration =
        assembly_define(rebuilder->assembly, DEFINITION_DECLARATION, import->name, 1);
    declaration->symbol->flags |= SYMBOL_GLOBAL;
    rebuild_add_row(rebuilder, declaration, ROW_DIRECTIVE, "%s \"%s\", \"@%.*s\"",
                    import->weak ? ".weak" : ".extern", import->name.bytes,
                    TEXT_FORMAT(import->version))
        ->shown = SHOWN_METADATA;
}

void symbols_define(Rebuilder *rebuilder) {
    const Image *image = rebuilder->image;
    for (uint32_t i = 0; i < image->symbols.count; i++) {
        ImageSymbol *symbol = &image->symbols.items[i];
        if (needs_definition(symbol) && is_exported(symbol))
            define(rebuilder, symbol, symbol->name);
    }
    for (uint32_t i = 0; i < image->imports.count; i++)
        declare(rebuilder, &image->imports.items[i]);
    HandleMap counters = {0};
    for (uint32_t i = 0; i < rebuilder->placed.count; i++) {
        ImageSymbol *symbol = rebuilder->placed.items[i].symbol;
        if (needs_definition(symbol) && !symbol->definition)
            define(rebuilder, symbol, unused_name(rebuilder, &counters, symbol->name));
    }
    for (uint32_t i = 0; i < image->symbols.count; i++) {
        ImageSymbol *alias = &image->symbols.items[i];
        if (needs_definition(alias) && !alias->definition)
            define(rebuilder, alias, unused_name(rebuilder, &counters, alias->name));
    }
}
