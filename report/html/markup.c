/* markup.c: escaping, and the spelling of numbers and names on pages. */
#include "report/html/markup.h"

#include <inttypes.h>
#include <math.h>

/* Whether a byte is ASCII that may stand in a page as it is. */
static inline bool is_harmless(unsigned char byte, bool escapes_quotes) {
    if (byte < ' ')
        return byte == '\n' || byte == '\t';
    if (byte == '"')
        return !escapes_quotes;
    return byte < 127 && byte != '<' && byte != '>' && byte != '&';
}

static inline void escape(Buffer *out, Text text, bool escapes_quotes) {
    size_t written = 0;
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char byte = text.bytes[i];
        if (is_harmless(byte, escapes_quotes))
            continue;
        const size_t length = byte > 127 ? text_character_length(text_from(text, i)) : 0;
        if (length) { /* valid UTF-8 */
            i += length - 1;
            continue;
        }
        buffer_add(out, text.bytes + written, i - written);
        written = i + 1;
        switch (byte) {
        case '<': MARKUP(out, "&lt;"); break;
        case '>': MARKUP(out, "&gt;"); break;
        case '&': MARKUP(out, "&amp;"); break;
        case '"': MARKUP(out, "&quot;"); break;
        default: buffer_format(out, "\\%02X", byte);
        }
    }
    buffer_add_text(out, text_from(text, written));
}

void markup_text(Buffer *out, Text text) { escape(out, text, true); }

void markup_content(Buffer *out, Text text) { escape(out, text, false); }

void markup_format(Buffer *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *mark = strchr(format, '%'); mark; mark = strchr(format, '%')) {
        buffer_add(out, format, (size_t)(mark - format));
        switch (mark[1]) {
        case 't': markup_text(out, va_arg(arguments, Text)); break;
        case 's': markup_text(out, text_of(va_arg(arguments, const char *))); break;
        case 'u': buffer_add_unsigned(out, va_arg(arguments, uint32_t)); break;
        case 'd': buffer_add_signed(out, va_arg(arguments, int32_t)); break;
        case 'n': spell_grouped(out, va_arg(arguments, uint64_t)); break;
        default: buffer_add_byte(out, mark[1]);
        }
        format = mark + 2;
    }
    buffer_add_string(out, format);
    va_end(arguments);
}

void spell_grouped(Buffer *out, uint64_t number) {
    char digits[28];
    size_t start = sizeof digits;
    unsigned count = 0;
    do {
        if (count && count % 3 == 0)
            digits[--start] = ',';
        digits[--start] = (char)('0' + number % 10);
        number /= 10;
        count++;
    } while (number);
    buffer_add(out, digits + start, sizeof digits - start);
}

void spell_brief(Buffer *out, uint64_t number) {
    if (number < 10000) {
        buffer_add_unsigned(out, number);
        return;
    }
    const char *unit = "kMGTPE";
    uint64_t tenths = number / 100;
    for (; tenths >= 10000; tenths /= 1000)
        unit++;
    buffer_add_unsigned(out, tenths / 10);
    if (tenths < 1000 && tenths % 10)
        buffer_format(out, ".%" PRIu64, tenths % 10);
    buffer_add_byte(out, *unit);
}

/* It rounds as a finding's words do, so that one growth has one figure. */
void spell_growth(Buffer *out, uint64_t before, uint64_t after) {
    const double ratio = (double)after / (double)before, percent = fabs(ratio - 1) * 100;
    const char *sign = after >= before ? "+" : "−";
    if (ratio >= 10000) {
        buffer_add_string(out, "×");
        spell_brief(out, after / before);
    } else if (ratio >= 2) {
        buffer_format(out, "×%.1f", ratio);
    } else if (percent >= 0.5 || after == before) {
        buffer_format(out, "%s%.0f%%", sign, percent);
    } else if (percent >= 0.05) {
        buffer_format(out, "%s%.1f%%", sign, percent);
    } else {
        buffer_format(out, "%s<0.1%%", sign);
    }
}

void spell_clipped(Buffer *out, Text text, size_t room) {
    size_t characters = 0, cut = 0;
    for (size_t i = 0; i < text.length; i++) {
        if ((text.bytes[i] & 0xC0) == 0x80)
            continue;
        if (++characters == room)
            cut = i;
        if (characters > room) {
            buffer_add(out, text.bytes, cut);
            buffer_add_string(out, "…");
            return;
        }
    }
    buffer_add_text(out, text);
}

void spell_ends(Buffer *out, Text text, size_t room) {
    const size_t head = room / 3;
    size_t start = text.length, tail_start = text.length, characters = 0;
    while (start > 0 && characters <= room) {
        if ((text.bytes[--start] & 0xC0) == 0x80)
            continue;
        if (++characters == room - head)
            tail_start = start;
    }
    if (characters <= room) {
        buffer_add_text(out, text);
        return;
    }
    spell_clipped(out, text, head);
    buffer_add_text(out, text_from(text, tail_start));
}

/* Where the bracket that opens at `start` closes, or TEXT_NOT_FOUND. */
static size_t closing_bracket(Text name, size_t start) {
    const char open = name.bytes[start], close = open == '<' ? '>' : ')';
    size_t depth = 1;
    for (size_t i = start + 1; i < name.length; i++) {
        const bool arrow = name.bytes[i] == '>' && name.bytes[i - 1] == '-';
        if (name.bytes[i] == open)
            depth++;
        else if (name.bytes[i] == close && !arrow)
            depth--;
        if (depth == 0)
            return i;
    }
    return TEXT_NOT_FOUND;
}

/* Whether template arguments or parameters start here, which may be left out. */
static bool opens_arguments(Text name, size_t at) {
    const char byte = name.bytes[at];
    if (byte != '<' && byte != '(')
        return false;
    if (at == 0) /* Rust's "<T as Trait>::method" starts with the part that tells most */
        return false;
    if (name.bytes[at - 1] == byte) /* as in "operator<<" */
        return false;
    return !text_ends_with(text_slice(name, 0, at), "operator");
}

void spell_short_name(Buffer *out, Text name) {
    enum { SHORT_ENOUGH = 48, SHORT_ARGUMENTS = 12, LONGEST = 90 };
    if (name.length <= SHORT_ENOUGH) {
        buffer_add_text(out, name);
        return;
    }
    SCOPED(buffer_release) Buffer shortened = {0};
    bool balanced = true;
    for (size_t i = 0; i < name.length && shortened.length < 4 * LONGEST; i++) {
        buffer_add_byte(&shortened, name.bytes[i]);
        if (!balanced || !opens_arguments(name, i))
            continue;
        const size_t end = closing_bracket(name, i);
        balanced = end != TEXT_NOT_FOUND;
        if (balanced && end - i > SHORT_ARGUMENTS) {
            buffer_add_string(&shortened, "…");
            i = end - 1;
        }
    }
    spell_clipped(out, buffer_text(&shortened), LONGEST);
}
