/* metrics.h: the figures of one function. A figure that the input lacks is absent, not 0. */
#pragma once

#include "engine/base/packing.h"

/* Stored blobs hold these numbers, so new rows go at the end. */
#define METRICS(X) /* constant, name in JSON and SQL, heading */                                   \
    X(METRIC_INSTRUCTIONS, "instructions", "Instructions")                                         \
    X(METRIC_BLOCKS, "blocks", "Blocks")                                                           \
    X(METRIC_LOOPS, "loops", "Loops")                                                              \
    X(METRIC_CALLS, "calls", "Calls")                                                              \
    X(METRIC_LOADS, "loads", "Loads")                                                              \
    X(METRIC_STORES, "stores", "Stores")                                                           \
    X(METRIC_VECTOR_OPERATIONS, "vector_operations", "Vector operations")                          \
    X(METRIC_STACK_BYTES, "stack_bytes", "Stack bytes")                                            \
    X(METRIC_SPILLS, "spills", "Spills")                                                           \
    X(METRIC_REGISTERS, "registers", "Registers")                                                  \
    X(METRIC_SHARED_BYTES, "shared_bytes", "Shared bytes")                                         \
    X(METRIC_LOCAL_BYTES, "local_bytes", "Local bytes")                                            \
    X(METRIC_BARRIERS, "barriers", "Barriers")                                                     \
    X(METRIC_OCCUPANCY, "occupancy", "Occupancy")                                                  \
    X(METRIC_PEAK_LIVE_VALUES, "peak_live_values", "Peak live values")                             \
    X(METRIC_DIVERGENT_BRANCHES, "divergent_branches", "Divergent branches")                       \
    X(METRIC_BYTES, "bytes", "Bytes")                                                              \
    X(METRIC_CONSTANT_BYTES, "constant_bytes", "Bytes of constants")                               \
    X(METRIC_EXCESS_SECTORS, "excess_sectors", "Excess sectors")                                   \
    X(METRIC_BANK_CONFLICTS, "bank_conflicts", "Bank conflicts")                                   \
    X(METRIC_INTERLEAVED_BRANCHES, "interleaved_branches", "Interleaved branches")

#define METRIC_AS_CONSTANT(constant, name, heading) constant,
typedef enum { METRICS(METRIC_AS_CONSTANT) METRIC_COUNT } MetricId;

extern const char *const metric_names[METRIC_COUNT];
extern const char *const metric_headings[METRIC_COUNT];

typedef struct {
    Text name;
    int64_t value;
} NamedMetric;

/* Start with {0}. */
typedef struct {
    uint64_t present; /* one bit per MetricId */
    int64_t values[METRIC_COUNT];
    NamedMetric *others; /* figures of one format or plugin only, in order of arrival */
    uint32_t other_count, other_capacity;
} Metrics;

static inline bool metrics_has(const Metrics *metrics, MetricId metric) {
    return metrics->present >> metric & 1;
}

static inline void metrics_set(Metrics *metrics, MetricId metric, int64_t value) {
    metrics->present |= UINT64_C(1) << metric;
    metrics->values[metric] = value;
}

/* By name, whether or not it has a MetricId. The name is borrowed. */
void metrics_set_named(Arena *arena, Metrics *metrics, Text name, int64_t value);
bool metrics_find(const Metrics *metrics, Text name, int64_t *value);
/* Walks the figures that are present; start with *position = 0. */
bool metrics_next(const Metrics *metrics, uint32_t *position, NamedMetric *metric);

void metrics_pack(const Metrics *metrics, Buffer *out);
/* Damage shows in the unpacker. */
void metrics_unpack(Arena *arena, Unpacker *unpacker, Metrics *metrics);

/* A kernel's launch bounds. */
#define BLOCK_THREADS_METRIC "bound_threads"
#define LEAST_BLOCKS_METRIC "bound_blocks"
#define MOST_REGISTERS_METRIC "bound_registers"
