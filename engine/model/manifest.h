/* manifest.h: what `irlens capture` knows about the files of a folder that it wrote. A manifest
 * lives in the arena that it was read into, and all its texts end with a zero byte. */
#pragma once

#include "engine/base/error.h"
#include "engine/base/table.h"
#include "engine/model/definitions.h"

#define MANIFEST_NAME "irlens-manifest.json"
/* An empty file beside it, from the start of a capture until that has replaced the earlier one. */
#define UNFINISHED_CAPTURE_NAME "irlens-capture-unfinished"

/* A source or header of the project, as it was when it was compiled. */
typedef struct {
    Text name;   /* as debug info names it; absolute if it lies below no root */
    Text digest; /* see source_digest */
} ManifestSource;

typedef struct ManifestFile {
    Text path;          /* below the manifest's folder */
    Text module, stage; /* they override what path says; stage is empty for remarks and figures */
    Text compiler, flags, cpu; /* empty where unknown; flags hold no value of a definition */
    Text note;                 /* for the report, such as "the IR is clang's"; may be empty */
    /* Digests of all its definitions; and of those that its sources name, with the headers that
     * flags include. Each is empty where unknown. */
    Text definitions, used_definitions;
    VECTOR(const ManifestSource *) sources; /* its own first; none where unknown */
    bool is_test_source;     /* its own source holds tests, whatever that is called */
    bool is_in_test_program; /* as one of that executable's own modules */
} ManifestFile;

/* Debug info names a source as prefix + its path below folder. */
typedef struct {
    Text prefix; /* empty, or ends with a slash */
    Text folder; /* absolute, on the machine that captured */
} ManifestRoot;

/* How a module comes into an executable. */
typedef enum { LINKED_WHOLE, LINKED_IF_NEEDED /* from an archive */, LINKED_SHARED } ModuleLinking;

typedef struct {
    Text name;
    HandleVector
        linkings;       /* by module, a ModuleLinking; it may end early, for those linked whole */
    TextVector modules; /* its own first, then those of its libraries */
    uint32_t own_count;
    bool is_test; /* the project's test runner starts it */
} ManifestExecutable;

/* A unit that did not compile. */
typedef struct {
    Text module, message;
} ManifestFailure;

typedef struct {
    VECTOR(ManifestRoot) roots; /* the first is the project's source root */
    VECTOR(ManifestFile) files; /* sorted by path */
    VECTOR(ManifestExecutable) executables;
    VECTOR(ManifestFailure) failures;
    TextVector passed_over; /* sources that the build compiles and capture does not */
    DefinitionList exposed; /* those whose values the document held, as one of release 1.0 does */
    /* For manifest_executable; made when a manifest is read. */
    Interner linked_modules;
    HandleVector executable_of;
} Manifest;

/* From a file's bytes, which a zero must follow. path is for messages. */
bool manifest_parse(Arena *arena, const char *path, Text content, Manifest *manifest, Error *error);
bool manifest_read(Arena *arena, const char *path, Manifest *manifest, Error *error);
/* Sorts the files and executables first. */
void manifest_write(Manifest *manifest, Buffer *out);

/* A manifest's bytes, written anew if they hold the value of a definition. */
Text manifest_hide_values(Arena *arena, Text content);

const ManifestFile *manifest_file(const Manifest *manifest, Text path); /* or NULL */
/* The executable whose modules the cases of module link with: the one that it was compiled for,
 * else the first that links it. NULL if none does. */
const ManifestExecutable *manifest_executable(const Manifest *manifest, Text module);
static inline ModuleLinking manifest_linking(const ManifestExecutable *executable, uint32_t index) {
    return index < executable->linkings.count ? executable->linkings.items[index] : LINKED_WHOLE;
}
/* The file on this machine that debug info means by name. bytes is NULL if there is none. */
Text manifest_source(Arena *arena, const Manifest *manifest, Text name);

/* The nearest folder above an absolute path that holds a manifest, as a part of path; or empty. */
Text manifest_folder_above(Arena *arena, Text path);
