#include <assert.h>
#include <stdio.h>
#include <string.h>

/* It has no guard, so it must be included once. */
struct Pair {
    int first, second;
};
