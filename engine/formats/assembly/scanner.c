/* scanner.c: splits lines into labels, statements and comments. */
#include "engine/formats/assembly/scanner.h"

#include "engine/formats/assembly/comments.h"
#include "engine/formats/assembly/positions.h"

Scanner scanner_start(Assembly *assembly, unsigned syntax) {
    const Section text = {TEXT(".text"), SECTION_CODE};
    return (Scanner){.assembly = assembly,
                     .syntax = syntax,
                     .rest = assembly->unit->source.text,
                     .section = text,
                     .previous_section = text};
}

bool scanner_next(Scanner *scanner, Text *line) {
    if (!text_split(&scanner->rest, '\n', line))
        return false;
    scanner->raw_line++;
    return true;
}

AssemblyRow scanner_row(const Scanner *scanner, AssemblyRowKind kind, Text text) {
    return (AssemblyRow){
        .text = text, .position = scanner->position, .raw_line = scanner->raw_line, .kind = kind};
}

static void take_statement(Scanner *scanner, Text statement, Text comment) {
    Text rest = statement;
    const Text first = take_field(&rest);
    /* Hexagon and BPF write their instructions as assignments. */
    const bool is_code = scanner_in_function(scanner) && !word_in(first, ".* $* L* \"*");
    if (text_starts_with(rest, "=") && !text_starts_with(rest, "==") && !is_code)
        scanner_take_assignment(scanner, without_quotes(first), text_trim(text_from(rest, 1)),
                                statement);
    else if (statement.bytes[0] == '.')
        scanner_take_directive(scanner, statement, comment);
    else
        scanner_take_instruction(scanner, statement, comment);
}

static bool ends_label(char byte) { return byte_is_space(byte) || byte == ':' || byte == '"'; }

/* The length of the label that text starts with, up to its colon; or 0. */
static size_t label_length(Text text) {
    size_t end = 0;
    if (text_starts_with(text, "\""))
        end = quoted_length(text);
    else
        while (end < text.length && !ends_label(text.bytes[end]))
            end++;
    const Text rest = text_from(text, end);
    if (text_starts_with(rest, ":") && !text_starts_with(rest, "::"))
        return end;
    /* Output that has been demangled has labels such as "a::f(int, int):". */
    if (text_ends_with(text, ":") && text_contains(text, ")"))
        return text.length - 1;
    return 0;
}

/* Notes the file's first byte of code that is not text. */
static void find_binary_byte(Scanner *scanner, Text code) {
    if (scanner->binary_line)
        return;
    const size_t index = first_binary_byte(code);
    if (index == TEXT_NOT_FOUND)
        return;
    scanner->binary_line = scanner->raw_line;
    scanner->binary_byte = (uint8_t)code.bytes[index];
}

/* Takes any labels, and the statement after them. The comment goes to the last of these. */
static void take_code(Scanner *scanner, Text code, Text comment) {
    if (!scanner->is_assembly)
        find_binary_byte(scanner, code);
    code = text_trim(code);
    for (size_t length = label_length(code); length; length = label_length(code)) {
        const Text name = without_quotes(text_slice(code, 0, length));
        code = text_trim(text_from(code, length + 1));
        scanner_take_label(scanner, name, code.length ? TEXT("") : comment);
    }
    if (code.length)
        take_statement(scanner, code, comment);
}

/* LLVM's comments around each function tell where it ends, and whether the file was cut short. */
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
    if (scanner_in_function(scanner))
        assembly_add_comment(scanner->assembly, scanner->function, comment, scanner->raw_line);
}

static bool starts_comment(const Scanner *scanner, Text text, bool starts_line) {
    switch (text.bytes[0]) {
    case '/': return text_starts_with(text, "//");
    case '#':
        if (starts_line || scanner->syntax & SYNTAX_HASH_COMMENTS)
            return true;
        return text.length == 1 || byte_is_space(text.bytes[1]); /* else an immediate, as on Arm */
    case ';': return starts_line || scanner->syntax & SYNTAX_SEMICOLON_COMMENTS;
    case '@': return scanner->syntax & SYNTAX_AT_COMMENTS;
    case '!': return scanner->syntax & SYNTAX_BANG_COMMENTS;
    default: return false;
    }
}

/* Takes the rest of a block comment off the front of line. */
static Text skip_block_comment(Scanner *scanner, Text line) {
    const size_t end = text_find(line, "*/");
    scanner->in_comment = end == TEXT_NOT_FOUND;
    if (scanner->in_comment)
        return TEXT("");
    return text_trim(text_from(line, end + 2));
}

/* Where the first statement of a line ends: at a comment, a separator or the line's end. */
static size_t statement_length(const Scanner *scanner, Text line) {
    for (size_t i = 0; i < line.length; i++) {
        switch (line.bytes[i]) {
        case '"': i += quoted_length(text_from(line, i)) - 1; break;
        case ';':
            if (i > 0 && scanner->syntax & SYNTAX_SEMICOLON_ENDS)
                return i + 1;
            return i;
        case '/':
        case '#':
        case '@':
        case '!':
            if (starts_comment(scanner, text_from(line, i), i == 0))
                return i;
            break;
        default: break;
        }
    }
    return line.length;
}

/* The line without its block comments; a copy, if code precedes one of them. */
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
        if (i > 0)
            buffer_add_byte(&kept, ' ');
        line = skip_block_comment(scanner, text_from(rest, 2));
        i = 0;
    }
    if (!kept.length)
        return line;
    buffer_add_text(&kept, line);

    return buffer_finish(&kept, scanner->assembly->arena);
}

void scanner_take(Scanner *scanner, Text line) {
    if (scanner->in_comment)
        line = skip_block_comment(scanner, line);
    line = text_trim(line);
    if (text_contains(line, "/*"))
        line = without_block_comments(scanner, line);
    /* Each round takes one statement. */
    while (line.length) {
        const Text code = text_slice(line, 0, statement_length(scanner, line));
        line = text_trim(text_from(line, code.length));
        const bool is_last = !line.length || starts_comment(scanner, line, !code.length);
        if (code.length)
            take_code(scanner, code, is_last ? line : TEXT(""));
        else if (line.length)
            take_comment(scanner, line);
        if (is_last) {
            note_banner(scanner, line);
            return;
        }
        while (text_skip(&line, ";"))
            line = text_trim(line);
    }
}

static bool has_ending(Text text) {
    return text_contains(text, ".ident") || text_contains(text, ".note.GNU-stack");
}

/* A compiler may put a module's own assembly between its functions, and Julia may print one
 * function without its name. Other code outside the functions shows that their starts were missed.
 */
static bool is_split_into_functions(const Scanner *scanner) {
    const Assembly *assembly = scanner->assembly;
    if (!scanner->stray_line || assembly->source_name.length)
        return true;
    uint32_t count = 0;
    for (uint32_t i = 0; i < assembly->definitions.count; i++)
        count += assembly->definitions.items[i]->kind == DEFINITION_FUNCTION;
    return count == 1 && scanner->is_assembly;
}

bool scanner_finish(Scanner *scanner, Error *error) {
    const Unit *unit = scanner->assembly->unit;
    if (scanner->binary_line && !scanner->is_assembly)
        return error_at(error, unit_line(unit, scanner->binary_line),
                        "expected assembly, but found the byte 0x%02x and no directive: the file "
                        "is binary, or not in UTF-8",
                        scanner->binary_byte);
    if (!is_split_into_functions(scanner))
        return error_at(error, unit_line(unit, scanner->stray_line),
                        "this code lies in no function: the file is in a dialect of assembly that "
                        "irlens does not understand");
    if (scanner->unfinished_line)
        return error_at(error, unit_line(unit, scanner->unfinished_line),
                        "the file ends within the function that starts here");
    if (scanner->needs_ending && !has_ending(unit->source.text))
        return error_at(error, unit_line(unit, scanner->raw_line),
                        "the file lacks the .ident or .note.GNU-stack with which its compiler "
                        "ends; is it cut short?");
    return assembly_finish(scanner->assembly, error);
}
