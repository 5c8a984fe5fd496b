#include <stdio.h>

int answer(void), scale_twice(int number);

int main(void) {
    printf("answer %d\nscaled %d\n", answer(), scale_twice(1));
    return 0;
}
