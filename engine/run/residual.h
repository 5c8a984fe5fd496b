/* residual.h: where the residual of a case is stored, and the program that it runs in. Both making
 * a residual and replaying it go by these. */
#pragma once

#include "engine/run/loaded_cases.h"

/* Its name, as a stage of the module whose case it is. */
CommitFile residual_file(Arena *arena, const CommitFile *module, Text case_name);

/* Binds a case that fits `original` again, to a program that has content in place of the module
 * of its entry. Returns that program, which lives in arena; or NULL. */
LinkedProgram *residual_bind(Arena *arena, const LinkedProgram *original, const LoadedCases *cases,
                             const CommitFile *file, Text content, BoundCase *bound, Error *error);
