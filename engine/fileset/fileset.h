/* fileset.h: the files of one commit, whether they lie in folders or in the archive. A set lives in
 * the arena that it was made in. Several threads may read from it at once. */
#pragma once

#include "engine/compare/settings.h"
#include "engine/fileset/bounds.h"
#include "engine/model/manifest.h"
#include "engine/model/stage.h"
#include "engine/store/store.h"

typedef struct {
    Text path; /* as it is archived: below its PATH, after the configuration's name */
    FileRole role;
    /* The module starts with the configuration's name too. A companion of a module (its inputs,
     * remarks, figures or records) has that module, and of the stage only the label. */
    Text module;
    Stage stage;
    Text config; /* linking stays within one configuration */
    uint32_t root;
    bool outside;       /* it is not below its PATH */
    const char *origin; /* where it is on disk; NULL if it is in the archive */
    bool temporary;     /* a plugin wrote it, and its origin ends with the ingest */
    bool may_be_pipe;   /* the user named it */
    bool stray_link;    /* a link to another kind of file, which is not read */
    BlobId blob;
    bool hashed; /* `content` is set, as it is for the whole share once that is archived */
    Digest content;
    bool in_share;                /* this shard stores it, or runs its cases */
    const ManifestFile *captured; /* or NULL */
    uint32_t first_opaque_line;   /* 0 if it has none, or was derived on an earlier night */
} CommitFile;

/* One PATH of the command line, or one configuration of an archived commit. */
typedef struct {
    Text config;
    Text folder;              /* on disk; empty in the archive */
    const Manifest *manifest; /* or NULL */
    bool whole;               /* the PATH was the folder, not one file in it */
    bool capture_failed;      /* the last one into it did, so its files are from an earlier one */
} FileRoot;

typedef struct {
    VECTOR(CommitFile) files; /* sorted by path */
    VECTOR(FileRoot) roots;
    ProblemList problems;   /* a damaged manifest, units that did not compile */
    ProblemList warnings;   /* ambiguous names, files that need converting */
    TextVector passed_over; /* the paths of compiled files that irlens does not read */
    Settings settings;
    ReadBounds bounds; /* empty in the archive */
    Store *store;      /* NULL if the files are on disk */
} FileSet;

typedef struct {
    const char *const *paths; /* files and folders */
    uint32_t path_count;
    const char *const *source_roots;
    uint32_t source_root_count;
    const char *settings; /* NULL: irlens.yaml in the first path or the current folder, if any */
    const char *config;   /* or NULL */
    uint32_t shard, shard_count; /* shard counts from 1; both 0 for all files */
} FileSetRequest;

/* Fails if a path is missing or they hold no compiler output, saying what was looked for. */
bool fileset_from_paths(Arena *arena, const FileSetRequest *request, FileSet *set, Error *error);
bool fileset_from_archive(Arena *arena, Store *store, CommitId commit, FileSet *set, Error *error);

/* The file's bytes as they were given, with a zero after them. Only the values of definitions are
 * left out, from a manifest and from a command line that a compiler recorded. */
bool fileset_read(Arena *arena, const FileSet *set, const CommitFile *file, Text *content,
                  Error *error);
/* What messages call it: a path that the user can open, where there is one. */
const char *fileset_display_name(const CommitFile *file);
/* Appends the path on disk of each file that has one. */
void fileset_list_origins(Arena *arena, const FileSet *set, TextVector *origins);
const CommitFile *fileset_find(const FileSet *set, Text path); /* or NULL */
/* The file of that role which belongs to a module's stage: the one with its label, else the one
 * with none. NULL if there is neither. */
const CommitFile *fileset_companion(const FileSet *set, const CommitFile *module, FileRole role);

/* One of a file's names, less its configuration. */
Text fileset_below_root(const CommitFile *file, Text path);
/* Turns an error about file into a problem, so that work goes on. */
void problem_add(Arena *arena, ProblemList *problems, const CommitFile *file, const Error *error);

/* A file that a case names, relative to the inputs file `from`. Fills *file, ready for fileset_read
 * and for archiving as ROLE_CASE_FILE. Fails if it lies outside the set's bounds, or if the archive
 * lacks it. */
bool fileset_case_file(Arena *arena, const FileSet *set, const CommitFile *from, Text name,
                       CommitFile *file, Error *error);
/* If that name is a folder's, appends the sorted paths of the files below it. */
void fileset_list_case_folder(Arena *arena, const FileSet *set, const CommitFile *from, Text name,
                              TextVector *paths);
