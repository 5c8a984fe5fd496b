/* fields.c: quoted strings, fields, numbers and lists of words. */
#include "engine/formats/common/fields.h"

size_t quoted_length(Text text) {
    for (size_t i = 1; i < text.length; i++) {
        if (text.bytes[i] == '"')
            return i + 1;
        i += text.bytes[i] == '\\';
    }
    return text.length;
}

Text without_quotes(Text text) {
    const bool quoted = text.length >= 2 && text.bytes[0] == '"' && text_ends_with(text, "\"");
    return quoted ? text_slice(text, 1, text.length - 1) : text;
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

bool parse_integer(Text text, int64_t *number) {
    const bool negative = text_skip(&text, "-");
    uint64_t value = 0;
    if (text_skip(&text, "0x")) {
        if (!text.length || text.length > 16)
            return false;
        for (size_t i = 0; i < text.length; i++) {
            const int digit = byte_hex_value(text.bytes[i]);
            if (digit < 0)
                return false;
            value = value << 4 | (uint64_t)digit;
        }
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
    size_t end = 0;
    while (end < rest.length && byte_is_digit(rest.bytes[end]))
        end++;
    return text_to_signed(text_slice(rest, 0, end), number);
}

bool word_in(Text word, const char *list) {
    if (!word.length || (unsigned char)word.bytes[0] <= ' ')
        return false;
    for (const char *entry = list; (entry = strchr(entry, word.bytes[0])); entry++) {
        if (entry != list && entry[-1] != ' ')
            continue;
        size_t same = 1;
        while (same < word.length && entry[same] == word.bytes[same] && entry[same] > ' ' &&
               entry[same] != '#' && entry[same] != '*')
            same++;
        const char next = entry[same];
        if (next == '*' || (same == word.length && (next == ' ' || !next)) ||
            (next == '#' && same < word.length && without_final_digits(word).length <= same))
            return true;
    }
    return false;
}
