/* A jump table, two statics of one name, a string and a constant, in either order. */
#ifndef SCALE
#define SCALE 1.37
#endif
#ifndef GREETING
#define GREETING hello
#endif
#define QUOTED(word) #word
#define STRING(word) QUOTED(word)

void say(const char *text);
int ask(int question);

#define CHOOSE                                                                                     \
    int choose(int which) {                                                                        \
        static int count;                                                                          \
        switch (which) {                                                                           \
        case 0: say(STRING(GREETING)); break;                                                      \
        case 1: count++; break;                                                                    \
        case 2: return ask(count);                                                                 \
        case 3: count = ask(3); break;                                                             \
        case 4: return ask(4) + 1;                                                                 \
        }                                                                                          \
        return count;                                                                              \
    }

#ifndef REORDERED
CHOOSE
#endif

int stretch(double *values, int length) {
    static int count;
    for (int i = 0; i < length; i++)
        values[i] *= SCALE;
    return count += length;
}

#ifdef REORDERED
CHOOSE
#endif
