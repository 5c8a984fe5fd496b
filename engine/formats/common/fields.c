/* fields.c: quoted strings, fields, numbers and lists of words. */
#include "engine/formats/common/fields.h"

size_t digits_end(Text text, size_t start) {
    while (byte_is_digit(field_byte(text, start)))
        start++;
    return start;
}

size_t quoted_length(Text text) {
    for (size_t i = 1; i < text.length; i++) {
        if (text.bytes[i] == '"')
            return i + 1;
        if (text.bytes[i] == '\\')
            i++;
    }
    return text.length;
}

size_t first_binary_byte(Text text) {
    for (size_t i = 0; i < text.length;) {
        const size_t length = text_character_length(text_from(text, i));
        const bool is_control = (uint8_t)text.bytes[i] < ' ' && !byte_is_space(text.bytes[i]);
        if (is_control || !length)
            return i;
        i += length;
    }
    return TEXT_NOT_FOUND;
}

Text without_quotes(Text text) {
    if (text.length < 2 || text.bytes[0] != '"' || !text_ends_with(text, "\""))
        return text;
    return text_slice(text, 1, text.length - 1);
}

Text without_final_digits(Text text) {
    while (text.length && byte_is_digit(text.bytes[text.length - 1]))
        text.length--;
    return text;
}

static bool separates_fields(char byte) { return byte == ',' || byte_is_space(byte); }

Text take_field(Text *rest) {
    const Text text = text_trim(*rest);
    size_t end = 0;
    if (text_starts_with(text, "\""))
        end = quoted_length(text);
    else
        while (end < text.length && !separates_fields(text.bytes[end]))
            end++;
    size_t next = end;
    while (next < text.length && separates_fields(text.bytes[next]))
        next++;
    *rest = text_from(text, next);
    return text_slice(text, 0, end);
}

static bool parse_hexadecimal(Text digits, uint64_t *number) {
    if (!digits.length || digits.length > 16)
        return false;
    *number = 0;
    for (size_t i = 0; i < digits.length; i++) {
        const int digit = byte_hex_value(digits.bytes[i]);
        if (digit < 0)
            return false;
        *number = *number << 4 | (uint64_t)digit;
    }
    return true;
}

bool parse_integer(Text text, int64_t *number) {
    const bool negative = text_skip(&text, "-");
    uint64_t value;
    if (text_skip(&text, "0x")) {
        if (!parse_hexadecimal(text, &value))
            return false;
    } else if (!text_to_unsigned(text, &value)) {
        return false;
    }
    *number = (int64_t)(negative ? 0 - value : value);
    return true;
}

bool number_after(Text text, const char *label, int64_t *number) {
    const size_t found = text_find(text, label);
    if (found == TEXT_NOT_FOUND)
        return false;
    const Text rest = text_trim(text_from(text, found + strlen(label)));
    return text_to_signed(text_slice(rest, 0, digits_end(rest, 0)), number);
}

bool split_file_and_line(Text text, Text *file, uint64_t *line) {
    const size_t colon = text_find_last(text, ':');
    uint64_t number;
    if (colon == TEXT_NOT_FOUND || !text_to_unsigned(text_from(text, colon + 1), &number))
        return false;
    *file = text_slice(text, 0, colon);
    *line = number;
    return true;
}

static inline bool is_literal_byte(char byte) { return byte > ' ' && byte != '#' && byte != '*'; }

/* The first bytes are already known to be equal. */
static inline bool matches_entry(Text word, const char *entry) {
    size_t same = 1;
    while (same < word.length && entry[same] == word.bytes[same] && is_literal_byte(entry[same]))
        same++;
    const char next = entry[same];
    if (next == '*')
        return true;
    if (same == word.length)
        return next == ' ' || !next;
    return next == '#' && without_final_digits(word).length <= same;
}

bool word_in(Text word, const char *list) {
    if (!word.length || (unsigned char)word.bytes[0] <= ' ')
        return false;
    /* Readers ask this of every word, so strchr skips to the entries that could match. */
    const char first = word.bytes[0];
    for (const char *entry = strchr(list, first); entry; entry = strchr(entry + 1, first)) {
        const bool starts_entry = entry == list || entry[-1] == ' ';
        if (starts_entry && matches_entry(word, entry))
            return true;
    }
    return false;
}
