/* folders.c: the folder functions of files.h. */
#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "engine/base/files.h"
#include "engine/base/table.h"

static bool create_folders(Text path, Error *error) {
    char partial[PATH_MAX];
    if (path.length >= sizeof partial)
        return error_set(error, "the path '%.200s...' is too long", path.bytes);
    for (size_t end = 1; end <= path.length; end++) {
        if (end < path.length && path.bytes[end] != '/')
            continue;
        memcpy(partial, path.bytes, end);
        partial[end] = 0;
        if (folder_exists(partial) || mkdir(partial, 0777) == 0)
            continue;
        /* Another thread may have made it meanwhile. */
        if (errno != EEXIST || !folder_exists(partial))
            return error_system(error, partial, "create the folder");
    }
    return true;
}

bool folder_create(const char *path, Error *error) { return create_folders(text_of(path), error); }

bool folder_create_for(const char *file, Error *error) {
    return create_folders(path_folder(text_of(file)), error);
}

bool folder_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

const char *folder_create_temporary(Arena *arena, Error *error) {
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    char *path = (char *)arena_format(arena, "%s/irlens-XXXXXX", parent).bytes;
    if (!path)
        error_memory(error);
    else if (!(path = mkdtemp(path)))
        error_system(error, parent, "create a temporary folder");
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

bool folder_remove(const char *path, Error *error) {
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT ||
           error_system(error, path, "remove");
}

typedef struct Ancestor {
    dev_t device;
    ino_t node;
    const struct Ancestor *parent;
} Ancestor;

typedef struct {
    Arena *arena;
    Text root;
    TextVector *paths;
    HandleMap *visits; /* how often each folder was listed */
    Error *error;
} Walk;

/* Thirty folders, each with two links to the next, would have a billion paths. */
static bool count_visit(const Walk *walk, const char *path, const struct stat *status) {
    enum { MOST_VISITS = 1000 };
    const uint64_t key = (uint64_t)status->st_dev << 40 ^ status->st_ino;
    const uint32_t visits = handle_map_get(walk->visits, key) + 1; /* TABLE_NONE wraps to 0 */
    if (visits == MOST_VISITS)
        return error_at(walk->error, (Location){path},
                        "symbolic links lead to this folder in more ways than the limit of %d",
                        MOST_VISITS);
    return handle_map_set(walk->arena, walk->visits, key, visits) || error_memory(walk->error);
}

static bool list_entries(const Walk *walk, Text below, const char *path, const Ancestor *self);

/* Recursion ends at PATH_MAX, where stat fails. */
static bool list_path(const Walk *walk, Text below, const Ancestor *parent) {
    const char *path =
        below.length ? path_join(walk->arena, walk->root, below).bytes : walk->root.bytes;
    struct stat status;
    if (!path)
        return error_memory(walk->error);
    if (stat(path, &status) != 0) {
        /* A dangling link is listed, so that whoever wants that file learns what is wrong. */
        if (!parent || (errno != ENOENT && errno != ELOOP))
            return error_system(walk->error, path, "open");
        status.st_mode = S_IFREG;
    }
    if (S_ISREG(status.st_mode) && parent)
        return VECTOR_PUSH(walk->arena, walk->paths, below) || error_memory(walk->error);
    if (!S_ISDIR(status.st_mode) && parent)
        return true;
    for (const Ancestor *ancestor = parent; ancestor; ancestor = ancestor->parent)
        if (ancestor->device == status.st_dev && ancestor->node == status.st_ino)
            return true;
    return count_visit(walk, path, &status) &&
           list_entries(walk, below, path, &(Ancestor){status.st_dev, status.st_ino, parent});
}

static bool list_entries(const Walk *walk, Text below, const char *path, const Ancestor *self) {
    struct dirent **entries;
    const int count = scandir(path, &entries, NULL, NULL);
    if (count < 0)
        return error_system(walk->error, path, "list");
    bool succeeded = true;
    for (int i = 0; i < count; i++) {
        const Text name = text_of(entries[i]->d_name);
        if (succeeded && !text_is(name, ".") && !text_is(name, "..") && !text_is(name, ".git")) {
            const Text child = path_join(walk->arena, below, name);
            succeeded = child.bytes ? list_path(walk, child, self) : error_memory(walk->error);
        }
        free(entries[i]);
    }
    free(entries);
    return succeeded;
}

static int compare_texts(const void *left, const void *right) {
    return text_compare(*(const Text *)left, *(const Text *)right);
}

bool folder_list(Arena *arena, const char *folder, TextVector *paths, Error *error) {
    const uint32_t first = paths->count;
    if (!list_path(&(Walk){arena, text_of(folder), paths, &(HandleMap){0}, error}, TEXT(""), NULL))
        return false;
    if (paths->count > first)
        array_sort(paths->items + first, paths->count - first, sizeof(Text), compare_texts);
    return true;
}
