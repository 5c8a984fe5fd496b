/* folder_names.h: the name of a commit that is ingested outside git and without --commit. */
#pragma once

#include "engine/ingest/lineage.h"
#include "engine/ingest/phases.h"

/* The folder's name, "night", then "night-2" and so on. A retry gets the name of the latest of
 * these, and so replaces it: its files are the same, or the latest failed and they differ in noise.
 */
bool name_after_folder(Ingest *ingest, const Lineage *lineage, Text *name, Error *error);
