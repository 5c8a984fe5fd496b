/* slower, branches: counting by an index becomes a switch on mixed kinds. */
#include "pair.h"

enum { N = 1 << 16 };
static uint8_t kinds[N];
static volatile long counts[6];

EDITED void tally(void) {
    for (int i = 0; i < N; i++) {
        if (!AFTER) {
            counts[kinds[i]] += kinds[i] + 1;
            continue;
        }
        switch (kinds[i]) {
        case 0: counts[0] += 1; break;
        case 1: counts[1] += 1, counts[1] += 1; break;
        case 2: counts[2] -= -3, (void)counts[0]; break;
        case 3: (void)counts[1], counts[3] += 4; break;
        case 4: counts[4] += 2, counts[4] += 3, (void)counts[2]; break;
        default: (void)counts[3], (void)counts[0], counts[5] += 6;
        }
    }
}

int main(void) {
    for (int i = 0; i < N; i++) kinds[i] = next_random() % 6;
    for (int round = 0; round < 8 * SCALE; round++) tally();
    printf("%ld\n", counts[2] + counts[5]);
}
