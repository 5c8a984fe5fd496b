/* error.c: filling and describing errors; neither allocates more than its buffer does. */
#include "engine/base/error.h"

#include <errno.h>
#include <stdio.h>

__attribute__((format(printf, 3, 0))) static void fill(Error *error, Location where,
                                                       const char *format, va_list arguments) {
    /* The arguments may be parts of this very error, as when a caller adds context. */
    Error filled = {.line = where.line, .column = where.column};
    snprintf(filled.file, sizeof filled.file, "%s", where.file ? where.file : "");
    vsnprintf(filled.message, sizeof filled.message, format, arguments);
    *error = filled;
}

bool error_at(Error *error, Location where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fill(error, where, format, arguments);
    va_end(arguments);
    return false;
}

bool error_in_file(Error *error, const char *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fill(error, (Location){.file = path}, format, arguments);
    va_end(arguments);
    return false;
}

bool error_set(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fill(error, (Location){0}, format, arguments);
    va_end(arguments);
    return false;
}

void error_blame_file(Error *error, Text file) {
    snprintf(error->file, sizeof error->file, "%.*s", TEXT_FORMAT(file));
    error->line = error->column = 0;
}

bool error_system(Error *error, const char *path, const char *action) {
    if (errno == ENOMEM)
        out_of_memory();
    return error_at(error, (Location){path}, "cannot %s: %s", action, strerror(errno));
}

void error_describe(const Error *error, Buffer *out) {
    if (error->file[0]) {
        buffer_add_string(out, error->file);
        if (error->line)
            buffer_format(out, ":%u", error->line);
        if (error->line && error->column)
            buffer_format(out, ":%u", error->column);
        buffer_add_string(out, ": ");
    }
    buffer_add_string(out, error->message);
}

Text error_text(Arena *arena, const Error *error) {
    SCOPED(buffer_release) Buffer text = {0};
    error_describe(error, &text);
    return buffer_finish(&text, arena);
}
