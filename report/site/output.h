/* output.h: the folder that a report is written to. A list in it names the files that irlens wrote,
 * so that the next report replaces or removes those, and no others. */
#pragma once

#include "engine/base/destination.h"

/* Starts a destination that knows the earlier report's files. Writes nothing. */
bool output_start(Destination *output, const Overwriting *overwriting, const char *folder,
                  Error *error);
/* Fails if a file that every report has would be refused. */
bool output_check(Destination *output, Error *error);
/* Puts the added files and their list in place of the earlier report. */
bool output_finish(Destination *output, Error *error);
