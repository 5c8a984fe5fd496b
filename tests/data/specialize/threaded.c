/* An accumulator machine with computed goto. */
#include <stdio.h>

#include "irlens_concrete.h"

static const short program[] = {0, 300, 1, 2, 2, 2, 0, -7, 3};

__attribute__((noinline)) static long interpret(const short *code, long value) {
    static const void *const handlers[] = {&&add, &&halve, &&loop_if_large, &&stop};
    const short *next = code;
#define DISPATCH goto *handlers[irlens_concrete(*next++)]
    DISPATCH;
add:
    value += *next++;
    DISPATCH;
halve:
    value /= *next++;
    DISPATCH;
loop_if_large:
    next = value > 9 ? code + *next : next + 1;
    DISPATCH;
stop:
    return value;
}

__attribute__((noinline)) long run(long input) { return interpret(program, input); }

int main(void) { return printf("%ld %ld %ld\n", run(0), run(1000), run(-299)) < 0; }
