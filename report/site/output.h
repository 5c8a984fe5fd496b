/* output.h: the folder that a report is written to. A list in it names the files that irlens wrote,
 * so that the next report removes those that it no longer has, and no others. */
#pragma once

#include <pthread.h>
#include <stdio.h>

#include "engine/base/error.h"
#include "engine/base/table.h"

/* Start with `SCOPED(output_release) Output output = {0}`. Its members are output.c's alone. */
typedef struct {
    Arena arena;
    Text folder, list_path;
    Text earlier; /* the list as the earlier report left it */
    FILE *list;
    Interner written;
    pthread_mutex_t lock; /* guards arena, list and written */
} Output;

/* Refuses a folder whose index.html is somebody else's. */
bool output_open(Output *output, const char *folder, Error *error);
/* Both are thread-safe. If the path has been written already, output_write does nothing. */
bool output_write(Output *output, Text path, Text content, Error *error);
bool output_has(Output *output, Text path);
/* Removes the files of the earlier report that were not written again. */
bool output_finish(Output *output, Error *error);
void output_release(Output *output);
