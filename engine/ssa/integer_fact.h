/* integer_fact.h: a set of integers of 1 to 64 bits, as a wrapping range and known bits together.
 * It is never empty. Numbers are zero-extended, and everything takes constant time. */
#pragma once

#include "engine/base/buffer.h"

typedef struct {
    uint64_t low, high;   /* from low upwards to high, passing through zero if high is less */
    uint64_t zeros, ones; /* the bits that all members agree on */
    uint32_t width;
} IntegerFact;
