/* Strings, character classes, numbers, sorting and allocation. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <locale.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <wchar.h>

#include "show.h"

static void copying(void) {
    char text[32];
    STRING(strcat(strcpy(text, "one"), " two"));
    STRING(strncat(text, " three", 3));
    NUMBER(stpcpy(text, "four") - text);
    NUMBER(stpncpy(text, "ab", 6) - text + text[5]);
    STRING(strncpy(text, "cdefg", 2));
    NUMBER((char *)mempcpy(text, "0123456789", 11) - text);
    STRING(memmove(text + 2, text, 5));
    STRING(memset(text, 'x', 2));
    NUMBER((char *)memccpy(text, "a=b", '=', 4) - text);
    bcopy("yz", text, 2);
    bzero(text + 4, 2);
    STRING(text);
    NUMBER(strxfrm(text, "abc", sizeof text));
    char *whole = strdup("whole"), *part = strndup("partial", 4);
    STRING(whole), STRING(part);
    free(whole), free(part);
}

static void searching(void) {
    const char *text = "a Needle, a needle", unended[3] = {'a', 'b', 'c'};
    STRING(strchr(text, 'e')), STRING(strrchr(text, 'e')), STRING(strchr(text, 0));
    STRING(strchr(text, '?')), STRING(strchrnul(text, '?')), STRING(strpbrk(text, ",;"));
    STRING(strstr(text, "needle")), STRING(strcasestr(text, "NEEDLE")), STRING(strpbrk(text, "?"));
    STRING(memchr(text, 'N', 100)), STRING(memrchr(text, 'a', 18)), STRING(memchr(text, 'N', 2));
    STRING(memmem(text, 18, "dle,", 4)), STRING(rawmemchr(text, ','));
    NUMBER(strspn(text, "a N")), NUMBER(strcspn(text, ",")), NUMBER(strnlen(unended, 3));
    SIGN(strcmp("abc", "abd")), SIGN(strcmp("\xff", "a")), SIGN(strncmp(unended, "abcd", 3));
    SIGN(strcasecmp("Hello", "hELLO")), SIGN(strncasecmp("ab", "AC", 2));
    SIGN(memcmp("az", "ab", 2)), SIGN(memcmp("az", "ab", 1));
    NUMBER(wcslen(L"wide")), SIGN(wcscmp(L"ab", L"ac"));
    char first[] = ",a,,b c,", second[] = "x  y", third[] = "p,,q", *rest = third;
    for (char *token = strtok(first, ", "); token; token = strtok(NULL, ", "))
        STRING(token);
    for (char *token; (token = strsep(&rest, ","));)
        STRING(token);
    for (char *token = strtok_r(second, " ", &rest); token; token = strtok_r(NULL, " ", &rest))
        STRING(token);
    STRING(strerror(ENOENT)), STRING(strerror_r(ERANGE, (char[64]){0}, 64));
}

static void classes(void) {
    unsigned sum = 0;
    for (int code = EOF; code < 256; code++) {
        sum = sum * 31 + (*__ctype_b_loc())[code] + (*__ctype_toupper_loc())[code];
        sum = sum * 31 + (*__ctype_tolower_loc())[code] + (toupper)(code) + (tolower)(code);
        sum = sum * 31 + !(isalpha)(code) + 2 * !(ispunct)(code) + 4 * !(isascii)(code);
    }
    NUMBER(sum);
    STRING(setlocale(LC_ALL, "C")), STRING(setlocale(LC_ALL, "none"));
    STRING(localeconv()->decimal_point), STRING(localeconv()->thousands_sep);
}

static void numbers(void) {
    char *end;
    NUMBER(strtol("  -0x1fz", &end, 0)), STRING(end);
    NUMBER(strtoul("777", NULL, 8)), NUMBER(atoi("42abc"));
    errno = 0;
    NUMBER(strtoll("99999999999999999999", NULL, 10)), NUMBER(errno == ERANGE);
    REAL(strtod("1.5e3, 2", &end)), STRING(end);
    REAL(strtof("0.1", NULL)), REAL(strtold("1e400", NULL)), REAL(atof("-inf"));
    NUMBER(abs(-3)), NUMBER(labs(LONG_MIN + 1)), NUMBER(ffs(40)), NUMBER(htons(0x1234));
    NUMBER(div(-7, 2).quot), NUMBER(div(-7, 2).rem), NUMBER(ldiv(9, 4).rem);
    NUMBER(rand());
    srand(7), srand48(7);
    NUMBER(rand()), NUMBER(rand_r(&(unsigned){3})), NUMBER(lrand48()), NUMBER(mrand48());
    REAL(drand48());
}

static int by_first_letter(const void *left, const void *right) {
    return **(const char *const *)left - **(const char *const *)right;
}

static void sorting(void) {
    const char *words[] = {"pear", "apple", "plum", "fig", "apricot", "peach", "date"};
    qsort(words, 7, sizeof *words, by_first_letter);
    for (int i = 0; i < 7; i++)
        STRING(words[i]);
    STRING(*(char **)bsearch(&(const char *){"f"}, words, 7, sizeof *words, by_first_letter));
    NUMBER(!bsearch(&(const char *){"z"}, words, 7, sizeof *words, by_first_letter));
}

static void allocation(void) {
    char *bytes = strcpy(realloc(NULL, 4), "abc");
    STRING(bytes = reallocarray(bytes, 100, 10));
    NUMBER(malloc_usable_size(bytes) >= 1000), NUMBER(!realloc(bytes, 0));
    NUMBER(!calloc(SIZE_MAX / 2, 4)), NUMBER(errno == ENOMEM);
    void *aligned = aligned_alloc(256, 256);
    NUMBER((uintptr_t)aligned % 256);
    free(aligned);
    NUMBER(posix_memalign(&aligned, 3, 8)), NUMBER(posix_memalign(&aligned, 64, 8));
    free(aligned);
    char *page = mmap(NULL, 100, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    NUMBER(page[4095]), NUMBER(munmap(page, 100));
}

static void paths(void) {
    static const char *const given[] = {"/a/b.c", "a//b//", "a", "/", "/a", ""};
    char path[16];
    for (size_t i = 0; i < sizeof given / sizeof *given; i++)
        STRING(basename(strcpy(path, given[i]))), STRING(dirname(strcpy(path, given[i])));
    SIGN(strverscmp("a10", "a9")), STRING(strsignal(11));
}

static void wide_strings(void) {
    wchar_t first[16], second[16];
    char narrow[16];
    NUMBER(mbstowcs(first, "abc", 16)), NUMBER(mbstowcs(NULL, "abcd", 0));
    wcsncat(wcscat(wcscpy(second, first), L"de"), L"fgh", 2), wmemset(second + 1, 'x', 2);
    NUMBER(wcstombs(narrow, second, 16)), STRING(narrow), NUMBER(wcstombs(narrow, L"\x100", 16));
    SIGN(wcsncmp(first, second, 1)), SIGN(wmemcmp(L"a\0b", L"a\0c", 3));
    NUMBER(wcschr(second, 'e') - second), NUMBER(!wmemchr(second, 'e', 4));
    NUMBER(wcsncpy(second, first, 6)[5]), NUMBER(wmemmove(second + 1, second, 3)[2]);
}

int main(void) {
    copying(), searching(), classes(), numbers(), sorting(), allocation(), paths(), wide_strings();
}
