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

static bool read_integer(Text literal, uint32_t bits, uint64_t *words) {
    const size_t count = (bits + 63) / 64;
    const bool negative = text_skip(&literal, "-");
    const unsigned base = text_skip(&literal, "u0x") ? 16 : 10;
    if (!read_digits(literal, base, words, count))
        return false;
    for (size_t i = 0, carry = 1; negative && i < count; i++) {
        words[i] = ~words[i] + carry;
        carry &= words[i] == 0;
    }
    words[count - 1] &= UINT64_MAX >> (count * 64 - bits);
    return true;
}

/* A double in a format with fewer bits, rounded to nearest even. A NaN keeps its payload. */
static uint64_t narrow(uint64_t wide, int exponent_bits, int fraction_bits) {
    const int highest = (1 << exponent_bits) - 1, wide_exponent = (int)(wide >> 52 & 0x7ff);
    const uint64_t sign = wide >> 63 << (exponent_bits + fraction_bits);
    const uint64_t fraction = wide & ((UINT64_C(1) << 52) - 1);
    const int exponent = wide_exponent - 1023 + highest / 2;
    int dropped = 52 - fraction_bits;
    if (exponent >= highest)
        return sign | (uint64_t)highest << fraction_bits |
               (wide_exponent == 0x7ff ? fraction >> dropped : 0);
    if (exponent < 1)
        dropped += 1 - exponent;
    if (dropped > 54)
        return sign;
    const uint64_t whole = fraction | UINT64_C(1) << 52;
    const uint64_t rounded =
        (whole + (UINT64_C(1) << (dropped - 1)) - 1 + (whole >> dropped & 1)) >> dropped;
    return sign | (((uint64_t)(exponent < 1 ? 0 : exponent - 1) << fraction_bits) + rounded);
}

static bool read_float(Text literal, LlvmTypeKind kind, uint64_t words[2]) {
    if (text_skip(&literal, "0xL") || text_skip(&literal, "0xM")) /* the low word comes first */
        return read_digits(text_slice(literal, 0, 16), 16, &words[0], 1) &&
               read_digits(text_from(literal, 16), 16, &words[1], 1);
    if (text_skip(&literal, "0xK") || text_skip(&literal, "0xH") || text_skip(&literal, "0xR") ||
        text_skip(&literal, "f0x"))
        return read_digits(literal, 16, words, 2);
    uint64_t wide = 0;
    char *end;
    if (text_ends_with(literal, "qnan"))
        wide = (literal.bytes[0] == '-' ? UINT64_C(0xfff8) : UINT64_C(0x7ff8)) << 48;
    else if (text_contains(literal, "nan"))
        return false;
    else if (kind == LLVM_TYPE_X86_FP80 && LDBL_MANT_DIG == 64) {
        const long double value = strtold(literal.bytes, &end);
        memcpy(words, &value, 10);
        return end == literal.bytes + literal.length;
    } else if (!text_starts_with(literal, "0x") ||
               !read_digits(text_from(literal, 2), 16, &wide, 1)) {
        const double value = strtod(literal.bytes, &end);
        if (end != literal.bytes + literal.length)
            return false;
        memcpy(&wide, &value, sizeof wide);
    }
    words[0] = kind == LLVM_TYPE_FLOAT    ? narrow(wide, 8, 23)
               : kind == LLVM_TYPE_HALF   ? narrow(wide, 5, 10)
               : kind == LLVM_TYPE_BFLOAT ? narrow(wide, 8, 7)
                                          : wide;
    return kind <= LLVM_TYPE_DOUBLE;
}

bool parse_number(Parser *parser, LlvmConstant *constant) {
    const LlvmType *type = &parser->types.items[constant->type];
    const bool integer = type->kind == LLVM_TYPE_INTEGER;
    const bool real = type->kind >= LLVM_TYPE_HALF && type->kind <= LLVM_TYPE_PPC_FP128;
    if (!integer && !real && type->kind != LLVM_TYPE_OTHER)
        return parser_fail(parser, parser->token.start, "a number does not fit this type");
    Text literal = parser_text(parser);
    if (parser->word && parser->word->predicate != LLVM_WORD_NONE)
        literal = text_is(literal, "true") ? TEXT("1") : TEXT("0");
    else if (parser_at_word(parser, "zeroinitializer"))
        literal = integer ? TEXT("0") : TEXT("f0x0");
    uint64_t narrow_words[2] = {0}, *words = narrow_words;
    const bool readable = type->bits <= WIDEST_CONSTANT && literal.length <= LONGEST_LITERAL;
    if (readable && (integer ? type->bits > 64 : real && type->kind > LLVM_TYPE_DOUBLE) &&
        !(constant->words = words = ARENA_ARRAY(parser->arena, uint64_t, type->bits / 64 + 2)))
        return error_memory(parser->error);
    if (readable && (integer ? read_integer(literal, type->bits, words)
                             : real && read_float(literal, type->kind, words))) {
        constant->kind = integer ? LLVM_CONSTANT_INTEGER : LLVM_CONSTANT_FLOAT;
        constant->bits = words[0];
        parser_advance(parser);
    }
    return true;
}
