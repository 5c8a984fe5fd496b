/* workers.h: numbered jobs on several threads, with their results taken in order, so that
 * output never depends on the number of threads. */
#pragma once

#include "engine/base/recovery.h"

typedef struct {
    void *context;
    size_t count;     /* jobs 0 .. count - 1 */
    unsigned threads; /* 0 for one per processor */
    /* How many jobs may be begun and not yet consumed, which bounds memory; 0 for no bound. */
    size_t window;
    bool (*produce)(void *context, size_t job, Error *error); /* on any thread */
    /* Optional. On the calling thread, in order of job. */
    bool (*consume)(void *context, size_t job, Error *error);
} Jobs;

/* Stops at the failure of the lowest job. Later jobs may have been produced and not consumed;
 * the caller releases what they made. Returns only when all threads have ended. If that job ran
 * out of memory, the calling thread then unwinds in its place. */
bool workers_run(const Jobs *jobs, Error *error);
unsigned workers_default_threads(void);

/* How a long task reports how far it is. Called on the thread that started the task. */
typedef struct {
    void (*update)(void *context, const char *phase, uint64_t done, uint64_t total, Text item);
    void *context;
} Progress;

/* progress may be NULL. */
void progress_update(const Progress *progress, const char *phase, uint64_t done, uint64_t total,
                     Text item);
