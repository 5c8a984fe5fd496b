/* reuse.h: lets a capture keep the files of the one before, for each unit whose command, compiler,
 * sources and headers are the same. What it needs to know lies in the user's cache folder, since
 * it depends on the values of definitions. Whatever fails here only makes a unit compile again. */
#pragma once

#include <time.h>

#include "engine/base/digest.h"
#include "engine/project/capture/compilation.h"

/* Start with {0}. It is for one thread, and lives in the staging's arena. */
typedef struct {
    const Staging *staging;
    Text path; /* of the records; empty if there is no cache folder */
    struct timespec start;
    Interner keys;          /* of the earlier capture's units */
    TextVector records;     /* by key */
    TextVector new_records; /* each after its key */
    Interner paths;
    VECTOR(Digest) digests; /* by path */
} Reuse;

void reuse_start(Reuse *reuse, const Staging *staging);
/* Gives the job its files, if the earlier ones still hold. */
bool reuse_take(Reuse *reuse, UnitJob *job);
void reuse_note(Reuse *reuse, const UnitJob *job);
void reuse_finish(const Reuse *reuse);
