/* Calls on one sorted table of 256 KB. */
enum { COUNT = 65536 };

#ifndef STEP
#define STEP 3
#endif

long sum_even(const int *table, int count) {
    long sum = 0;
    for (int i = 0; i < count; i += 2)
        sum += table[i];
    return sum;
}

int peek(const int *table, int at) { return table[at]; }

int find(const int *table, int wanted) {
    int low = 0;
#ifdef LINEAR
    while (low < COUNT && table[low] < wanted)
        low++;
#else
    for (int high = COUNT; low < high;) {
        const int middle = (low + high) / 2;
        if (table[middle] < wanted)
            low = middle + 1;
        else
            high = middle;
    }
#endif
    return low;
}

int main(void) {
    int table[COUNT];
    for (int i = 0; i < COUNT; i++)
        table[i] = STEP * i - 100000;
    for (int i = 1; i <= 4; i++) {
        sum_even(table, COUNT / i);
        peek(table, 9000 * i);
        find(table, -20000 * i);
    }
    return 0;
}
