/* gpu_facts.h: what one statement of a kernel does, as a warp runs it. */
#pragma once

#include "engine/base/packing.h"

/* Stored blobs hold the numbers of all these, so new ones go at the end. */
typedef enum {
    GPU_OTHER,
    GPU_LOAD,
    GPU_STORE,
    GPU_ATOMIC,
    GPU_BARRIER,
    GPU_WARP_BARRIER,
    GPU_DOUBLE,   /* arithmetic in double precision */
    GPU_WIDENING, /* from single precision to double */
    GPU_BRANCH,
    GPU_OPERATION_COUNT
} GpuOperation;

typedef enum {
    SPACE_UNKNOWN,
    SPACE_GLOBAL,
    SPACE_SHARED,
    SPACE_LOCAL,
    SPACE_CONSTANT,
    SPACE_COUNT
} MemorySpace;

/* How an address varies from one lane of a warp to the next. */
typedef enum {
    SPREAD_UNKNOWN,
    SPREAD_UNIFORM,
    SPREAD_STRIDE,
    SPREAD_PATTERN,         /* by known distances that are not all equal */
    SPREAD_RUN_TIME_STRIDE, /* by a multiple of a value that all lanes share */
    SPREAD_COUNT
} AddressSpread;

/* How a branch divides the lanes, from harmless to costly. */
typedef enum {
    SPLIT_NEVER,
    SPLIT_AT_EDGE, /* into two runs of neighbours, as a check of bounds does */
    SPLIT_UNKNOWN,
    SPLIT_INTERLEAVED,
    SPLIT_COUNT
} BranchSplit;

typedef enum { CACHING_PLAIN, CACHING_READ_ONLY, CACHING_CHOSEN, CACHING_COUNT } LoadCaching;

typedef struct {
    uint8_t operation; /* GpuOperation */
    uint8_t split;     /* BranchSplit */
    /* The rest is about an access. */
    uint8_t space;   /* MemorySpace */
    uint8_t spread;  /* AddressSpread */
    uint8_t caching; /* LoadCaching */
    uint8_t width;   /* the bytes of one lane */
    bool is_vector;
    /* Another thread may touch the same shared memory before it, with no barrier between. */
    bool is_unordered;
    /* 0 if unknown. In global memory, the sectors of 32 bytes that one request takes, and the
     * fewest that would hold its bytes. In shared memory, the most words that one bank must serve,
     * and 1. */
    uint8_t cost, least_cost;
    int32_t stride; /* in bytes */
} GpuFacts;

extern const char *const memory_space_names[SPACE_COUNT];
extern const char *const address_spread_names[SPREAD_COUNT];

static inline bool gpu_facts_are_of_access(const GpuFacts *facts) {
    return facts->operation >= GPU_LOAD && facts->operation <= GPU_ATOMIC;
}

/* Whether an access is not coalesced, or has bank conflicts. */
static inline bool gpu_access_is_wasteful(const GpuFacts *facts) {
    return 2 * facts->cost > 3 * facts->least_cost;
}

/* "stride 128: 32-way bank conflict"; nothing if there is nothing to tell. */
void gpu_facts_spell(const GpuFacts *facts, Buffer *out);
void gpu_facts_pack(const GpuFacts *facts, Buffer *out);
/* Damage shows in the unpacker. */
GpuFacts gpu_facts_unpack(Unpacker *unpacker);
