/* compiled_files.h: knows the files that hold compiled code in a form that irlens does not read. */
#pragma once

#include "engine/base/text.h"

/* Whether the file at path is an object, a library, a program, or a binary for a GPU or a virtual
 * machine; by its extension, or else by its first bytes. */
bool file_holds_compiled_code(const char *path);
