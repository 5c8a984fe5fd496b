/* source_marks.c: finds the source positions that code holds, which move with every comment. */
#include "engine/formats/common/body.h"

/* How many lines before its call an assertion's arguments are looked for. */
enum { ARGUMENT_REACH = 40 };

/* The line after a label of private data, if that holds a string that names a source file. */
static BodyLine *path_at(const Body *body, const Lexeme *lexeme) {
    if (!lexeme || lexeme->role != ROLE_LABEL)
        return NULL;
    const uint32_t line = body->labels.items[lexeme->referent].line + 1;
    if (line <= body->own_count || line >= body->lines.count)
        return NULL;
    const Lexeme *string = line_last(&body->lines.items[line], ROLE_STRING);
    const Text path = string ? without_quotes(string->text) : TEXT("");
    const Text extension = text_from(path, text_find_last(path, '.'));
    return word_in(extension, ".rs .rs\\000 .c .h .cc .cpp .cxx .hh .hpp .cu .cuh .inc")
               ? &body->lines.items[line]
               : NULL;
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
    BodyLine *path = path_at(body, line_last(&lines[1], ROLE_LABEL));
    /* No escape is longer than 4 bytes, and at least half of the 15 or 16 are zeros. */
    const Text numbers = line_last(&lines[2], ROLE_STRING)->text;
    if (path && numbers.length <= 2 + 4 * 16 && text_contains(numbers, "\\000\\000")) {
        lighten(path);
        lighten(&lines[2]);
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
        BodyLine *path = path_at(body, line_last(line, ROLE_LABEL));
        if (path)
            lighten(path);
    }
}

void body_mark_positions(Body *body) {
    for (uint32_t i = 0; i < body->lines.count; i++) {
        const BodyLine *line = &body->lines.items[i];
        if (i >= body->own_count && line->row->kind == ROW_LABEL)
            mark_location(body, i);
        else if (line->traits & TRAIT_CALL && body->assembly->dialect->assertion_line &&
                 word_in(body_callee(body, line),
                         "__assert_fail ___assert_fail ___assert_rtn __assertfail"))
            mark_assertion(body, i);
    }
}
