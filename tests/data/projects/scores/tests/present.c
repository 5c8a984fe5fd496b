#include <assert.h>

#include "scores.h"

int main(void) {
    static int scores[500];
    for (int i = 0; i < 500; i++)
        scores[i] = 2 * i;
    for (int i = 0; i < 500; i++)
        assert(find_score(scores, 500, 2 * i) == i);
    return 0;
}
