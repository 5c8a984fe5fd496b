/* faults.c: a library to preload, which makes one allocation or one write of a program fail.
 *
 *   FAIL_ALLOCATION=N  the Nth call of malloc, calloc or realloc returns NULL
 *   FAIL_WRITE=N       the Nth write to a file, and every later one, finds the disk full
 *   FAULT_LOG=FILE     at exit, gets "ALLOCATIONS WRITES LIVE": the calls, and blocks never freed
 */
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
void __libc_free(void *memory);

static atomic_long allocations, writes, live;
static long failing_allocation, failing_write;
static const char *log_path;

static long take_setting(const char *name) {
    const char *value = getenv(name);
    return value ? strtol(value, NULL, 10) : 0;
}

__attribute__((constructor)) static void start(void) {
    allocations = 0;
    failing_allocation = take_setting("FAIL_ALLOCATION");
    failing_write = take_setting("FAIL_WRITE");
    log_path = getenv("FAULT_LOG");
    unsetenv("LD_PRELOAD"); /* child processes are not under test */
}

__attribute__((destructor)) static void finish(void) {
    const long counts[] = {allocations, writes, live};
    failing_allocation = failing_write = 0;
    FILE *log = log_path ? fopen(log_path, "w") : NULL;
    if (log) {
        fprintf(log, "%ld %ld %ld\n", counts[0], counts[1], counts[2]);
        fclose(log);
    }
}

static bool allocation_fails(void) {
    if (++allocations != failing_allocation)
        return false;
    errno = ENOMEM;
    return true;
}

static void *count(void *memory) {
    live += memory != NULL;
    return memory;
}

void *malloc(size_t size) { return allocation_fails() ? NULL : count(__libc_malloc(size)); }

void *calloc(size_t nmemb, size_t size) {
    return allocation_fails() ? NULL : count(__libc_calloc(nmemb, size));
}

void *realloc(void *ptr, size_t size) {
    if (!ptr)
        return malloc(size);
    return allocation_fails() ? NULL : __libc_realloc(ptr, size);
}

void free(void *ptr) {
    live -= ptr != NULL;
    __libc_free(ptr);
}

static bool write_fails(int descriptor) {
    if (descriptor <= STDERR_FILENO || ++writes < failing_write || !failing_write)
        return false;
    errno = ENOSPC;
    return true;
}

ssize_t write(int fd, const void *buf, size_t n) {
    return write_fails(fd) ? -1 : syscall(SYS_write, fd, buf, n);
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset) {
    return write_fails(fd) ? -1 : syscall(SYS_pwrite64, fd, buf, n, offset);
}
