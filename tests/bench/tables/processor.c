/* processor.c: measures the facts of engine/cost/processor.h and operations.c on an x86-64 host. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "stopwatch.h"

typedef uint32_t Words __attribute__((vector_size(16)));
typedef uint64_t Longs __attribute__((vector_size(16)));
typedef uint16_t Shorts __attribute__((vector_size(16)));

enum { ROUNDS = 40000, LINE = 64, PAGE = 4096 };

/* `result` is computed from x and y. In a chain it becomes the next x. */
#define OPERATION(name, Type, hide, first, second, result)                                         \
    do {                                                                                           \
        Type x = first, y = second, apart = x;                                                     \
        hide(y);                                                                                   \
        const double latency = CYCLES(ROUNDS, EIGHT_TIMES(x = (result); hide(x);)) / 8;            \
        x = first;                                                                                 \
        const double each = CYCLES(ROUNDS, EIGHT_TIMES(hide(x); apart = (result); hide(apart);));  \
        printf("%-32s latency %5.1f  throughput %5.2f\n", name, latency, each / 8);                \
    } while (0)

static void measure_integers(void) {
    OPERATION("simple", uint64_t, HIDE, 1, 3, x + y);
    OPERATION("shift by a variable", uint64_t, HIDE, 1, 0, x << y);
    OPERATION("multiply", uint64_t, HIDE, 1, 3, x * y);
    OPERATION("minimum", uint64_t, HIDE, 1, 3, x < y ? x : y);
    OPERATION("count zeros", uint64_t, HIDE, 1, 3, (uint64_t)__builtin_ctzll(x));
    OPERATION("count ones, by hand", uint64_t, HIDE, 1, 3, (uint64_t)__builtin_popcountll(x));
    OPERATION("divide 32 bits", uint32_t, HIDE, 1u << 30, 1, x / y);
    OPERATION("divide 64 bits", uint64_t, HIDE, 1ull << 60, 1, x / y);
    OPERATION("divide by a constant", uint64_t, HIDE, 1ull << 60, 1, x / 10);
    OPERATION("remainder by a constant", uint64_t, HIDE, 1ull << 60, 1, x % 1000);
}

static void measure_floats(void) {
    OPERATION("float add", double, HIDE_FLOAT, 1, 0.5, x + y);
    OPERATION("float multiply", double, HIDE_FLOAT, 1.5, 1, x *y);
    OPERATION("float minimum", double, HIDE_FLOAT, 1.5, 1, fmin(x, y));
    OPERATION("divide floats", float, HIDE_FLOAT, 1.7f, 3.1f, y / x);
    OPERATION("divide doubles", double, HIDE_FLOAT, 1.7, 3.1, y / x);
    OPERATION("root of a float, and add", float, HIDE_FLOAT, 1.7f, 3.1f, sqrtf(x) + y);
    OPERATION("root of a double, and add", double, HIDE_FLOAT, 1.7, 3.1, sqrt(x) + y);
    OPERATION("convert, there and back", double, HIDE_FLOAT, 1.5, 1, (double)(int64_t)x);
}

static void measure_vectors(void) {
    OPERATION("vector simple", Words, HIDE_FLOAT, (Words){1}, (Words){3}, x + y);
    OPERATION("vector multiply", Shorts, HIDE_FLOAT, (Shorts){1}, (Shorts){3}, x * y);
    OPERATION("vector multiply 32, by hand", Words, HIDE_FLOAT, (Words){1}, (Words){3}, x * y);
    OPERATION("vector multiply 64, by hand", Longs, HIDE_FLOAT, (Longs){1}, (Longs){3}, x * y);
    OPERATION("shuffle", Words, HIDE_FLOAT, (Words){1}, (Words){3},
              __builtin_shufflevector(x, y, 0, 4, 1, 5));
}

static void show(const char *name, double cycles) { printf("%-32s %7.1f\n", name, cycles); }

static __attribute__((noinline)) void do_nothing(void) { __asm__ volatile(""); }

static uint64_t next_random(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 32;
}

static double branch_cycles(uint8_t mask) {
    static uint8_t choices[1 << 17];
    for (size_t i = 0; i < sizeof choices; i++)
        choices[i] = next_random() & mask;
    return CYCLES((long)sizeof choices, if (choices[round]) __asm__ volatile("nop"););
}

static void measure_control(void) {
    static uint64_t integer;
    static volatile uint64_t global;
    static volatile double real;
    volatile uint64_t *cell = &integer;
    HIDE(cell);
    show("load, add and store an integer", CYCLES(ROUNDS, EIGHT_TIMES(*cell = *cell + 1;)) / 8);
    show("load, add and store a global", CYCLES(ROUNDS, EIGHT_TIMES(global = global + 1;)) / 8);
    show("load, add and store a float", CYCLES(ROUNDS, EIGHT_TIMES(real = real + 1;)) / 8);
    show("atomic", CYCLES(ROUNDS, __atomic_fetch_add(cell, 1, __ATOMIC_SEQ_CST);));
    show("fence", CYCLES(ROUNDS, __atomic_thread_fence(__ATOMIC_SEQ_CST); HIDE(cell);));
    show("call and return", CYCLES(ROUNDS, EIGHT_TIMES(do_nothing();)) / 8);
    show("misprediction", 2 * (branch_cycles(1) - branch_cycles(0)));
}

static char *map_pages(size_t size) {
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        abort();
    madvise(memory, size, MADV_NOHUGEPAGE);
    return memory;
}

/* Sattolo's shuffle makes one cycle of `count` cells that lie `stride` bytes apart. */
static double chase_cycles(size_t count, size_t stride) {
    char *memory = map_pages(count * stride);
    for (size_t i = 0; i < count; i++)
        *(void **)(memory + i * stride) = memory + i * stride;
    for (size_t i = count - 1; i > 0; i--) {
        void **one = (void **)(memory + i * stride);
        void **other = (void **)(memory + next_random() % i * stride);
        void *kept = *one;
        *one = *other;
        *other = kept;
    }
    void **at = (void **)memory;
    const double cycles = CYCLES(200000, at = *at; HIDE(at););
    munmap(memory, count * stride);
    return cycles;
}

/* Of a line. Both counts are powers of two; a step of 1 makes a stream. */
static double sweep_cycles(size_t lines, size_t step) {
    volatile char *memory = map_pages(lines * LINE);
    for (size_t i = 0; i < lines; i++)
        memory[i * LINE] = 1;
    const double cycles = CYCLES(1 << 22, (void)memory[(round * step & (lines - 1)) * LINE];);
    munmap((char *)memory, lines * LINE);
    return cycles;
}

static void measure_memory(void) {
    static const struct {
        const char *name;
        size_t bytes;
    } levels[] = {{"L1", 16 << 10}, {"L2", 256 << 10}, {"L3", 4 << 20}, {"memory", 256 << 20}};
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) {
        const size_t lines = levels[i].bytes / LINE;
        printf("%-8s latency %6.1f  line of a stream %5.1f  scattered line %5.1f\n", levels[i].name,
               chase_cycles(lines, LINE), sweep_cycles(lines, 1), sweep_cycles(lines, 0x9e3779b1));
    }
    show("page walk", chase_cycles(8192, PAGE + LINE) - chase_cycles(1024, PAGE + LINE));
    const int file = fileno(tmpfile());
    show("system call, writing a line",
         CYCLES(2000, if (write(file, "a short line\n", 13) < 0) abort();));
}

int main(void) {
    measure_integers();
    measure_floats();
    measure_vectors();
    measure_control();
    measure_memory();
}
