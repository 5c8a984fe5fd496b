/* counts.h: what a counted program left in its folder, as the profile and costs of a run. */
#pragma once

#include "engine/model/run.h"

typedef struct CountPlans CountPlans;

/* The plans of all counted modules of one build. They live in arena. */
CountPlans *count_plans_create(Arena *arena);
/* module and stage are what profiles are to call it. path is a file with its packed plan. */
bool count_plans_add(CountPlans *plans, Text module, Text stage, const char *path, Error *error);

/* Sums all threads and processes, takes away what `startup` counted unless that is NULL, and leaves
 * out the work of test frameworks. Thread-safe; the profile lives in arena and borrows from plans.
 */
bool counts_load(Arena *arena, const CountPlans *plans, const char *folder, const char *startup,
                 RunProfile *profile, RunCosts *costs, Error *error);
