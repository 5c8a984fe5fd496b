/* Each -DEDIT=n makes the compiler give up on one loop. No edit moves a line. */
extern volatile int cancel;
void tick(void);

#define INLINE static inline __attribute__((always_inline))
#define STOP_AT(edit) if (EDIT == (edit) && cancel) break

INLINE void move(char *to, const char *from, unsigned long size) {
    for (unsigned long i = 0; i < size; i++) {
        to[i] = from[i] + 1;
        STOP_AT(1);
    }
}

INLINE void forward(char *to, const char *from, unsigned long size) { move(to, from, size); }

void once(char *to, const char *from, unsigned long size) { forward(to, from, size); }

void rows(char **to, const char *from, unsigned long size, int count) {
    for (int row = 0; row < count; row++)
        forward(to[row], from, size);
}

INLINE void repeat(char *to, const char *from, int size) {
    do {
        *to++ = *from++;
        STOP_AT(2);
    } while (--size);
}

void copy_back(char *to, int distance, int size) { repeat(to, to - distance, size); }

INLINE void scale(int *values, int count, int ticks) {
    for (int i = 0; i < count; i++) {
        values[i] += 3;
        if (ticks)
            tick();
    }
}

/* Only the second copy of the loop changes. */
void twice(int *first, int *second, int count) {
    scale(first, count, 0);
    scale(second, count, EDIT == 3);
}

/* Only the second loop changes. */
void two_loops(int *restrict sums, const int *restrict terms, int count) {
    for (int i = 0; i < count; i++)
        sums[i] += terms[i];
    for (int i = 0; i < count; i++) {
        sums[i] ^= i;
        STOP_AT(4);
    }
}

/* The vector loop is unrolled whole. */
void short_loop(int *restrict sums, const int *restrict terms) {
    for (int i = 0; i < 96; i++) {
        sums[i] += terms[i];
        STOP_AT(5);
    }
}

/* The vector loop has no remainder. */
void exact_loop(int *restrict sums, const int *restrict terms) {
    for (int i = 0; i < 4096; i++) {
        sums[i] += terms[i];
        STOP_AT(6);
    }
}

/* The loop is then interleaved, but has no vectors. */
int interleaved(const int *terms) {
    int sum = 0;
#pragma clang loop vectorize_width(EDIT == 7 ? 1 : 4) interleave_count(2)
    for (int i = 0; i < 4096; i++)
        sum += terms[i];
    return sum;
}

/* A few vectors are left in the loop. */
void mixed(double *restrict pair, int *restrict sums, const int *restrict terms, int count) {
    for (int i = 0; i < count; i++) {
        sums[i] += terms[i] * terms[i] + (terms[i] >> 3) - (terms[i] ^ i) + (terms[i] | 5) / 3;
        if (EDIT == 8) {
            pair[0] = 1;
            pair[1] = 2;
            tick();
        }
    }
}
