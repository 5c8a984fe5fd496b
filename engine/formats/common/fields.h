/* fields.h: small tools for taking lines of compiler output apart. */
#pragma once

#include "engine/base/text.h"

/* The byte at that index; 0 beyond the end. */
static inline char field_byte(Text text, size_t index) {
    return index < text.length ? text.bytes[index] : (char)0;
}

/* -1, 0 or 1, for sorting. */
static inline int field_order(uint64_t left, uint64_t right) {
    return (left > right) - (left < right);
}

/* What precedes the first `mark` in text; all of text if there is none. */
static inline Text field_before(Text text, const char *mark) {
    return text_slice(text, 0, text_find(text, mark));
}

/* The first index from `start` on that holds no digit. */
size_t digits_end(Text text, size_t start);
/* The length of the quoted string that text starts with; all of text if it is not closed. */
size_t quoted_length(Text text);
/* The index of the first byte that is a control character or no part of a UTF-8 character; or
 * TEXT_NOT_FOUND. */
size_t first_binary_byte(Text text);
Text without_quotes(Text text);
Text without_final_digits(Text text);
/* Takes the first run of bytes that are neither blanks nor commas, or the first quoted string,
 * off rest, and the separators after it. */
Text take_field(Text *rest);
/* A whole decimal or "0x" number, perhaps after a minus sign. One beyond 63 bits wraps. */
bool parse_integer(Text text, int64_t *number);
/* The decimal number that follows the first `label` in text, after any blanks. */
bool number_after(Text text, const char *label, int64_t *number);
/* Splits "src/a.jl:12". False, with nothing set, if text does not end in a colon and a number. */
bool split_file_and_line(Text text, Text *file, uint64_t *line);
/* Whether word is in a list that blanks separate. An entry may end in "*", which stands for any
 * text, or in "#", which stands for one or more digits: "ld* r# sp" holds "ldr" and "r12". */
bool word_in(Text word, const char *list);
