/* output.h: the folder that a report is written to. A list in it names the files that irlens wrote,
 * so that the next report removes those that it no longer has, and no others. */
#pragma once

#include "engine/base/error.h"

typedef struct Output Output;

/* Refuses a folder whose index.html is somebody else's. NULL on failure. */
Output *output_open(const char *folder, Error *error);
/* Thread-safe. If the path has been written already, nothing is done. */
bool output_write(Output *output, Text path, Text content, Error *error);
bool output_has(Output *output, Text path);
/* Removes the files of the earlier report that were not written again. */
bool output_finish(Output *output, Error *error);
void output_close(Output *output); /* takes NULL */
