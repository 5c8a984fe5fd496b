/* lines.h: the lines of a dump, in the form in which versions are kept and compared. */
#pragma once

#include "engine/base/buffer.h"

/* The attribute set that every function gets, and that a prelude defines. */
#define SHARED_ATTRIBUTES "#0"

/* Appends a line of LLVM IR without its comment, metadata and attribute sets; nothing if no code
 * is left. A function's `attributes` go in place of its set, and are NULL for any other line. */
void line_add_ir(Text line, const Text *attributes, Buffer *out);
/* Likewise a line of machine code, without its slot index and source position. */
void line_add_machine(Text line, Buffer *out);

/* Takes the text up to the next name with that sigil, and the name with its sigil and quotes.
 * Strings are passed over. The name is empty at the end. */
Text line_next_name(Text *rest, char sigil, Text *before);
/* What a line of a module defines or declares: "@f", "%struct.S"; or empty. */
Text line_defined_name(Text line);
/* "f" of `@"f"`. */
Text name_without_sigil(Text name);
