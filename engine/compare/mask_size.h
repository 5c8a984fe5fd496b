/* mask_size.h: the C library's regcomp copies what a pattern repeats and recurses on what it
 * nests, so a short pattern can exhaust memory or the stack. */
#pragma once

#include "engine/base/error.h"

/* Fails, without a place, on a pattern that is too large to compile. It need not be valid. */
bool mask_check_size(const char *pattern, Error *error);
