/* A program to record calls from. ring.O0.ll and ring.O2.ll are made with
 * clang -O0 (-O2) -g -S -emit-llvm -fno-discard-value-names -fdebug-compilation-dir=. ring.c */
#include <stdio.h>
#include <stdlib.h>

typedef struct Node {
    int value;
    struct Node *next;
} Node;

typedef struct {
    const char *label;
    int (*weigh)(int);
} Scale;

int bias, unrelated;

int triple(int value) { return 3 * value; }

int ring_sum(const Node *start, Scale scale) {
    int sum = bias + scale.label[0];
    const Node *node = start;
    do {
        sum += scale.weigh(node->value);
        node = node->next;
    } while (node != start);
    return sum;
}

static int is_rare(int number) { return number == 777; }

int classify(int number) {
    if (is_rare(number))
        return -1;
    return number;
}

void ramp(unsigned char *out, int rows, int columns) {
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            out[column] = row == 150 && column == 7 ? 222 : column;
}

int dice(void) { return rand(); }
int ignore(int count, ...) { return count; }

int main(void) {
    Node *second = malloc(sizeof *second);
    Node first = {1, second};
    *second = (Node){getchar() - '0', &first};
    bias = unrelated = 100;
    int total = ring_sum(&first, (Scale){"A", triple});
    for (int number = 0; number < 1000; number++)
        total += classify(number);
    rand();
    dice();
    printf("%d\n", total + ignore(0));
    return 0;
}
