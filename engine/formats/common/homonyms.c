/* homonyms.c: orders and numbers the names that share a key. */
#include "engine/formats/common/homonyms.h"

#include <inttypes.h>

#include "engine/base/vector.h"
#include "engine/formats/common/fields.h"

/* Instances may differ only in which instances they call; each round looks one call deeper. */
enum { MOST_ROUNDS = 4 };

/* Shorter first, so that counters go by value. */
int homonyms_compare_counters(Text left, Text right) {
    if (left.length != right.length)
        return field_order(left.length, right.length);
    return text_compare(left, right);
}

static int compare_names(const void *left_item, const void *right_item) {
    const CleanName *left = *(CleanName *const *)left_item;
    const CleanName *right = *(CleanName *const *)right_item;
    const int by_key = text_compare(left->key, right->key);
    if (by_key)
        return by_key;
    if (left->content != right->content)
        return field_order(left->content, right->content);
    if (left->users != right->users)
        return field_order(left->users, right->users);
    if (left->order != right->order)
        return field_order(left->order, right->order);
    return homonyms_compare_counters(left->raw, right->raw);
}

static bool same_content(const CleanName *left, const CleanName *right) {
    return text_equal(left->key, right->key) && left->content == right->content;
}

/* Sorts the names, and moves to the front those that share both key and content with another.
 * Returns their number. */
static uint32_t find_ambiguous(CleanName **names, uint32_t count) {
    array_sort(names, count, sizeof *names, compare_names);
    for (uint32_t i = 0; i < count; i++) {
        names[i]->ambiguous = i > 0 && same_content(names[i - 1], names[i]);
        if (names[i]->ambiguous)
            names[i - 1]->ambiguous = true;
    }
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

uint64_t homonyms_hash_content(const Listing *listing) {
    CodeHashes hashes;
    listing_hash(listing, &hashes);
    return hash_of(digest_text(&hashes.facts), 0);
}

static bool hash_content(CleanName *name, NameLister list, const void *context, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    Listing listing;
    if (!list(&scratch, context, name->id, &listing, error))
        return false;
    name->content = homonyms_hash_content(&listing);
    return true;
}

static void spell(Arena *arena, CleanName **names, uint32_t count) {
    array_sort(names, count, sizeof *names, compare_names);
    uint32_t number = 0; /* among those with one key */
    uint32_t rank = 0;   /* among those that have the same content and users too */
    for (uint32_t i = 0; i < count; i++) {
        CleanName *name = names[i];
        if (i == 0 || !text_equal(names[i - 1]->key, name->key)) {
            number = 0;
            rank = 0;
        } else if (names[i - 1]->content == name->content && names[i - 1]->users == name->users) {
            rank++;
        } else {
            rank = 0;
        }
        number++;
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
    /* No content is hashed yet, so this finds all the homonyms. */
    const uint32_t homonym_count = find_ambiguous(names, count);
    uint32_t unsettled = homonym_count;
    for (uint32_t round = 0; round < MOST_ROUNDS && unsettled; round++) {
        for (uint32_t i = 0; i < unsettled; i++)
            if (names[i]->defined && !hash_content(names[i], list, context, error))
                return false;
        /* Only now, so that no hash depends on the order in which this round took the names. */
        for (uint32_t i = 0; i < unsettled; i++)
            names[i]->compared =
                arena_format(arena, "%.*s %" PRIx64, TEXT_FORMAT(names[i]->key), names[i]->content);
        unsettled = find_ambiguous(names, unsettled);
    }
    spell(arena, names, homonym_count);
    return true;
}

WordId clean_name_word(ListingBuilder *builder, const CleanName *name) {
    const Word word = {
        .text = name->text, .original = name->raw, .symbol = name->raw, .word_class = WORD_SYMBOL};
    return listing_word_with(builder, &word, name->compared);
}

WordId clean_name_own_word(ListingBuilder *builder, const CleanName *name) {
    return listing_own_name(builder, name->text, name->raw, name->raw);
}
