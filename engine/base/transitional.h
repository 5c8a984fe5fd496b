/* transitional.h: signatures that lose their failure once no caller looks at it. */
#pragma once

#include <stdbool.h>

typedef bool WILL_BE_VOID;
#define WILL_GO __attribute__((unused))
static inline WILL_BE_VOID always_true(void) { return true; }
