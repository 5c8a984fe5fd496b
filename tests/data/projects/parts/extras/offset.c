int offset(int number) { return number + 2; }
