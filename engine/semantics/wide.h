/* wide.h: the operations of integer.h at any width. A value is wide_words(width) words, least
 * significant first and zero-extended. A result must not overlap an operand. */
#pragma once

#include "engine/semantics/floating.h"

#define WIDE_MOST_BITS 65536
#define WIDE_MOST_WORDS (WIDE_MOST_BITS / 64)

static inline unsigned wide_words(unsigned width) { return (width + 63) / 64; }

/* trunc, zext or sext; this result may be the operand. */
void wide_resize(unsigned from, unsigned to, bool sign, const uint64_t *value, uint64_t *result);
bool wide_is_zero(unsigned width, const uint64_t *value);
bool wide_compare(IntegerPredicate predicate, unsigned width, const uint64_t *left,
                  const uint64_t *right);
bool wide_faults(IntegerOperation operation, unsigned width, const uint64_t *left,
                 const uint64_t *right);
bool wide_overflows(IntegerOperation operation, bool sign, unsigned width, const uint64_t *left,
                    const uint64_t *right);
/* Above 64 bits, a shift by the width or more shifts everything out. */
void wide_binary(IntegerOperation operation, unsigned width, const uint64_t *left,
                 const uint64_t *right, uint64_t *result);
void wide_unary(IntegerUnary operation, unsigned width, const uint64_t *value, uint64_t *result);
void wide_funnel(bool rightwards, unsigned width, const uint64_t *high, const uint64_t *low,
                 const uint64_t *amount, uint64_t *result);

FloatBits wide_to_float(FloatFormat format, unsigned width, bool sign, const uint64_t *value);
void wide_from_float(FloatFormat format, unsigned width, bool sign, FloatBits value,
                     uint64_t *result);
