/* What depends on the target: fused products, over-aligned variadic arguments, and the features that
 * every processor with AVX2 has. */
#include <cpuid.h>
#include <stdarg.h>
#include <stdio.h>

#define FUSING __attribute__((target("fma"), noinline))

volatile double tenth = 0.1, ten = 10, one = 1;

__attribute__((noinline)) static double plain(double a, double b, double c) { return a * b - c; }
FUSING static double fused(double a, double b, double c) { return a * b - c; }

typedef struct __attribute__((aligned(128))) {
    int value;
} Wide;

static void show(int unused, ...) {
    va_list list;
    va_start(list, unused);
    const long first = va_arg(list, long);
    const Wide second = va_arg(list, Wide);
    printf("%ld %d %d\n", first, second.value, va_arg(list, int));
    va_end(list);
}

int main(void) {
    unsigned a, b, c, d;
    printf("%a %a\n", plain(tenth, ten, one), fused(tenth, ten, one));
    show(0, 1L, (Wide){7}, 42);
    __builtin_cpu_init();
    printf("%d %d %d %d\n", !!__builtin_cpu_supports("sse4.2"), !!__builtin_cpu_supports("bmi2"),
           !!__builtin_cpu_supports("x86-64-v3"), !!__builtin_cpu_supports("xop"));
    printf("%d", __get_cpuid(1, &a, &b, &c, &d) && c & bit_OSXSAVE && d & bit_SSE2);
    printf(" %d", __get_cpuid_count(7, 0, &a, &b, &c, &d) && b & bit_AVX2);
    __asm__("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    printf(" %u\n", a & 6);
}
