/* text.c: searching, splitting and reading borrowed text. */
#include "engine/base/text.h"

int byte_hex_value(char byte) {
    if (byte_is_digit(byte))
        return byte - '0';
    return (byte | 32) >= 'a' && (byte | 32) <= 'f' ? (byte | 32) - 'a' + 10 : -1;
}

int text_compare(Text left, Text right) {
    const size_t shared = left.length < right.length ? left.length : right.length;
    const int order = shared ? memcmp(left.bytes, right.bytes, shared) : 0;
    return order ? order : (left.length > right.length) - (left.length < right.length);
}

bool text_is_ignoring_case(Text text, const char *lower_case) {
    bool equal = text.length == strlen(lower_case);
    for (size_t i = 0; equal && i < text.length; i++)
        equal = (text.bytes[i] | (byte_is_letter(text.bytes[i]) ? 32 : 0)) == lower_case[i];
    return equal;
}

size_t text_find(Text text, const char *wanted) {
    const char *found =
        text.length ? memmem(text.bytes, text.length, wanted, strlen(wanted)) : NULL;
    return found ? (size_t)(found - text.bytes) : TEXT_NOT_FOUND;
}

size_t text_find_last(Text text, char wanted) {
    const char *found = text.length ? memrchr(text.bytes, wanted, text.length) : NULL;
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

bool text_skip(Text *text, const char *prefix) {
    if (!text_starts_with(*text, prefix))
        return false;
    const size_t length = strlen(prefix);
    if (length)
        *text = (Text){text->bytes + length, text->length - length};
    return true;
}

bool text_split(Text *rest, char separator, Text *piece) {
    if (!rest->length)
        return false;
    const char *found = memchr(rest->bytes, separator, rest->length);
    const size_t length = found ? (size_t)(found - rest->bytes) : rest->length;
    const size_t taken = length + (found != NULL);
    *piece = (Text){rest->bytes, length};
    *rest = (Text){rest->bytes + taken, rest->length - taken};
    return true;
}

bool text_to_unsigned(Text text, uint64_t *number) {
    uint64_t value = 0;
    for (size_t i = 0; i < text.length; i++)
        if (!byte_is_digit(text.bytes[i]) || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, text.bytes[i] - '0', &value))
            return false;
    if (text.length)
        *number = value;
    return text.length > 0;
}

bool text_to_signed(Text text, int64_t *number) {
    const bool negative = text_skip(&text, "-");
    uint64_t magnitude;
    if (!text_to_unsigned(text, &magnitude) || magnitude > (uint64_t)INT64_MAX + negative)
        return false;
    *number = (int64_t)(negative ? 0 - magnitude : magnitude);
    return true;
}

bool text_to_scaled(Text text, uint64_t unit, uint64_t *number) {
    const char last = text.length ? text.bytes[text.length - 1] | 32 : 0;
    const unsigned power = last == 'k' ? 1 : last == 'm' ? 2 : last == 'g' ? 3 : 0;
    uint64_t value;
    bool valid = text_to_unsigned(text_slice(text, 0, text.length - (power > 0)), &value);
    for (unsigned i = 0; valid && i < power; i++)
        valid = !__builtin_mul_overflow(value, unit, &value);
    if (valid)
        *number = value;
    return valid;
}

size_t text_character_length(Text text) {
    if (!text.length)
        return 0;
    const unsigned char first = (unsigned char)text.bytes[0];
    if (first < 0x80)
        return 1;
    const size_t length = first >= 0xf0 ? 4 : first >= 0xe0 ? 3 : 2;
    if (first < 0xc2 || first > 0xf4 || text.length < length)
        return 0;
    uint32_t code = first & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text.bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text.bytes[i] & 0x3f);
    }
    const uint32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
    return code >= least && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? length : 0;
}

unsigned text_distance(Text left, Text right) {
    unsigned row[256];
    left = text_slice(left, 0, COUNT_OF(row) - 1);
    right = text_slice(right, 0, COUNT_OF(row) - 1);
    for (unsigned j = 0; j <= right.length; j++)
        row[j] = j;
    for (size_t i = 0; i < left.length; i++) {
        unsigned diagonal = row[0]++;
        for (size_t j = 0; j < right.length; j++) {
            const unsigned replaced = diagonal + (left.bytes[i] != right.bytes[j]);
            const unsigned skipped = 1 + (row[j] < row[j + 1] ? row[j] : row[j + 1]);
            diagonal = row[j + 1];
            row[j + 1] = replaced < skipped ? replaced : skipped;
        }
    }
    return row[right.length];
}
