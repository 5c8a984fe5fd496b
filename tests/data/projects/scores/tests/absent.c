#include "scores.h"

int main(void) {
    static int scores[500];
    for (int i = 0; i < 500; i++)
        scores[i] = 2 * i;
    for (int i = 0; i < 500; i++)
        if (find_score(scores, 500, 2 * i + 1) != -1)
            return 1;
    return 0;
}
