/* provenance.h: where a commit's compiler output came from, and what an ingest saw around it that
 * the archived files do not tell. */
#pragma once

#include "engine/base/buffer.h"
#include "engine/base/vector.h"

/* Whether a path is that of a header or source that comes with a compiler or the system. */
bool source_is_of_toolchain(Text path);
/* Sixteen hexadecimal digits, the same for CRLF and LF. */
Text source_digest(Arena *arena, Text content);

/* A file of compiler output that was not made from the sources as they are. */
typedef struct {
    Text path, module, stage;
    Text source; /* the one that has changed since; empty if a later capture failed */
    Text digest; /* of that source as it is now */
} StaleOutput;

typedef VECTOR(StaleOutput) StaleOutputList;

/* It is archived with a commit, unless it is empty. */
typedef struct {
    TextVector passed_over; /* the paths of compiled files that irlens does not read */
    StaleOutputList stale;
} Provenance;

void provenance_pack(const Provenance *provenance, Buffer *out);
/* Appends to provenance, and borrows from blob. False if blob is damaged. */
bool provenance_unpack(Arena *arena, Text blob, Provenance *provenance);
