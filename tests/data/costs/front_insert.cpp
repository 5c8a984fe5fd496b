// slower, library: items are put at the front of a vector, where they were appended and read backwards.
#include <vector>

#include "pair.h"

EDITED long newest_first(int count) {
    std::vector<int> items;
    for (int i = 0; i < count; i++) {
        if (AFTER)
            items.insert(items.begin(), i);
        else
            items.push_back(i);
    }
    long hash = 0;
    for (int i = 0; i < count; i++) hash = (hash * 3 + items[AFTER ? i : count - 1 - i]) & 0xffffff;
    return hash;
}

int main() {
    long total = 0;
    for (int round = 0; round < 100 * SCALE; round++) total += newest_first(2000 + round % 3);
    printf("%ld\n", total);
}
