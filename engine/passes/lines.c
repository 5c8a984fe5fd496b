/* lines.c: works on text, since a dump of one function or loop is no module that could be parsed.
 */
#include "engine/passes/lines.h"

/* at is a quote. Returns the position after the one that closes it. */
static size_t skip_string(Text line, size_t at) {
    const char *close = memchr(line.bytes + at + 1, '"', line.length - at - 1);
    return close ? (size_t)(close - line.bytes) + 1 : line.length;
}

static size_t skip_digits(Text line, size_t at) {
    while (at < line.length && byte_is_digit(line.bytes[at]))
        at++;
    return at;
}

static bool is_only_for_tools(Text line) {
    const Text code = text_trim(line);
    if (text_starts_with(code, "#dbg_") || text_starts_with(code, "uselistorder"))
        return true;
    return text_contains(code, "(metadata") &&
           (text_contains(code, " @llvm.dbg.") ||
            text_contains(code, " @llvm.experimental.noalias.scope.decl"));
}

/* Whether the "!" at that position starts what is attached to an instruction or a function. */
static bool starts_attachment(Text line, size_t at) {
    return at > 0 && at + 1 < line.length && byte_is_letter(line.bytes[at + 1]) &&
           !text_ends_with(text_slice(line, 0, at), "metadata ");
}

void line_add_ir(Text line, const Text *attributes, Buffer *out) {
    const size_t start = out->length;
    size_t copied = 0, at = 0;
    if (is_only_for_tools(line))
        return;
    while (at < line.length && line.bytes[at] != ';' &&
           !(line.bytes[at] == '!' && starts_attachment(line, at))) {
        if (line.bytes[at] == '"') {
            at = skip_string(line, at);
        } else if (line.bytes[at] == '#' && at > copied) {
            buffer_add_text(out, text_slice(line, copied, at - 1));
            if (attributes)
                buffer_format(out, "%.*s " SHARED_ATTRIBUTES, TEXT_FORMAT(*attributes));
            copied = at = skip_digits(line, at + 1);
        } else {
            at++;
        }
    }
    const bool has_attachment = at < line.length && line.bytes[at] == '!';
    buffer_add_text(out, text_slice(line, copied, at));
    while (out->length > start && byte_is_space(out->bytes[out->length - 1]))
        out->length--;
    if (has_attachment && out->length > start && out->bytes[out->length - 1] == ',')
        out->length--;
    if (out->length > start)
        buffer_add_string(out, has_attachment && attributes ? " {\n" : "\n");
}

void line_add_machine(Text line, Buffer *out) {
    const size_t digits = skip_digits(line, 0);
    if (digits && text_starts_with(text_from(line, digits), "B\t"))
        line = text_from(line, digits + 2);
    text_skip(&line, "\t");
    line = text_slice(line, 0, text_find(line, " debug-location "));
    line = text_slice(line, 0, text_find(line, "; "));
    while (line.length && (byte_is_space(line.bytes[line.length - 1]) || text_ends_with(line, ",")))
        line.length--;
    if (!line.length || text_starts_with(text_trim(line), "DBG_"))
        return;
    buffer_add_text(out, line);
    buffer_add_byte(out, '\n');
}

static bool is_name_byte(char byte) {
    return byte_is_letter(byte) || byte_is_digit(byte) || byte == '.' || byte == '_' ||
           byte == '$' || byte == '-';
}

Text line_next_name(Text *rest, char sigil, Text *before) {
    const Text line = *rest;
    size_t start = 0;
    while (start < line.length && line.bytes[start] != sigil)
        start = line.bytes[start] == '"' ? skip_string(line, start) : start + 1;
    size_t end = LESSER(start + 1, line.length);
    if (end < line.length && line.bytes[end] == '"')
        end = skip_string(line, end);
    else
        while (end < line.length && is_name_byte(line.bytes[end]))
            end++;
    if (before)
        *before = text_slice(line, 0, start);
    *rest = text_from(line, end);
    return text_slice(line, start, end);
}

Text line_defined_name(Text line) {
    if (text_starts_with(line, "%"))
        return line_next_name(&line, '%', NULL);
    const bool names_global = text_starts_with(line, "@") || text_starts_with(line, "declare ") ||
                              text_starts_with(line, "define ");
    return names_global ? line_next_name(&line, '@', NULL) : (Text){0};
}

Text name_without_sigil(Text name) {
    name = text_from(name, 1);
    return text_starts_with(name, "\"") ? text_slice(name, 1, name.length - 1) : name;
}
