#include <stdio.h>

int main(void) { return puts("int from_table(void) { return 7; }") < 0; }
