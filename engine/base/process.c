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

/* The descriptors that become the child's stdin, stdout and stderr; -1 where there is none yet. */
typedef struct {
    int descriptors[STREAM_COUNT];
} Streams;

static void streams_release(Streams *streams) {
    for (int i = 0; i < STREAM_COUNT; i++)
        host_descriptor_close(&streams->descriptors[i]);
}

/* On failure, errno says why. */
static bool streams_open(Streams *streams, Text input) {
    for (int i = 0; i < STREAM_COUNT; i++) {
        streams->descriptors[i] = memfd_create("irlens", MFD_CLOEXEC);
        if (streams->descriptors[i] < 0)
            return false;
    }
    if (!input.length)
        return true;
    const int descriptor = streams->descriptors[STDIN_FILENO];
    return pwrite(descriptor, input.bytes, input.length, 0) == (ssize_t)input.length;
}

static bool is_program(const char *path) { return access(path, X_OK) == 0 && file_exists(path); }

const char *process_find(Arena *arena, const char *name) {
    if (strchr(name, '/'))
        return is_program(name) ? name : NULL;
    Text folders = text_of(getenv("PATH"));
    for (Text folder; text_split(&folders, ':', &folder);) {
        if (!folder.length)
            folder = TEXT(".");
        const char *path = path_join(arena, folder, text_of(name)).bytes;
        if (is_program(path))
            return path;
    }
    return NULL;
}

static Text variable_name(const char *setting) { return (Text){setting, strcspn(setting, "=")}; }

static size_t count_strings(const char *const *strings) {
    size_t count = 0;
    while (strings && strings[count])
        count++;
    return count;
}

static bool is_changed(const char *setting, const char *const *changes, size_t change_count) {
    for (size_t i = 0; i < change_count; i++)
        if (text_equal(variable_name(setting), variable_name(changes[i])))
            return true;
    return false;
}

static const char **build_environment(Arena *arena, const char *const *changes) {
    const size_t change_count = count_strings(changes);
    const size_t inherited = count_strings((const char *const *)environ);
    const char **environment = ARENA_ARRAY(arena, const char *, change_count + inherited + 1);
    size_t count = 0;
    for (size_t i = 0; i < change_count; i++)
        if (strchr(changes[i], '='))
            environment[count++] = changes[i];
    for (size_t i = 0; i < inherited; i++)
        if (!is_changed(environ[i], changes, change_count))
            environment[count++] = environ[i];
    return environment;
}

/* Between fork and exec of a threaded program only system calls are safe. */
static _Noreturn void become_child(const ProcessRequest *request, const char *program,
                                   const char **environment, const Streams *streams) {
    if (request->seconds) {
        /* Its own group lets a time-out end its children; Ctrl-C then no longer reaches it. */
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    }
    for (int i = 0; i < STREAM_COUNT; i++)
        dup2(streams->descriptors[i], i);
    if (request->folder && chdir(request->folder) != 0)
        _exit(STATUS_NOT_STARTED);
    execve(program, (char *const *)request->arguments, (char *const *)environment);
    _exit(STATUS_NOT_STARTED);
}

static void await_child(pid_t child, unsigned seconds, ProcessResult *result) {
    enum { PAUSES_PER_SECOND = 200 };
    int status = 0;
    for (uint64_t pauses = 0;; pauses++) {
        /* While a time limit is running, it polls instead of waiting. */
        const bool polls = seconds && !result->timed_out;
        const pid_t ended = waitpid(child, &status, polls ? WNOHANG : 0);
        if (ended == child)
            break;
        if (ended < 0 && errno != EINTR)
            break;
        if (seconds && pauses >= (uint64_t)seconds * PAUSES_PER_SECOND) {
            result->timed_out = true;
            kill(-child, SIGKILL);
        }
        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / PAUSES_PER_SECOND}, NULL);
    }
    result->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static bool collect(Arena *arena, int stream, const char *name, Text *text, Error *error) {
    struct stat status;
    if (fstat(stream, &status) != 0)
        return error_system(error, name, "read its output");
    const size_t length = (size_t)status.st_size;
    if (length > FILE_SIZE_LIMIT)
        return error_in_file(error, name, "printed more than the limit of %zu MiB",
                             FILE_SIZE_LIMIT >> 20);
    char *bytes = arena_allocate(arena, length + 1);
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
    return is_program(path) ? name : NULL;
}

bool process_run(Arena *arena, const ProcessRequest *request, ProcessResult *result, Error *error) {
    const char *name = request->arguments[0];
    if (request->folder && !folder_exists(request->folder))
        return error_set(error, "cannot run %s: there is no folder %s", name, request->folder);
    const char *program = locate(arena, request);
    if (!program)
        return error_set(error, "cannot run %s: no such program", name);
    const char **environment = build_environment(arena, request->environment);
    *result = (ProcessResult){0};
    SCOPED(streams_release) Streams streams = {.descriptors = {-1, -1, -1}};
    if (!streams_open(&streams, request->input))
        return error_system(error, name, "start");

    /* Nothing allocates from the fork until the child has ended, so no unwinding leaves it behind.
     */
    const pid_t child = fork();
    if (child < 0)
        return error_system(error, name, "start");
    if (child == 0)
        become_child(request, program, environment, &streams);
    await_child(child, request->seconds, result);

    if (!collect(arena, streams.descriptors[STDOUT_FILENO], name, &result->output, error))
        return false;
    return collect(arena, streams.descriptors[STDERR_FILENO], name, &result->messages, error);
}
