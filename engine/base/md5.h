/* md5.h: the checksum that debug info gives for a source. It is written here because libiberty's
 * is under the GPL, without the permission to link that its demangler has. */
#pragma once

#include "engine/base/text.h"

typedef struct {
    char digits[33];
} Md5Hex;

Md5Hex md5_hex(Text content);
