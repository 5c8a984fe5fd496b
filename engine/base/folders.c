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
        if (folder_exists(partial))
            continue;
        if (mkdir(partial, 0777) == 0)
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

bool folder_holds(const char *folder, const char *name) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return false;
    struct stat status;
    return lstat(path, &status) == 0;
}

const char *folder_create_temporary(Arena *arena, Error *error) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    char *path = (char *)arena_format(arena, "%s/irlens-XXXXXX", parent).bytes;
    if (!mkdtemp(path)) {
        error_system(error, parent, "create a temporary folder");
        return NULL;
    }
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

void folder_discard(const char *const *path) {
    if (*path)
        nftw(*path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void folder_close(DIR *const *folder) {
    if (*folder)
        closedir(*folder);
}

bool folder_remove(const char *path, Error *error) {
    if (nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0)
        return true;
    if (errno == ENOENT)
        return true;
    return error_system(error, path, "remove");
}

/* The folders on the way from the root to a path, innermost first. */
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
        return error_in_file(walk->error, path,
                             "symbolic links lead to this folder in more ways than the limit of %d",
                             MOST_VISITS);
    handle_map_set(walk->arena, walk->visits, key, visits);
    return true;
}

static bool is_ancestor(const Ancestor *parent, const struct stat *status) {
    for (const Ancestor *ancestor = parent; ancestor; ancestor = ancestor->parent)
        if (ancestor->device == status->st_dev && ancestor->node == status->st_ino)
            return true;
    return false;
}

typedef struct {
    struct dirent **items;
    int count;
} Entries;

static void entries_release(Entries *entries) {
    for (int i = 0; i < entries->count; i++)
        free(entries->items[i]);
    free(entries->items);
}

static bool is_skipped(Text name) {
    return text_is(name, ".") || text_is(name, "..") || text_is(name, ".git");
}

static bool list_entry(const Walk *walk, Text below, const Ancestor *parent);

/* path leads to the folder from the current one, and `below` from the root. */
static bool list_folder(const Walk *walk, Text below, const char *path, const struct stat *status,
                        const Ancestor *parent) {
    if (is_ancestor(parent, status))
        return true;
    if (!count_visit(walk, path, status))
        return false;
    SCOPED(entries_release) Entries entries = {0};
    entries.count = scandir(path, &entries.items, NULL, NULL);
    if (entries.count < 0)
        return error_system(walk->error, path, "list");
    const Ancestor self = {.device = status->st_dev, .node = status->st_ino, .parent = parent};
    for (int i = 0; i < entries.count; i++) {
        const Text name = text_of(entries.items[i]->d_name);
        if (is_skipped(name))
            continue;
        if (!list_entry(walk, path_join(walk->arena, below, name), &self))
            return false;
    }
    return true;
}

/* Recursion ends at PATH_MAX, where stat fails. */
static bool list_entry(const Walk *walk, Text below, const Ancestor *parent) {
    const char *path = path_join(walk->arena, walk->root, below).bytes;
    struct stat status;
    if (stat(path, &status) != 0) {
        if (errno != ENOENT && errno != ELOOP)
            return error_system(walk->error, path, "open");
        /* A dangling link is listed, so that whoever wants that file learns what is wrong. */
        status.st_mode = S_IFREG;
    }
    if (S_ISDIR(status.st_mode))
        return list_folder(walk, below, path, &status, parent);
    if (S_ISREG(status.st_mode))
        VECTOR_PUSH(walk->arena, walk->paths, below);
    return true;
}

static int compare_texts(const void *left, const void *right) {
    return text_compare(*(const Text *)left, *(const Text *)right);
}

bool folder_list(Arena *arena, const char *folder, TextVector *paths, Error *error) {
    struct stat status;
    if (stat(folder, &status) != 0)
        return error_system(error, folder, "open");
    const uint32_t first = paths->count;
    HandleMap visits = {0};
    const Walk walk = {
        .arena = arena, .root = text_of(folder), .paths = paths, .visits = &visits, .error = error};
    if (!list_folder(&walk, TEXT(""), folder, &status, NULL))
        return false;
    if (paths->count > first)
        array_sort(paths->items + first, paths->count - first, sizeof(Text), compare_texts);
    return true;
}
