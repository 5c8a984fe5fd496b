/* A backtracking matcher whose position in the pattern is a pointer. */
#include <stdio.h>

#include "irlens_concrete.h"

enum { CHARACTER, RANGE, ANY, FORK, GOTO, END, MATCH };

typedef struct {
    unsigned char kind, low, high;
    signed char offset;
} Step;

/* Where to go on after a mismatch: each FORK notes its text position. */
static const Step *resume(const Step *pattern, int count, int wanted) {
    for (int i = 0; i < count; i++)
        if (irlens_concrete(pattern[i].kind) == FORK && i == wanted)
            return &pattern[i] + pattern[i].offset;
    return NULL;
}

static int match(const Step *pattern, int count, const char *text) {
    struct {
        int fork;
        const char *text;
    } saved[64];
    int depth = 0;
    for (const Step *step = pattern;;) {
        int matches = 1;
        switch (irlens_concrete(step->kind)) {
        case CHARACTER: matches = *text++ == step->low; break;
        case RANGE: matches = *text >= step->low && *text <= step->high, text++; break;
        case ANY: matches = *text++ != 0; break;
        case FORK:
            if (depth == 64)
                return -1;
            saved[depth].fork = (int)(step - pattern);
            saved[depth++].text = text;
            break;
        case GOTO: step += step->offset - 1; break;
        case END: matches = !*text; break;
        default: return 1;
        }
        step++;
        if (matches)
            continue;
        if (!depth--)
            return 0;
        text = saved[depth].text;
        if (!(step = resume(pattern, count, saved[depth].fork)))
            return -1;
    }
}

/* a(b|[0-9])*.c$ */
static const Step pattern[] = {
    {CHARACTER, 'a'},
    {FORK, .offset = 6},
    {FORK, .offset = 3},
    {CHARACTER, 'b'},
    {GOTO, .offset = -3},
    {RANGE, '0', '9'},
    {GOTO, .offset = -5},
    {ANY},
    {CHARACTER, 'c'},
    {END},
    {MATCH},
};

__attribute__((noinline)) int run(const char *text) {
    return match(pattern, sizeof pattern / sizeof *pattern, text);
}

int main(void) {
    static const char *const texts[] = {"axc", "abbc",  "ab12b9cc", "ac",  "a1",
                                        "",    "abxcd", "b",        "a00c"};
    for (unsigned i = 0; i < sizeof texts / sizeof *texts; i++)
        printf("%d", run(texts[i]));
    return puts("") < 0;
}
