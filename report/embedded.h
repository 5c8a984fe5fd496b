/* embedded.h: the files of templates/, built into the program by embed.sh. */
#pragma once

#include "engine/base/text.h"

typedef struct {
    const char *name; /* below templates/ */
    Text content;     /* a zero byte follows it */
} EmbeddedFile;

/* Sorted by name; ends with a NULL name. */
extern const EmbeddedFile embedded_templates[];
