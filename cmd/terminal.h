/* terminal.h: results to stdout, messages and progress to stderr. Messages go through
 * buffer_add_printable line by line, so users' text cannot steer the terminal. */
#pragma once

#include "engine/base/error.h"
#include "engine/base/workers.h"

/* Returns EXIT_BAD_INPUT. It allocates nothing, so it can also say that memory ran out. */
int print_error(const Error *error);
void print_warning(const char *format, ...) __attribute__((format(printf, 1, 2)));
void print_message(const char *format, ...) __attribute__((format(printf, 1, 2)));
void print_waiting(const char *path); /* for store_open */

/* Writes the buffer to stdout as it is, and empties it for more. If the write fails, prints why
 * and returns false. */
bool print_flush(Buffer *buffer);
/* The same, and releases the buffer. Returns status, or EXIT_BAD_INPUT on failure. */
int print_result(Buffer *buffer, int status);

/* Whether stdout is a terminal that shows colour, and NO_COLOR is not set. */
bool terminal_wants_colour(void);
unsigned terminal_columns(void);

/* A bar on stderr if that is a terminal, else NULL. Printing anything erases it first. */
const Progress *progress_bar(void);
void progress_bar_erase(void);
