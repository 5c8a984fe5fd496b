/* shapes.c: one struct, in each of the ways in which a case can hold it. */
#include <stdlib.h>
#include <string.h>

#define API __attribute__((noinline))

struct item {
    int value;
    int weight;
};

struct node {
    unsigned seen : 1;
    int rank : 7;
    struct item items[2];
    struct node *next;
    char name[6];
};

struct text {
    short length;
    char bytes[];
};

struct item latest;

API int use_row(struct item *items, struct item *end, int *watched) {
    for (int i = 0; items + i < end; i++)
        items[i].weight += 1;
    return *watched;
}

API int use_list(struct node *node) {
    int sum = 0;
    for (; node; node = node->next) {
        node->seen = 1;
        sum += node->rank * node->items[1].value + (int)strlen(node->name);
    }
    return sum;
}

API struct item use_value(char sign, struct item item, int factor) {
    item.value *= sign * factor;
    return item;
}

API struct item *use_heap(int n) {
    struct item *items = calloc(n, sizeof *items);
    items[n - 1].value = -n;
    return items;
}

API int use_global(int n) {
    latest.value = n;
    return latest.weight;
}

API int use_text(struct text *text) { return text->bytes[text->length - 1]++; }

int main(int count, char **words) {
    struct item row[3] = {{.value = -1, .weight = 2}, {.value = 3}, {.value = 5, .weight = 6}};
    struct node last = {.rank = -3, .items[1].value = 7, .name = "last"};
    struct node first = {.rank = 2, .items[1].value = -4, .next = &last, .name = "first"};
    struct text *text = calloc(1, sizeof *text + 5);
    text->length = 5;
    memcpy(text->bytes, "hello", 5);
    latest.weight = 8 + count;
    volatile int sink = use_row(row, row + 3, &row[2].weight) + use_list(&first);
    sink = use_value(-1, row[0], 3).value + use_heap(count + 2)->value;
    sink = use_global(count) + use_text(text);
    return 0;
}
