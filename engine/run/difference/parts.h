/* parts.h: all that one run of a case did, as parts that pair up with those of another run. */
#pragma once

#include "engine/listing/mask.h"
#include "engine/model/contrast.h"
#include "engine/run/cases/fields.h"
#include "engine/run/difference/shared_globals.h"

/* The weightiest first. */
typedef enum {
    PART_RETURN,
    PART_STDOUT,
    PART_MEMORY, /* one field of it */
    PART_FILE,
    PART_GLOBAL, /* one field of it, or of the heap that it reaches */
    PART_INTERNAL_GLOBAL,
    PART_STDERR,
    PART_KIND_COUNT
} PartKind;

static inline bool part_is_global(PartKind kind) {
    return kind == PART_GLOBAL || kind == PART_INTERNAL_GLOBAL;
}

static inline bool part_is_field(PartKind kind) {
    return kind == PART_MEMORY || part_is_global(kind);
}

typedef struct {
    PartKind kind;
    uint64_t key; /* equal for the same part of two runs */
    Field field;  /* a part that is no field has only bytes, and a file its name as the path */
} ResultPart;

typedef struct {
    VECTOR(ResultPart) parts;
    HandleMap numbers; /* by key */
} PartSet;

typedef struct {
    RunSummary summary;
    PartSet left;                   /* as the run left them */
    PartSet initial;                /* the globals' as the entry found them */
    HandleVector changed;           /* see CaseEffects */
    uint64_t sums[PART_KIND_COUNT]; /* a hash of all parts of that kind */
} RunParts;

typedef struct {
    const BoundCase *bound, *other;
    Side side;
    SharedGlobals globals; /* no others become parts */
    Masks masks;
    bool wants_cycles;
} PartsRequest;

/* Runs the case. False only if a mask cannot be applied. */
bool parts_collect(Arena *arena, const PartsRequest *request, RunParts *parts, Error *error);
const ResultPart *parts_find(const PartSet *set, uint64_t key); /* or NULL */

/* What a run did in a part, around byte `at`: "leaves 5 in list->last". If the run lacks the part,
 * `own` is NULL, and `like` is the other run's. */
Text part_describe(Arena *arena, const ResultPart *own, const ResultPart *like, size_t at);
ResultSpot part_spot(const ResultPart *part, size_t at);
