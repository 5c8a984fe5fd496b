#include "scores.h"

int main(int count, char **words) {
    static int scores[2000];
    for (int i = 0; i < 2000; i++)
        scores[i] = i + count;
    return words && checksum(scores, 2000) == 0;
}
