/* reader.h: reads what LLVM's -print-after-all, -print-changed and -ir-dump-directory write. Text
 * between the dumps, such as warnings, is passed over. */
#pragma once

#include "engine/passes/history.h"

/* path is a file, gzipped or not, or a folder. The history borrows nothing. */
bool pass_dump_load(Arena *arena, const char *path, PassHistory *history, Error *error);
/* The same for the bytes of a file, which a zero must follow. */
bool pass_dump_read(Arena *arena, const char *path, Text dump, PassHistory *history, Error *error);
