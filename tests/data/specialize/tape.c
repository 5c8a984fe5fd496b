/* A tape machine: an if-else chain, a skip, and jumps that scan for their bracket. */
#include <stdio.h>

#include "irlens_concrete.h"

static char fetch(const char *code, long *pc) { return code[(*pc)++]; }

static long interpret(const char *code, long input) {
    long tape[8] = {input}, head = 0, pc = 0;
    for (;;) {
        const long op = irlens_concrete(fetch(code, &pc));
        if (op == '+')
            tape[head]++;
        else if (op == '-')
            tape[head]--;
        else if (op == '>')
            head = (head + 1) & 7;
        else if (op == '<')
            head = (head - 1) & 7;
        else if (op == '.')
            printf("%ld ", tape[head]);
        else if (op == '?')
            pc += tape[head] & 1 ? 2 : 0;
        else if (op == '!')
            pc += tape[head] > 3 ? 2 : 0;
        else if (op == '[' && !tape[head])
            for (long open = 1; irlens_concrete(open); pc++)
                open += (irlens_concrete(code[pc]) == '[') - (code[pc] == ']');
        else if (op == ']' && tape[head]) {
            pc--;
            for (long open = 1; irlens_concrete(open);) {
                pc--;
                open += (irlens_concrete(code[pc]) == ']') - (code[pc] == '[');
            }
            pc++;
        } else if (!op)
            return tape[head];
    }
}

__attribute__((noinline)) long run(long input) {
    return interpret("[>+++[>+?++!++<-]>.<<-]>>", input);
}

int main(void) {
    for (long input = 0; input < 5; input++)
        printf("= %ld\n", run(input));
    return 0;
}
