#include "../include/sum.h"

int sum(int count) {
    volatile int total = START;
    count = count;
    for (int i = 0; i < count; i++)
        total += i;
    return total;
}
