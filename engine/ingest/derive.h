/* derive.h: from a module's bytes to all that is stored about it. Runs on any thread. */
#pragma once

#include "engine/fileset/fileset.h"
#include "engine/store/derivation.h"

/* Raise it whenever a reader or an analysis gives another result for the same file. Stored commits
 * are then derived again from their archived files before they are compared. */
#define DERIVATION_VERSION 5
/* That version, and a digest of what it derives from fixed samples of every format. A change to
 * one without the other fails tests/cli/derivation_version_test.c, which says what to write here.
 */
#define DERIVATION_FINGERPRINT "5:f9f4f91d59f8b6a0eb6ce63b4e1173db"

/* Lives in the arena given to derive_module. */
typedef struct {
    Digest key;
    Derivation *derivation; /* NULL if the store has it already */
    SourceReferenceList references;
    ProblemList problems; /* with the module's companions */
    uint32_t first_opaque_line;
    bool is_unreadable; /* and was found so just now */
} Derived;

/* content is the file's. A module that cannot be read is derived as unreadable, so this fails
 * only if the store does. */
bool derive_module(Arena *arena, Store *store, const FileSet *set, const CommitFile *file,
                   Text content, Digest digest, Derived *derived, Error *error);
/* Appends a copy that lives in arena. */
void source_reference_keep(Arena *arena, SourceReferenceList *list,
                           const SourceReference *reference);
/* Adds what derive_module made, as a stage of the commit. */
bool derive_store(Store *store, CommitId commit, const CommitFile *file, const Derived *derived,
                  Error *error);
