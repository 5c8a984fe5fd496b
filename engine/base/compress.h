/* compress.h: zlib and gzip streams. Each function appends to out. */
#pragma once

#include "engine/base/error.h"

bool compress_zlib(Text content, int level, Buffer *out, Error *error);
/* Takes zlib or gzip, several members too. Fails on damage and beyond limit bytes of output. */
bool decompress(Text packed, size_t limit, Buffer *out, Error *error);
bool is_gzip(Text content);
