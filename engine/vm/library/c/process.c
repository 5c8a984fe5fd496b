/* process.c: how a program ends, and what it may ask of a system that is not there. Nothing here
 * or elsewhere has a row for system, fork, exec or socket, so those are `unsupported`. */
#include <errno.h>
#include <unistd.h>

#include "engine/vm/library/library.h"

enum { PROCESS_ID = 1000, EXIT_HANDLER_LIMIT = 1 << 20 };
enum { HANDLER_DEFAULT = 0, HANDLER_IGNORE = 1 }; /* any other handler is a function */
enum { SIGACTION_SIZE = 152, SIGSET_SIZE = 128, SIGINFO_SIZE = 128 };

enum { EXIT_AT_ONCE, EXIT_AFTER_HANDLERS };

static uint64_t c_exit(Call *call) {
    host_exit(call->vm, (int32_t)call->words[0], call->row->variant == EXIT_AFTER_HANDLERS);
    return 0;
}

static uint64_t c_atexit(Call *call) {
    if (call->library->exit_handlers.count == EXIT_HANDLER_LIMIT)
        return GUEST_FAILURE;
    const ExitHandler handler = {.function = call->words[0], .argument = call->words[1]};
    HOST_PUSH(call->vm, &call->library->exit_handlers, handler);
    return 0;
}

static uint64_t c_abort(Call *call) {
    if (!rust_trap_if_panicking(call->vm))
        vm_stop(call->vm, OUTCOME_TRAPPED, "%s was called", call->symbol);
    return 0;
}

static uint64_t c_assert_fail(Call *call) {
    return vm_stop(call->vm, OUTCOME_TRAPPED, "assertion failed: %s",
                   guest_string(call->vm, call->words[0]).bytes);
}

static uint64_t c_errno_location(Call *call) { return host_symbol_address(call->vm, "libc errno"); }

/* The index of name in the environment, which starts empty; or the count of variables. */
static uint32_t find_variable(Call *call, Text name) {
    uint32_t i = 0;
    for (; i < call->library->environment.count; i++) {
        const Text entry = guest_string(call->vm, call->library->environment.items[i]);
        if (text_equal(text_slice(entry, 0, text_find(entry, "=")), name))
            break;
    }
    return i;
}

static uint64_t c_getenv(Call *call) {
    const Text name = guest_string(call->vm, call->words[0]);
    const uint32_t index = find_variable(call, name);
    if (index == call->library->environment.count)
        return 0;
    return call->library->environment.items[index] + name.length + strlen("=");
}

static uint64_t c_unsetenv(Call *call) {
    Library *library = call->library;
    const uint32_t index = find_variable(call, guest_string(call->vm, call->words[0]));
    if (index < library->environment.count)
        library->environment.items[index] =
            library->environment.items[--library->environment.count];
    return 0;
}

static uint64_t c_setenv(Call *call) {
    Vm *vm = call->vm;
    const bool overwrites = (uint32_t)call->words[2] != 0;
    if (!overwrites && c_getenv(call))
        return 0;
    c_unsetenv(call);
    const Text name = guest_string(vm, call->words[0]), value = guest_string(vm, call->words[1]);
    const VmAddress entry = memory_allocate(vm, OBJECT_LIBRARY, name.length + value.length + 2, 0);
    guest_put_string(vm, entry, name);
    memory_store(vm, entry + name.length, 1, '=');
    guest_put_string(vm, entry + name.length + 1, value);
    HOST_PUSH(vm, &call->library->environment, entry);
    return 0;
}

static uint64_t fill_environ(Call *call) {
    store_word(call->vm, call->words[0], memory_allocate(call->vm, OBJECT_LIBRARY, 8, 0));
    return 0;
}

static uint64_t c_getcwd(Call *call) {
    if (!call->words[0])
        return guest_duplicate(call->vm, TEXT("/"));
    guest_put_cut(call->vm, call->words[0], call->words[1], TEXT("/"));
    return call->words[0];
}

static uint64_t c_sysconf(Call *call) {
    switch ((int32_t)call->words[0]) {
    case _SC_PAGESIZE: return 4096;
    case _SC_NPROCESSORS_CONF:
    case _SC_NPROCESSORS_ONLN: return 1;
    case _SC_MINSIGSTKSZ:
    case _SC_SIGSTKSZ: return 16384;
    case _SC_CLK_TCK: return 100;
    default: return guest_fail(call->vm, EINVAL);
    }
}

/* Only raise sends a signal. Numbers out of range share the unused entry 0. */
static VmAddress *handler_of(Call *call) {
    const uint32_t number = (uint32_t)call->words[0];
    return &call->library->signal_handlers[number < SIGNAL_LIMIT ? number : 0];
}

static uint64_t c_signal(Call *call) {
    const VmAddress old = *handler_of(call);
    *handler_of(call) = call->words[1];
    return old;
}

static uint64_t c_sigaction(Call *call) {
    const VmAddress old = *handler_of(call);
    if (call->words[1])
        *handler_of(call) = load_word(call->vm, call->words[1]);
    if (call->words[2]) {
        guest_fill(call->vm, call->words[2], 0, SIGACTION_SIZE);
        store_word(call->vm, call->words[2], old);
    }
    return 0;
}

static uint64_t c_sigprocmask(Call *call) {
    const VmAddress old_mask = call->words[2];
    if (old_mask)
        guest_fill(call->vm, old_mask, 0, SIGSET_SIZE);
    return 0;
}

static uint64_t c_raise(Call *call) {
    const VmAddress handler = *handler_of(call);
    if (handler == HANDLER_DEFAULT)
        return vm_stop(call->vm, OUTCOME_TRAPPED, "signal %d was raised", (int32_t)call->words[0]);
    const VmAddress details = host_symbol_address(call->vm, "libc siginfo");
    memory_store(call->vm, details, 4, call->words[0]);
    if (handler != HANDLER_IGNORE)
        GUEST_CALL(call->vm, handler, call->words[0], details, 0);
    return 0;
}

static uint64_t c_gethostname(Call *call) {
    guest_put_cut(call->vm, call->words[0], call->words[1], TEXT("localhost"));
    return 0;
}

/* Rust's standard library asks the kernel directly for futexes, which one thread never waits on. */
static uint64_t c_syscall(Call *call) {
    typedef struct {
        uint64_t futex, gettid, getrandom;
    } Numbers;
    static const Numbers aarch64 = {.futex = 98, .gettid = 178, .getrandom = 278};
    static const Numbers x86_64 = {.futex = 202, .gettid = 186, .getrandom = 318};
    const Numbers *numbers = host_is_aarch64(call->vm) ? &aarch64 : &x86_64;
    if (call->words[0] == numbers->futex)
        return 0;
    if (call->words[0] == numbers->gettid)
        return PROCESS_ID;
    if (call->words[0] == numbers->getrandom)
        return GUEST_CALL(call->vm, host_symbol_address(call->vm, "getrandom"), call->words[1],
                          call->words[2]);
    return guest_fail(call->vm, ENOSYS);
}

const LibraryRow process_rows[] = {
    {"exit", c_exit, EXIT_AFTER_HANDLERS},
    {"_exit|_Exit|quick_exit", c_exit, EXIT_AT_ONCE},
    {"atexit|__cxa_atexit|__cxa_thread_atexit|__cxa_thread_atexit_impl", c_atexit},
    {"abort|__stack_chk_fail|__chk_fail", c_abort},
    {"__assert_fail|__assert", c_assert_fail},
    {"raise", c_raise},
    {"__errno_location", c_errno_location},
    {"libc errno", .size = 4},
    {"__dso_handle|__stack_chk_guard", .size = 8},
    {"getenv|secure_getenv", c_getenv},
    {"setenv", c_setenv},
    {"unsetenv", c_unsetenv},
    {"environ", fill_environ, .size = 8},
    {"getcwd", c_getcwd},
    {"getpid|gettid|getuid|geteuid|getgid|getegid|getppid", return_variant, PROCESS_ID},
    {"sysconf", c_sysconf},
    {"gethostname", c_gethostname},
    {"getauxval|dlsym|sigaltstack|sigemptyset|sigfillset|sigaddset|sigdelset|alarm",
     return_variant},
    {"signal|__sysv_signal", c_signal},
    {"sigaction", c_sigaction},
    {"sigprocmask|pthread_sigmask", c_sigprocmask},
    {"libc siginfo", .size = SIGINFO_SIZE},
    {"llvm_gcov_init", return_variant}, /* --coverage counts, and writes no file */
    {"syscall", c_syscall},
    {"sched_getaffinity", fail_with_variant, ENOSYS},
    {0},
};
