/* counts.c: gives each thread of a counted program its own counters, in a mapped file.
 *
 * This is no part of irlens itself. It is linked into each of the user's programs and shared
 * libraries, and each copy serves only the modules that it is linked with.
 *
 * The modules' counters lie together in the section irlens_counters. A thread adds irlens_offset to
 * their addresses, which moves them into its file. The kernel keeps what is written there however
 * the process ends. While the offset is 0, as before the constructor below, the section is used.
 *
 * The program may replace or mock any function of the C library, so few are called. */
#include "engine/cost/simulator.h"
#include "engine/model/counts_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define OWN __attribute__((weak, visibility("hidden")))

/* ---- What engine/rewrite/count/support.c writes into each module */

typedef struct {
    uint8_t digest[16];
    uint64_t counter_count;
    uint64_t *counters;
} Module;

extern OWN Module modules_start[] __asm__("__start_irlens_modules");
extern OWN Module modules_end[] __asm__("__stop_irlens_modules");

/* A counted function calls this, unless it is NULL, if it finds that the offset is 0. */
OWN void (*irlens_start_thread)(const Module *caller);
OWN _Thread_local int64_t irlens_offset;
/* Likewise, how far the thread's simulator lies from the idle one. */
OWN _Thread_local int64_t irlens_simulator;
extern OWN Simulator irlens_idle;

/* ---- State */

/* With an older C library, a program without threads does not have these. */
#pragma weak pthread_key_create
#pragma weak pthread_key_delete
#pragma weak pthread_setspecific

/* A multiple of every page size. */
enum { MAPPING_UNIT = 1 << 16 };

/* What one thread at a time counts with. It is never unmapped, since a function keeps the offset
 * that it started with, and a coroutine may take that to another thread. */
typedef struct Thread {
    struct Thread *next;
    atomic_bool is_taken;
    char *file;                /* where that is mapped */
    uint64_t transfers_before; /* when it was taken */
    Simulator simulator;
    PageRecord pages[PAGE_RECORDS];
} Thread;

static char folder[PATH_MAX];
static uintptr_t first_counter;
static size_t table_size, file_size;
static _Atomic(Thread *) threads;
static atomic_uint files_made;
static pthread_key_t thread_end;
static atomic_bool has_thread_end;
static _Thread_local Thread *own;
static _Thread_local volatile bool is_starting;

/* ---- Files */

static char *add_number(char *at, uintptr_t number) {
    for (int shift = 28; shift >= 0; shift -= 4)
        *at++ = "0123456789abcdef"[number >> shift & 15];
    return at;
}

static long create_file(void) {
    const long parent = syscall(SYS_openat, AT_FDCWD, folder, O_PATH | O_CLOEXEC);
    if (parent < 0)
        return -1;
    long file;
    do {
        char name[32];
        char *end = add_number(name, (uintptr_t)syscall(SYS_getpid));
        end = add_number(end, (uintptr_t)folder); /* tells the libraries of a process apart */
        end = add_number(end, atomic_fetch_add(&files_made, 1));
        *end = 0;
        file = syscall(SYS_openat, parent, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    } while (file < 0 && (errno == EEXIST || errno == EINTR));
    syscall(SYS_close, parent);
    return file;
}

static uint64_t start_in_file(const Module *module) {
    return table_size + ((uintptr_t)module->counters - first_counter);
}

static void write_table(char *file) {
    CountsHeader *header = (CountsHeader *)file;
    CountsModule *row = (CountsModule *)(header + 1);
    for (const Module *module = modules_start; module < modules_end; module++, row++) {
        __builtin_memcpy(row->digest, module->digest, sizeof row->digest);
        row->start = start_in_file(module);
        row->counter_count = module->counter_count;
    }
    header->thread = (uint64_t)syscall(SYS_gettid);
    header->module_count = (uint64_t)(modules_end - modules_start);
    atomic_signal_fence(memory_order_release);
    header->magic = COUNTS_MAGIC;
}

static void *map(void *address, size_t size, int flags, long file) {
    return mmap(address, size, PROT_READ | PROT_WRITE, flags | MAP_NORESERVE, (int)file, 0);
}

/* Puts a new file in the place of the thread's counters. If there can be none, they are lost. */
static void map_new_file(const Thread *thread) {
    const long file = create_file();
    bool is_mapped = false;
    if (file >= 0) {
        syscall(SYS_fchmod, file, 0644); /* whatever the program's umask */
        if (syscall(SYS_ftruncate, file, file_size) == 0)
            is_mapped = map(thread->file, file_size, MAP_SHARED | MAP_FIXED, file) != MAP_FAILED;
        syscall(SYS_close, file);
    }
    if (!is_mapped) {
        map(thread->file, file_size, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1);
        return;
    }
    syscall(SYS_madvise, thread->file, file_size, MADV_RANDOM); /* do not read holes ahead */
    write_table(thread->file);
}

/* ---- System calls */

/* The reads and writes that this thread has made, as the kernel counts them; 0 if it does not. */
static uint64_t count_transfers(void) {
    char text[256];
    const long file = syscall(SYS_openat, AT_FDCWD, "/proc/thread-self/io", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    const long length = syscall(SYS_read, file, text, sizeof text);
    syscall(SYS_close, file);
    enum { READS_LINE = 2, WRITES_LINE };
    uint64_t sum = 0, number = 0;
    for (long at = 0, line = 0; at < length; at++) {
        if (text[at] >= '0' && text[at] <= '9')
            number = 10 * number + (uint64_t)(text[at] - '0');
        if (text[at] != '\n')
            continue;
        sum += line == READS_LINE || line == WRITES_LINE ? number : 0;
        number = 0;
        line++;
    }
    return sum;
}

/* The read that took the earlier count is none of the program's. */
static void note_transfers(Thread *thread) {
    const int program_errno = errno;
    const uint64_t now = count_transfers();
    if (now > thread->transfers_before)
        ((CountsHeader *)thread->file)->transfers += now - thread->transfers_before - 1;
    thread->transfers_before = now;
    errno = program_errno;
}

/* ---- Threads */

static size_t round_up(size_t size) {
    return (size + MAPPING_UNIT - 1) / MAPPING_UNIT * MAPPING_UNIT;
}

/* One that an ended thread left, or a new one. NULL if there is no memory. */
static Thread *take_thread(void) {
    for (Thread *thread = threads; thread; thread = thread->next)
        if (!atomic_exchange(&thread->is_taken, true))
            return thread;
    const size_t state_size = round_up(sizeof(Thread));
    Thread *thread = map(NULL, state_size + file_size, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    if (thread == MAP_FAILED)
        return NULL;
    thread->is_taken = true;
    thread->file = (char *)thread + state_size;
    thread->simulator.caches.pages = thread->pages;
    map_new_file(thread);
    while (!atomic_compare_exchange_weak(&threads, &thread->next, thread))
        continue;
    return thread;
}

static void start_thread(const Module *caller) {
    (void)caller; /* passed only so that a linker keeps it for as long as any of its functions */
    if (is_starting)
        return;
    is_starting = true;
    const int program_errno = errno;
    own = take_thread();
    if (own) {
        if (has_thread_end)
            pthread_setspecific(thread_end, own);
        own->transfers_before = count_transfers();
        irlens_simulator = (int64_t)((uintptr_t)&own->simulator - (uintptr_t)&irlens_idle);
        irlens_offset = (int64_t)((uintptr_t)own->file + table_size - first_counter);
        is_starting = false;
    }
    errno = program_errno;
}

/* If the thread runs more counted code, in a later destructor, it starts again. */
static void end_thread(void *thread) {
    irlens_offset = 0;
    irlens_simulator = 0;
    own = NULL;
    note_transfers(thread);
    ((Thread *)thread)->is_taken = false;
}

/* All files are the parent's. The child's one thread gets another, at the same address. */
static void start_child(void) {
    threads = own;
    if (!own)
        return;
    const int program_errno = errno;
    own->next = NULL;
    own->transfers_before = count_transfers();
    map_new_file(own);
    errno = program_errno;
}

/* ---- Loading and unloading */

static bool read_folder(void) {
    const char *value = getenv(COUNTS_VARIABLE);
    if (!value || !*value)
        return false;
    /* A copy, since a program may overwrite its environment. */
    for (size_t i = 0; value[i]; i++) {
        if (i + 1 == sizeof folder)
            return false;
        folder[i] = value[i];
    }
    return true;
}

static void lay_out_file(void) {
    uintptr_t end = 0;
    first_counter = UINTPTR_MAX;
    for (const Module *module = modules_start; module < modules_end; module++) {
        if ((uintptr_t)module->counters < first_counter)
            first_counter = (uintptr_t)module->counters;
        if ((uintptr_t)(module->counters + module->counter_count) > end)
            end = (uintptr_t)(module->counters + module->counter_count);
    }
    const size_t module_count = (size_t)(modules_end - modules_start);
    table_size = sizeof(CountsHeader) + module_count * sizeof(CountsModule);
    file_size = table_size + (end - first_counter);
}

/* Of ifunc resolvers, and of what other libraries' constructors called. */
static void keep_early_counts(void) {
    for (const Module *module = modules_start; module < modules_end; module++) {
        uint64_t *kept = (uint64_t *)(own->file + start_in_file(module));
        for (uint64_t i = 0; i < module->counter_count; i++)
            if (module->counters[i])
                kept[i] = module->counters[i];
    }
}

static void load(void) {
    if (irlens_start_thread || modules_end - modules_start == 0 || !read_folder())
        return;
    lay_out_file();
    if (pthread_key_create)
        has_thread_end = pthread_key_create(&thread_end, end_thread) == 0;
    pthread_atfork(NULL, NULL, start_child);
    start_thread(NULL);
    if (own)
        keep_early_counts();
    irlens_start_thread = start_thread;
}

/* After dlclose, a thread that ends must not call end_thread. */
static void unload(void) {
    if (own)
        note_transfers(own);
    if (atomic_exchange(&has_thread_end, false))
        pthread_key_delete(thread_end);
}

/* Before every constructor of the program's own, and after every destructor. */
__attribute__((used, section(".init_array.00001"))) static void (*at_load)(void) = load;
__attribute__((used, section(".fini_array.00001"))) static void (*at_unload)(void) = unload;
