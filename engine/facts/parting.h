/* parting.h: where two runs of one case first differ in a way that matters. */
#pragma once

#include "engine/facts/run.h"

typedef struct {
    RunPlace place;
    uint64_t step;  /* of that run's trace */
    Text iteration; /* "(2,7)"; empty outside any cycle */
    Text value;     /* "124", or for a branch "goes to line 43" */
} PartingSide;

typedef struct {
    /* If not, no difference could be aligned, and the sides are the last instances that agreed;
     * their function's symbol is empty if none did. */
    bool found;
    PartingSide before, after;
    /* "first differs at filter.c:41, iteration (2,7): 124, was 123", or how far they agreed. */
    Text description;
} Parting;

void parting_pack(const Parting *parting, Buffer *out);
bool parting_unpack(Text blob, Parting *parting, Error *error); /* borrows from blob */
