#include "scores.h"

int find_score(const int *scores, int count, int wanted) {
    int low = 0, high = count;
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (scores[middle] < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && scores[low] == wanted ? low : -1;
}
