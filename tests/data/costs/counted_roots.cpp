// same: Newton's method also keeps figures on its progress, beside its chain of divisions.
#include "pair.h"

struct Progress {
    long rounds = 0, above = 0;
};

EDITED double root_of(double number, int rounds, Progress &progress) {
    double guess = number;
    for (int round = 0; round < rounds; round++) {
        guess = (guess + number / guess) / 2;
        if (AFTER) progress.rounds += 1, progress.above += guess * guess > number;
    }
    return guess;
}

volatile long sink;

int main() {
    Progress progress;
    double total = 2;
    volatile int rounds = 500;
    for (int i = 0; i < 400 * SCALE; i++) total += root_of(total, rounds, progress);
    sink = progress.rounds + progress.above;
    printf("%.3f\n", total);
}
