/* The program replaces it, also for the call below. */
__attribute__((noinline)) int scale(int number) { return 2 * number; }

int scale_twice(int number) { return scale(scale(number)); }
