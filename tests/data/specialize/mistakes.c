/* Hints that cannot be met. */
#include "irlens_concrete.h"

long dynamic(long input) {
    const long position = input * 3;
    return irlens_concrete(position + 1);
}

long runaway(long limit) {
    long total = 0;
    for (long counter = 0; counter < limit; counter++)
        total += irlens_concrete(counter);
    return total;
}

long patched(unsigned char *code) {
    code[1] = code[2];
    return irlens_concrete(code[1]);
}
