/* Code that leaves little room for a counter. Exits with 0 if all of it works. */
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

static volatile int three = 3;
static jmp_buf back;

APART int probe(void) { return three; }
static int chosen(void) { return 7; }
static int (*resolve(void))(void) { return probe() ? chosen : NULL; }
int dispatched(void) __attribute__((ifunc("resolve")));

APART int even(int left);
APART int odd(int left) {
    if (!left)
        return 0;
    __attribute__((musttail)) return even(left - 1);
}
int even(int left) {
    if (!left)
        return 1;
    __attribute__((musttail)) return odd(left - 1);
}

__attribute__((naked)) void bare(void) { __asm__("ret"); }

APART int jumps(int value) {
    __asm__ goto("" : : : : out);
    value++;
out:
    return value;
}

APART int threaded(int left) {
    static const void *const labels[] = {&&again, &&done};
again:
    goto *labels[--left == 0];
done:
    return left;
}

APART void leave(void) { longjmp(back, 1); }
APART __attribute__((const)) int square(int value) { return value * value; }
APART __attribute__((optnone)) int plain(int size) {
    char bytes[size];
    bytes[0] = 1;
    return bytes[0];
}

void *(*volatile hook)(size_t) = malloc;
static void *refuse(size_t size) { return NULL; }

APART size_t allocates(size_t size) {
    char *volatile first = hook(size);
    char *volatile second = calloc(size, 10);
    char *volatile third = malloc(5);
    hook = refuse;
    hook(1000);
    memset(first, 'a', size);
    memcpy(second, first, size);
    return strlen(second) + !third;
}

int main(void) {
    bare();
    if (!setjmp(back))
        leave();
    return dispatched() != 7 || !even(2000000) || jumps(1) != 2 || threaded(three) ||
           square(three) != 9 || !plain(three) || allocates(three) != 3;
}
