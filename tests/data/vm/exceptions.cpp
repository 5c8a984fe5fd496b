// Unwinding through cleanups, rethrowing, and leaving a callback of the C library.
#include <stdio.h>
#include <stdlib.h>

struct Noisy {
    int number;
    ~Noisy() { printf("end %d\n", number); }
};
struct Base { int code; };
struct Derived : Base {};

__attribute__((noinline)) static void descend(int levels) {
    Noisy noisy{levels};
    if (levels == 0)
        throw Derived{{7}};
    try {
        descend(levels - 1);
    } catch (int) {
        puts("wrong");
    }
}

static int compare(const void *, const void *) { throw 2.5; }

int main() {
    try {
        try {
            descend(2);
        } catch (...) {
            puts("again");
            throw;
        }
    } catch (const Base &base) {
        printf("base %d\n", base.code);
    }
    int numbers[] = {1, 2};
    try {
        qsort(numbers, 2, sizeof *numbers, compare);
    } catch (double value) {
        printf("%g\n", value);
    }
}
