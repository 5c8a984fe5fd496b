/* compiled_files.h: knows the files that hold compiled code which is not text. */
#pragma once

#include "engine/base/text.h"

/* Whether the file at path is an object, a library, a program, or a binary for a GPU or a virtual
 * machine; by its extension, or else by its first bytes. */
bool file_holds_compiled_code(const char *path);
/* Whether it is an ELF file, or an archive of them, for a processor whose code irlens reads. A
 * symbolic link is none, as libx.so only leads to libx.so.1. */
bool file_is_supported_binary(const char *path);
