/* Prints the first line of the file that NAME gives, and copies it into a folder. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char path[64], line[64];
    snprintf(path, sizeof path, "data/%s", getenv("NAME"));
    FILE *in = fopen(path, "r"), *out = fopen("data/out/copy.txt", "w");
    if (!in || !out || !fgets(line, sizeof line, in))
        return 3;
    fputs(line, stdout);
    fputs(line, out);
    exit(0);
}
