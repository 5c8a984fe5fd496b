/* compress.h: zlib and gzip streams. */
#pragma once

#include "engine/base/error.h"

/* Appends to out. */
void compress_zlib(Text content, int level, Buffer *out);
/* With no name and no time, so that equal content gives equal bytes. */
Text compress_gzip(Arena *arena, Text content);
/* Takes zlib or gzip, several members too. Fails on damage and beyond limit bytes of output.
 * out has room for limit bytes; or it is NULL, to learn the length without using memory. */
bool decompress(Text packed, char *out, size_t limit, size_t *length, Error *error);
bool is_gzip(Text content);
