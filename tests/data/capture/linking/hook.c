#include <stdio.h>

__attribute__((constructor)) static void start(void) { puts("hook"); }
