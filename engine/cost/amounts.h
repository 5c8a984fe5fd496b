/* amounts.h: how a counted program finds out how much work a library call did. This is compiled as
 * caches.h is. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* `size` and `times` are those of the function's row in library.h. */
typedef enum {
    AMOUNT_NONE,
    AMOUNT_OPERAND, /* the operand `size`, times the operand `times` if there is one */
    AMOUNT_RESULT,
    /* The rest are found by looking at memory, once the call has returned. */
    AMOUNT_STRING, /* the length of the operand `size`, or else of the result */
    /* These start from the first argument, and the operand `size` limits them, if there is one. */
    AMOUNT_SEARCH, /* up to the result; if that is NULL, to the limit or the string's end */
    AMOUNT_PREFIX, /* what it has in common with the second argument */
    AMOUNT_STRING_PREFIX,
} AmountSource;

#define NO_LIMIT UINT64_MAX

static inline uint64_t amount_in_memory(AmountSource source, const char *first, const char *second,
                                        uint64_t limit, uint64_t result) {
    if (source == AMOUNT_STRING)
        return first ? __builtin_strlen(first) : 0;
    if (source == AMOUNT_SEARCH && result)
        return result - (uintptr_t)first;
    if (!result && limit == NO_LIMIT)
        return __builtin_strlen(first);
    const bool ends_at_zero = source == AMOUNT_STRING_PREFIX;
    if (!result && !ends_at_zero)
        return limit;
    uint64_t length = 0;
    while (length < limit && first[length] == second[length] && (first[length] || !ends_at_zero))
        length++;
    return length;
}
