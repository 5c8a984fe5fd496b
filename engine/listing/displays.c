/* displays.c: goes by brackets alone, and so serves C++, Rust and Julia alike. */
#include "engine/listing/displays.h"

static bool is_one_of(char byte, const char *bytes) { return byte && strchr(bytes, byte); }

SplitDisplay display_split(Text display) {
    size_t at = display.length;
    while (at && (byte_is_letter(display.bytes[at - 1]) || is_one_of(display.bytes[at - 1], " &")))
        at--; /* qualifiers */
    if (at < 2 || display.bytes[at - 1] != ')')
        return (SplitDisplay){0};
    uint32_t depth = 0, arity = display.bytes[at - 2] != '(';
    while (at--) {
        const char byte = display.bytes[at];
        depth += is_one_of(byte, ")]}>");
        const bool is_subtype = byte == '<' && display.bytes[at + 1] == ':'; /* of Julia */
        depth -= is_one_of(byte, "([{<") && !is_subtype;
        arity += depth == 1 && byte == ',';
        if (depth == 0)
            return (SplitDisplay){text_slice(display, 0, at), arity};
    }
    return (SplitDisplay){0};
}

typedef struct {
    size_t start, end; /* how many bytes are alike at each */
} Likeness;

static Likeness find_likeness(Text left, Text right) {
    const size_t shorter = LESSER(left.length, right.length);
    Likeness alike = {0};
    while (alike.start < shorter && left.bytes[alike.start] == right.bytes[alike.start])
        alike.start++;
    while (alike.start + alike.end < shorter &&
           left.bytes[left.length - 1 - alike.end] == right.bytes[right.length - 1 - alike.end])
        alike.end++;
    return alike;
}

size_t display_distance(Text left, Text right) {
    const Likeness alike = find_likeness(left, right);
    return left.length + right.length - 2 * (alike.start + alike.end);
}

Text display_contrast(Arena *arena, Text text, Text other) {
    enum { SHORT = 60, CONTEXT = 12, LONGEST_HEAD = 40 };
    static const char borders[] = "{}()<>, ";
    if (text.length <= SHORT && other.length <= SHORT)
        return text_brief(arena, text);
    const Likeness alike = find_likeness(text, other);
    size_t head = 0, from = alike.start - LESSER(alike.start, CONTEXT),
           to = text.length - alike.end;
    while (head < text.length && !is_one_of(text.bytes[head], "{(<"))
        head++;
    head = head < LONGEST_HEAD ? head + 1 : 0;
    while (from && !is_one_of(text.bytes[from - 1], borders))
        from--;
    while (to < text.length && !is_one_of(text.bytes[to], borders))
        to++;
    while (to < text.length && is_one_of(text.bytes[to], "})>"))
        to++;
    if (text.length - to <= CONTEXT)
        to = text.length;
    SCOPED(buffer_release) Buffer out = {0};
    if (from > head + CONTEXT)
        buffer_format(&out, "%.*s… ", (int)head, text.bytes);
    else
        from = 0;
    buffer_add_text(&out, text_brief(arena, text_slice(text, from, to)));
    buffer_add_string(&out, to < text.length ? " …" : "");
    return buffer_finish(&out, arena);
}
