/* testing_options.h: what `test` and `bisect` share. */
#pragma once

#include "cmd/command.h"
#include "engine/ingest/testing/testing.h"

// clang-format off
#define OPTIONS_BUILD                                                                              \
    {"build", 0, "CMD", "the shell command that builds the project, if it is none of CMake, Meson and cargo"}, \
    {"test", 0, "CMD", "the shell command that runs its tests"},                                   \
    {"clang", 0, "PROGRAM", "the clang that compiles it (default: the newest in PATH)"}
// clang-format on

/* Reads those, the options of `ingest`, and what follows "--". Prints what is wrong and returns
 * false. */
bool arguments_testing(const Arguments *arguments, const char *project, TestingRequest *request);
