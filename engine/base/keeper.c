/* keeper.c: all of this runs after the fork of a threaded program, so it takes no lock and
 * allocates nothing. */
#include "engine/base/keeper.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/base/text.h"

enum { LINE = 3, STATUS_NOT_STARTED = 127 };

/* Calls visit for each entry of a folder whose name is a number, and sums what it returns. */
static int visit_numbers(const char *path, int (*visit)(int folder, const char *name, int number)) {
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    _Alignas(struct dirent64) char entries[4096];
    int sum = 0;
    for (ssize_t length; (length = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < length;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            uint64_t number;
            if (text_to_unsigned(text_of(entry->d_name), &number))
                sum += visit(folder, entry->d_name, (int)number);
            at += entry->d_reclen;
        }
    }
    close(folder);
    return sum;
}

static int close_inherited(int folder, const char *name, int descriptor) {
    (void)name;
    if (descriptor > LINE && descriptor != folder)
        close(descriptor);
    return 0;
}

/* 1 if that process is a child of the keeper, and was killed. */
static int kill_child(int processes, const char *name, int process) {
    const int folder = openat(processes, name, O_RDONLY | O_DIRECTORY);
    const int file = openat(folder, "stat", O_RDONLY);
    char bytes[256];
    const ssize_t length = read(file, bytes, sizeof bytes);
    close(file);
    close(folder);
    if (length <= 0)
        return 0;
    /* "12 (name) S 11 ...", where 11 is the parent. */
    const Text status = {bytes, (size_t)length};
    Text rest = text_from(status, text_find_last(status, ')') + strlen(") S "));
    Text field;
    uint64_t parent;
    if (!text_split(&rest, ' ', &field) || !text_to_unsigned(field, &parent))
        return 0;
    return parent == (uint64_t)getpid() && kill(process, SIGKILL) == 0;
}

/* The children of a killed child become the keeper's own, so this goes on until none is left. */
static void kill_descendants(void) {
    for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        if (ended > 0)
            continue;
        const int killed = visit_numbers("/proc", kill_child);
        if (!killed)
            return;
        for (int i = 0; i < killed; i++)
            waitpid(-1, NULL, 0);
    }
}

static void send_report(KeeperReport report) { send(LINE, &report, sizeof report, MSG_NOSIGNAL); }

static _Noreturn void fail_to_start(void) {
    send_report((KeeperReport){.start_error = errno});
    _exit(STATUS_NOT_STARTED);
}

static _Noreturn void become_program(const KeptProgram *program) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (program->folder && chdir(program->folder) != 0)
        fail_to_start();
    /* Unlike execve, this gives a script without "#!" to the shell, as test runners do. */
    execvpe(program->path, (char *const *)program->arguments, (char *const *)program->environment);
    fail_to_start();
}

/* A second fork would copy the page tables of all that irlens holds once more. */
static pid_t start(const KeptProgram *program) {
    const pid_t child = vfork(); /* NOLINT: the keeper has one thread and no signal handler */
    if (child == 0)
        become_program(program); /* NOLINT: it changes no memory but errno */
    return child;
}

/* Leaves open only the program's streams, as 0 to 2, and the socket, as LINE. */
static void arrange_descriptors(const KeptProgram *program, int line) {
    int copies[LINE + 1];
    for (int i = 0; i <= LINE; i++)
        copies[i] = fcntl(i == LINE ? line : program->streams[i], F_DUPFD, LINE + 1);
    for (int i = 0; i <= LINE; i++)
        dup2(copies[i], i);
    fcntl(LINE, F_SETFD, FD_CLOEXEC);
    visit_numbers("/proc/self/fd", close_inherited);
}

/* Collects the children that have ended, and reports if the program is among them. */
static bool reap(pid_t program) {
    KeeperReport report = {0};
    bool has_ended = false;
    pid_t ended;
    for (int status; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (ended != program)
            continue;
        report.status = status;
        has_ended = true;
    }
    report.leaves_children = ended == 0;
    if (has_ended)
        send_report(report);
    return has_ended;
}

_Noreturn void keeper_become(const KeptProgram *program, int line) {
    /* What ends irlens, from the terminal or for its whole group, must not end the keeper. */
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    setsid();
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    arrange_descriptors(program, line);

    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    const int endings = signalfd(-1, &signals, SFD_CLOEXEC);
    if (endings < 0)
        fail_to_start();
    pid_t child = start(program);
    if (child < 0)
        fail_to_start();
    for (int i = 0; i < LINE; i++)
        close(i);

    struct pollfd polled[] = {{.fd = LINE, .events = POLLIN}, {.fd = endings, .events = POLLIN}};
    while (!polled[0].revents) {
        if (poll(polled, COUNT_OF(polled), -1) <= 0 || !polled[1].revents)
            continue;
        struct signalfd_siginfo ending;
        if (read(endings, &ending, sizeof ending) > 0 && reap(child))
            child = 0;
    }
    if (child)
        kill(-child, SIGKILL);
    kill_descendants();
    _exit(0);
}
