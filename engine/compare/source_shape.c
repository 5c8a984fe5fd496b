/* source_shape.c: reads the shape of source code, and parses none of it. */
#include "engine/compare/source_shape.h"

TextVector source_lines(Arena *arena, Text text) {
    TextVector lines = {0};
    for (Text line; text_split(&text, '\n', &line);)
        VECTOR_PUSH(arena, &lines, line);
    return lines;
}

static ptrdiff_t indent_of(Text line) { return text_trim(line).bytes - line.bytes; }

bool source_line_is_comment(Text line) {
    const Text code = text_trim(line);
    return code.length == 0 || text_starts_with(code, "//") || text_starts_with(code, "/*") ||
           text_starts_with(code, "* ") || text_starts_with(code, "# ");
}

/* A line that may stand at the left margin within a function. */
static bool is_exempt(Text code) {
    return source_line_is_comment(code) || strchr("#{)", code.bytes[0]) ||
           text_ends_with(code, ":") || text_starts_with(code, "where");
}

/* A name may stand on an indented line of its own, below its return type or attributes. */
static ptrdiff_t indent_of_declaration(const TextVector *lines, uint32_t line) {
    const Text own = lines->items[line - 1], above = line > 1 ? lines->items[line - 2] : own;
    const Text code = text_trim(own), code_above = text_trim(above);
    const bool continues = code.length && strchr("{,", code.bytes[code.length - 1]) &&
                           !is_exempt(code_above) &&
                           !strchr("{};", code_above.bytes[code_above.length - 1]);
    return continues ? LESSER(indent_of(own), indent_of(above)) : indent_of(own);
}

uint32_t source_function_end(const TextVector *lines, uint32_t first) {
    if (first == 0 || first > lines->count)
        return 0;
    const ptrdiff_t own_indent = indent_of_declaration(lines, first);
    for (uint32_t line = first; line <= lines->count; line++) {
        const Text code = text_trim(lines->items[line - 1]);
        if (indent_of(lines->items[line - 1]) > own_indent)
            continue;
        if (text_ends_with(code, "}") || text_is(code, "end"))
            return line;
        if (line > first && !is_exempt(code))
            return line - 1;
    }
    return lines->count;
}

static bool is_name_byte(char byte) {
    return byte_is_letter(byte) || byte_is_digit(byte) || byte == '_';
}

/* Takes the next name off the text; empty at its end. */
static Text next_name(Text *rest) {
    size_t start = 0;
    while (start < rest->length && !is_name_byte(rest->bytes[start]))
        start++;
    size_t end = start;
    while (end < rest->length && is_name_byte(rest->bytes[end]))
        end++;
    const Text name = text_slice(*rest, start, end);
    *rest = text_from(*rest, end);
    return name;
}

bool source_line_names(Text line, Text name) {
    while (line.length)
        if (text_equal(next_name(&line), name))
            return true;
    return false;
}

static bool is_outside_functions(const TextVector *lines, uint32_t line) {
    static const char *const containers[] = {"struct",    "class",  "union", "enum",
                                             "namespace", "module", "mod"};
    const ptrdiff_t own_indent = indent_of(lines->items[line - 1]);
    while (own_indent > 0 && --line > 0) {
        const Text outer = lines->items[line - 1];
        if (indent_of(outer) >= own_indent || is_exempt(text_trim(outer)))
            continue;
        for (size_t i = 0; i < COUNT_OF(containers); i++)
            if (source_line_names(outer, text_of(containers[i])))
                return !text_contains(outer, "(");
        return false;
    }
    return true;
}

Text source_declared_name(const TextVector *lines, uint32_t line) {
    Text rest = text_trim(lines->items[line - 1]);
    if (text_skip(&rest, "#define "))
        return next_name(&rest);
    if (source_line_is_comment(rest) || rest.bytes[0] == '#' || !is_outside_functions(lines, line))
        return (Text){0};
    while (rest.length) {
        const Text name = next_name(&rest), after = text_trim(rest);
        if (!after.length || strchr("=[;,:", after.bytes[0]))
            return text_is(name, "end") ? (Text){0} : name;
        if (after.bytes[0] == '(')
            break;
    }
    return (Text){0};
}
