/* demangle.h: libiberty's demanglers, made safe for any input and taught the names that GPU
 * tools, linkers and macOS build around a mangled one. names.h is the interface for others. */
#pragma once

#include "engine/base/buffer.h"

typedef enum {
    DEMANGLE_WHOLE,
    DEMANGLE_QUALIFIED, /* without parameters and suffixes */
    DEMANGLE_BASE,      /* the last component alone */
} DemangleDetail;

/* Appends the name as people write it. If it is not validly mangled, appends nothing and returns
 * false. */
bool demangle(Text symbol, DemangleDetail detail, Buffer *out);
