/* source_shape.h: where a function ends, and what a line declares, as far as indentation and
 * punctuation tell. That holds well enough in C, C++, Rust and Julia to quote an edit. */
#pragma once

#include "engine/base/vector.h"

TextVector source_lines(Arena *arena, Text text); /* borrows; item 0 is line 1 */
bool source_line_is_comment(Text line);           /* or blank */
/* The last line of the function that starts on that line. */
uint32_t source_function_end(const TextVector *lines, uint32_t first);
/* The macro, constant, global or field that a line outside of functions declares; or empty. */
Text source_declared_name(const TextVector *lines, uint32_t line);
bool source_line_names(Text line, Text name);
