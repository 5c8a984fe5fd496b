/* definitions.c: decides which function or data each label and instruction belongs to. */
#include "engine/formats/assembly/scanner.h"
#include "engine/formats/assembly/sections.h"

/* Whether a compiler made the name up for something that has none in the source. */
static bool is_private(const Scanner *scanner, Text name) {
    if (scanner->syntax & SYNTAX_MACH_O && word_in(name, "L* l*"))
        return true;
    if (scanner->syntax & SYNTAX_WINDOWS_32 && word_in(name, "L*"))
        return true;
    /* A program may well have variables called L2 or alloc_count. */
    if (word_in(name, "L#"))
        return !(assembly_symbol(scanner->assembly, name)->flags & SYMBOL_OBJECT);
    return assembly_name_is_private(name);
}

/* Adds the alignment that is waiting, if there is one. */
static void add_alignment(Scanner *scanner, Definition *definition, AssemblyRowKind kind) {
    if (!scanner->alignment.length)
        return;
    AssemblyRow row = scanner_row(scanner, kind, scanner->alignment);
    row.weight = WEIGHT_FACT;
    if (kind == ROW_HEADER) {
        row.shown = SHOWN_METADATA;
        row.depth = 4;
    }
    assembly_add_row(scanner->assembly, definition, row);
    scanner->alignment = (Text){0};
}

/* Whether data right before a function belongs to it, as room for a patch or its type's hash does.
 */
static bool is_function_prefix(const Definition *data) {
    if (data->kind != DEFINITION_PRIVATE || !data->content_count)
        return false;
    return !data->symbol || word_in(data->symbol->name.raw, ".LPFE# .Ltmp#");
}

void scanner_open_function(Scanner *scanner, Text name) {
    Assembly *assembly = scanner->assembly;
    Definition *function = assembly_define(assembly, DEFINITION_FUNCTION, name, scanner->raw_line);
    add_alignment(scanner, function, ROW_HEADER);
    assembly_add_row(assembly, function, scanner_row(scanner, ROW_HEADER, (Text){0}));
    const Text section = section_without_symbol(scanner->section.name, name);
    if (scanner->syntax & SYNTAX_CHOSEN_SECTIONS && !section_is_usual_for_code(section))
        assembly_add_section(assembly, function, section);
    if (scanner->data && is_function_prefix(scanner->data))
        assembly_attach(assembly, function, scanner->data);
    scanner->function = scanner->latest_function = function;
    scanner->data = NULL;
}

/* Whether data of this name is a global, and not private. */
static bool names_global(const Scanner *scanner, Text name) {
    if (!name.length)
        return false;
    const bool exported = assembly_symbol(scanner->assembly, name)->flags & SYMBOL_GLOBAL;
    if (exported && word_in(name, "alloc_* C.* L#"))
        return true;
    return !is_private(scanner, name);
}

void scanner_open_data(Scanner *scanner, Text name) {
    Assembly *assembly = scanner->assembly;
    Definition *data;
    if (names_global(scanner, name)) {
        data = assembly_define(assembly, DEFINITION_DATA, name, scanner->raw_line);
        add_alignment(scanner, data, ROW_HEADER);
        assembly_add_row(assembly, data, scanner_row(scanner, ROW_HEADER, (Text){0}));
    } else {
        data = assembly_define(assembly, DEFINITION_PRIVATE, TEXT(""), scanner->raw_line);
        if (name.length) {
            assembly_add_label(assembly, data, scanner_row(scanner, ROW_LABEL, name));
            data->symbol = assembly_symbol(assembly, name);
        }
    }
    data->section = section_family(scanner->section.name);
    data->unwinds = scanner->section.kind == SECTION_UNWIND;
    if (scanner->section.kind != SECTION_CODE)
        scanner->alignment = (Text){0};
    scanner->data = data;
}

bool scanner_in_function(const Scanner *scanner) {
    return scanner->function && scanner->section.kind == SECTION_CODE;
}

static bool is_cold_part(const Definition *function, Text name) {
    const Text parent = function->symbol->name.raw;
    return text_equal(text_slice(name, 0, parent.length), parent) &&
           word_in(text_from(name, parent.length), ".cold .cold.# .__part.# .eh");
}

static bool starts_function(const Scanner *scanner, const AssemblySymbol *symbol, Text name) {
    const Definition *open = scanner->function;
    if (scanner->section.kind != SECTION_CODE || symbol->flags & SYMBOL_OBJECT)
        return false;
    /* Where functions have types and sizes, only those end one. */
    const bool within_typed = open && open->symbol->flags & SYMBOL_FUNCTION;
    if (within_typed && is_cold_part(open, name))
        return false;
    if (symbol->flags & SYMBOL_FUNCTION)
        return true;
    if (scanner->syntax & SYNTAX_MACH_O && text_starts_with(name, "l_"))
        return true;
    if (is_private(scanner, name))
        return false;
    return !within_typed || symbol->flags & SYMBOL_GLOBAL;
}

/* Whether a label lies within the data that is being read, and starts no new data. */
static bool continues_data(const Scanner *scanner, Text name) {
    const Definition *data = scanner->data;
    if (!data || !is_private(scanner, name))
        return false;
    if (data->unwinds || !data->content_count)
        return true;
    /* An object that has a type goes on until its .size. */
    return data->symbol && (data->symbol->flags & (SYMBOL_OBJECT | SYMBOL_SIZED)) == SYMBOL_OBJECT;
}

void scanner_take_label(Scanner *scanner, Text name, Text comment) {
    /* Big-endian PowerPC64 names a function's descriptor, and gives its code a private label. */
    if (text_is(scanner->section.name, ".opd"))
        scanner->descriptor = name;
    if (scanner->section.kind == SECTION_IGNORED || !name.length)
        return;
    if (scanner->descriptor.length && scanner->section.kind == SECTION_CODE) {
        scanner_open_function(scanner, scanner->descriptor);
        scanner->descriptor = (Text){0};
    }
    const AssemblySymbol *symbol = assembly_symbol(scanner->assembly, name);
    AssemblyRow row = scanner_row(scanner, ROW_LABEL, name);
    row.comment = comment;
    if (!text_equal(symbol->name.raw, name))
        return; /* a second name for what was just defined */
    if (starts_function(scanner, symbol, name)) {
        scanner_open_function(scanner, name);
    } else if (scanner_in_function(scanner)) {
        add_alignment(scanner, scanner->function, ROW_DIRECTIVE);
        assembly_add_label(scanner->assembly, scanner->function, row);
    } else if (continues_data(scanner, name)) {
        assembly_add_label(scanner->assembly, scanner->data, row);
    } else {
        scanner_open_data(scanner, name);
        if (scanner->data->kind == DEFINITION_DATA)
            assembly_add_section(scanner->assembly, scanner->data,
                                 section_without_symbol(scanner->section.name, name));
    }
}

void scanner_add_content(Scanner *scanner, AssemblyRow row) {
    Definition *owner = scanner->function;
    if (!scanner_in_function(scanner)) {
        if (!scanner->data)
            scanner_open_data(scanner, TEXT(""));
        owner = scanner->data;
    }
    add_alignment(scanner, owner, ROW_DIRECTIVE);
    assembly_add_row(scanner->assembly, owner, row);
}

static Text outermost_function(const Position *position) {
    if (!position)
        return TEXT("");
    while (position->inlined_at)
        position = position->inlined_at;
    return position->function;
}

/* Julia's code_native can print a function's instructions with no label before them. */
static void open_unlabelled_function(Scanner *scanner) {
    const Text name = outermost_function(scanner->position);
    const Definition *labels = scanner->data;
    if (!scanner->latest_function)
        scanner->assembly->from_julia = true;
    scanner_open_function(scanner, name.length ? name : TEXT("(code)"));
    /* Private labels before the first instruction were taken for the start of some data. */
    if (!labels || labels->content_count)
        return;
    for (uint32_t i = 0; i < labels->rows.count; i++)
        assembly_add_row(scanner->assembly, scanner->function, labels->rows.items[i]);
}

void scanner_take_instruction(Scanner *scanner, Text statement, Text comment) {
    if (scanner->section.kind == SECTION_IGNORED)
        return;
    const bool is_stray = !scanner_in_function(scanner) && !scanner->macro_depth;
    if (is_stray && !scanner->stray_line && !outermost_function(scanner->position).length)
        scanner->stray_line = scanner->raw_line;
    if (scanner->section.kind != SECTION_CODE)
        unit_count_opaque(scanner->assembly->unit, scanner->raw_line);
    else if (is_stray && !scanner->assembly->source_name.length)
        open_unlabelled_function(scanner);
    const AssemblyRowKind kind = scanner_in_function(scanner) ? ROW_INSTRUCTION : ROW_DIRECTIVE;
    AssemblyRow row = scanner_row(scanner, kind, statement);
    row.comment = comment;
    scanner_add_content(scanner, row);
}
