/* terminal_style.h: the few colours that text for a terminal uses. */
#pragma once

#include "engine/base/buffer.h"

#define STYLE_PLAIN "\033[0m"
#define STYLE_BOLD "\033[1m"
#define STYLE_FAINT "\033[2m"
#define STYLE_MARKED "\033[7m"
#define STYLE_RED "\033[31m"
#define STYLE_GREEN "\033[32m"
#define STYLE_YELLOW "\033[33m"
#define STYLE_MAGENTA "\033[35m"
#define STYLE_CYAN "\033[36m"

/* Users' text, made safe, and in a style if `colour` is set. */
static inline void add_styled(Buffer *out, bool colour, const char *style, Text text) {
    if (colour)
        buffer_add_string(out, style);
    buffer_add_printable(out, text);
    if (colour)
        buffer_add_string(out, STYLE_PLAIN);
}
