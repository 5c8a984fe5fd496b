/* linker.h: which modules of a FileSet there are to link, and what each defines. assemble.h makes
 * programs of them.
 *
 * Modules link only within a *pool*: those of one configuration and one stage. A pool is indexed
 * when a program first needs it, from the store's summaries, so that only the modules which a
 * program takes are ever parsed. A module that programs take as a library is parsed once, and
 * shared between them and between threads. */
#pragma once

#include <pthread.h>

#include "engine/fileset/fileset.h"
#include "engine/llvm/module.h"
#include "engine/store/read.h"

typedef struct LinkPool LinkPool;

typedef struct LinkModule {
    const CommitFile *file;
    LinkPool *pool;
    bool runs_in_vm;          /* by its content, where the store knows that; else by its name */
    struct LinkModule *next;  /* another file of the same module, at any stage */
    const StoredFile *stored; /* NULL for another shard's, and where there is no store */
    /* For linker_parse. */
    pthread_mutex_t lock;
    Arena arena;
    const LlvmModule *parsed;
    Digest digest;
} LinkModule;

typedef struct SymbolDefinition {
    LinkModule *module;
    const struct SymbolDefinition *next; /* of the same symbol */
} SymbolDefinition;

struct LinkPool {
    VECTOR(LinkModule *) modules;
    bool indexed;
    bool has_constructors; /* or destructors, in any of its modules */
    Interner symbols;
    VECTOR(const SymbolDefinition *) definitions; /* by symbol */
};

/* Start with `SCOPED(linker_release) Linker linker = {0}`. */
typedef struct {
    Arena arena;
    const FileSet *set;
    Store *store;
    LinkModule *modules;        /* by file of the set; those that are no module have no `file` */
    Interner names;             /* of modules, and the paths of their files */
    VECTOR(LinkModule *) named; /* by name: the module's first file */
} Linker;

/* commit holds the set's derived modules. store is NULL for a set that is only on disk. */
bool linker_open(Linker *linker, const FileSet *set, Store *store, CommitId commit, Error *error);
void linker_release(Linker *linker);

/* The first file of the module that has this name, or has a file with this path; or NULL. */
LinkModule *linker_named(const Linker *linker, Text name);
/* The first file that the VM can run of that stage of that module, or NULL. */
LinkModule *linker_find(const Linker *linker, Text module, Text stage);

/* Indexes the module's pool. Call it on one thread, before programs are assembled on several. */
bool linker_prepare(Linker *linker, const LinkModule *module, Error *error);
/* Of a prepared pool, the latest first; NULL if no module defines the symbol for others. */
const SymbolDefinition *pool_definitions(const LinkPool *pool, Text symbol);

/* On any thread. With an arena, a module that is not parsed yet is parsed there, for the caller
 * alone. With NULL it stays parsed for as long as the linker lives. */
const LlvmModule *linker_parse(const Linker *linker, LinkModule *module, Arena *arena,
                               Digest *digest, Error *error);

static inline bool global_is_defined_for_others(const LlvmGlobal *global) {
    return global->defined && !llvm_is_local(global) &&
           global->linkage != LLVM_LINKAGE_AVAILABLE_EXTERNALLY;
}
