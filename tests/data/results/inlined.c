// One helper that two functions inline.
static int scale(int value) { return value * 37; }

int first(int value) { return scale(value) ^ 1; }

void second(int *out, int value) { *out = scale(value) ^ 2; }
