/* replay.h: how the rules have a case run again. They ask before they report a changed result or
 * cost, since the base may have been run by another irlens or on another machine. */
#pragma once

#include "engine/model/run.h"

typedef struct {
    bool replayed; /* false if it cannot be, as for a plugin's run; the stored run then counts */
    RunSummary before;        /* the base's case as it runs here and now */
    RunProfile profile;       /* of that run */
    RunDifference difference; /* if its result is not that of `after` */
} Replay;

typedef struct {
    /* `before` is the base's stored run and `after` the commit's. replay is zero when it is called,
     * and what is put there must live in arena. */
    bool (*replay)(void *context, Arena *arena, const RunSummary *before, const RunSummary *after,
                   Replay *replay, Error *error);
    void *context;
} Replayer;
