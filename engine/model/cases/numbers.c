/* numbers.c: the numbers of a case, which stay text until a parameter gives them a type. */
#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/model/cases/cases.h"

/* bytes = bytes * factor + carry. False if that needs more bytes. */
static bool multiply_add(uint8_t *bytes, size_t size, unsigned factor, unsigned carry) {
    for (size_t i = 0; i < size; i++) {
        carry += bytes[i] * factor;
        bytes[i] = (uint8_t)carry;
        carry >>= 8;
    }
    return carry == 0;
}

/* The bits of the last byte that belong to an integer of that width. */
static uint8_t top_byte_mask(uint32_t bits) { return (uint8_t)(0xff >> (-bits & 7)); }

static bool is_negative(const uint8_t *bytes, uint32_t bits) {
    return bytes[(bits - 1) / 8] >> (bits - 1) % 8 & 1;
}

static void negate(uint8_t *bytes, uint32_t bits) {
    const size_t size = (bits + 7) / 8;
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)~bytes[i];
    multiply_add(bytes, size, 1, 1);
    bytes[size - 1] &= top_byte_mask(bits);
}

bool case_number_integer(Text number, uint32_t bits, uint8_t *bytes) {
    const size_t size = (bits + 7) / 8;
    const bool negative = text_skip(&number, "-");
    const int base = text_skip(&number, "0x") ? 16 : 10;
    bool is_zero = true;
    memset(bytes, 0, size);
    for (size_t i = 0; i < number.length; i++) {
        const int digit = byte_hex_value(number.bytes[i]);
        if (digit < 0 || digit >= base)
            return false;
        if (!multiply_add(bytes, size, base, digit))
            return false;
        if (digit)
            is_zero = false;
    }
    if (!number.length || bytes[size - 1] > top_byte_mask(bits))
        return false;
    if (!negative || is_zero)
        return true;
    /* A magnitude that is too great for the width comes out without the sign bit. */
    negate(bytes, bits);
    return is_negative(bytes, bits);
}

bool case_number_real(Text number, bool extended, long double *real) {
    char *end = NULL;
    if (!number.length || byte_is_space(number.bytes[0]))
        return false;
    *real = extended ? strtold(number.bytes, &end) : strtod(number.bytes, &end);
    return end == number.bytes + number.length;
}

/* bytes = bytes / 10. Returns the remainder. */
static unsigned divide_by_ten(uint8_t *bytes, size_t size) {
    unsigned remainder = 0;
    for (size_t i = size; i-- > 0;) {
        remainder = remainder << 8 | bytes[i];
        bytes[i] = (uint8_t)(remainder / 10);
        remainder %= 10;
    }
    return remainder;
}

Text case_spell_integer(Arena *arena, const uint8_t *bytes, uint32_t bits, bool is_signed) {
    size_t size = (bits + 7) / 8;
    const size_t room = size * 3 + 1; /* a byte makes at most three digits; and a sign */
    uint8_t *rest = arena_allocate(arena, size);
    char *digits = ARENA_ARRAY(arena, char, room + 1);
    memcpy(rest, bytes, size);
    rest[size - 1] &= top_byte_mask(bits);
    const bool negative = is_signed && is_negative(rest, bits);
    if (negative)
        negate(rest, bits);
    size_t start = room;
    do {
        assert(start > 1);
        digits[--start] = (char)('0' + divide_by_ten(rest, size));
        while (size && !rest[size - 1])
            size--;
    } while (size);
    if (negative)
        digits[--start] = '-';
    return (Text){digits + start, room - start};
}

Text case_spell_real(Arena *arena, long double real) {
    if (isnan(real))
        return TEXT("nan");
    if (real == 0 && signbit(real))
        return TEXT("-0.0");
    if (real != (double)real) /* no JSON number holds it, and hexadecimal keeps it a string */
        return arena_format(arena, "%La", real);
    /* The fewest digits that read back as the same number; 17 always do. */
    char digits[40];
    for (int precision = DBL_DIG;; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, (double)real);
        if (strtod(digits, NULL) == (double)real)
            return arena_copy_text(arena, text_of(digits));
    }
}
