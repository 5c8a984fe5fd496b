int scale(int number) { return number * 3; }
