/* xml.c: finds tests in the XML of Catch2 and doctest. That is no document for a parser: the
 * program's own output may stand anywhere in it, and a crash cuts it short. */
#include "engine/project/tests/frameworks/framework.h"

#define TEST_TAG "<TestCase"

bool xml_next_test(Text *rest, Text *element) {
    const size_t start = text_find(*rest, TEST_TAG);
    if (start == TEXT_NOT_FOUND)
        return false;
    *rest = text_from(*rest, start + strlen(TEST_TAG));
    *element = text_slice(*rest, 0, text_find(*rest, TEST_TAG));
    *rest = text_from(*rest, element->length);
    return true;
}

static char take_character(Text *text) {
    static const struct {
        const char *spelling;
        char byte;
    } entities[] = {
        {"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}};
    const char first = text->bytes[0];
    for (size_t i = 0; first == '&' && i < COUNT_OF(entities); i++)
        if (text_skip(text, entities[i].spelling))
            return entities[i].byte;
    *text = text_from(*text, 1);
    return first;
}

static Text raw_text_between(Text xml, const char *opening, const char *closing) {
    Text rest = text_from(xml, text_find(xml, opening));
    text_skip(&rest, opening);
    return text_slice(rest, 0, text_find(rest, closing));
}

Text xml_text_between(Arena *arena, Text xml, const char *opening, const char *closing) {
    Text raw = raw_text_between(xml, opening, closing);
    char *bytes = arena_allocate(arena, raw.length + 1);
    size_t length = 0;
    while (raw.length)
        bytes[length++] = take_character(&raw);
    bytes[length] = 0;
    return (Text){bytes, length};
}

static bool has_name(Text element, Text name) {
    Text raw = raw_text_between(element, " name=\"", "\"");
    for (size_t i = 0; i < name.length; i++)
        if (!raw.length || take_character(&raw) != name.bytes[i])
            return false;
    return !raw.length;
}

bool xml_blames_another(Text xml, Text name, const char *success) {
    bool has_passed = false, another_has_failed = false;
    for (Text element; xml_next_test(&xml, &element);) {
        if (text_contains(element, " skipped=\"true\"/>"))
            continue;
        const bool is_success = text_contains(element, success);
        if (!has_name(element, name))
            another_has_failed |= !is_success;
        else if (is_success)
            has_passed = true;
        else
            return false;
    }
    return has_passed && another_has_failed;
}
