/* Each macro is one edit. GROW moves everything that follows `early`. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __clang__
#define APART __attribute__((noinline))
#else
#define APART __attribute__((noipa))
#endif
#ifndef TITLE
#define TITLE "ledger"
#endif
#ifndef RATE
#define RATE 1.0625
#endif
#ifndef MONTH
#define MONTH "March"
#endif
#ifndef CALLEE
#define CALLEE credit
#endif
#ifndef LIBRARY
#define LIBRARY atoi
#endif
#ifndef VARIABLE
#define VARIABLE income
#endif
#ifndef CASE
#define CASE 1
#endif
#ifndef ROWS
#define ROWS 8
#endif

int income = 5, outgo = 5;
long rows[ROWS];
_Thread_local int depth;

APART int early(int x) {
#ifdef GROW
    if (x > 9)
        fprintf(stdout, "a new message, with %f in it: %s\n", x * 2.75, getenv("LEDGER"));
    __asm__ volatile(".rept 700\n nop\n .endr");
#endif
    return x + income;
}

APART int credit(int x) { return x + income + depth++; }
APART int debit(int x) { return x - outgo; }
int (*hooks[])(int) = {CALLEE, debit};

APART void title(void) { puts(TITLE); }
APART double interest(double sum) { return sum * RATE; }
APART int post(int x) { return CALLEE(x) * 3; }
APART long parse(const char *text) { return ((long (*)(const char *))LIBRARY)(text) + 1; }
APART int peek(void) { return VARIABLE; }

APART const char *month(int number) {
    switch (number) {
    case 0: return "January";
    case 1: return "February";
    case 2: return MONTH;
    case 3: return "April";
    case 4: return "May";
    default: return "";
    }
}

APART int apply(int kind, int x) {
    switch (kind) {
    case 0: return credit(x) + 7;
    case CASE: return debit(x) * 5;
    case 5 - CASE: return debit(x + 2) ^ 9;
    case 2: return credit(-x) - income;
    case 3: return puts("three") & 12;
    case 5: return (int)rows[x & 7];
    case 6: abort();
    default: return 0;
    }
}

APART int checked(int x) {
    assert(x != 13);
    return x * x;
}

int main(int count, char **words) {
    title();
    printf("%s %f\n", month(count), interest(count));
    return early(count) + post(count) + (int)parse(words[0]) + peek() + checked(count) +
           apply(count, hooks[count & 1](2));
}
