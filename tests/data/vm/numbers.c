/* Integers of odd widths, every float type, and vectors: one checksum for each type. */
#include <stdio.h>
#include <string.h>

static unsigned long long state = 88172645463325252, sum;

__attribute__((noinline)) static void fill(void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        state ^= state << 13, state ^= state >> 7, state ^= state << 17;
        ((unsigned char *)bytes)[i] = state % 5 ? state >> 24 : state & 256 ? 255 : 0;
    }
}

__attribute__((noinline)) static void mix(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        sum = sum * 1099511628211 + ((const unsigned char *)bytes)[i];
}

#define MIX(value) ({ __auto_type kept = (value); mix(&kept, sizeof kept); })
#define REPEAT(name) for (int round = 0; round < 20 || (printf("%s %llx\n", name, sum), sum = 0); round++)
#define WHOLE(value) MIX((unsigned _BitInt(sizeof(value) * 8))(value))

#define INTEGERS(bits)                                                                             \
    REPEAT("i" #bits) {                                                                            \
        unsigned _BitInt(sizeof(_BitInt(bits)) * 8) raw[2];                                        \
        fill(raw, sizeof raw);                                                                     \
        const unsigned shift = state % bits;                                                       \
        unsigned _BitInt(bits) a = raw[0], b = (unsigned _BitInt(bits))raw[1] >> shift, c;         \
        _BitInt(bits) x = a, y = (_BitInt(bits))raw[1] >> shift, z;                                \
        WHOLE(a + b), WHOLE(a - b), WHOLE(a * b), WHOLE(a ^ b), WHOLE(a << shift), WHOLE(y);       \
        WHOLE(a < b ? a : b), WHOLE(x < y ? x : y), MIX((double)x), MIX((float)(b >> bits / 2));               \
        WHOLE((_BitInt(bits))((double)x / 4));                                                     \
        if (b && y && y != -1)                                                                     \
            WHOLE(a / b), WHOLE(a % b), WHOLE(x / y), WHOLE(x % y);                                \
        MIX(__builtin_add_overflow(x, y, &z)), MIX(__builtin_sub_overflow(a, b, &c));              \
        MIX(__builtin_mul_overflow(a, b, &c)), MIX(__builtin_popcountg(a));                        \
        MIX(__builtin_clzg(b, bits)), MIX(__builtin_ctzg(a, bits));                                \
        WHOLE(__builtin_elementwise_add_sat(x, y)), WHOLE(__builtin_elementwise_sub_sat(a, b));    \
        WHOLE(__builtin_elementwise_bitreverse(a));                                                \
    }

#define FLOATS(Type, size)                                                                         \
    REPEAT(#Type) {                                                                                \
        short raw[2];                                                                              \
        fill(raw, sizeof raw);                                                                     \
        volatile Type a = (Type)raw[0] / 700, b = (Type)(raw[1] | 1) / 300;                        \
        Type results[] = {a + b, a - b, a * b, a / b, -a, (float)a, (_Float16)b, (Type)state};     \
        for (int i = 0; i < 8; i++)                                                                \
            mix(&results[i], size);                                                                \
        MIX(a < b), MIX(a >= b), MIX((int)a), MIX((long)b), MIX(__builtin_fpclassify(0, 1, 2, 3, 4, a)); \
    }

#define VECTORS(Lane, Other, lanes)                                                                \
    REPEAT(#lanes " x " #Lane) {                                                                   \
        typedef Lane Vector __attribute__((ext_vector_type(lanes)));                               \
        typedef Other Converted __attribute__((ext_vector_type(lanes)));                           \
        typedef _Bool Mask __attribute__((ext_vector_type(lanes)));                                \
        Vector a, b;                                                                               \
        fill(&a, sizeof a), fill(&b, sizeof b);                                                    \
        MIX(a + b), MIX(a - b), MIX(a * b), MIX(a & ~b), MIX(a >> (b & 7)), MIX(a << 3);           \
        MIX(a / ((b & 63) + 1)), MIX(a < b), MIX(a == b ? a : b), MIX(a + b[1]);                   \
        MIX(__builtin_elementwise_max(a, b)), MIX(__builtin_elementwise_add_sat(a, b));            \
        MIX(__builtin_reduce_add(a)), MIX(__builtin_reduce_min(b)), MIX(a[state % lanes]);         \
        MIX(__builtin_shufflevector(a, b, 1, lanes, 0, lanes + 1));                                \
        MIX(__builtin_convertvector(a, Converted) * 3);                                            \
        MIX(__builtin_convertvector(__builtin_convertvector(a > b, Mask), Vector));                \
        a[state % lanes] = 7, b[1] = 9, MIX(a), MIX(b);                                            \
    }

static void integers(void) { INTEGERS(7) INTEGERS(33) INTEGERS(64) INTEGERS(128) INTEGERS(200) }
static void floats(void) { FLOATS(_Float16, 2) FLOATS(float, 4) FLOATS(long double, 10) FLOATS(__float128, 16) }
static void vectors(void) {
    VECTORS(signed char, int, 16) VECTORS(unsigned short, float, 4) VECTORS(int, double, 4)
    VECTORS(long, short, 4)
}

int main(void) { integers(), floats(), vectors(); }
