// slower, atomics: a queue publishes its position with the default order, where release was enough.
#include <atomic>

#include "pair.h"

struct Queue {
    int slots[256];
    std::atomic<unsigned> written;
};

EDITED void push(Queue &queue, int value) {
    const unsigned at = queue.written.load(std::memory_order_relaxed);
    queue.slots[at % 256] = value;
    queue.written.store(at + 1, AFTER ? std::memory_order_seq_cst : std::memory_order_release);
}

int main() {
    static Queue queue;
    for (int i = 0; i < 400000 * SCALE; i++) push(queue, i);
    printf("%d\n", queue.slots[7]);
}
