/* remark.h: what the optimizer said it did, or why it did not. */
#pragma once

#include "engine/base/error.h"

typedef enum {
    REMARK_PASSED,
    REMARK_MISSED,
    REMARK_ANALYSIS, /* the reason behind a missed one */
    REMARK_FAILURE,  /* a transformation that the source asked for was not done */
    REMARK_KIND_COUNT
} RemarkKind;

extern const char *const remark_kind_names[REMARK_KIND_COUNT];

typedef struct {
    Text function;   /* the raw symbol of the function that it was made in */
    Text file;       /* as debug info spells it; empty if the remark has no position */
    Text pass, name; /* "loop-vectorize", "MissedDetails" */
    Text message;
    Text callee; /* the raw symbol, in a remark about a call; else empty */
    uint32_t line, column;
    uint32_t count; /* how often the compiler said just this */
    RemarkKind kind;
} Remark;

/* The remarks of one module, ordered by function, file, line and column. */
typedef struct {
    const Remark *items;
    uint32_t count;
} RemarkList;

/* Both give a part of the list, in O(log n). remarks_on_line takes the remarks of one function. */
RemarkList remarks_of_function(RemarkList remarks, Text symbol);
RemarkList remarks_on_line(RemarkList remarks, Text file, uint32_t line);

/* Two blobs, so that a comment that shifts lines changes only the second, of a few kilobytes. */
typedef enum { REMARKS_TEXT, REMARKS_LINES, REMARKS_PART_COUNT } RemarksPart;

void remarks_parts_release(Buffer (*parts)[REMARKS_PART_COUNT]); /* for SCOPED */

/* Appends to each part. */
void remarks_pack(RemarkList remarks, Buffer parts[REMARKS_PART_COUNT]);
/* Borrows from parts. */
bool remarks_unpack(Arena *arena, const Text parts[REMARKS_PART_COUNT], RemarkList *remarks,
                    Error *error);
