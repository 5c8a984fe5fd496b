/* source_marks.c: finds the source positions that code holds, which move with every comment. */
#include "engine/formats/common/body.h"

/* How many lines before its call an assertion's arguments are looked for. */
enum { ARGUMENT_REACH = 40 };

/* The line after a label of private data, if there is one. */
static BodyLine *data_at(const Body *body, const Lexeme *lexeme) {
    if (!lexeme || lexeme->role != ROLE_LABEL)
        return NULL;
    const uint32_t line = body->labels.items[lexeme->referent].line + 1;
    return line <= body->own_count || line >= body->lines.count ? NULL : &body->lines.items[line];
}

static Text string_in(const BodyLine *line) {
    const Lexeme *string = line ? line_last(line, ROLE_STRING) : NULL;
    return string ? without_quotes(string->text) : TEXT("");
}

/* PTX writes a string as an array of bytes: "= {97, 46, 99, 117, 0};". */
static Text bytes_in(const Body *body, const BodyLine *line) {
    Buffer bytes = {0};
    bool inside = false;
    for (uint32_t i = 0; line && i < line->count; i++) {
        uint64_t byte;
        if (inside && text_to_unsigned(line->lexemes[i].text, &byte) && byte)
            buffer_add_byte(&bytes, (char)byte);
        inside |= text_is(line->lexemes[i].text, "{");
    }
    return buffer_finish(&bytes, body->arena);
}

static bool is_source_path(Text path) {
    return word_in(text_from(path, text_find_last(path, '.')),
                   ".rs .rs\\000 .c .h .cc .cpp .cxx .hh .hpp .cu .cuh .inc");
}

/* clang names a lambda or an unnamed type in __PRETTY_FUNCTION__ by its file, line and column. */
static bool names_by_position(Text function) {
    return text_contains(function, "(lambda at ") ||
           (text_contains(function, "(unnamed ") && text_contains(function, " at "));
}

static void lighten(BodyLine *line) {
    for (uint32_t i = 0; i < line->count; i++)
        line->lexemes[i].weight = WEIGHT_POSITION;
}

/* Rust's Location is a pointer to the path, then its length, line and column as one string. */
static void mark_location(Body *body, uint32_t label_line) {
    BodyLine *lines = body->lines.items + label_line;
    if (lines->definition->content_count != 2 || label_line + 2 >= body->lines.count ||
        lines[2].definition != lines->definition || !line_last(&lines[2], ROLE_STRING))
        return;
    BodyLine *path = data_at(body, line_last(&lines[1], ROLE_LABEL));
    /* No escape is longer than 4 bytes, and at least half of the 15 or 16 are zeros. */
    const Text numbers = line_last(&lines[2], ROLE_STRING)->text;
    if (is_source_path(string_in(path)) && numbers.length <= 2 + 4 * 16 &&
        text_contains(numbers, "\\000\\000")) {
        lighten(path);
        lighten(&lines[2]);
    }
}

/* std::source_location points to the path and the function's name; its line and column follow. */
static void mark_source_location(Body *body, uint32_t label_line) {
    BodyLine *lines = body->lines.items + label_line;
    if (lines->definition->content_count != 4 || label_line + 4 >= body->lines.count ||
        lines[4].definition != lines->definition || !line_last(&lines[3], ROLE_NUMBER) ||
        !line_last(&lines[4], ROLE_NUMBER))
        return;
    BodyLine *path = data_at(body, line_last(&lines[1], ROLE_LABEL));
    BodyLine *function = data_at(body, line_last(&lines[2], ROLE_LABEL));
    if (is_source_path(string_in(path)) && text_contains(string_in(function), "(")) {
        lighten(path);
        lighten(function);
        lighten(&lines[3]);
        lighten(&lines[4]);
    }
}

static void mark_assertion(Body *body, uint32_t call) {
    const Dialect *dialect = body->assembly->dialect;
    bool found_line = false;
    for (uint32_t i = call; i-- > 0 && call - i < ARGUMENT_REACH;) {
        const BodyLine *line = &body->lines.items[i];
        if (line->row->kind != ROW_INSTRUCTION)
            continue;
        if (line->flow != FLOW_NEXT || line->traits & TRAIT_CALL)
            break;
        Lexeme *number = found_line ? NULL : dialect->assertion_line(line);
        if (number)
            number->weight = WEIGHT_POSITION;
        found_line |= number != NULL;
        BodyLine *data = data_at(body, line_last(line, ROLE_LABEL));
        const Text string = string_in(data).length ? string_in(data) : bytes_in(body, data);
        if (is_source_path(string) || names_by_position(string))
            lighten(data);
    }
}

void body_mark_positions(Body *body) {
    for (uint32_t i = 0; i < body->lines.count; i++) {
        BodyLine *line = &body->lines.items[i];
        const Text string = i >= body->own_count ? string_in(line) : TEXT("");
        if (i >= body->own_count && line->row->kind == ROW_LABEL) {
            mark_location(body, i);
            mark_source_location(body, i);
        } else if (text_starts_with(string, "/") && is_source_path(string))
            lighten(line); /* __FILE__, which holds the build root */
        else if (line->traits & TRAIT_CALL && body->assembly->dialect->assertion_line &&
                 word_in(body_callee(body, line),
                         "__assert_fail ___assert_fail ___assert_rtn __assertfail"))
            mark_assertion(body, i);
    }
}
