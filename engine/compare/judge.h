/* judge.h: applying the rules to a comparison. This knows no store: verdict.c brings what earlier
 * nights found, and keeps what comes out. */
#pragma once

#include "engine/compare/comparison.h"
#include "engine/compare/replay.h"

typedef struct {
    const Comparison *comparison;
    const Replayer *replayer; /* or NULL */
    /* The base's own findings, each with `since`, and with `accepted` where it is. */
    FindingList earlier;
    const Comparison *pinned; /* against the pinned base; NULL if that is not stored or not set */
} Hearing;

/* The new findings in order of importance, then those of `earlier` that still stand. They live in
 * arena and borrow from the hearing. */
bool judge_hearing(Arena *arena, const Hearing *hearing, FindingList *findings, Error *error);
