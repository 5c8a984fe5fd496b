/* irlens_concrete.h: the hint for `irlens specialize`. Pass the one value that must be constant
 * through it, such as an interpreter's opcode. In a normal run it is the identity. */
#ifndef IRLENS_CONCRETE_H
#define IRLENS_CONCRETE_H

#ifdef __cplusplus
extern "C" {
#endif

__attribute__((nothrow)) long irlens_concrete(long value);

/* Weak, so that the compiler cannot see through it and every file may include this. */
__attribute__((weak, noinline)) long irlens_concrete(long value) { return value; }

#ifdef __cplusplus
}
#endif
#endif
