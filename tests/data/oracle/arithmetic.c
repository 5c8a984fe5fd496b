/* Loops, branches, floating point, atomics and aggregates. */
typedef struct {
    long words[4];
} Block;
typedef struct {
    unsigned low : 3, high : 9;
    float weight;
} Packed;
void take(long, long, long, long, long, long, long, Block);
void fill(char *);
int handle(int);

float dot(const float *restrict a, const float *restrict b, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

double blend(double a, double b) { return a > b ? a / 3 + b : __builtin_sqrt(b) * a + 1; }
int divide(int a, unsigned b) { return a / 7 + (int)(b % 10) + (a >> 3) + __builtin_clz(b); }
void pass(Block *block) { take(0, 1, 2, 3, 4, 5, 6, *block); }
Block copy(const Block *block) { return *block; }
float weigh(Packed *packed) { return packed->weight * packed->high++; }

int choose(int kind) {
    switch (kind) {
    case 0: return handle(4) + 1;
    case 1: return handle(9) * 3;
    case 2: return handle(kind + 40) - 7;
    case 3: return handle(0) ^ 5;
    case 5: return -handle(2);
    default: return handle(kind);
    }
}

int exchange(_Atomic int *cell, volatile int *port) {
    int expected = *port;
    __c11_atomic_compare_exchange_strong(cell, &expected, 2, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    __c11_atomic_store(cell, 1, __ATOMIC_RELEASE);
    __c11_atomic_thread_fence(__ATOMIC_SEQ_CST);
    return __c11_atomic_fetch_add(cell, expected, __ATOMIC_RELAXED);
}

char buffered(int i) {
    char buffer[5000];
    __builtin_memset(buffer, 0, 64);
    fill(buffer);
    __asm__ volatile("" : : "r"(i) : "memory");
    return buffer[i];
}
