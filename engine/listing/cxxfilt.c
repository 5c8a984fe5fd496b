/* cxxfilt.c: a tenth of a template library's names come here, so the tool is started once and
 * answers line by line. It ends when this process closes its socket. */
#include "engine/listing/cxxfilt.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/base/mutex.h"
#include "engine/base/process.h"

/* Through back-references, a short name can keep the tool busy for ever. */
enum { PATIENCE_SECONDS = 10 };

typedef struct {
    pid_t process; /* 0 while none runs */
    int line;
    bool has_answered, is_missing;
} Filter;

static bool spawn(Filter *filter, const char *path, bool whole, int line) {
    const char *arguments[] = {path, whole ? NULL : "--no-params", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, line, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, line, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const int failure =
        posix_spawn(&filter->process, path, &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return !failure;
}

static void start(Filter *filter, bool whole) {
    SCOPED(arena_release) Arena scratch = {0};
    const char *path = process_find_llvm_tool(&scratch, "llvm-cxxfilt");
    int ends[2];
    filter->is_missing = !path || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0;
    if (filter->is_missing)
        return;
    const struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    filter->line = ends[0];
    filter->is_missing = !spawn(filter, path, whole, ends[1]);
    close(ends[1]);
    if (filter->is_missing)
        close(ends[0]);
}

/* One that has never answered is too old for its options, and is not started again. */
static void stop(Filter *filter) {
    close(filter->line);
    kill(filter->process, SIGKILL);
    waitpid(filter->process, NULL, 0);
    filter->process = 0;
    filter->is_missing = !filter->has_answered;
}

static bool ask(const Filter *filter, Text symbol, size_t limit, Buffer *answer) {
    if (send(filter->line, symbol.bytes, symbol.length, MSG_NOSIGNAL) != (ssize_t)symbol.length)
        return false;
    if (send(filter->line, "\n", 1, MSG_NOSIGNAL) != 1)
        return false;
    while (!text_ends_with(buffer_text(answer), "\n")) {
        char piece[4096];
        const ssize_t length = recv(filter->line, piece, sizeof piece, 0);
        if (length <= 0 || answer->length > limit)
            return false;
        buffer_add(answer, piece, (size_t)length);
    }
    answer->length--;
    return true;
}

/* The tool would take anything else for several names. */
static bool is_one_name(Text symbol) {
    for (size_t i = 0; i < symbol.length; i++) {
        const char byte = symbol.bytes[i];
        if (!byte_is_letter(byte) && !byte_is_digit(byte) && byte != '_' && byte != '$')
            return false;
    }
    return text_starts_with(symbol, "_Z");
}

bool cxxfilt_demangle(Text symbol, bool whole, size_t limit, Buffer *out) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static Filter filters[2];
    if (!is_one_name(symbol))
        return false;
    HOLDING(&lock);
    Filter *filter = &filters[whole];
    if (!filter->process && !filter->is_missing)
        start(filter, whole);
    if (filter->is_missing)
        return false;
    SCOPED(buffer_release) Buffer answer = {0};
    if (!ask(filter, symbol, limit, &answer)) {
        stop(filter);
        return false;
    }
    filter->has_answered = true;
    if (text_equal(buffer_text(&answer), symbol))
        return false;
    buffer_add_text(out, buffer_text(&answer));
    return true;
}
