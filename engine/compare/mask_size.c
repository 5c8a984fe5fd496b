/* mask_size.c: how many characters a pattern has with its repetitions written out. */
#include "engine/compare/mask_size.h"

#include <stdlib.h>

enum { LONGEST = 1000, LONGEST_UNROLLED = 10000 };

/* Past one character, escape or bracket expression, such as "[]([:digit:]]". */
static const char *skip_character(const char *at) {
    if (at[0] == '\\' && at[1])
        return at + 2;
    if (*at++ != '[')
        return at;
    if (*at == '^')
        at++;
    if (*at == ']') /* first in the brackets, it stands for itself */
        at++;
    for (; *at && *at != ']'; at++) {
        const bool opens_class = at[0] == '[' && at[1] && strchr(":.=", at[1]);
        const char *end = opens_class ? strstr(at + 2, (char[]){at[1], ']', 0}) : NULL;
        if (end)
            at = end + 1;
    }
    return at + (*at == ']');
}

/* Takes "+", "{2}", "{2,}" or "{2,5}", and tells about how many copies it adds. */
static size_t take_repetition(const char **at) {
    if (*(*at)++ == '+')
        return 1;
    char *end;
    size_t copies = strtoul(*at, &end, 10);
    if (*end == ',' && byte_is_digit(*++end))
        copies = strtoul(end, &end, 10);
    *at = end + (*end == '}');
    return LESSER(copies, LONGEST_UNROLLED);
}

bool mask_check_size(const char *pattern, Error *error) {
    if (strlen(pattern) > LONGEST)
        return error_set(error, "a mask is longer than the limit of %d bytes", LONGEST);
    size_t size = 0, operand = 0; /* of all so far, and of what a repetition would copy */
    size_t group_starts[LONGEST], depth = 0;
    for (const char *at = pattern; *at && size <= LONGEST_UNROLLED;) {
        if (*at == '+' || *at == '{') {
            const size_t added = operand * take_repetition(&at);
            size += added;
            operand += added;
            continue;
        }
        if (*at == '(') {
            group_starts[depth++] = size++;
        } else if (*at == ')' && depth) {
            operand = size - group_starts[--depth];
        } else if (*at != '*' && *at != '?') {
            size++;
            operand = 1;
        }
        at = skip_character(at);
    }
    if (size > LONGEST_UNROLLED)
        return error_set(error, "a mask's repetitions exceed the limit of %d characters",
                         LONGEST_UNROLLED);
    return true;
}
