/* markup.h: the one way by which text gets into a page. Tags are string literals of the program or
 * come from a template; everything else is escaped. */
#pragma once

#include "engine/base/buffer.h"

/* Only a literal compiles, so users' text cannot be passed here. */
#define MARKUP(out, literal) buffer_add_text(out, TEXT(literal))

/* For an element's content or an attribute in double quotes. Control characters but tab and
 * newline, and bytes that are not UTF-8, become \XX as in LLVM's names. */
void markup_text(Buffer *out, Text text);
/* For content only: quotes stay as they are, which keeps listings short. */
void markup_content(Buffer *out, Text text);
/* The format is a literal of markup. %t escapes a Text and %s a string; %u takes a uint32_t,
 * %d an int32_t, and %n a uint64_t whose digits are grouped. */
#define MARKUP_FORMAT(out, literal, ...) markup_format(out, "" literal, __VA_ARGS__)
void markup_format(Buffer *out, const char *format, ...);

/* "1,234,567" */
void spell_grouped(Buffer *out, uint64_t number);
/* At most five characters: "999", "12.3k", "4.5M". */
void spell_brief(Buffer *out, uint64_t number);
/* "+12%", "−0.3%" or "×2.5"; before is above 0. */
void spell_growth(Buffer *out, uint64_t before, uint64_t after);
/* At most `room` characters of text, the last being "…" if there were more. */
void spell_clipped(Buffer *out, Text text, size_t room);
/* The same with the "…" in the middle, for names that differ at their ends. */
void spell_ends(Buffer *out, Text text, size_t room);
/* A C++ or Rust name without its parameters and with "<…>" for long template arguments. */
void spell_short_name(Buffer *out, Text name);
