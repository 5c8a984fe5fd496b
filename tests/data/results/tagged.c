// tagged.c: strings that a result reaches only through tagged pointers.
#include <stdint.h>
#include <string.h>

// More globals.

struct values {
    uint64_t halved;
    double boxed;
    uint64_t kind : 16, address : 48;
};

void fill(struct values *values) {
    values->halved = (uint64_t)strdup("halved") >> 1 | 1ull << 63;
    const uint64_t nan = (uint64_t)strdup("boxed") | 0xfffcull << 48;
    memcpy(&values->boxed, &nan, sizeof nan);
    values->kind = 3;
    values->address = (uint64_t)strdup("packed");
}
