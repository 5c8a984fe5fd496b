/* Control flow that a trace must follow: an irreducible cycle, a computed goto, callbacks from the
 * C library, longjmp, a tail call that replaces its caller, and a call into other.c. */
#include <errno.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((const)) int triangle(int count);

static jmp_buf back;
static volatile int start = 1;

static int irreducible(int count) {
    int sum = 0;
    if (start)
        goto middle;
    while (count > 0) {
        sum += 3;
    middle:
        for (int i = 0; i < count; i++)
            sum += i * start;
        count--;
    }
    return sum;
}

static int threaded(void) {
    static void *const labels[] = {&&add, &&add, &&done};
    int sum = 0, at = start;
add:
    sum += at;
    goto *labels[at++];
done:
    return sum;
}

static int compare(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right + triangle(0);
}

__attribute__((noinline)) static void dive(int depth) {
    if (depth == 0)
        longjmp(back, 1);
    dive(depth - 1);
    start = 1;
}

__attribute__((noinline)) int replaced(int count) { __attribute__((musttail)) return triangle(count); }

static double choose(int (*function)(int), float scale) {
    return function(start ? 2 : triangle(1)) * (start ? scale : triangle(2) * 0.1L);
}

int main(void) {
    static const int sorted[] = {1, 2, 3};
    printf("%d\n", irreducible(3) + threaded());
    printf("%d\n", bsearch(&sorted[2], sorted, 3, sizeof *sorted, compare) != NULL);
    for (volatile int round = 0; round < 3; round++)
        if (!setjmp(back))
            dive(round);
    errno = 7;
    printf("%g\n", choose(replaced, 0.1f));
    fflush(stdout);
    return errno;
}
