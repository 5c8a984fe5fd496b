/* bisect.h: finds the commit at which a test began to fail, or became costlier. */
#pragma once

#include "engine/ingest/testing/testing.h"

typedef enum { PROBE_GOOD, PROBE_BAD, PROBE_SKIPPED } ProbeVerdict;

typedef struct {
    Text commit;
    ProbeVerdict verdict;
    Text reason; /* "takes 1200 steps", "fails", "does not build" */
    bool was_stored;
} Probe;

typedef struct {
    const char *good, *bad; /* as git names them */
    Text case_name;
    Store *store; /* whose runs spare a build; or NULL */
    const Settings *settings;
    void (*tell)(void *context, const Probe *probe);
    void *context;
} BisectRequest;

typedef struct {
    Text commit, subject; /* the first that is known to be bad */
    TextVector skipped;   /* those right before it that could not be tested, and may be at fault */
} Bisection;

/* Goes by first parents. Fails if the test is no worse at `bad` than at `good`. */
bool bisect(Arena *arena, Testing *testing, const BisectRequest *request, Bisection *bisection,
            Error *error);
