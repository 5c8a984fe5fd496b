/* adapter.h: what a format tells the analysis of accesses, beyond what it tells the lattice and the
 * divergence analysis. `function` is the Ssa's. */
#pragma once

#include "engine/model/gpu_facts.h"
#include "engine/ssa/ssa.h"

/* What a statement's result is, where the lattice's operation does not say. */
typedef enum {
    READS_NOTHING,
    READS_THREAD_X, /* its index in the block */
    READS_THREAD_Y,
    READS_THREAD_Z,
    READS_LANE,
    READS_GRID_X,       /* its index in the whole grid */
    READS_BLOCK_INDEX,  /* in any dimension */
    READS_BLOCK_WIDTH,  /* the number of threads along x */
    READS_SAME_ADDRESS, /* its first operand, in another type or space */
} GpuReading;

/* Start with {0}. */
typedef struct {
    GpuFacts facts; /* its operation, and of an access what the statement itself says */
    GpuReading reading;
    uint32_t address;   /* of an access: the index of that operand */
    uint32_t alignment; /* if a later pass may join the access with its neighbours; else 0 */
} GpuStatement;

/* What a value points into, where that does not follow from its operands. Start with {0}. */
typedef struct {
    MemorySpace space;
    uint32_t variable; /* 0, or a number for the variable */
    uint64_t offset;   /* into that variable */
    bool is_read_only; /* nothing writes there while the kernel runs */
} GpuPointer;

/* Each is 0 if the code does not say. */
typedef struct {
    uint32_t threads[3]; /* that a block must have along x, y and z */
    uint32_t most_threads;
} BlockShape;

typedef struct {
    GpuStatement (*statement)(const void *function, StatementId statement);
    GpuPointer (*pointer)(const void *function, ValueId value);
    BlockShape (*shape)(const void *function);
} GpuAdapter;
