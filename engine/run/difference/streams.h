/* streams.h: a run, as the sequence of values that each site gives on each call path. A first run
 * keeps only a hash of every chunk of a stream; a second keeps the chunks that are asked for. So
 * two long runs are compared in little memory, and reordered code does not disturb it. */
#pragma once

#include "engine/run/cases/run_case.h"
#include "engine/run/difference/sites.h"

enum { STREAM_CHUNK = 256 };

/* One scalar of a stored or returned value, or the way that a branch took. */
typedef struct {
    uint64_t bits;   /* of a pointer into an object, its offset; of a branch, the successor */
    uint64_t offset; /* where it was stored, within its object */
    uint64_t object_size;
    uint64_t step;
    uint64_t instance; /* a hash of which call on its path, and which iteration, gave it */
    const VmFunction *function;
    StatementId statement;
    uint32_t width; /* in bits */
    uint32_t lane;  /* from 1; 0 for a scalar */
    uint8_t kind;   /* ValueKind */
    bool in_object;
} Sample;

typedef VECTOR(Sample) SampleVector;

typedef struct {
    uint64_t hash, first_step;
} StreamChunk;

typedef struct {
    uint32_t path;
    ComparedSite site;
    uint64_t count;
    uint64_t sum; /* of its samples' hashes, and so blind to their order */
    VECTOR(StreamChunk) chunks;
    Sample last;
    uint32_t wanted_chunk; /* for the second run to keep; TABLE_NONE for none */
    uint64_t seen;         /* by the second run */
    SampleVector samples;
    SampleVector displaced; /* the same from a run whose objects lie elsewhere */
} ValueStream;

typedef struct {
    uint32_t parent, name;
} CallPath;

/* Paths of source functions, inlined or not, shared by both runs. Start with `sites`. */
typedef struct {
    SiteTable *sites;
    VECTOR(CallPath) paths; /* numbered from 1; 0 is the empty one */
    HandleMap children;     /* from a path and a name to the path that they make */
} PathTable;

/* One run. Start with the first three members. */
typedef struct {
    PathTable *paths;
    int side;
    const BoundCase *bound;
    VECTOR(ValueStream) streams;
    Interner keys;                     /* each stream's path and place */
    struct WatchedFunction *functions; /* by VmFunction.index */
    HandleMap targets; /* from a path and a statement to its stream, or for a call to its path */
} StreamSet;

/* Runs the case, and makes its streams with their hashes. */
void streams_hash(StreamSet *set);
/* Runs it again, as far as it must to fill in the `samples` of every wanted chunk. */
void streams_sample(StreamSet *set);
/* The same for `displaced`, with the run's objects at other addresses. */
void streams_sample_displaced(StreamSet *set);
