/* position_data.c: finds the records and strings in which compilers keep source positions. */
#include "engine/formats/assembly/body.h"
#include "engine/formats/common/source_positions.h"

BodyLine *body_data_at(const Body *body, const Lexeme *lexeme) {
    if (!lexeme || lexeme->role != ROLE_LABEL)
        return NULL;
    const uint32_t label = body->labels.items[lexeme->referent].line;
    if (label < body->own_count || label + 1 >= body->lines.count)
        return NULL;
    return &body->lines.items[label + 1];
}

/* PTX writes a string as an array of bytes: "= {97, 46, 99, 117, 0};". */
static Text string_of_array(Arena *arena, const BodyLine *line) {
    uint32_t open = 0;
    while (open < line->count && !text_is(line->lexemes[open].text, "{"))
        open++;
    SCOPED(buffer_release) Buffer bytes = {0};
    for (uint32_t i = open + 1; i < line->count; i++) {
        uint64_t byte;
        if (text_to_unsigned(line->lexemes[i].text, &byte) && byte)
            buffer_add_byte(&bytes, (char)byte);
    }
    return buffer_finish(&bytes, arena);
}

Text body_string_in(const Body *body, const BodyLine *line) {
    if (!line || !line->count)
        return TEXT("");
    const Lexeme *string = line_last(line, ROLE_STRING);
    if (string && row_holds_text(line->lexemes[0].text))
        return without_quotes(string->text);
    if (lexeme_is_mark(&line->lexemes[line->count - 1], ';'))
        return string_of_array(body->arena, line);
    return TEXT("");
}

void line_lower_weight(BodyLine *line) {
    for (uint32_t i = 0; i < line->count; i++)
        line->lexemes[i].weight = WEIGHT_POSITION;
}

/* The lines of private data between one label and the next; each is a member. */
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

/* Whether these two members may be a line and a column. */
static bool are_numbers(const Record *record, uint32_t first) {
    return is_number(record, first) && is_number(record, first + 1);
}

/* The length, the line and the column are written as one string. */
static void mark_rust_location(const Record *record) {
    if (!is_source_path(pointed_string(record, 0)))
        return;
    /* The string has 15 or 16 bytes, mostly zeros, and no escape is longer than 4 bytes. */
    const Text numbers = body_string_in(record->body, &record->lines[1]);
    if (numbers.length > (size_t)4 * 16 || !text_contains(numbers, "\\000\\000"))
        return;
    line_lower_weight(pointee(record, 0));
    line_lower_weight(&record->lines[1]);
}

/* For std::source_location. */
static void mark_source_location(const Record *record) {
    if (!are_numbers(record, 2) || !is_source_path(pointed_string(record, 0)))
        return;
    if (!text_contains(pointed_string(record, 1), "("))
        return; /* it is no function's signature */
    line_lower_weight(pointee(record, 0));
    line_lower_weight(pointee(record, 1));
    line_lower_weight(&record->lines[2]);
    line_lower_weight(&record->lines[3]);
}

/* A sanitizer's record has no name, and is written to when its check fails. */
static bool is_check(const Record *record, Text label) {
    return word_in(label, ".Lubsan_data# .L__unnamed_# l___unnamed_#") &&
           word_in(record->lines->definition->section, ".data .sdata __DATA,__data");
}

/* A check holds one or two positions among its other members. */
static void mark_checks(const Record *record) {
    for (uint32_t i = 0; i + POSITION_CHECK_MEMBERS <= record->count; i++) {
        if (are_numbers(record, i + 1) && is_source_path(pointed_string(record, i))) {
            line_lower_weight(pointee(record, i));
            line_lower_weight(&record->lines[i + 1]);
            line_lower_weight(&record->lines[i + 2]);
        }
    }
}

static void mark_openmp_position(const Record *record) {
    if (is_openmp_position(pointed_string(record, POSITION_OPENMP_STRING))) {
        line_lower_weight(&record->lines[POSITION_OPENMP_LENGTH]);
        line_lower_weight(pointee(record, POSITION_OPENMP_STRING));
    }
}

static void mark_record(const Record *record, Text label) {
    if (is_check(record, label))
        mark_checks(record);
    else if (record->count == POSITION_RUST_MEMBERS)
        mark_rust_location(record);
    else if (record->count == POSITION_CXX_MEMBERS)
        mark_source_location(record);
    else if (record->count == POSITION_OPENMP_MEMBERS)
        mark_openmp_position(record);
    /* An absolute __FILE__ holds the build root, wherever it is used. */
    const Text string = body_string_in(record->body, record->lines);
    if (text_starts_with(string, "/") && assembly_is_own_file(record->body->assembly, string))
        line_lower_weight(record->lines);
}

static Record record_after(const Body *body, uint32_t label) {
    BodyLine *lines = body->lines.items;
    Record record = {.body = body, .lines = &lines[label + 1]};
    for (uint32_t i = label + 1; i < body->lines.count; i++) {
        if (lines[i].definition != lines[label].definition || lines[i].row->kind == ROW_LABEL)
            break;
        record.count++;
    }
    return record;
}

void body_mark_position_data(Body *body) {
    for (uint32_t i = body->own_count; i < body->lines.count; i++) {
        const AssemblyRow *row = body->lines.items[i].row;
        if (row->kind != ROW_LABEL)
            continue;
        const Record record = record_after(body, i);
        if (record.count)
            mark_record(&record, row->text);
    }
}
