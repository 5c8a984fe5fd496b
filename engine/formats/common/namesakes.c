/* namesakes.c: names that share a key go by their content, then by their users, and last by the
 * order of their raw spellings. Each step is used only where those before it tie, since each is
 * more easily disturbed than the one before. */
#include "engine/formats/common/namesakes.h"

#include <inttypes.h>

#include "engine/base/vector.h"

static int compare_numbers(uint64_t left, uint64_t right) { return (left > right) - (left < right); }

static int compare_names(const void *left_item, const void *right_item) {
    const CleanName *left = *(CleanName *const *)left_item, *right = *(CleanName *const *)right_item;
    int order = text_compare(left->key, right->key);
    order = order ? order : compare_numbers(left->content, right->content);
    order = order ? order : compare_numbers(left->users, right->users);
    /* Shorter first, so that counters go by value. */
    order = order ? order : compare_numbers(left->raw.length, right->raw.length);
    return order ? order : text_compare(left->raw, right->raw);
}

void namesakes_find(CleanName **names, uint32_t count) {
    array_sort(names, count, sizeof *names, compare_names);
    for (uint32_t i = 0; i < count; i++) {
        names[i]->text = names[i]->key;
        if (i && text_equal(names[i - 1]->key, names[i]->key))
            names[i - 1]->shared = names[i]->shared = true;
    }
}

static bool same_content(const CleanName *left, const CleanName *right) {
    return text_equal(left->key, right->key) && left->content == right->content;
}

bool namesakes_settle(Arena *arena, CleanName **names, uint32_t count) {
    array_sort(names, count, sizeof *names, compare_names);
    for (uint32_t i = 0, number = 0, rank = 0; i < count; i++) {
        CleanName *name = names[i];
        if (!name->shared)
            continue;
        const bool follows_twin = i && same_content(names[i - 1], name);
        const bool has_twin = follows_twin || (i + 1 < count && same_content(name, names[i + 1]));
        number = i && text_equal(names[i - 1]->key, name->key) ? number + 1 : 1;
        rank = follows_twin && names[i - 1]->users == name->users ? rank + 1 : 0;
        name->text = arena_format(arena, "%.*s#%" PRIu32, TEXT_FORMAT(name->key), number);
        name->compared =
            arena_format(arena, "%.*s %" PRIx64 " %" PRIx64 " %" PRIu32, TEXT_FORMAT(name->key),
                         name->content, has_twin ? name->users : 0, rank);
    }
    return !arena->failed;
}

WordId clean_name_word(ListingBuilder *builder, const CleanName *name) {
    const Word word = {name->text, name->raw, name->raw, .word_class = WORD_SYMBOL};
    return listing_word_with(builder, &word, name->compared);
}

bool namesake_content(const Listing *listing, uint64_t *content) {
    CodeHashes hashes;
    if (!listing_hash(listing, &hashes))
        return false;
    *content = hash_of(digest_text(&hashes.facts), 0);
    return true;
}
