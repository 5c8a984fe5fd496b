/* definitions.h: the flags that define a name for the source to use: -DNAME=VALUE in each of its
 * spellings, -UNAME, and rustc's --cfg. A value may be a secret, so irlens keeps only the name, and
 * a short digest that tells when some value has changed. Results live in the arena given. */
#pragma once

#include "engine/base/vector.h"

typedef struct {
    Text name;
    Text rest; /* what follows the name, such as "=1"; "-" for -U */
} MacroDefinition;

typedef VECTOR(MacroDefinition) DefinitionList;

/* Appends the definitions among a command's words to found. Returns the words without the values:
 * "-D", "A=1", "-O2" gives "-DA", "-O2". */
TextVector definitions_take(Arena *arena, const TextVector *words, DefinitionList *found);
/* The same for words that were joined with blanks, though a value may hold blanks too. */
Text definitions_take_from_line(Arena *arena, Text line, DefinitionList *found);
/* Eight hexadecimal digits. */
Text definitions_digest(Arena *arena, const DefinitionList *definitions);

/* What a tool printed, with "..." for the words of the known values and of those that it quotes. */
Text definitions_hide_in_message(Arena *arena, Text message, const DefinitionList *known);
/* LLVM IR or assembly, less the values in the command line that the compiler recorded in it.
 * Returns output itself if it holds none. */
Text definitions_hide_in_output(Arena *arena, Text output);

/* Takes the next run of letters, digits and underscores off the front of rest. */
bool identifier_next(Text *rest, Text *identifier);
