/* The second module of flow.c. */
int triangle(int count) {
    int sum = 0;
    for (volatile int i = 1; i <= count; i++)
        sum += i;
    return sum;
}
