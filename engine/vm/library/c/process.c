/* process.c: how a program ends, and what it may ask of a system that is not there. Nothing here
 * or elsewhere has a row for system, fork, exec or socket, so those are `unsupported`. */
#include <errno.h>
#include <unistd.h>

#include "engine/vm/library/library.h"
#include "engine/vm/operations/x86/features.h"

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

/* Only raise and a broken pipe send a signal. Numbers out of range share the unused entry 0. */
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

void guest_raise(Vm *vm, uint32_t number) {
    const VmAddress handler = host_library(vm)->signal_handlers[number < SIGNAL_LIMIT ? number : 0];
    if (handler == HANDLER_DEFAULT) {
        vm_stop(vm, OUTCOME_TRAPPED, "signal %d was raised", (int32_t)number);
        return;
    }
    const VmAddress details = host_symbol_address(vm, "libc siginfo");
    memory_store(vm, details, 4, number);
    if (handler != HANDLER_IGNORE)
        GUEST_CALL(vm, handler, number, details, 0);
}

static uint64_t c_raise(Call *call) {
    guest_raise(call->vm, (uint32_t)call->words[0]);
    return 0;
}

/* There is one processor. The arguments are a process or thread, a size and a set. */
static uint64_t c_getaffinity(Call *call) {
    guest_fill(call->vm, call->words[2], 0, call->words[1]);
    memory_store(call->vm, call->words[2], 1, 1);
    return 0;
}

static uint64_t c_cpu_count(Call *call) {
    const Text set = guest_bytes(call->vm, call->words[1], call->words[0]);
    uint64_t count = 0;
    for (size_t i = 0; i < set.length; i++)
        count += (uint64_t)__builtin_popcount((uint8_t)set.bytes[i]);
    return count;
}

/* __builtin_cpu_supports reads a bit of these. variant: the number of the first feature in it. */
static uint64_t fill_features(Call *call) {
#define AS_NUMBER(leaf, its_register, bit, number) number,
    static const uint8_t numbers[] = {X86_FEATURES(AS_NUMBER) X86_LEVELS};
    enum { MODEL_SIZE = 12 }; /* the maker, type and subtype come before the first 32 features */
    uint8_t variables[MODEL_SIZE + 16] = {0};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        variables[MODEL_SIZE + numbers[i] / 8] |= (uint8_t)(1 << numbers[i] % 8);
    const size_t start = call->row->variant ? MODEL_SIZE + (size_t)call->row->variant / 8 : 0;
    return memory_write(call->vm, call->words[0], variables + start, call->row->size);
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
    {"sched_getaffinity|pthread_getaffinity_np", c_getaffinity},
    {"__sched_cpucount", c_cpu_count},
    {"get_nprocs|get_nprocs_conf", return_variant, 1},
    {"sched_getcpu|__cpu_indicator_init", return_variant},
    {"__cpu_model", fill_features, 0, 16},
    {"__cpu_features2", fill_features, 32, 12},
    {0},
};
