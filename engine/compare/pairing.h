/* pairing.h: which function or global of one side became which of the other. */
#pragma once

#include "engine/base/vector.h"
#include "engine/compare/snapshot.h"

#define UNPAIRED UINT32_MAX

typedef struct {
    ItemRef ref;
    uint32_t module;  /* equal on both sides for files that are compared with each other */
    uint64_t stage;   /* a hash; an item moves only between modules of one stage */
    uint32_t partner; /* an index into the other side, or UNPAIRED */
    uint64_t reach;   /* a hash of its code and of all that it names in its module */
} Candidate;

typedef VECTOR(Candidate) CandidateList;

/* Sets the partners, which start as UNPAIRED, and the reaches. Linear time. */
void pairing_run(CandidateList *before, CandidateList *after);
