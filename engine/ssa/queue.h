/* queue.h: a set of small numbers that yields the least first: a worklist that keeps an order and
 * holds nothing twice. It is a tree of 64-bit words, so each operation is O(log64 limit). */
#pragma once

#include "engine/base/arena.h"

#define QUEUE_END UINT32_MAX

typedef struct {
    uint64_t *levels[6]; /* a bit above stands for a word below that is not zero */
    uint32_t level_count;
    uint32_t count;
} Queue;

/* An empty queue for the numbers below limit. */
void queue_create(Arena *arena, uint32_t limit, Queue *queue);

static inline void queue_add(Queue *queue, uint32_t number) {
    queue->count += !(queue->levels[0][number / 64] >> number % 64 & 1);
    for (uint32_t level = 0; level < queue->level_count; level++, number /= 64) {
        const uint64_t before = queue->levels[level][number / 64];
        queue->levels[level][number / 64] = before | UINT64_C(1) << number % 64;
        if (before)
            break;
    }
}

/* Removes and returns the least member that is not below start, which is at most the limit; or
 * QUEUE_END. */
uint32_t queue_take(Queue *queue, uint32_t start);
