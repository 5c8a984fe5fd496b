/* ci.h: what a CI system says of the running job. Each text is empty where nothing is said. */
#pragma once

#include "engine/base/error.h"

typedef struct {
    Text commit;         /* the hash that the job was started for */
    Text branch;         /* the commit's; for a pull request, the one that is to be merged */
    Text target_branch;  /* what a pull request is to be merged into */
    Text fork_point;     /* the hash at which a pull request's branch left its target */
    Text default_branch; /* the repository's */
    bool forced;         /* the push rewrote the branch */
} CiJob;

CiJob ci_job(Arena *arena);
