/* contrast.h: compares all that one case does in two programs, under several address layouts. */
#pragma once

#include "engine/listing/mask.h"
#include "engine/model/contrast.h"
#include "engine/run/cases/run_case.h"

typedef struct {
    const BoundCase *cases[SIDE_COUNT]; /* both must fit */
    Masks masks;                        /* for what is printed or written */
    bool costs_differ; /* else the costs need no further layouts, and may be those of just one */
    Estimate estimates[SIDE_COUNT]; /* under layout 0 */
} ContrastRequest;

/* The contrast lives in arena, and borrows nothing. */
bool runs_contrast(Arena *arena, const ContrastRequest *request, RunContrast *contrast,
                   Error *error);
