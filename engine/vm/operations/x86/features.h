/* features.h: the optional features of x86 that the machine runs, and so reports. */
#pragma once

/* Where cpuid has each: leaf, register and bit. Then its number in the compilers' run-time
 * libraries, by which __builtin_cpu_supports asks. */
// clang-format off
#define X86_FEATURES(X)                                                                            \
    X(/* cmov */    1, X86_EDX, 15, 0)                                                             \
    X(/* mmx */     1, X86_EDX, 23, 1)                                                             \
    X(/* sse */     1, X86_EDX, 25, 3)                                                             \
    X(/* sse2 */    1, X86_EDX, 26, 4)                                                             \
    X(/* sse3 */    1, X86_ECX, 0, 5)                                                              \
    X(/* pclmul */  1, X86_ECX, 1, 19)                                                             \
    X(/* ssse3 */   1, X86_ECX, 9, 6)                                                              \
    X(/* fma */     1, X86_ECX, 12, 14)                                                            \
    X(/* cx16 */    1, X86_ECX, 13, 46)                                                            \
    X(/* sse4.1 */  1, X86_ECX, 19, 7)                                                             \
    X(/* sse4.2 */  1, X86_ECX, 20, 8)                                                             \
    X(/* movbe */   1, X86_ECX, 22, 58)                                                            \
    X(/* popcnt */  1, X86_ECX, 23, 2)                                                             \
    X(/* xsave */   1, X86_ECX, 26, 81)                                                            \
    X(/* osxsave */ 1, X86_ECX, 27, 62)                                                            \
    X(/* avx */     1, X86_ECX, 28, 9)                                                             \
    X(/* f16c */    1, X86_ECX, 29, 49)                                                            \
    X(/* bmi */     7, X86_EBX, 3, 16)                                                             \
    X(/* avx2 */    7, X86_EBX, 5, 10)                                                             \
    X(/* bmi2 */    7, X86_EBX, 8, 17)                                                             \
    X(/* lahf */    0x80000001, X86_ECX, 0, 54)                                                    \
    X(/* lzcnt */   0x80000001, X86_ECX, 5, 57)                                                    \
    X(/* 64 bits */ 0x80000001, X86_EDX, 29, 55)
// clang-format on

/* The numbers of the levels x86-64, x86-64-v2 and x86-64-v3 in those libraries. */
#define X86_LEVELS 95, 96, 97
