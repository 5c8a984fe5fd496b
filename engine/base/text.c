/* text.c: searching, splitting and reading borrowed text. */
#include "engine/base/text.h"

int byte_hex_value(char byte) {
    if (byte_is_digit(byte))
        return byte - '0';
    const int lower = byte | 32;
    if (lower >= 'a' && lower <= 'f')
        return lower - 'a' + 10;
    return -1;
}

int text_compare(Text left, Text right) {
    const size_t shared = LESSER(left.length, right.length);
    const int order = shared ? memcmp(left.bytes, right.bytes, shared) : 0;
    if (order)
        return order;
    return (left.length > right.length) - (left.length < right.length);
}

bool text_is_ignoring_case(Text text, const char *lower_case) {
    if (text.length != strlen(lower_case))
        return false;
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.bytes[i];
        if (byte_is_letter(byte))
            byte |= 32;
        if (byte != lower_case[i])
            return false;
    }
    return true;
}

size_t text_find(Text text, const char *wanted) {
    if (!text.length)
        return TEXT_NOT_FOUND;
    const char *found = memmem(text.bytes, text.length, wanted, strlen(wanted));
    return found ? (size_t)(found - text.bytes) : TEXT_NOT_FOUND;
}

size_t text_find_last(Text text, char wanted) {
    if (!text.length)
        return TEXT_NOT_FOUND;
    const char *found = memrchr(text.bytes, wanted, text.length);
    return found ? (size_t)(found - text.bytes) : TEXT_NOT_FOUND;
}

bool text_contains(Text text, const char *wanted) {
    return text_find(text, wanted) != TEXT_NOT_FOUND;
}

Text text_trim(Text text) {
    size_t start = 0, end = text.length;
    while (start < end && byte_is_space(text.bytes[start]))
        start++;
    while (start < end && byte_is_space(text.bytes[end - 1]))
        end--;
    return text_slice(text, start, end);
}

bool text_split(Text *rest, char separator, Text *piece) {
    if (!rest->length)
        return false;
    const char *found = memchr(rest->bytes, separator, rest->length);
    const size_t length = found ? (size_t)(found - rest->bytes) : rest->length;
    const size_t taken = found ? length + 1 : length;
    *piece = (Text){rest->bytes, length};
    *rest = (Text){rest->bytes + taken, rest->length - taken};
    return true;
}

bool text_to_unsigned(Text text, uint64_t *number) {
    if (!text.length)
        return false;
    uint64_t value = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!byte_is_digit(text.bytes[i]))
            return false;
        if (__builtin_mul_overflow(value, 10, &value))
            return false;
        if (__builtin_add_overflow(value, text.bytes[i] - '0', &value))
            return false;
    }
    *number = value;
    return true;
}

bool text_to_signed(Text text, int64_t *number) {
    const bool negative = text_skip(&text, "-");
    uint64_t magnitude;
    if (!text_to_unsigned(text, &magnitude))
        return false;
    const uint64_t most = negative ? (uint64_t)INT64_MAX + 1 : INT64_MAX;
    if (magnitude > most)
        return false;
    *number = (int64_t)(negative ? 0 - magnitude : magnitude);
    return true;
}

/* Takes a final k, M or G off text, in either case. Returns 1, 2 or 3 for them, and else 0. */
static unsigned take_power(Text *text) {
    if (!text->length)
        return 0;
    unsigned power;
    switch (text->bytes[text->length - 1] | 32) {
    case 'k': power = 1; break;
    case 'm': power = 2; break;
    case 'g': power = 3; break;
    default: return 0;
    }
    text->length--;
    return power;
}

bool text_to_scaled(Text text, uint64_t unit, uint64_t *number) {
    const unsigned power = take_power(&text);
    uint64_t value;
    if (!text_to_unsigned(text, &value))
        return false;
    for (unsigned i = 0; i < power; i++)
        if (__builtin_mul_overflow(value, unit, &value))
            return false;
    *number = value;
    return true;
}

size_t text_character_length(Text text) {
    if (!text.length)
        return 0;
    const unsigned char first = (unsigned char)text.bytes[0];
    if (first < 0x80)
        return 1;
    if (first < 0xc2 || first > 0xf4)
        return 0;
    size_t length = 2;
    if (first >= 0xf0)
        length = 4;
    else if (first >= 0xe0)
        length = 3;
    if (text.length < length)
        return 0;
    uint32_t code = first & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text.bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text.bytes[i] & 0x3f);
    }
    static const uint32_t least_code[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const bool is_overlong = code < least_code[length];
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    if (is_overlong || is_surrogate || code > 0x10ffff)
        return 0;
    return length;
}

unsigned text_distance(Text left, Text right) {
    /* Levenshtein's table, one row at a time: row[j] is the distance to the first j of right. */
    unsigned row[256];
    left = text_slice(left, 0, COUNT_OF(row) - 1);
    right = text_slice(right, 0, COUNT_OF(row) - 1);
    for (unsigned j = 0; j <= right.length; j++)
        row[j] = j;
    for (size_t i = 0; i < left.length; i++) {
        unsigned diagonal = row[0]++;
        for (size_t j = 0; j < right.length; j++) {
            const unsigned replaced = diagonal + (left.bytes[i] != right.bytes[j]);
            const unsigned skipped = 1 + LESSER(row[j], row[j + 1]);
            diagonal = row[j + 1];
            row[j + 1] = LESSER(replaced, skipped);
        }
    }
    return row[right.length];
}
