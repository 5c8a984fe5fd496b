/* error.h: what went wrong and where. The engine fills an Error and returns false or NULL;
 * only cmd/ prints it. An Error owns its text, so it outlives the arena of what failed. */
#pragma once

#include "engine/base/buffer.h"

typedef struct {
    const char *file;      /* NULL where no file is to blame */
    uint32_t line, column; /* counted from 1; 0 where unknown */
} Location;

typedef struct {
    char file[1024];
    uint32_t line, column;
    char message[1024];
} Error;

/* All of these return false. */
bool error_at(Error *error, Location where, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool error_in_file(Error *error, const char *path, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool error_set(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* From errno: "PATH: cannot ACTION: No such file or directory". */
bool error_system(Error *error, const char *path, const char *action);

/* Makes the error that file's, at no line. */
void error_blame_file(Error *error, Text file);

/* "sum.ll:12:9: expected a type", less the parts that are unknown. */
void error_describe(const Error *error, Buffer *out);
Text error_text(Arena *arena, const Error *error); /* the same, in arena */
