/* residual.h: where the residual of a case is stored, and the program that it runs in. Making it
 * (residuals_phase.c) and replaying it both go by these. */
#pragma once

#include "engine/run/assemble.h"

/* Its name, as a stage of the module whose case it is. Failure shows in arena. */
CommitFile residual_file(Arena *arena, const CommitFile *module, Text case_name);
/* The stage that a run's was specialized from; or that stage itself, if it is no residual's. */
Text residual_original_stage(Text stage, Text case_name);

/* Binds a case that fits `original` again, to a program that has content in place of the module
 * of its entry. Returns that program, which lives in arena; or NULL. */
LinkedProgram *residual_bind(Arena *arena, const LinkedProgram *original, const LoadedCases *cases,
                             const CommitFile *file, Text content, BoundCase *bound, Error *error);
