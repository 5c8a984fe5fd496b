/* scanner.c: parts lines into labels, statements and comments, and decides what each belongs to. */
#include "engine/formats/assembly/scanner.h"

#include "engine/formats/assembly/comments.h"
#include "engine/formats/assembly/positions.h"
#include "engine/listing/names.h"

Scanner scanner_start(Assembly *assembly, unsigned syntax) {
    const Section text = {TEXT(".text"), SECTION_CODE};
    return (Scanner){assembly, syntax, assembly->unit->source.text, .section = text,
                     .previous_section = text};
}

bool scanner_next(Scanner *scanner, Text *line) {
    if (scanner->assembly->arena->failed || !text_split(&scanner->rest, '\n', line))
        return false;
    scanner->raw_line++;
    return true;
}

AssemblyRow scanner_row(const Scanner *scanner, AssemblyRowKind kind, Text text) {
    return (AssemblyRow){text, .position = scanner->position, .raw_line = scanner->raw_line,
                         .kind = kind};
}

/* Whether a compiler made the name up for something that has none in the source. */
static bool is_private(const Scanner *scanner, Text name) {
    if (scanner->syntax & SYNTAX_MACH_O && word_in(name, "L* l*"))
        return true;
    if (scanner->syntax & SYNTAX_WINDOWS_32 && word_in(name, "L*"))
        return true;
    /* A program may well have variables called L2 or alloc_count. */
    if (word_in(name, "L#"))
        return !(assembly_symbol(scanner->assembly, name)->flags & SYMBOL_OBJECT);
    return byte_is_digit(name.bytes[0]) || name_is_rust_constant(name) ||
           word_in(name, ".* $L* $BB* $tmp# $func_* $.* $CPI* $JTI* $ehgcr_* GCC_except_table# "
                         "CSWTCH.# C.* __func__.# __FUNCTION__.# "
                         "__PRETTY_FUNCTION__.# ??_C@* __real@* __xmm@* __ymm@* anon.*");
}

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

/* A section's name without the part that repeats the name of the symbol in it. */
static Text without_symbol(Text section, Text symbol) {
    if (section.length > symbol.length) {
        const Text rest = text_slice(section, 0, section.length - symbol.length);
        if (text_equal(text_from(section, rest.length), symbol) &&
            (text_ends_with(rest, ".") || text_ends_with(rest, "$")))
            return text_slice(rest, 0, rest.length - 1);
    }
    /* Of merged or renamed functions, it may be another's name. */
    static const char *const mangled[] = {"._Z", "._R", "$_Z", "$_R", "..L"};
    for (size_t i = 0; i < COUNT_OF(mangled); i++)
        section = text_slice(section, 0, text_find(section, mangled[i]));
    return section;
}

void scanner_open_function(Scanner *scanner, Text name) {
    Assembly *assembly = scanner->assembly;
    Definition *function = assembly_define(assembly, DEFINITION_FUNCTION, name, scanner->raw_line);
    add_alignment(scanner, function, ROW_HEADER);
    assembly_add_row(assembly, function, scanner_row(scanner, ROW_HEADER, (Text){0}));
    /* Compilers choose among the usual sections by their guesses at what is hot. */
    const Text section = without_symbol(scanner->section.name, name);
    if (!word_in(section, ".text .text.unlikely .text.hot .text.startup .text.exit .text.split "
                          ".ltext __TEXT,__text __TEXT,__StaticInit") &&
        scanner->syntax & SYNTAX_CHOSEN_SECTIONS)
        assembly_add_section(assembly, function, section);
    /* What stands right before a function, such as room for a patch or its type's hash, is its. */
    Definition *prefix = scanner->data;
    if (prefix && prefix->kind == DEFINITION_PRIVATE && prefix->content_count &&
        (!prefix->symbol || word_in(prefix->symbol->name.raw, ".LPFE# .Ltmp#")))
        assembly_attach(assembly, function, prefix);
    scanner->function = scanner->latest_function = function;
    scanner->data = NULL;
}

/* What data that nothing names is gathered under. */
static Text section_family(Text name) {
    static const char *const families[] = {".rodata", ".data.rel.ro", ".data",  ".bss",
                                           ".tdata",  ".tbss",        ".sdata", ".srodata",
                                           ".sbss",   ".lrodata",     ".text"};
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (text_starts_with(name, families[i]))
            return text_of(families[i]);
    return name;
}

void scanner_open_data(Scanner *scanner, Text name) {
    Assembly *assembly = scanner->assembly;
    const bool exported = name.length && assembly_symbol(assembly, name)->flags & SYMBOL_GLOBAL;
    const bool named = name.length && (!is_private(scanner, name) ||
                                       (exported && word_in(name, "alloc_* C.* L#")));
    Definition *data = assembly_define(assembly, named ? DEFINITION_DATA : DEFINITION_PRIVATE,
                                       named ? name : TEXT(""), scanner->raw_line);
    data->section = section_family(scanner->section.name);
    data->unwinds = scanner->section.kind == SECTION_UNWIND;
    if (named) {
        add_alignment(scanner, data, ROW_HEADER);
        assembly_add_row(assembly, data, scanner_row(scanner, ROW_HEADER, (Text){0}));
    } else if (name.length) {
        assembly_add_label(assembly, data, scanner_row(scanner, ROW_LABEL, name));
        data->symbol = assembly_symbol(assembly, name);
    }
    if (scanner->section.kind != SECTION_CODE)
        scanner->alignment = (Text){0};
    scanner->data = data;
}

static bool in_function(const Scanner *scanner) {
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
    return !is_private(scanner, name) && (!within_typed || symbol->flags & SYMBOL_GLOBAL);
}

static bool continues_data(const Scanner *scanner, Text name) {
    const Definition *data = scanner->data;
    if (!data || !is_private(scanner, name))
        return false;
    const uint32_t flags = data->symbol ? data->symbol->flags : 0;
    return data->unwinds || !data->content_count ||
           (flags & (SYMBOL_OBJECT | SYMBOL_SIZED)) == SYMBOL_OBJECT;
}

void scanner_take_label(Scanner *scanner, Text name, Text comment) {
    if (scanner->section.kind == SECTION_IGNORED || !name.length)
        return;
    const AssemblySymbol *symbol = assembly_symbol(scanner->assembly, name);
    AssemblyRow row = scanner_row(scanner, ROW_LABEL, name);
    row.comment = comment;
    if (!text_equal(symbol->name.raw, name))
        return; /* a second name for what was just defined */
    if (starts_function(scanner, symbol, name)) {
        scanner_open_function(scanner, name);
    } else if (in_function(scanner)) {
        add_alignment(scanner, scanner->function, ROW_DIRECTIVE);
        assembly_add_label(scanner->assembly, scanner->function, row);
    } else if (continues_data(scanner, name)) {
        assembly_add_label(scanner->assembly, scanner->data, row);
    } else {
        scanner_open_data(scanner, name);
        if (scanner->data->kind == DEFINITION_DATA)
            assembly_add_section(scanner->assembly, scanner->data,
                                 without_symbol(scanner->section.name, name));
    }
}

void scanner_add_content(Scanner *scanner, AssemblyRow row) {
    if (!in_function(scanner) && !scanner->data)
        scanner_open_data(scanner, TEXT(""));
    Definition *owner = in_function(scanner) ? scanner->function : scanner->data;
    add_alignment(scanner, owner, ROW_DIRECTIVE);
    assembly_add_row(scanner->assembly, owner, row);
}

/* Julia's code_native can print a function's instructions with no label before them. */
static void open_unlabelled_function(Scanner *scanner) {
    const Position *outermost = scanner->position;
    while (outermost && outermost->inlined_at)
        outermost = outermost->inlined_at;
    const bool named = outermost && outermost->function.length;
    const Definition *labels = scanner->data;
    scanner->assembly->from_julia |= !scanner->latest_function;
    scanner_open_function(scanner, named ? outermost->function : TEXT("(code)"));
    for (uint32_t i = 0; labels && !labels->content_count && i < labels->rows.count; i++)
        assembly_add_row(scanner->assembly, scanner->function, labels->rows.items[i]);
}

static void take_statement(Scanner *scanner, Text statement, Text comment) {
    Text rest = statement;
    const Text first = take_field(&rest);
    if (text_starts_with(rest, "=") && !text_starts_with(rest, "==")) {
        scanner_take_assignment(scanner, without_quotes(first), text_trim(text_from(rest, 1)),
                                statement);
    } else if (statement.bytes[0] == '.') {
        scanner_take_directive(scanner, statement, comment);
    } else if (scanner->section.kind != SECTION_IGNORED) {
        const bool is_code = scanner->section.kind == SECTION_CODE;
        if (is_code && !scanner->function && !scanner->assembly->source_name.length)
            open_unlabelled_function(scanner);
        if (!is_code)
            assembly_count_opaque(scanner->assembly, scanner->raw_line);
        AssemblyRow row =
            scanner_row(scanner, in_function(scanner) ? ROW_INSTRUCTION : ROW_DIRECTIVE, statement);
        row.comment = comment;
        scanner_add_content(scanner, row);
    }
}

/* The length of the label that text starts with, up to its colon; or 0. */
static size_t label_length(Text text) {
    size_t end = 0;
    if (text_starts_with(text, "\""))
        end = quoted_length(text);
    else
        while (end < text.length && !byte_is_space(text.bytes[end]) && text.bytes[end] != ':' &&
               text.bytes[end] != '"')
            end++;
    const Text rest = text_from(text, end);
    if (text_starts_with(rest, ":") && !text_starts_with(rest, "::"))
        return end;
    /* Output that has been demangled has labels such as "a::f(int, int):". */
    const bool demangled = text_ends_with(text, ":") && text_contains(text, ")");
    return demangled ? text.length - 1 : 0;
}

static void take_code(Scanner *scanner, Text code, Text comment) {
    code = text_trim(code);
    for (size_t length; (length = label_length(code));) {
        const Text name = without_quotes(text_slice(code, 0, length));
        code = text_trim(text_from(code, length + 1));
        scanner_take_label(scanner, name, code.length ? TEXT("") : comment);
    }
    if (code.length)
        take_statement(scanner, code, comment);
}

static void note_banner(Scanner *scanner, Text comment) {
    const Text content = comment_content(comment);
    if (text_starts_with(content, "-- Begin function")) {
        scanner->assembly->marks_spills = true;
        scanner->unfinished_line = scanner->raw_line;
    } else if (text_starts_with(content, "-- End function")) {
        scanner->unfinished_line = 0;
        scanner->function = NULL;
        scanner->position = NULL;
    }
}

static void take_comment(Scanner *scanner, Text comment) {
    scanner->position = positions_read_comment(scanner->assembly, comment, scanner->position);
    if (in_function(scanner))
        assembly_add_comment(scanner->assembly, scanner->function, comment, scanner->raw_line);
}

static bool starts_comment(const Scanner *scanner, Text text, bool starts_line) {
    const bool before_blank = text.length == 1 || byte_is_space(text.bytes[1]);
    switch (text.bytes[0]) {
    case '/': return text_starts_with(text, "//");
    case '#': return starts_line || before_blank || scanner->syntax & SYNTAX_HASH_COMMENTS;
    case ';': return starts_line || scanner->syntax & SYNTAX_SEMICOLON_COMMENTS;
    case '@': return scanner->syntax & SYNTAX_AT_COMMENTS;
    default: return false;
    }
}

/* Takes the rest of a block comment off the front of line. */
static Text skip_block_comment(Scanner *scanner, Text line) {
    const size_t end = text_find(line, "*/");
    scanner->in_comment = end == TEXT_NOT_FOUND;
    return scanner->in_comment ? TEXT("") : text_trim(text_from(line, end + 2));
}

/* Where the first statement of a line ends: at a comment, a separator or the line's end. */
static size_t statement_length(const Scanner *scanner, Text line) {
    for (size_t i = 0; i < line.length; i++) {
        const char byte = line.bytes[i];
        if (byte == '"')
            i += quoted_length(text_from(line, i)) - 1;
        else if (byte == ';' && scanner->syntax & SYNTAX_SEMICOLON_ENDS && i)
            return i + 1;
        else if (byte == ';' || ((byte == '/' || byte == '#' || byte == '@') &&
                                 starts_comment(scanner, text_from(line, i), i == 0)))
            return i;
    }
    return line.length;
}

/* A block comment within a statement is left out of a copy. */
static Text without_block_comments(Scanner *scanner, Text line) {
    SCOPED(buffer_release) Buffer kept = {0};
    for (size_t i = 0; i < line.length;) {
        const Text rest = text_from(line, i);
        if (starts_comment(scanner, rest, i == 0 && !kept.length))
            break;
        if (!text_starts_with(rest, "/*")) {
            i += rest.bytes[0] == '"' ? quoted_length(rest) : 1;
            continue;
        }
        buffer_add_text(&kept, text_slice(line, 0, i));
        buffer_add_repeated(&kept, ' ', i > 0);
        line = skip_block_comment(scanner, text_from(rest, 2));
        i = 0;
    }
    if (!kept.length && !kept.failed)
        return line;
    buffer_add_text(&kept, line);
    scanner->assembly->arena->failed |= kept.failed;
    return buffer_finish(&kept, scanner->assembly->arena);
}

void scanner_take(Scanner *scanner, Text line) {
    line = text_trim(scanner->in_comment ? skip_block_comment(scanner, line) : line);
    if (text_contains(line, "/*"))
        line = without_block_comments(scanner, line);
    while (line.length) {
        const Text code = text_slice(line, 0, statement_length(scanner, line));
        line = text_trim(text_from(line, code.length));
        const bool ends = !line.length || starts_comment(scanner, line, !code.length);
        if (code.length)
            take_code(scanner, code, ends ? line : TEXT(""));
        else if (line.length)
            take_comment(scanner, line);
        if (ends) {
            note_banner(scanner, line);
            return;
        }
        while (text_skip(&line, ";"))
            line = text_trim(line);
    }
}

bool scanner_finish(Scanner *scanner, Error *error) {
    Assembly *assembly = scanner->assembly;
    if (scanner->unfinished_line && !assembly->arena->failed)
        return error_at(error, (Location){assembly->unit->source.path, scanner->unfinished_line},
                        "the file ends within the function that starts here");
    const Source *source = &assembly->unit->source;
    if (scanner->needs_ending && !text_contains(source->text, ".ident") &&
        !text_contains(source->text, ".note.GNU-stack"))
        return error_at(error, (Location){source->path, scanner->raw_line},
                        "the file lacks the .ident or .note.GNU-stack with which its compiler "
                        "ends; is it cut short?");
    return assembly_finish(assembly, error);
}
