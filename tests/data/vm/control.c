/* Calls, jumps and pointers in their less usual forms. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noinline))

typedef struct { long items[5]; } Large;
typedef struct { double weight; int count; } Small;

APART Large reverse(Large value) {
    for (int i = 0; i < 2; i++) {
        const long kept = value.items[i];
        value.items[i] = value.items[4 - i], value.items[4 - i] = kept;
    }
    return value;
}

APART Small halve(Small value) { return (Small){value.weight / 2, value.count / 2}; }

APART void print(const char *format, ...) {
    va_list list, copy;
    va_start(list, format);
    va_copy(copy, list);
    vprintf(format, copy);
    va_arg(list, int), va_arg(list, long double);
    const Small small = va_arg(list, Small);
    printf(" %g %d %ld\n", small.weight, small.count, va_arg(list, Large).items[4]);
    va_end(copy), va_end(list);
}

static jmp_buf escape;

static int compare(const void *left, const void *right) {
    if (*(const int *)left == 13 || *(const int *)right == 13)
        longjmp(escape, 13);
    return *(const int *)left - *(const int *)right;
}

APART int interpret(const char *code) {
    static void *const labels[] = {&&stop, &&increase, &&twice};
    int value = 0;
    goto *labels[*code++];
increase: value++; goto *labels[*code++];
twice: value *= 2; goto *labels[*code++];
stop: return value;
}

APART const char *name(int number) {
    switch (number) {
    case 0: return "zero";
    case 1: return "one";
    case 2: return "two";
    case 3: return "three";
    default: return "many";
    }
}

APART long rotate(int rounds) {
    long a = 1, b = 2, c = 3;
    for (int i = 0; i < rounds; i++) {
        int row[i + 1];
        row[i] = i;
        const long kept = a;
        a = b, b = c, c = kept + (i == 1000000 ? row[rounds % 3] : 0);
    }
    return a * 100 + b * 10 + c;
}

APART long depth(long levels) { volatile char pad[40] = {1}; return levels ? depth(levels - 1) + pad[0] : 0; }

APART uint64_t box(void *pointer) { return 0xfffc000000000000 | (uintptr_t)pointer; }

static _Thread_local int counter;
int started __attribute__((weak)), other_name(const char *) __attribute__((alias("interpret")));
extern int absent(void) __attribute__((weak));
__attribute__((constructor(200))) static void second(void) { started = started * 10 + 2; }
__attribute__((constructor(101))) static void first(void) { started = started * 10 + puts("first") * 0 + 1; }
__attribute__((destructor)) static void last(void) { puts("last"); }

int main(int count, char **words) {
    Large large = {{1, 2, 3, 4, count}};
    print("%d %Lg", 5, 0.25L, halve((Small){3, 9}), reverse(large));
    int numbers[] = {3, 13, 1};
    volatile int attempts = 0;
    if (setjmp(escape) == 13)
        numbers[0] = 3, numbers[1] = 2, numbers[2] = 1;
    attempts++;
    qsort(numbers, 3, sizeof *numbers, compare);
    printf("%d %d %d\n", attempts, numbers[0], numbers[2]);
    printf("%d %s %s %ld %ld\n", other_name("\1\2\2\1"), name(count), name(count + 2), rotate(count + 6), depth(6000));
    int *volatile from_one = (int *)calloc(3000000, sizeof(int)) - 1;
    from_one[3000000] = 8;
    const int *unboxed = (int *)(box(from_one + 3000000) << 16 >> 16);
    _Alignas(256) char aligned[3];
    printf("%d %d %d %d\n", *unboxed, (int)((uintptr_t)aligned % 256), started, absent != 0);
    free(from_one + 1);
    int expected = 4;
    __atomic_fetch_add(&counter, 5, __ATOMIC_SEQ_CST), __atomic_fetch_nand(&counter, 6, __ATOMIC_SEQ_CST);
    const int swapped = __atomic_compare_exchange_n(&counter, &expected, 9, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    __asm__ volatile("" : "+r"(expected) : : "memory");
    printf("%d %d %d\n", swapped, expected, words[count] == NULL);
}
