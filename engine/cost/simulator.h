/* simulator.h: the state of the processor that one thread of a program runs on. */
#pragma once

#include "engine/cost/predictor.h"

/* Counted code finds some members by their offsets, which must be the same on every target. */
typedef struct {
    Predictor predictor;
    Caches caches;
} Simulator;
