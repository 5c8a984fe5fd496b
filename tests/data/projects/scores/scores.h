#pragma once

/* The position of a score in a sorted list, or -1. */
int find_score(const int *scores, int count, int wanted);

static inline unsigned checksum(const int *scores, int count) {
    unsigned sum = 0;
    for (int i = 0; i < count; i++)
        sum = sum * 31 + scores[i];
    return sum;
}
