/* fields.h: small tools for taking lines of compiler output apart. */
#pragma once

#include "engine/base/text.h"

/* The length of the quoted string that text starts with; all of text if it is not closed. */
size_t quoted_length(Text text);
Text without_quotes(Text text);
Text without_final_digits(Text text);
/* Takes the first run of bytes that are neither blanks nor commas, or the first quoted string,
 * off rest, and the separators after it. */
Text take_field(Text *rest);
/* A whole decimal or "0x" number, perhaps after a minus sign. One beyond 63 bits wraps. */
bool parse_integer(Text text, int64_t *number);
/* The decimal number that follows the first `label` in text, after any blanks. */
bool number_after(Text text, const char *label, int64_t *number);
/* Whether word is in a list that blanks separate. An entry that ends in "*" is a prefix, and one
 * that ends in "#" stands for any digits there. */
bool word_in(Text word, const char *list);
