/* numbers.c: integer and floating-point literals, as the bits of their type. */
#include <float.h>
#include <stdlib.h>

#include "engine/llvm/parse/parser.h"

enum { WIDEST_CONSTANT = 1 << 16, LONGEST_LITERAL = 20000 };

/* words = words * base + digit, for each digit. False if one is not of that base. */
static bool read_digits(Text digits, unsigned base, uint64_t *words, size_t count) {
    for (size_t i = 0; i < digits.length; i++) {
        const int digit = byte_hex_value(digits.bytes[i]);
        if (digit < 0 || (unsigned)digit >= base)
            return false;
        uint64_t carry = (uint64_t)digit;
        for (size_t word = 0; word < count; word++) {
            const unsigned __int128 product = (unsigned __int128)words[word] * base + carry;
            words[word] = (uint64_t)product;
            carry = (uint64_t)(product >> 64);
        }
    }
    return digits.length > 0;
}

static void negate(uint64_t *words, size_t count) {
    uint64_t carry = 1;
    for (size_t i = 0; i < count; i++) {
        words[i] = ~words[i] + carry;
        if (words[i] != 0)
            carry = 0;
    }
}

static bool read_integer(Text literal, uint32_t bits, uint64_t *words) {
    const size_t count = (bits + 63) / 64;
    const bool negative = text_skip(&literal, "-");
    const unsigned base = text_skip(&literal, "u0x") ? 16 : 10;
    if (!read_digits(literal, base, words, count))
        return false;
    if (negative)
        negate(words, count);
    words[count - 1] &= UINT64_MAX >> (count * 64 - bits);
    return true;
}

/* A double in a format with fewer bits, rounded to nearest even. A NaN keeps its payload. */
static uint64_t narrow(uint64_t wide, int exponent_bits, int fraction_bits) {
    const int highest = (1 << exponent_bits) - 1;
    const int wide_exponent = (int)(wide >> 52 & 0x7ff);
    const uint64_t sign = wide >> 63 << (exponent_bits + fraction_bits);
    const uint64_t fraction = wide & ((UINT64_C(1) << 52) - 1);
    const uint64_t infinity = sign | (uint64_t)highest << fraction_bits;
    int exponent = wide_exponent - 1023 + highest / 2;
    int dropped = 52 - fraction_bits;
    if (wide_exponent == 0x7ff)
        return infinity | fraction >> dropped;
    if (exponent >= highest)
        return infinity;
    /* A subnormal number has the least exponent, and fewer bits of fraction. */
    if (exponent < 1) {
        dropped += 1 - exponent;
        exponent = 1;
    }
    if (dropped > 54)
        return sign;
    const uint64_t whole = fraction | UINT64_C(1) << 52;
    const uint64_t rounded =
        (whole + (UINT64_C(1) << (dropped - 1)) - 1 + (whole >> dropped & 1)) >> dropped;
    /* The leading bit of `rounded` adds 1 to the exponent, or 2 if rounding carried. */
    return sign | (((uint64_t)(exponent - 1) << fraction_bits) + rounded);
}

/* The bits of a double, written in decimal, as "0x" and those bits, or as a quiet NaN. */
static bool read_double(Text literal, uint64_t *bits) {
    *bits = 0;
    if (text_ends_with(literal, "qnan")) {
        *bits = (literal.bytes[0] == '-' ? UINT64_C(0xfff8) : UINT64_C(0x7ff8)) << 48;
        return true;
    }
    if (text_contains(literal, "nan"))
        return false;
    if (text_starts_with(literal, "0x") && read_digits(text_from(literal, 2), 16, bits, 1))
        return true;
    char *end;
    *bits = double_to_bits(strtod(literal.bytes, &end));
    return end == literal.bytes + literal.length;
}

/* Only for a host whose long double is x86's. */
static bool read_extended(Text literal, uint64_t words[2]) {
    char *end;
    const long double value = strtold(literal.bytes, &end);
    memcpy(words, &value, 10);
    return end == literal.bytes + literal.length;
}

/* Drops a prefix which says that the digits are the bits of the constant's own format. */
static bool skip_format_prefix(Text *literal) {
    static const char *const prefixes[] = {"0xK", "0xH", "0xR", "f0x"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_skip(literal, prefixes[i]))
            return true;
    return false;
}

static bool read_float(Text literal, LlvmTypeKind kind, uint64_t words[2]) {
    /* In these two formats the low word comes first. */
    if (text_skip(&literal, "0xL") || text_skip(&literal, "0xM")) {
        if (!read_digits(text_slice(literal, 0, 16), 16, &words[0], 1))
            return false;
        return read_digits(text_from(literal, 16), 16, &words[1], 1);
    }
    if (skip_format_prefix(&literal))
        return read_digits(literal, 16, words, 2);
    if (kind == LLVM_TYPE_X86_FP80 && LDBL_MANT_DIG == 64 && !text_contains(literal, "nan"))
        return read_extended(literal, words);
    /* Whatever its type, any other literal is written as a double. */
    uint64_t wide;
    if (!read_double(literal, &wide))
        return false;
    switch (kind) {
    case LLVM_TYPE_HALF: words[0] = narrow(wide, 5, 10); return true;
    case LLVM_TYPE_BFLOAT: words[0] = narrow(wide, 8, 7); return true;
    case LLVM_TYPE_FLOAT: words[0] = narrow(wide, 8, 23); return true;
    case LLVM_TYPE_DOUBLE: words[0] = wide; return true;
    default: return false;
    }
}

/* The token, or digits in place of true, false and zeroinitializer. */
static Text literal_at(const LlvmParser *parser, bool integer) {
    if (parser_at_predicate(parser))
        return parser_at_word(parser, "true") ? TEXT("1") : TEXT("0");
    if (parser_at_word(parser, "zeroinitializer"))
        return integer ? TEXT("0") : TEXT("f0x0");
    return parser_text(parser);
}

bool parse_number(LlvmParser *parser, LlvmConstant *constant) {
    const LlvmType *type = &parser->types.items[constant->type];
    if (type->kind == LLVM_TYPE_OTHER)
        return true;
    const bool integer = type->kind == LLVM_TYPE_INTEGER;
    if (!integer && !llvm_is_float_kind(type->kind))
        return parser_fail(parser, parser->token.start, "a number does not fit this type");
    const Text literal = literal_at(parser, integer);
    if (type->bits > WIDEST_CONSTANT || literal.length > LONGEST_LITERAL)
        return true;

    uint64_t narrow_words[2] = {0};
    uint64_t *words = narrow_words;
    /* A float's type has no `bits` until it is laid out, and takes two words. */
    if (type->bits > 64 || llvm_is_wide_float_kind(type->kind)) {
        words = ARENA_ARRAY(parser->arena, uint64_t, type->bits / 64 + 2);
        constant->words = words;
    }
    if (integer) {
        if (!read_integer(literal, type->bits, words))
            return true;
        constant->kind = LLVM_CONSTANT_INTEGER;
    } else {
        if (!read_float(literal, type->kind, words))
            return true;
        constant->kind = LLVM_CONSTANT_FLOAT;
    }
    constant->bits = words[0];
    parser_advance(parser);
    return true;
}
