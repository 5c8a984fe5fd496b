/* process.c: a child's three streams are files in memory, so that no pipe can fill and block. */
#include "engine/base/process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "engine/base/files.h"

enum { STREAM_COUNT = 3, STATUS_NOT_STARTED = 127 };

static bool is_program(const char *path) { return access(path, X_OK) == 0 && file_exists(path); }

const char *process_find(Arena *arena, const char *name) {
    if (strchr(name, '/'))
        return is_program(name) ? name : NULL;
    Text folders = text_of(getenv("PATH"));
    for (Text folder; text_split(&folders, ':', &folder);) {
        const char *path =
            path_join(arena, folder.length ? folder : TEXT("."), text_of(name)).bytes;
        if (path && is_program(path))
            return path;
    }
    return NULL;
}

static Text variable_name(const char *setting) { return (Text){setting, strcspn(setting, "=")}; }

static const char **build_environment(Arena *arena, const char *const *additions) {
    size_t added = 0, inherited = 0;
    while (additions && additions[added])
        added++;
    while (environ[inherited])
        inherited++;
    const char **environment = ARENA_ARRAY(arena, const char *, added + inherited + 1);
    if (!environment)
        return NULL;
    size_t count = 0;
    for (size_t j = 0; j < added; j++)
        if (strchr(additions[j], '='))
            environment[count++] = additions[j];
    for (size_t i = 0; i < inherited; i++) {
        bool replaced = false;
        for (size_t j = 0; j < added; j++)
            replaced |= text_equal(variable_name(environ[i]), variable_name(additions[j]));
        if (!replaced)
            environment[count++] = environ[i];
    }
    return environment;
}

/* Between fork and exec of a threaded program only system calls are safe. */
static _Noreturn void become_child(const ProcessRequest *request, const char *program,
                                   const char **environment, const int streams[STREAM_COUNT]) {
    if (request->seconds) {
        /* Its own group lets a time-out end its children; Ctrl-C then no longer reaches it. */
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    }
    for (int i = 0; i < STREAM_COUNT; i++)
        dup2(streams[i], i);
    if (!request->folder || chdir(request->folder) == 0)
        execve(program, (char *const *)request->arguments, (char *const *)environment);
    _exit(STATUS_NOT_STARTED);
}

static void await_child(pid_t child, unsigned seconds, ProcessResult *result) {
    enum { PAUSES_PER_SECOND = 200 };
    int status = 0;
    for (uint64_t pauses = 0;; pauses++) {
        const pid_t ended = waitpid(child, &status, seconds && !result->timed_out ? WNOHANG : 0);
        if (ended == child || (ended < 0 && errno != EINTR))
            break;
        if (seconds && pauses >= (uint64_t)seconds * PAUSES_PER_SECOND) {
            result->timed_out = true;
            kill(-child, SIGKILL);
        }
        nanosleep(&(struct timespec){0, 1000000000 / PAUSES_PER_SECOND}, NULL);
    }
    result->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static bool collect(Arena *arena, int stream, const char *name, Text *text, Error *error) {
    struct stat status;
    if (fstat(stream, &status) != 0)
        return error_system(error, name, "read its output");
    const size_t length = (size_t)status.st_size;
    if (length > FILE_SIZE_LIMIT)
        return error_at(error, (Location){name}, "printed more than the limit of %zu MiB",
                        FILE_SIZE_LIMIT >> 20);
    char *bytes = arena_allocate(arena, length + 1);
    if (!bytes)
        return error_memory(error);
    if (pread(stream, bytes, length, 0) != status.st_size)
        return error_system(error, name, "read its output");
    bytes[length] = 0;
    *text = (Text){bytes, length};
    return true;
}

/* The child changes its folder before it starts, so a relative program is found from there. */
static const char *locate(Arena *arena, const ProcessRequest *request) {
    const char *name = request->arguments[0];
    if (!request->folder || !strchr(name, '/'))
        return process_find(arena, name);
    const char *path = path_join(arena, text_of(request->folder), text_of(name)).bytes;
    return path && is_program(path) ? name : NULL;
}

bool process_run(Arena *arena, const ProcessRequest *request, ProcessResult *result, Error *error) {
    const char *name = request->arguments[0], *program = locate(arena, request);
    const char **environment = build_environment(arena, request->environment);
    if (!environment || (!program && arena->failed))
        return error_memory(error);
    if (request->folder && !folder_exists(request->folder))
        return error_set(error, "cannot run %s: there is no folder %s", name, request->folder);
    if (!program)
        return error_set(error, "cannot run %s: no such program", name);
    *result = (ProcessResult){0};
    int streams[STREAM_COUNT];
    bool succeeded = true;
    for (int i = 0; i < STREAM_COUNT; i++)
        succeeded &= (streams[i] = memfd_create("irlens", MFD_CLOEXEC)) >= 0;
    if (succeeded && request->input.length)
        succeeded = pwrite(streams[0], request->input.bytes, request->input.length, 0) ==
                    (ssize_t)request->input.length;
    const pid_t child = succeeded ? fork() : -1;
    if (child == 0)
        become_child(request, program, environment, streams);
    if (child > 0)
        await_child(child, request->seconds, result);
    succeeded = child > 0 ? collect(arena, streams[1], name, &result->output, error) &&
                                collect(arena, streams[2], name, &result->messages, error)
                          : error_system(error, name, "start");
    for (int i = 0; i < STREAM_COUNT; i++)
        if (streams[i] >= 0)
            close(streams[i]);
    return succeeded;
}
