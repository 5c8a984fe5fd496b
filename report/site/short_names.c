/* short_names.c: sorts the names that read alike, and splits them at the first word that differs,
 * again and again, as a trie would. */
#include "report/site/short_names.h"

#include "report/html/markup.h"

enum { MOST_WORDS = 5, LONGEST_WORD = 40 };

typedef struct {
    Text display, name;
    Text words; /* that tell it from the others so far, each followed by "…" */
} Candidate;

static bool is_border(char byte) { return byte && strchr("<>(){}[], ", byte); }

static size_t shared_length(Text left, Text right) {
    size_t length = 0;
    while (length < LESSER(left.length, right.length) && left.bytes[length] == right.bytes[length])
        length++;
    return length;
}

/* With the borders before it and the first one after it, so that no word starts another. */
static Text word_at(Text display, size_t start) {
    size_t end = start;
    while (end < display.length && is_border(display.bytes[end]))
        end++;
    while (end < display.length && !is_border(display.bytes[end]))
        end++;
    return text_slice(display, start, end + 1);
}

static void add_word(Arena *arena, Candidate *candidate, Text word) {
    while (word.length && is_border(word.bytes[0]))
        word = text_from(word, 1);
    if (word.length && strchr(">)}], ", word.bytes[word.length - 1]))
        word.length--;
    SCOPED(buffer_release) Buffer words = {0};
    buffer_add_text(&words, candidate->words);
    spell_ends(&words, word, LONGEST_WORD);
    buffer_add_string(&words, word.length ? "…" : "");
    candidate->words = buffer_finish(&words, arena);
}

// NOLINTNEXTLINE(misc-no-recursion): MOST_WORDS bounds it
static void tell_apart(Arena *arena, Candidate *alike, uint32_t count, unsigned depth) {
    if (count < 2 || depth == MOST_WORDS)
        return;
    size_t start = shared_length(alike[0].display, alike[count - 1].display);
    while (start > 0 && !is_border(alike[0].display.bytes[start - 1]))
        start--;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const Text word = word_at(alike[first].display, start);
        while (end < count && text_equal(word_at(alike[end].display, start), word))
            add_word(arena, &alike[end++], word);
        tell_apart(arena, alike + first, end - first, depth + 1);
    }
}

/* The words go where something was left out. */
static Text finish_name(Arena *arena, const Candidate *candidate) {
    const size_t gap = text_find(candidate->name, "…");
    if (gap == TEXT_NOT_FOUND)
        return candidate->name;
    const size_t after = gap + strlen("…");
    return arena_format(arena, "%.*s%.*s%.*s", TEXT_FORMAT(text_slice(candidate->name, 0, after)),
                        TEXT_FORMAT(candidate->words),
                        TEXT_FORMAT(text_from(candidate->name, after)));
}

static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    const int order = text_compare(a->name, b->name);
    return order ? order : text_compare(a->display, b->display);
}

ShortNames short_names_choose(Arena *arena, const Comparison *comparison) {
    SCOPED(arena_release) Arena scratch = {0};
    ShortNames names = {0};
    Interner seen = {0};
    VECTOR(Candidate) candidates = {0};
    for (uint32_t i = 0; i < comparison->pairs.count; i++) {
        const Text display = pair_item(&comparison->pairs.items[i]).item->display;
        if (interner_add(&scratch, &seen, display) == candidates.count)
            VECTOR_PUSH(&scratch, &candidates,
                        (Candidate){display, short_name_of(&scratch, &names, display), TEXT("")});
    }
    VECTOR_SORT(&candidates, compare_candidates);
    Candidate *all = candidates.items;
    for (uint32_t first = 0, end = 0; first < candidates.count; first = end) {
        while (end < candidates.count && text_equal(all[end].name, all[first].name))
            end++;
        tell_apart(&scratch, all + first, end - first, 0);
        for (uint32_t i = first; end - first > 1 && i < end; i++) {
            interner_add(arena, &names.displays, all[i].display);
            VECTOR_PUSH(arena, &names.names,
                        arena_copy_text(arena, finish_name(&scratch, &all[i])));
        }
    }
    return names;
}

Text short_name_of(Arena *arena, const ShortNames *names, Text display) {
    const uint32_t known = interner_find(&names->displays, display);
    if (known != TABLE_NONE)
        return names->names.items[known];
    SCOPED(buffer_release) Buffer name = {0};
    spell_short_name(&name, display);
    return buffer_finish(&name, arena);
}
