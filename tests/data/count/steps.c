/* Control flow of several shapes, with tests/data/count/plugin.c as a second module. */
#include <stdlib.h>

void plugged(void);

static volatile int limit = 12;

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

static int compare(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

int main(void) {
    int values[2] = {limit, 1};
    for (int i = 0; i < limit; i++)
        switch (i % 7) {
        case 0:
        case 3: plugged(); break;
        case 1: values[0] += fibonacci(i); /* and on */
        case 5: values[1] += limit; break;
        case 6: continue;
        }
    qsort(values, 2, sizeof *values, compare);
    exit(values[0] > values[1]);
}
