/* ingesting.h: what `ingest`, `run` and `test` share. */
#pragma once

#include "cmd/command.h"
#include "engine/ingest/ingest.h"

#define OPTIONS_INGEST                                                                             \
    OPTION_DB,                                                                                     \
        {"commit", 0, "ID",                                                                        \
         "any name for this commit (default: git's HEAD, else the folder's name)"},                \
        {"base", 0, "ID",                                                                          \
         "the stored commit to compare with (default: the nearest stored ancestor, else the one "  \
         "before on this branch)"},                                                                \
        {"branch", 0, "NAME", "the commit's branch (default: git's)"},                             \
        {"base-branch", 0, "NAME",                                                                 \
         "where to find a base if no ancestor is stored (default: the target or default branch)"}, \
        {"config", 0, "NAME",                                                                      \
         "one configuration of a CI matrix; prefixes paths and scopes linking"},                   \
        {"shard", 0, "I/N", "store only the I-th of N shares of the modules, counted from 1"},     \
        {"source-root", 0, "DIR",                                                                  \
         "also read the sources and cases' files that lie below DIR; repeatable"},                 \
        OPTION_SETTINGS, OPTION_JOBS

/* Reads OPTIONS_INGEST. Prints what is wrong and returns false. */
bool arguments_ingest(const Arguments *arguments, IngestRequest *request);
/* Returns the exit status so far. */
int print_ingest_problems(const FileSet *files, const IngestResult *result);
/* Finds the files of the operands, and reads the options. Prints what is wrong and returns false.
 */
bool ingest_find_files(const Arguments *arguments, IngestRequest *request, FileSet *files);
/* Ingests those files, and prints what was wrong with them. Returns the exit status so far.
 * *store is a SCOPED variable of the caller's. It starts as NULL, and is NULL afterwards if nothing
 * was stored. */
int ingest_files(const Arguments *arguments, const IngestRequest *request, FileSet *files,
                 Store **store, IngestResult *result);
