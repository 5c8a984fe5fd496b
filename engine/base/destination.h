/* destination.h: how commands write where the user's own files may lie. One rule holds for all:
 *
 *   - A file that already has the wanted content is left alone.
 *   - An input of the command is never replaced or removed, whatever link leads to it.
 *   - Any other file is replaced only if it is empty, if irlens wrote it, or with --force.
 *   - Nothing is written or removed through a link that leads out of an output folder.
 *
 * Each command has its own way to know its earlier output, such as a list or a manifest. */
#pragma once

#include <pthread.h>

#include "engine/base/recovery.h"
#include "engine/base/table.h"

/* What a command may replace. It borrows the paths, each of which ends with a zero byte. */
typedef struct {
    bool force;
    TextVector inputs;
} Overwriting;

/* ---- One file, which the user named. It may be a link, a pipe or a device. */

/* Whether irlens wrote a file with this content. */
typedef bool OutputRecognizer(Text content);

/* Fails if the rule would not let new content be written to path. */
bool destination_check_file(const Overwriting *overwriting, const char *path,
                            OutputRecognizer *is_own, Error *error);
/* Checks and writes. A failure leaves the file as it was. */
bool destination_write_file(const Overwriting *overwriting, const char *path,
                            OutputRecognizer *is_own, Text content, Error *error);

/* ---- A folder. Its files are first drafted in a hidden folder inside it. They take their places
 * only when all have been checked, so a refusal changes nothing. Paths are relative to the folder.
 *
 * Start with `SCOPED(destination_release) Destination destination = {0}`. Its members are
 * destination.c's alone. */
typedef struct {
    Arena arena;
    bool force;
    Text folder, resolved_folder;
    const char *drafts;             /* NULL until the folder is opened */
    Interner inputs;                /* by device and inode */
    Interner own;                   /* the paths of earlier output */
    bool (*is_own_name)(Text path); /* or NULL */
    Interner added;                 /* a path's number names its draft */
    Interner inner_folders;         /* those that are known not to lead outside */
    pthread_mutex_t lock;           /* guards arena and added */
} Destination;

/* Writes nothing. */
void destination_start(Destination *destination, const Overwriting *overwriting,
                       const char *folder);
/* Says that irlens wrote the file at path. */
void destination_claim(Destination *destination, Text path);
/* The same for every path that is_own_name accepts. Such files are replaced, but never removed. */
void destination_claim_by_name(Destination *destination, bool (*is_own_name)(Text path));
/* Fails if the rule would not let new content be written to path. For refusing before long work. */
bool destination_check(Destination *destination, Text path, Error *error);

/* Creates the folder. Call it before adding. */
bool destination_open(Destination *destination, Error *error);
/* Both are thread-safe. If the path has been added already, destination_add does nothing. */
bool destination_add(Destination *destination, Text path, Text content, Error *error);
bool destination_has(Destination *destination, Text path);
/* The paths that were added, in order of arrival. */
static inline const TextVector *destination_paths(const Destination *destination) {
    return &destination->added.texts;
}

/* Checks every draft, and then moves each to its place.
 *
 * `list` is the added file from which the command will know this output next time, or NULL. With
 * a list, the claimed files that were not added again are removed. The list is placed after that
 * and before the other files, so even an interrupted command leaves nothing that it does not name.
 */
bool destination_finish(Destination *destination, const char *list, Error *error);
void destination_release(Destination *destination);
