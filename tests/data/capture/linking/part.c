int scale(int number) { return 3 * number; }
