/* assemble.h: the program that a module's cases run in. It holds the module, what its inputs file
 * and the manifest say it is linked with, and whichever modules of its stage define what those
 * need. */
#pragma once

#include "engine/fileset/fileset.h"
#include "engine/run/cases/run_case.h"

typedef struct {
    uint32_t file; /* into the set's files */
    uint32_t next; /* another definition of the symbol, or TABLE_NONE */
} SymbolDefinition;

/* Which modules define which external symbols. Start with the first four members. */
typedef struct {
    Arena *arena;
    const FileSet *inputs;
    Store *store;
    CommitId commit;
    Interner symbols;
    HandleVector first_definitions; /* by symbol */
    VECTOR(SymbolDefinition) definitions;
    bool *indexed; /* by file */
} Linker;

bool link_is_llvm(const CommitFile *file);
/* The first file of LLVM IR that is that stage of that module, or NULL. */
const CommitFile *link_find_module(const FileSet *inputs, Text module, Text stage);

/* Learns what the modules in the stage and configuration of `module` define: from the store's
 * summaries, so that only the modules that a program needs are ever parsed. */
bool linker_prepare(Linker *linker, const CommitFile *module, Error *error);

typedef struct {
    CaseProgram program;
    Digest digest;   /* of its modules */
    bool unreadable; /* it failed because the module itself cannot be read */
} LinkedProgram;

/* After linker_prepare, on any thread. An unreadable module that is only needed is left out. */
bool linker_link(Arena *arena, const Linker *linker, const CommitFile *module,
                 const CaseFile *cases, LinkedProgram *linked, Error *error);

/* An inputs file with the files that its cases name. A file that cannot be read is its case's
 * mistake. */
typedef struct {
    CommitFile file;
    bool outside;
    Text content;
} CaseAttachment;

typedef struct {
    CaseFile file;
    Text **contents; /* for each case, those of its files */
    VECTOR(CaseAttachment) attachments;
    VmLimits limits;
} LoadedCases;

bool link_load_cases(Arena *arena, const FileSet *inputs, const CommitFile *file,
                     LoadedCases *loaded, Error *error);

/* A run's key has two halves: one of the modules, the case and the limits, and one of irlens. */
bool link_run_key(const LinkedProgram *linked, const BoundCase *bound, Digest *key);
bool link_same_sources(Digest key, Digest other);
