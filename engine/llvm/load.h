/* load.h: a file's bytes as text, whether they are text, gzipped text or LLVM bitcode. */
#pragma once

#include "engine/base/source.h"

/* As source_decode, but bitcode goes through the newest llvm-dis in PATH that can read it. */
bool llvm_decode(Arena *arena, const char *path, Text content, Source *source, Error *error);
