/* saving.h: puts a recording on the disk, as an inputs file and its folder of data. */
#pragma once

#include "engine/run/record/record.h"

/* "x.inputs.data" for "cases/x.inputs.json". */
Text recording_data_folder(Arena *arena, const char *path);
/* A recording is merged into any inputs file, whoever wrote that. */
bool recording_may_join(Text content);
/* Also removes the data that only the replaced cases named. Sets *bytes to the size of what it
 * wrote. A failure leaves the old cases whole. */
bool recording_save(Arena *arena, const char *path, Recording *recording, uint64_t *bytes,
                    Error *error);
