/* supplied_profiles.h: what a plugin says that each function did in one run. */
#pragma once

#include "engine/ingest/records/reader.h"
#include "engine/model/run.h"

/* Start with the arena. */
typedef struct {
    Arena *arena;
    VECTOR(FunctionProfile) functions;
    HandleMap profiled; /* items */
    Interner texts;
} SuppliedProfiles;

/* Adds the reader's record. */
bool supplied_profile_read(RecordReader *reader, SuppliedProfiles *run);
