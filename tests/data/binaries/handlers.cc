// Which type is caught stands only in the table of handlers.
#include <cstdio>
#include <stdexcept>

#ifndef CAUGHT
#define CAUGHT std::range_error
#endif

extern "C" __attribute__((noinline)) void early(int x) {
#ifdef GROW
    try {
        if (x > 5)
            throw std::length_error("long");
    } catch (const std::logic_error &) {
        std::puts("a new handler");
    }
#endif
    std::printf("%d\n", x);
}

void (*volatile action)(int) = early;

extern "C" __attribute__((noinline)) int attempt(int x) {
    try {
        action(x);
    } catch (const CAUGHT &) {
        return 1;
    }
    return 0;
}

int main(int count, char **) { return attempt(count); }
