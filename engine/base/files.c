/* files.c: reading and writing whole files. */
#include "engine/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_work_on(const char *path, size_t size, Work *work, void *context, Error *error) {
    enum { LARGE_FILE = 16 << 20 };
    if (size < LARGE_FILE) {
        WORKING_ON_FILE(text_of(path));
        return work(context, error);
    }
    const WorkOutcome outcome = recovery_run(work, context, error);
    if (outcome == WORK_OUT_OF_MEMORY)
        return error_in_file(error, path, "its %zu MiB are too much for the limit on memory",
                             size >> 20);
    return outcome == WORK_DONE;
}

typedef struct {
    Arena *arena;
    char *bytes;
    size_t old_size, new_size;
} Growth;

static bool grow(void *context, Error *error) {
    (void)error;
    Growth *growth = context;
    growth->bytes = arena_grow(growth->arena, growth->bytes, growth->old_size, growth->new_size);
    return true;
}

char *file_allocate(Arena *arena, const char *path, char *bytes, size_t old_size, size_t new_size,
                    Error *error) {
    Growth growth = {.arena = arena, .bytes = bytes, .old_size = old_size, .new_size = new_size};
    if (!file_work_on(path, new_size, grow, &growth, error))
        return NULL;
    return growth.bytes;
}

void host_descriptor_close(const int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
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
            return error_in_file(error, path, "larger than the limit of %zu MiB", limit >> 20);
        if (length == capacity) {
            bytes = file_allocate(arena, path, bytes, capacity, wanted, error);
            if (!bytes)
                return false;
            capacity = wanted;
            /* A pipe has no size, so the room doubles. One byte past the limit shows an excess. */
            wanted = capacity < limit / 2 ? capacity * 2 + 4096 : limit + 1;
        }
        const ssize_t count = read(descriptor, bytes + length, capacity - length);
        if (count == 0)
            break;
        if (count > 0)
            length += (size_t)count;
        else if (errno != EINTR)
            return error_system(error, path, "read");
    }
    bytes[length] = 0;
    *content = (Text){bytes, length};
    return true;
}

static bool read_path(Arena *arena, const char *path, size_t limit, Text *content, Error *error) {
    SCOPED(host_descriptor_close) const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return error_system(error, path, "open");
    return read_all(arena, descriptor, path, limit, content, error);
}

bool file_read(Arena *arena, const char *path, Text *content, Error *error) {
    return read_path(arena, path, FILE_SIZE_LIMIT, content, error);
}

bool file_read_regular(Arena *arena, const char *path, size_t limit, Text *content, Error *error) {
    struct stat status;
    /* If there is no such file, opening it gives the message. */
    const bool is_special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    if (is_special && strcmp(path, "/dev/null") != 0)
        return error_in_file(error, path, "this is a %s, not a file",
                             S_ISDIR(status.st_mode) ? "folder" : "pipe or a device");
    return read_path(arena, path, limit, content, error);
}

/* On failure, errno says why. */
static bool write_all(int descriptor, Text content) {
    while (content.length) {
        const ssize_t count = write(descriptor, content.bytes, content.length);
        if (count >= 0)
            content = text_from(content, (size_t)count);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool file_write(const char *path, Text content, Error *error) {
    const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
    int descriptor = open(path, flags, 0666);
    if (descriptor < 0 && errno == ENOENT) {
        if (!folder_create_for(path, error))
            return false;
        descriptor = open(path, flags, 0666);
    }
    if (descriptor < 0)
        return error_system(error, path, "write");
    /* The descriptor is not SCOPED, since closing it can report a failed write too. */
    if (!write_all(descriptor, content)) {
        const int cause = errno;
        close(descriptor);
        errno = cause;
        return error_system(error, path, "write");
    }
    if (close(descriptor) != 0)
        return error_system(error, path, "write");
    return true;
}

/* Follows links to the file that is to be replaced. On failure, errno says why. */
static bool find_writable(const char *path, char target[PATH_MAX], struct stat *status) {
    if (!realpath(path, target))
        return false;
    if (stat(target, status) != 0)
        return false;
    return access(target, W_OK) == 0;
}

static bool rename_with_mode(const char *from, const char *to, mode_t mode) {
    if (chmod(from, mode) != 0)
        return false;
    return rename(from, to) == 0;
}

bool file_replace(const char *path, Text content, Error *error) {
    if (!file_is_regular(path))
        return file_write(path, content, error);
    char target[PATH_MAX];
    struct stat status;
    if (!find_writable(path, target, &status))
        return error_system(error, path, "write");
    /* The draft lies beside the file, so that renaming it is atomic. */
    char draft[PATH_MAX + 32];
    snprintf(draft, sizeof draft, "%s.new-%d", target, (int)getpid());
    if (!file_write(draft, content, error)) {
        unlink(draft);
        return false;
    }
    if (!rename_with_mode(draft, target, status.st_mode & 0777)) {
        error_system(error, path, "replace");
        unlink(draft);
        return false;
    }
    return true;
}

bool file_exists(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0)
        return !S_ISDIR(status.st_mode);
    return lstat(path, &status) == 0; /* a broken link */
}

bool file_is_regular(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}
