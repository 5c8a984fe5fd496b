/* sections.h: what the names of sections tell. */
#pragma once

#include "engine/base/text.h"

/* A section's name without the part that repeats the name of the symbol in it. */
Text section_without_symbol(Text section, Text symbol);
/* Compilers choose among these by their guesses at what is hot. */
bool section_is_usual_for_code(Text section);
/* What the linker joins it into: ".rodata" for ".rodata.str1.1". */
Text section_family(Text name);
