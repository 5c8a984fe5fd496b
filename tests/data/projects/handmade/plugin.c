int plugged(int number) { return number + 1; }
