/* process.c: a child's three streams are files in memory, so that no pipe can fill and block. Only
 * a watched child, whose output must be bounded, writes to pipes. */
#include "engine/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "engine/base/files.h"
#include "engine/base/keeper.h"
#include "engine/base/process_time.h"

enum { STREAM_COUNT = 3, STATUS_NOT_STARTED = 127 };

/* The descriptors that become the child's stdin, stdout and stderr; -1 where there is none yet. */
typedef struct {
    int descriptors[STREAM_COUNT];
} Streams;

static void streams_release(Streams *streams) {
    for (int i = 0; i < STREAM_COUNT; i++)
        host_descriptor_close(&streams->descriptors[i]);
}

/* On failure of this and the next, errno says why. */
static bool input_open(int *descriptor, Text input) {
    *descriptor = memfd_create("irlens", MFD_CLOEXEC);
    if (*descriptor < 0)
        return false;
    if (!input.length)
        return true;
    return pwrite(*descriptor, input.bytes, input.length, 0) == (ssize_t)input.length;
}

static bool streams_open(Streams *streams, Text input) {
    for (int i = STDOUT_FILENO; i < STREAM_COUNT; i++) {
        streams->descriptors[i] = memfd_create("irlens", MFD_CLOEXEC);
        if (streams->descriptors[i] < 0)
            return false;
    }
    return input_open(&streams->descriptors[STDIN_FILENO], input);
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

static void set_status(ProcessResult *result, int status) {
    result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    result->status = result->signal ? 128 + result->signal : WEXITSTATUS(status);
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
    set_status(result, status);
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

static const char *find_program(Arena *arena, const ProcessRequest *request, Error *error) {
    const char *name = request->arguments[0];
    if (request->folder && !folder_exists(request->folder)) {
        error_set(error, "cannot run %s: there is no folder %s", name, request->folder);
        return NULL;
    }
    const char *program = locate(arena, request);
    if (!program)
        error_set(error, "cannot run %s: no such program", name);
    return program;
}

bool process_run(Arena *arena, const ProcessRequest *request, ProcessResult *result, Error *error) {
    const char *name = request->arguments[0];
    const char *program = find_program(arena, request, error);
    if (!program)
        return false;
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

void process_keeper_release(ProcessKeeper *keeper) {
    if (!keeper->process)
        return;
    /* Closing would not do: a child that another thread has just forked holds the socket too. */
    shutdown(keeper->line, SHUT_RDWR);
    close(keeper->line);
    while (waitpid(keeper->process, NULL, 0) < 0 && errno == EINTR)
        continue;
    *keeper = (ProcessKeeper){0};
}

/* One stream of a watched program. */
typedef struct {
    int pipe; /* -1 after its end */
    Buffer kept;
} Intake;

static void intake_release(Intake *intake) {
    host_descriptor_close(&intake->pipe);
    buffer_release(&intake->kept);
}

static bool intake_open(Intake *intake, int *writing_end) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    intake->pipe = ends[0];
    *writing_end = ends[1];
    return true;
}

static void intake_read(Intake *intake, size_t limit) {
    enum { CHUNK_BYTES = 1 << 16 };
    Buffer *kept = &intake->kept;
    buffer_reserve(kept, CHUNK_BYTES);
    const ssize_t length = read(intake->pipe, kept->bytes + kept->length, CHUNK_BYTES);
    if (length < 0 && errno == EINTR)
        return;
    if (length <= 0) {
        close(intake->pipe);
        intake->pipe = -1;
        return;
    }
    kept->length += (size_t)length;
    if (kept->length <= limit)
        return;
    const size_t third = limit / 3;
    memmove(kept->bytes + third, kept->bytes + kept->length - third, third);
    kept->length = 2 * third;
}

static int64_t milliseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* What the program has lost to its slowdown since it started, in milliseconds. */
static int64_t time_lost(const ProcessKeeper *keeper, const ProcessWatch *watch, int64_t start) {
    if (watch->slowdown <= 1)
        return 0;
    const int64_t computed = process_tree_milliseconds(keeper->process);
    const int64_t elapsed = milliseconds_now() - start;
    return LESSER(computed, elapsed) * (watch->slowdown - 1) / watch->slowdown;
}

/* Reads both streams until the program has ended or its time is up. */
static KeeperReport follow(const ProcessKeeper *keeper, Intake *output, Intake *messages,
                           unsigned seconds, const ProcessWatch *watch, bool *timed_out) {
    /* How long the streams may stay open after the program's end, for its children to finish. */
    enum { GRACE_MILLISECONDS = 1000, LONGEST_POLL = 60000, LEAST_EXTENSION = 50 };
    KeeperReport report = {.status = SIGKILL};
    const int64_t start = milliseconds_now(), allowed = (int64_t)seconds * 1000;
    int64_t deadline = seconds ? start + allowed : INT64_MAX;
    int line = keeper->line;
    while (line >= 0 || output->pipe >= 0 || messages->pipe >= 0) {
        const int64_t left = deadline - milliseconds_now();
        struct pollfd polled[] = {{.fd = output->pipe, .events = POLLIN},
                                  {.fd = messages->pipe, .events = POLLIN},
                                  {.fd = line, .events = POLLIN}};
        poll(polled, COUNT_OF(polled), left < 0 ? 0 : (int)LESSER(left, LONGEST_POLL));
        if (polled[0].revents)
            intake_read(output, watch->output_limit);
        if (polled[0].revents && watch->on_output)
            watch->on_output(watch->context, buffer_text(&output->kept));
        if (polled[1].revents)
            intake_read(messages, watch->output_limit);
        if (polled[2].revents) {
            recv(line, &report, sizeof report, MSG_WAITALL);
            line = -1;
            deadline = milliseconds_now() + GRACE_MILLISECONDS;
        } else if (left <= 0) {
            if (line >= 0)
                deadline = start + allowed + time_lost(keeper, watch, start);
            if (deadline - milliseconds_now() < LEAST_EXTENSION)
                break;
        }
    }
    *timed_out = line >= 0;
    return report;
}

/* On failure, errno says why. */
static bool start_keeper(KeptProgram *program, Text input, Intake *output, Intake *messages,
                         ProcessKeeper *keeper) {
    SCOPED(streams_release) Streams streams = {.descriptors = {-1, -1, -1}};
    int *descriptors = streams.descriptors;
    if (!input_open(&descriptors[STDIN_FILENO], input))
        return false;
    if (!intake_open(output, &descriptors[STDOUT_FILENO]))
        return false;
    if (messages && !intake_open(messages, &descriptors[STDERR_FILENO]))
        return false;
    memcpy(program->streams, descriptors, sizeof program->streams);
    if (!messages)
        program->streams[STDERR_FILENO] = descriptors[STDOUT_FILENO];

    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    const pid_t process = fork();
    if (process == 0)
        keeper_become(program, ends[1]);
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        return false;
    }
    *keeper = (ProcessKeeper){.process = process, .line = ends[0]};
    return true;
}

bool process_watch(Arena *arena, const ProcessRequest *request, const ProcessWatch *watch,
                   ProcessResult *result, Error *error) {
    const char *name = request->arguments[0];
    KeptProgram program = {.path = find_program(arena, request, error),
                           .arguments = request->arguments,
                           .environment = build_environment(arena, request->environment),
                           .folder = request->folder};
    if (!program.path)
        return false;
    SCOPED(intake_release) Intake output = {.pipe = -1};
    SCOPED(intake_release) Intake messages = {.pipe = -1};
    SCOPED(process_keeper_release) ProcessKeeper keeper = {0};
    if (!start_keeper(&program, request->input, &output, watch->merges ? NULL : &messages, &keeper))
        return error_system(error, name, "start");

    *result = (ProcessResult){0};
    const KeeperReport report =
        follow(&keeper, &output, &messages, request->seconds, watch, &result->timed_out);
    if (report.start_error) {
        errno = report.start_error;
        return error_system(error, name, "start");
    }
    set_status(result, report.status);
    result->output = buffer_finish(&output.kept, arena);
    result->messages = buffer_finish(&messages.kept, arena);
    if (watch->keeper && report.leaves_children) {
        *watch->keeper = keeper;
        keeper = (ProcessKeeper){0};
    }
    return true;
}

const char *process_find_llvm_tool(Arena *arena, const char *name) {
    enum { NEWEST_TRIED = 40, OLDEST_TRIED = 14 };
    for (int version = NEWEST_TRIED; version >= OLDEST_TRIED; version--) {
        const char *path = process_find(arena, arena_format(arena, "%s-%d", name, version).bytes);
        if (path)
            return path;
    }
    return process_find(arena, name);
}
