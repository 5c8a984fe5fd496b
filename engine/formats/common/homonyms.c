/* homonyms.c: names that share a key go by their content, then by their users, and last by rank.
 * Each step counts only where those before it tie, since each is more easily disturbed. */
#include "engine/formats/common/homonyms.h"

#include <inttypes.h>

#include "engine/base/vector.h"

/* Instances may differ only in which instances they call; each round looks one call deeper. */
enum { MOST_ROUNDS = 4 };

static int compare_numbers(uint64_t left, uint64_t right) {
    return (left > right) - (left < right);
}

/* Shorter first, so that counters go by value. */
int homonyms_compare_counters(Text left, Text right) {
    return left.length != right.length ? compare_numbers(left.length, right.length)
                                       : text_compare(left, right);
}

static int compare_names(const void *left_item, const void *right_item) {
    const CleanName *left = *(CleanName *const *)left_item,
                    *right = *(CleanName *const *)right_item;
    int order = text_compare(left->key, right->key);
    order = order ? order : compare_numbers(left->content, right->content);
    order = order ? order : compare_numbers(left->users, right->users);
    order = order ? order : compare_numbers(left->order, right->order);
    return order ? order : homonyms_compare_counters(left->raw, right->raw);
}

static bool same_content(const CleanName *left, const CleanName *right) {
    return text_equal(left->key, right->key) && left->content == right->content;
}

/* Sorts the names, and moves those that are like a neighbour to the front. Returns their number. */
static uint32_t find_ambiguous(CleanName **names, uint32_t count) {
    array_sort(names, count, sizeof *names, compare_names);
    for (uint32_t i = 0; i < count; i++)
        names[i]->ambiguous = (i && same_content(names[i - 1], names[i])) ||
                              (i + 1 < count && same_content(names[i], names[i + 1]));
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        CleanName *name = names[i];
        if (name->ambiguous) {
            names[i] = names[found];
            names[found++] = name;
        }
    }
    return found;
}

bool homonyms_hash_content(const Listing *listing, uint64_t *content) {
    CodeHashes hashes;
    if (!listing_hash(listing, &hashes))
        return false;
    *content = hash_of(digest_text(&hashes.facts), 0);
    return true;
}

static bool hash_content(CleanName *name, NameLister list, const void *context, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    Listing listing;
    const bool done = list(&scratch, context, name->id, &listing, error) &&
                      (homonyms_hash_content(&listing, &name->content) || error_memory(error));
    arena_release(&scratch);
    return done;
}

static void spell(Arena *arena, CleanName **names, uint32_t count) {
    array_sort(names, count, sizeof *names, compare_names);
    for (uint32_t i = 0, number = 0, rank = 0; i < count; i++) {
        CleanName *name = names[i];
        number = i && text_equal(names[i - 1]->key, name->key) ? number + 1 : 1;
        rank = i && same_content(names[i - 1], name) && names[i - 1]->users == name->users
                   ? rank + 1
                   : 0;
        name->text = arena_format(arena, "%.*s#%" PRIu32, TEXT_FORMAT(name->key), number);
        if (name->ambiguous)
            name->compared = arena_format(arena, "%.*s %" PRIx64 " %" PRIx64 " %" PRIu32,
                                          TEXT_FORMAT(name->key), name->content, name->users, rank);
    }
}

bool homonyms_distinguish(Arena *arena, CleanName **names, uint32_t count, NameLister list,
                          const void *context, Error *error) {
    for (uint32_t i = 0; i < count; i++)
        names[i]->text = names[i]->key;
    const uint32_t shared = find_ambiguous(names, count);
    for (uint32_t round = 0, open = shared; round < MOST_ROUNDS && open; round++) {
        for (uint32_t i = 0; i < open; i++)
            if (names[i]->defined && !hash_content(names[i], list, context, error))
                return false;
        for (uint32_t i = 0; i < open; i++)
            names[i]->compared =
                arena_format(arena, "%.*s %" PRIx64, TEXT_FORMAT(names[i]->key), names[i]->content);
        open = find_ambiguous(names, open);
    }
    spell(arena, names, shared);
    return !arena->failed || error_memory(error);
}

WordId clean_name_word(ListingBuilder *builder, const CleanName *name) {
    const Word word = {name->text, name->raw, name->raw, .word_class = WORD_SYMBOL};
    return listing_word_with(builder, &word, name->compared);
}
