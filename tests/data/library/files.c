/* Formatted output and input, streams and descriptors. Its stdin is "12 abc\nrest\n". */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "show.h"

static void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
}

static void printing(void) {
    printf("%5d|%-5d|%05d|%+d|% d|%.3d|%hhd|%hu|%lx|%#o|%#X|%zu|%%\n", 1, 2, -3, 4, 5, 6, 200, -1,
           -1L, 8, 255, sizeof(int));
    printf("%f|%.2e|%g|%10.3G|%a|%Lf|%*.*f|%-*d|\n", 1.5, 1234.5, 1e-7, 1e20, 0.75, 2.5L, 8, 2, 3.14159,
           -4, 7);
    printf("%s|%6s|%-6s|%.2s|%c|%3c|%p|%ls\n", "a", "b", "c", (char[2]){'d', 'e'}, 'f', 'g', NULL, L"h");
    printf("%2$s %1$d %3$*1$d\n", 4, "second", 9);
    say("%d %s %.1f %Lg %d\n", 1, "list", 2.5, 4.0L, 5);
    char small[6], *made;
    int count;
    NUMBER(snprintf(small, sizeof small, "%d", 12345678)), STRING(small);
    NUMBER(snprintf(NULL, 0, "%s", "length")), NUMBER(sprintf(small, "ab%n", &count)), NUMBER(count);
    errno = ENOENT;
    NUMBER(asprintf(&made, "%m")), STRING(made);
    free(made);
    putchar('p'), fputc('q', stdout), fputs("r", stdout), fwrite("st", 1, 2, stdout), puts("");
}

static void scanning(void) {
    int first = 0, second = 0, count = 0;
    char word[8] = "", set[8] = "", letter = 0;
    double real = 0;
    float single = 0;
    long double wide = 0;
    NUMBER(sscanf(" 12,0x1f abc", "%d,%i %2s%c%n", &first, &second, word, &letter, &count));
    NUMBER(first), NUMBER(second), STRING(word), NUMBER(letter), NUMBER(count);
    NUMBER(sscanf("-1.5e2x 0x1p3 inf", "%lfx %f %Lf", &real, &single, &wide));
    REAL(real), REAL(single), REAL(wide);
    NUMBER(sscanf("key=b]c;5%", "%*[^=]=%[]a-c];%o%%", set, &first)), STRING(set), NUMBER(first);
    NUMBER(sscanf("", "%d", &first)), NUMBER(sscanf("x", "%d", &first));
    NUMBER(sscanf("123456 nan", "%3d%3x %lf", &first, &second, &real)), NUMBER(second), REAL(real);
    NUMBER(scanf("%d %7s", &first, word)), NUMBER(first), STRING(word), NUMBER(getchar());
    NUMBER(read(-1, word, 1));
    STRING(fgets(word, sizeof word, stdin)), NUMBER(scanf("%d", &first)), NUMBER(!!feof(stdin));
}

static void streams(void) {
    NUMBER(!fopen("absent.txt", "r")), NUMBER(errno), NUMBER(!fopen("new.txt", "?"));
    FILE *file = fopen("new.txt", "w");
    fprintf(file, "first line\nsecond;third\n");
    NUMBER(ftell(file)), NUMBER(fclose(file)), NUMBER(!fopen("new.txt", "wx"));
    fputs("end", file = fopen("new.txt", "a"));
    file = freopen("new.txt", "r", file);
    char *line = NULL, bytes[16] = "";
    size_t capacity = 0;
    NUMBER(getline(&line, &capacity, file)), STRING(line);
    NUMBER(getdelim(&line, &capacity, ';', file)), STRING(line);
    free(line);
    fpos_t position;
    fgetpos(file, &position);
    NUMBER(ungetc('U', file)), NUMBER(ftell(file)), NUMBER(getc(file)), NUMBER(getc_unlocked(file));
    NUMBER(fread(bytes, 3, 5, file)), STRING(bytes), NUMBER(!!feof(file));
    NUMBER(fputc('x', file)), NUMBER(!!ferror(file));
    rewind(file), fsetpos(file, &position);
    NUMBER(ferror(file)), STRING(fgets(bytes, 4, file));
    NUMBER(fseek(file, -2, SEEK_END)), NUMBER(fgetc(file)), NUMBER(fseek(file, -99, SEEK_CUR));
    fclose(file);
    file = tmpfile();
    fseek(file, 3, SEEK_SET), fputs("gap", file), rewind(file);
    NUMBER(fread(bytes, 1, 16, file)), NUMBER(bytes[2]), STRING(bytes + 3);
    fclose(file);
    int number = 0;
    NUMBER(fscanf(file = fmemopen("77 ", 3, "r"), "%d", &number)), NUMBER(number);
    fclose(file);
}

static void descriptors(void) {
    NUMBER(rename("new.txt", "old.txt")), NUMBER(access("new.txt", F_OK));
    const int number = open("old.txt", O_RDWR | O_TRUNC);
    NUMBER(write(number, "ab", 2)), NUMBER(dprintf(number, "%d", 34));
    NUMBER(writev(number, (struct iovec[]){{"e", 1}, {"fg", 2}}, 2));
    char bytes[16] = "";
    NUMBER(lseek(number, 1, SEEK_SET)), NUMBER(read(number, bytes, 15)), STRING(bytes);
    struct stat status;
    NUMBER(fstat(number, &status)), NUMBER(status.st_size), NUMBER(S_ISREG(status.st_mode));
    NUMBER(stat("old.txt", &status)), NUMBER(isatty(number));
    FILE *file = fdopen(number, "r");
    NUMBER(fileno(file) == number), NUMBER(fclose(file)), NUMBER(close(number));
    NUMBER(remove("old.txt")), NUMBER(remove("old.txt"));
    char name[] = "madeXXXXXX";
    NUMBER(close(mkstemp(name))), NUMBER(unlink(name));
    perror("remove");
}

static void in_memory(void) {
    char *grown, fixed[8] = "";
    size_t length;
    FILE *stream = open_memstream(&grown, &length);
    fprintf(stream, "%d", 12), fflush(stream), STRING(grown), NUMBER(length);
    fputs("345", stream), fclose(stream), STRING(grown), NUMBER(length), free(grown);
    stream = fmemopen(fixed, sizeof fixed, "w");
    fputs("abc", stream), fclose(stream), STRING(fixed);
    const int number = fileno(tmpfile());
    NUMBER(pwrite(number, "wxyz", 4, 2)), NUMBER(ftruncate(number, 5));
    NUMBER(pread(number, fixed, 7, 3)), STRING(fixed), NUMBER(lseek(number, 0, SEEK_CUR));
    NUMBER(ftruncate(number, 9)), NUMBER(lseek(number, 0, SEEK_END));
}

int main(void) { printing(), scanning(), streams(), descriptors(), in_memory(); }
