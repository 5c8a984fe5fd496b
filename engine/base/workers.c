/* workers.c: the calling thread consumes while the others produce. */
#include "engine/base/workers.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { THREAD_LIMIT = 256, STACK_BYTES = 16 << 20 };

typedef struct {
    const Jobs *jobs;
    pthread_mutex_t lock;
    pthread_cond_t room, result;
    size_t begun, consumed;
    size_t failed_job; /* the lowest; jobs->count if none has failed */
    bool *finished;
    WorkOutcome outcome; /* of the failed job */
    Error error;
} Queue;

unsigned workers_default_threads(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

void progress_update(const Progress *progress, const char *phase, uint64_t done, uint64_t total,
                     Text item) {
    if (progress)
        progress->update(progress->context, phase, done, total, item);
}

typedef struct {
    bool (*function)(void *context, size_t job, Error *error);
    void *context;
    size_t job;
} JobCall;

static bool call_job(void *context, Error *error) {
    const JobCall *call = context;
    return call->function(call->context, call->job, error);
}

/* Called with the lock held, and gives it up meanwhile. */
static void run_job(Queue *queue, bool (*function)(void *, size_t, Error *), size_t job) {
    JobCall call = {.function = function, .context = queue->jobs->context, .job = job};
    Error error;
    pthread_mutex_unlock(&queue->lock);
    const WorkOutcome outcome = recovery_run(call_job, &call, &error);
    pthread_mutex_lock(&queue->lock);
    if (outcome == WORK_DONE)
        return;
    if (job < queue->failed_job) {
        queue->failed_job = job;
        queue->outcome = outcome;
        queue->error = error;
    }
    pthread_cond_broadcast(&queue->room);
}

static void *produce_jobs(void *context) {
    Queue *queue = context;
    const Jobs *jobs = queue->jobs;
    pthread_mutex_lock(&queue->lock);
    while (queue->begun < queue->failed_job) {
        if (jobs->window && queue->begun >= queue->consumed + jobs->window) {
            pthread_cond_wait(&queue->room, &queue->lock);
            continue;
        }
        const size_t job = queue->begun++;
        run_job(queue, jobs->produce, job);
        queue->finished[job] = true;
        if (job == queue->consumed)
            pthread_cond_signal(&queue->result);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

static void consume_jobs(Queue *queue) {
    const Jobs *jobs = queue->jobs;
    pthread_mutex_lock(&queue->lock);
    while (queue->consumed < queue->failed_job) {
        const size_t job = queue->consumed;
        if (!queue->finished[job]) {
            pthread_cond_wait(&queue->result, &queue->lock);
            continue;
        }
        if (jobs->consume)
            run_job(queue, jobs->consume, job);
        queue->consumed++;
        pthread_cond_signal(&queue->room);
    }
    pthread_cond_broadcast(&queue->room);
    pthread_mutex_unlock(&queue->lock);
}

static bool run_here(const Jobs *jobs, Error *error) {
    for (size_t job = 0; job < jobs->count; job++) {
        if (!jobs->produce(jobs->context, job, error))
            return false;
        if (jobs->consume && !jobs->consume(jobs->context, job, error))
            return false;
    }
    return true;
}

/* `ulimit -v` counts what a thread only reserves: its stack, and 64 MiB at a time for malloc. */
static size_t affordable_threads(void) {
    enum { BYTES_PER_THREAD = 256 << 20 };
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0)
        return THREAD_LIMIT;
    return LESSER(limit.rlim_cur / BYTES_PER_THREAD, THREAD_LIMIT);
}

bool workers_run(const Jobs *jobs, Error *error) {
    const size_t affordable = affordable_threads();
    size_t wanted = jobs->threads ? jobs->threads : workers_default_threads();
    wanted = LESSER(wanted, jobs->count);
    wanted = LESSER(wanted, affordable);
    if (wanted <= 1)
        return run_here(jobs, error);
    Queue queue = {.jobs = jobs,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .room = PTHREAD_COND_INITIALIZER,
                   .result = PTHREAD_COND_INITIALIZER,
                   .failed_job = jobs->count,
                   .finished = heap_zeroed_array(jobs->count, sizeof(bool))};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_t threads[THREAD_LIMIT];
    size_t started = 0;
    while (started < wanted &&
           pthread_create(&threads[started], &attributes, produce_jobs, &queue) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    if (started)
        consume_jobs(&queue);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    free(queue.finished);
    if (!started)
        return run_here(jobs, error);
    if (queue.outcome == WORK_DONE)
        return true;
    if (queue.outcome == WORK_OUT_OF_MEMORY)
        recovery_pass_on(&queue.error);
    *error = queue.error;
    return false;
}
