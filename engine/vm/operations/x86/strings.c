/* strings.c: SSE4.2's comparisons of strings. Each of the fourteen intrinsics is one of two
 * instructions, and one of the things that it leaves in registers and flags. */
#include "engine/vm/operations/x86/rows.h"

/* The fields of the immediate. */
enum { OF_WORDS = 1, OF_SIGNED = 2, NEGATES = 16, ONLY_VALID = 32, HIGHEST_OR_WHOLE = 64 };
typedef enum { EQUAL_ANY, IN_RANGES, EQUAL_EACH, SUBSTRING } Aggregation;

typedef enum {
    GIVES_INDEX,
    GIVES_MASK,
    GIVES_ABOVE,
    GIVES_CARRY,
    GIVES_OVERFLOW,
    GIVES_SIGN,
    GIVES_ZERO
} Answer;

typedef struct {
    int32_t elements[16];
    uint32_t length;
} String;

/* given is its length, or NULL for a string that ends at a zero. */
static String read_string(const Operand *operand, const Operand *given, uint32_t code,
                          const uint8_t *registers) {
    const uint32_t count = code & OF_WORDS ? 8 : 16;
    String string = {.length = count};
    for (uint32_t i = count; i-- > 0;) {
        const uint64_t bits = code & OF_WORDS ? WORD(operand, 2 * i) | WORD(operand, 2 * i + 1) << 8
                                              : WORD(operand, i);
        string.elements[i] =
            (int32_t)(code & OF_SIGNED ? (uint64_t)integer_signed(128 / count, bits) : bits);
        if (!bits)
            string.length = i;
    }
    if (given)
        string.length = LESSER(integer_unary(INTEGER_ABS, 64, (uint64_t)SIGNED(given, 0)), count);
    return string;
}

static bool is_substring_at(const String *pattern, const String *text, uint32_t at,
                            uint32_t count) {
    for (uint32_t i = 0; i < pattern->length && at + i < count; i++)
        if (at + i >= text->length || pattern->elements[i] != text->elements[at + i])
            return false;
    return true;
}

static bool matches_at(Aggregation aggregation, const String *pattern, const String *text,
                       uint32_t at, uint32_t count) {
    const int32_t element = text->elements[at], *wanted = pattern->elements;
    if (aggregation == SUBSTRING)
        return is_substring_at(pattern, text, at, count);
    if (aggregation == EQUAL_EACH && (at >= pattern->length || at >= text->length))
        return at >= pattern->length && at >= text->length;
    if (aggregation == EQUAL_EACH)
        return wanted[at] == element;
    for (uint32_t i = 0; i < pattern->length && at < text->length; i++) {
        if (aggregation == EQUAL_ANY && wanted[i] == element)
            return true;
        if (aggregation == IN_RANGES && i % 2 && wanted[i - 1] <= element && element <= wanted[i])
            return true;
    }
    return false;
}

static uint64_t mask_byte(uint32_t matches, uint32_t code, uint32_t lane) {
    if (code & HIGHEST_OR_WHOLE)
        return -(uint64_t)(matches >> (lane % 16 >> (code & OF_WORDS)) & 1);
    return lane < 2 ? matches >> 8 * lane : 0;
}

/* sign: whether a length follows each string. */
LANES_OF(compare_strings) {
    const bool has_lengths = operation->sign;
    const Operand *second = has_lengths ? THIRD : SECOND;
    const uint32_t code = (uint8_t)WORD(second + 1 + has_lengths, 0);
    const uint32_t count = code & OF_WORDS ? 8 : 16;
    const String pattern = read_string(FIRST, has_lengths ? SECOND : NULL, code, registers);
    const String text = read_string(second, has_lengths ? second + 1 : NULL, code, registers);
    uint32_t matches = 0;
    for (uint32_t at = 0; at < count; at++)
        matches |= (uint32_t)matches_at(code >> 2 & 3, &pattern, &text, at, count) << at;
    if (code & NEGATES)
        matches ^= (1u << (code & ONLY_VALID ? text.length : count)) - 1;
    switch ((Answer)operation->variant) {
    case GIVES_MASK: return mask_byte(matches, code, lane);
    case GIVES_ABOVE: return !matches && text.length == count;
    case GIVES_CARRY: return matches != 0;
    case GIVES_OVERFLOW: return matches & 1;
    case GIVES_SIGN: return pattern.length < count;
    case GIVES_ZERO: return text.length < count;
    case GIVES_INDEX: break;
    }
    if (!matches)
        return count;
    return (uint64_t)(code & HIGHEST_OR_WHOLE ? 31 - __builtin_clz(matches)
                                              : __builtin_ctz(matches));
}

/* clang-format off */
#define STRING_ROWS(name, has_lengths)                                                             \
    {name "i128", compare_strings, GIVES_INDEX, has_lengths},                                      \
    {name "m128", compare_strings, GIVES_MASK, has_lengths},                                       \
    {name "ia128", compare_strings, GIVES_ABOVE, has_lengths},                                     \
    {name "ic128", compare_strings, GIVES_CARRY, has_lengths},                                     \
    {name "io128", compare_strings, GIVES_OVERFLOW, has_lengths},                                  \
    {name "is128", compare_strings, GIVES_SIGN, has_lengths},                                      \
    {name "iz128", compare_strings, GIVES_ZERO, has_lengths}
/* clang-format on */

const X86Intrinsic x86_string_rows[] = {
    STRING_ROWS("sse42.pcmpestr", true),
    STRING_ROWS("sse42.pcmpistr", false),
    {0},
};
