/* files.c: reading and writing whole files, and walking folders. */
#include "engine/base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/base/table.h"

bool file_blame_size(const char *path, size_t size, Error *error) {
    enum { LARGE_FILE = 16 << 20 };
    return error->out_of_memory && size >= LARGE_FILE &&
           error_at(error, (Location){path}, "its %zu MiB are too much for the limit on memory",
                    size >> 20);
}

char *file_allocate(Arena *arena, const char *path, char *bytes, size_t old_size, size_t new_size,
                    Error *error) {
    const bool failed_before = arena->failed;
    if ((bytes = arena_grow(arena, bytes, old_size, new_size)))
        return bytes;
    error_memory(error);
    file_blame_size(path, new_size, error);
    arena->failed = failed_before || error->out_of_memory;
    return NULL;
}

static bool read_all(Arena *arena, int descriptor, const char *path, size_t limit, Text *content,
                     Error *error) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return error_system(error, path, "read");
    /* One byte more than the size, so that the read which finds the end has room. */
    size_t capacity = 0, length = 0, wanted = (size_t)status.st_size + 1;
    char *bytes = NULL;
    for (;;) {
        if ((size_t)status.st_size > limit || length > limit)
            return error_at(error, (Location){path}, "larger than the limit of %zu MiB",
                            limit >> 20);
        if (length == capacity) {
            if (!(bytes = file_allocate(arena, path, bytes, capacity, wanted, error)))
                return false;
            capacity = wanted;
            wanted = capacity < limit / 2 ? capacity * 2 + 4096 : limit + 1;
        }
        const ssize_t count = read(descriptor, bytes + length, capacity - length);
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR)
            return error_system(error, path, "read");
        length += count < 0 ? 0 : (size_t)count;
    }
    bytes[length] = 0;
    *content = (Text){bytes, length};
    return true;
}

static bool read_path(Arena *arena, const char *path, size_t limit, Text *content, Error *error) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return error_system(error, path, "open");
    const bool succeeded = read_all(arena, descriptor, path, limit, content, error);
    close(descriptor);
    return succeeded;
}

bool file_read(Arena *arena, const char *path, Text *content, Error *error) {
    return read_path(arena, path, FILE_SIZE_LIMIT, content, error);
}

bool file_read_regular(Arena *arena, const char *path, size_t limit, Text *content, Error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && strcmp(path, "/dev/null") != 0)
        return error_at(error, (Location){path}, "this is a %s, not a file",
                        S_ISDIR(status.st_mode) ? "folder" : "pipe or a device");
    return read_path(arena, path, limit, content, error);
}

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

bool file_write(const char *path, Text content, Error *error) {
    const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
    int descriptor = open(path, flags, 0666);
    if (descriptor < 0 && errno == ENOENT) {
        if (!create_folders(path_folder(text_of(path)), error))
            return false;
        descriptor = open(path, flags, 0666);
    }
    if (descriptor < 0)
        return error_system(error, path, "write");
    while (content.length) {
        const ssize_t count = write(descriptor, content.bytes, content.length);
        if (count < 0 && errno != EINTR) {
            error_system(error, path, "write");
            close(descriptor);
            return false;
        }
        content = text_from(content, count < 0 ? 0 : (size_t)count);
    }
    return close(descriptor) == 0 || error_system(error, path, "write");
}

bool file_replace(const char *path, Text content, Error *error) {
    char target[PATH_MAX], draft[PATH_MAX + 32];
    struct stat status;
    if (!file_is_regular(path))
        return file_write(path, content, error);
    if (!realpath(path, target) || stat(target, &status) != 0 || access(target, W_OK) != 0)
        return error_system(error, path, "write");
    snprintf(draft, sizeof draft, "%s.new-%d", target, (int)getpid());
    if (file_write(draft, content, error) &&
        ((chmod(draft, status.st_mode & 0777) == 0 && rename(draft, target) == 0) ||
         error_system(error, path, "replace")))
        return true;
    unlink(draft);
    return false;
}

bool file_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? !S_ISDIR(status.st_mode) : lstat(path, &status) == 0;
}

bool file_is_regular(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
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
