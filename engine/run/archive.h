/* archive.h: makes the runs of a stored commit ready to run again, from the archive alone. */
#pragma once

#include "engine/run/loaded_cases.h"

/* Start with `SCOPED(archive_release) Archive archive = {0}`. */
typedef struct {
    Arena arena;
    FileSet set;
    Linker linker;
    bool lacks_shards;
    StoredRunList runs; /* only where it lacks shards */
} Archive;

bool archive_open(Archive *archive, Store *store, CommitId commit, Error *error);
void archive_release(Archive *archive);

/* Call it for each run, on one thread, before binding runs on several. */
bool archive_prepare(Archive *archive, Text module, Text stage, Error *error);

/* The program that one thread last assembled from an archive; it serves the next run of the same
 * module too. Start with `SCOPED(archived_program_release) ArchivedProgram program = {0}`. */
typedef struct {
    Arena arena;
    const LinkModule *home;
    const Archive *old_tests; /* as in ForeignCase */
    LoadedCases cases;
    LinkedProgram linked;
} ArchivedProgram;

void archived_program_release(ArchivedProgram *program);

/* The bound case lives in arena, and lasts until program is used for another module. Fails also
 * for a plugin's run, and in a shard's store that lacks a module which the run used. A
 * test is bound as a run of its program's main. */
bool archive_bind(Arena *arena, const Archive *archive, ArchivedProgram *program,
                  const RunSummary *run, BoundCase *bound, Error *error);
/* The same for a test, also of a commit that is not archived yet. */
bool test_bind(Arena *arena, const Linker *linker, ArchivedProgram *program, const RunSummary *run,
               BoundCase *bound, Error *error);

/* A case of another commit, which is to run on this one's code. */
typedef struct {
    const LoadedCases *cases; /* the same for all that one ArchivedProgram is used for */
    const Case *subject;
    Text module, stage; /* of this commit */
    Text function; /* the symbol to enter, if the case's own name for it is outdated; else empty */
    const Archive *old_tests; /* whose test modules are to be linked instead; or NULL */
} ForeignCase;

/* As archive_bind. The case gets this commit's limits and `link` list, and loses its expectation.
 */
bool archive_bind_foreign(Arena *arena, const Archive *archive, ArchivedProgram *program,
                          const ForeignCase *foreign, BoundCase *bound, Error *error);
