/* Each function has undefined behaviour that some pass takes advantage of. main calls the one that
 * CALL names, with an argument that the compiler cannot see, and prints its result. */
#include <stdio.h>

#define KEPT __attribute__((noinline))

KEPT int wraps(int x) { return x + 1 < x; }

KEPT int halves(int x) { return x * 2 / 2; }

KEPT int positive(int x) {
    if (x <= 0)
        return 7;
    return x + x > 0 ? 1 : 2;
}

KEPT int doubles(int x) {
    int rounds = 0;
    for (int i = x; i > 0 && rounds < 50; i += 1000000)
        rounds++;
    return rounds;
}

KEPT int shifts(int x) {
    int count = 33;
    return x > 0 ? x + (1 << count) : 0;
}

volatile long seen;
volatile int slots = 5;

KEPT int widens(int x) {
    for (int i = x - 2, left = slots; i != x - 3; i++) {
        seen = i;
        if (--left == 0)
            break;
    }
    return seen > 0;
}

volatile int largest = 2147483647;

int main(void) { return printf("%d\n", CALL(largest)) < 0; }
