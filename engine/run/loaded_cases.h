/* loaded_cases.h: an inputs file, ready to run: with the files that its cases name, and the limits
 * of the settings. It lives in the arena that it was loaded into. */
#pragma once

#include "engine/run/assemble.h"

/* A file that a case names. */
typedef struct {
    CommitFile file;
    Text content;
} CaseAttachment;

typedef struct {
    CaseFile file;
    Text **contents; /* for each case, those of its files */
    VECTOR(CaseAttachment) attachments;
    VmLimits limits;
    HandleMap by_name; /* from a hash of its name to a case */
} LoadedCases;

VmLimits cases_limits(const Settings *settings);

/* A file that a case names and that cannot be read becomes that case's mistake. */
bool cases_load(Arena *arena, const FileSet *set, const CommitFile *file, LoadedCases *loaded,
                Error *error);

/* Appends the path on disk of each file that a case of the set names. */
void cases_list_named_files(Arena *arena, const FileSet *set, TextVector *paths);

/* As cases_find, in constant time. */
const Case *cases_find_loaded(const LoadedCases *loaded, Text name, Error *error);
/* subject is one of the loaded cases. */
BoundCase cases_bind(Arena *arena, const LoadedCases *loaded, const Case *subject,
                     CaseProgram *program);

/* A run's key has two halves: one of the modules, the case and the limits, and one of irlens. */
Digest run_key(const LinkedProgram *linked, const BoundCase *bound);
bool run_keys_share_sources(Digest key, Digest other);
