/* position_data.c: finds the records and strings in which compilers keep source positions. */
#include "engine/formats/assembly/body.h"
#include "engine/formats/common/position_arguments.h"

BodyLine *body_data_at(const Body *body, const Lexeme *lexeme) {
    if (!lexeme || lexeme->role != ROLE_LABEL)
        return NULL;
    const uint32_t line = body->labels.items[lexeme->referent].line + 1;
    return line <= body->own_count || line >= body->lines.count ? NULL : &body->lines.items[line];
}

Text body_string_in(const Body *body, const BodyLine *line) {
    const Lexeme *string = line ? line_last(line, ROLE_STRING) : NULL;
    if (string && row_holds_text(line->lexemes[0].text))
        return without_quotes(string->text);
    if (!line || !line->count || !lexeme_is_mark(&line->lexemes[line->count - 1], ';'))
        return TEXT("");
    /* PTX writes a string as an array of bytes: "= {97, 46, 99, 117, 0};". */
    SCOPED(buffer_release) Buffer bytes = {0};
    bool inside = false;
    for (uint32_t i = 0; i < line->count; i++) {
        uint64_t byte;
        if (inside && text_to_unsigned(line->lexemes[i].text, &byte) && byte)
            buffer_add_byte(&bytes, (char)byte);
        inside |= text_is(line->lexemes[i].text, "{");
    }
    return buffer_finish(&bytes, body->arena);
}

void line_lower_weight(BodyLine *line) {
    for (uint32_t i = 0; i < line->count; i++)
        line->lexemes[i].weight = WEIGHT_POSITION;
}

/* The lines of private data from one of them on. */
typedef struct {
    const Body *body;
    BodyLine *lines;
    uint32_t count;
} Record;

static BodyLine *pointee(const Record *record, uint32_t member) {
    return body_data_at(record->body, line_last(&record->lines[member], ROLE_LABEL));
}

static Text pointed_string(const Record *record, uint32_t member) {
    return body_string_in(record->body, pointee(record, member));
}

static bool is_number(const Record *record, uint32_t member) {
    const BodyLine *line = &record->lines[member];
    return line->count == 2 && line->lexemes[1].role == ROLE_NUMBER;
}

/* Rust's Location is a pointer to the path, then its length, line and column as one string. */
static void mark_rust_location(const Record *record) {
    const Text numbers = body_string_in(record->body, &record->lines[1]);
    const Text path = pointed_string(record, 0);
    /* No escape is longer than 4 bytes, and at least half of the 15 or 16 are zeros. */
    if (is_source_path(path) && numbers.length <= (size_t)4 * 16 &&
        text_contains(numbers, "\\000\\000")) {
        line_lower_weight(pointee(record, 0));
        line_lower_weight(&record->lines[1]);
    }
}

/* std::source_location points to the path and the function's name; its line and column follow. */
static void mark_source_location(const Record *record) {
    if (is_number(record, 2) && is_number(record, 3) && is_source_path(pointed_string(record, 0)) &&
        text_contains(pointed_string(record, 1), "(")) {
        line_lower_weight(pointee(record, 0));
        line_lower_weight(pointee(record, 1));
        line_lower_weight(&record->lines[2]);
        line_lower_weight(&record->lines[3]);
    }
}

/* A sanitizer's check has a record without a name that is written to when it fails. It holds one
 * or two of a path, a line and a column. */
static void mark_checks(const Record *record) {
    for (uint32_t i = 0; i + 2 < record->count; i++) {
        if (is_number(record, i + 1) && is_number(record, i + 2) &&
            is_source_path(pointed_string(record, i))) {
            line_lower_weight(pointee(record, i));
            line_lower_weight(&record->lines[i + 1]);
            line_lower_weight(&record->lines[i + 2]);
        }
    }
}

/* OpenMP's ident_t has three words of flags, then a string's length and the string. */
static void mark_openmp_position(const Record *record) {
    if (is_openmp_position(pointed_string(record, 4))) {
        line_lower_weight(&record->lines[3]);
        line_lower_weight(pointee(record, 4));
    }
}

static void mark_record(const Record *record, Text label) {
    const Text string = body_string_in(record->body, record->lines);
    if (word_in(label, ".Lubsan_data# .L__unnamed_# l___unnamed_#") &&
        word_in(record->lines->definition->section, ".data .sdata __DATA,__data"))
        mark_checks(record);
    else if (record->count == 2)
        mark_rust_location(record);
    else if (record->count == 4)
        mark_source_location(record);
    else if (record->count == 5)
        mark_openmp_position(record);
    /* __FILE__ holds the build root. */
    if (text_starts_with(string, "/") && assembly_is_own_file(record->body->assembly, string))
        line_lower_weight(record->lines);
}

void body_mark_position_data(Body *body) {
    BodyLine *lines = body->lines.items;
    for (uint32_t i = body->own_count; i < body->lines.count; i++) {
        if (lines[i].row->kind != ROW_LABEL)
            continue;
        Record record = {body, &lines[i + 1]};
        while (i + 1 + record.count < body->lines.count &&
               record.lines[record.count].definition == lines[i].definition &&
               record.lines[record.count].row->kind != ROW_LABEL)
            record.count++;
        if (record.count)
            mark_record(&record, lines[i].row->text);
    }
}
