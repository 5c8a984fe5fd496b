/* cargo_choice.h: which packages and targets of a cargo workspace a capture is asked for. */
#pragma once

#include "engine/project/capture/capture.h"
#include "engine/project/capture/crates.h"

typedef struct {
    TextVector options;  /* the user's, for both builds: all but those that choose targets */
    TextVector programs; /* those that choose the targets of the second build */
    bool has_library;
    VECTOR(const json_t *) packages;
} CargoChoice;

bool cargo_choose(const Crates *crates, const CaptureOptions *options, CargoChoice *choice,
                  Error *error);
/* Lists each chosen target that cargo did not build, as for want of a feature. */
void cargo_pass_over_missing(Crates *crates, const CargoChoice *choice);
