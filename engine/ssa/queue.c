/* queue.c: searches the tree of words. */
#include "engine/ssa/queue.h"

void queue_create(Arena *arena, uint32_t limit, Queue *queue) {
    *queue = (Queue){0};
    uint32_t words = limit;
    do {
        words = words / 64 + 1;
        /* A search may look at one word past the last. */
        queue->levels[queue->level_count++] = ARENA_ARRAY(arena, uint64_t, words + 1);
    } while (words > 1);
}

uint32_t queue_take(Queue *queue, uint32_t start) {
    uint32_t level = 0, found = start;
    /* Up until a word has a bit from that place on, then down along the lowest bits. */
    uint64_t rest;
    while (!(rest = queue->levels[level][found / 64] >> found % 64)) {
        if (++level == queue->level_count)
            return QUEUE_END;
        found = found / 64 + 1;
    }
    found += __builtin_ctzll(rest);
    while (level-- > 0)
        found = found * 64 + __builtin_ctzll(queue->levels[level][found]);
    queue->count--;
    level = 0;
    for (uint32_t number = found; level < queue->level_count; level++, number /= 64) {
        uint64_t *word = &queue->levels[level][number / 64];
        *word &= ~(UINT64_C(1) << number % 64);
        if (*word)
            break;
    }
    return found;
}
