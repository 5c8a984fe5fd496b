/* numbers.c: the numbers of a case, which stay text until a parameter gives them a type. */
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
    bool zero = true;
    memset(bytes, 0, size);
    for (size_t i = 0; i < number.length; i++) {
        const int digit = byte_hex_value(number.bytes[i]);
        if (digit < 0 || digit >= base || !multiply_add(bytes, size, base, digit))
            return false;
        zero &= digit == 0;
    }
    if (!number.length || bytes[size - 1] > top_byte_mask(bits))
        return false;
    if (negative)
        negate(bytes, bits);
    return !negative || zero || is_negative(bytes, bits);
}

bool case_number_real(Text number, bool extended, long double *real) {
    char *end = NULL;
    if (!number.length || byte_is_space(number.bytes[0]))
        return false;
    *real = extended ? strtold(number.bytes, &end) : strtod(number.bytes, &end);
    return end == number.bytes + number.length;
}

Text case_spell_integer(Arena *arena, const uint8_t *bytes, uint32_t bits, bool is_signed) {
    size_t size = (bits + 7) / 8;
    const size_t room = size * 3 + 1;
    uint8_t *rest = arena_allocate(arena, size);
    char *digits = ARENA_ARRAY(arena, char, room + 1);
    if (!rest || !digits)
        return (Text){0};
    memcpy(rest, bytes, size);
    rest[size - 1] &= top_byte_mask(bits);
    const bool negative = is_signed && is_negative(rest, bits);
    if (negative)
        negate(rest, bits);
    size_t start = room;
    do {
        unsigned remainder = 0;
        for (size_t i = size; i-- > 0;) {
            remainder = remainder << 8 | rest[i];
            rest[i] = (uint8_t)(remainder / 10);
            remainder %= 10;
        }
        digits[--start] = (char)('0' + remainder);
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
    char digits[40];
    for (int precision = DBL_DIG;; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, (double)real);
        if (strtod(digits, NULL) == (double)real)
            return arena_copy_text(arena, text_of(digits));
    }
}
