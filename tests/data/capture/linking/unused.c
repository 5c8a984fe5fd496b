#include <stdio.h>

__attribute__((constructor)) static void start(void) { puts("unused"); }

int unused(void) { return 9; }
