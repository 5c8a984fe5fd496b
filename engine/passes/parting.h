/* parting.h: what two histories of one function say about each other. */
#pragma once

#include "engine/passes/history.h"

typedef struct {
    enum {
        PARTING_NONE,
        PARTING_AT_START, /* the two were given different code */
        PARTING_AT_PASS,
        PARTING_UNKNOWN, /* somewhere among passes whose dumps are partial */
    } kind;
    Text pass; /* empty unless it is known */
    const PassVersion
        *versions[2]; /* by side: the one after that pass, or the last that both had */
} Parting;

/* Where two pipelines part. The histories must come from their dumps, not from the store. */
bool parting_find(const PassHistory *histories[2], const PassFunction *functions[2],
                  Parting *parting, Error *error);

typedef struct {
    Text pass;             /* empty if the difference is there from the start */
    int64_t before, after; /* what all its runs add, on each side */
} Contribution;

/* The pass whose share in the function's instructions moved most: up for sign 1, down for -1. The
 * side before may be NULL. False if none did. */
bool contribution_find(const PassHistory *histories[2], const PassFunction *functions[2],
                       bool of_vectors, int sign, Contribution *found);
