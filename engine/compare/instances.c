/* instances.c: follows each symbol that an item names to its pair, on both sides. */
#include "engine/compare/instances.h"

#include "engine/listing/names.h"

/* How many references the two sides have in common, place for place. */
static uint32_t comparable_count(const ItemPair *pair) {
    const ItemSummary *before = pair->before.item, *after = pair->after.item;
    if (!before || !after || before->callee_count != after->callee_count)
        return 0;
    if (before->mention_count != after->mention_count)
        return after->callee_count;
    return item_reference_count(after);
}

/* Of a Rust function in a crate that is not at hand, only the hash tells the instance. Another
 * compiler or another version of a dependency changes every hash, the user's own too. */
static bool is_other_foreign_instance(const ItemPair *pair, Text was, Text is) {
    if (text_equal(was, is) || text_equal(name_rust_hash(was), name_rust_hash(is)))
        return false;
    if (!text_equal(pair->before.file->compiler, pair->after.file->compiler))
        return false;
    const Text own_before = name_rust_hash(pair->before.item->symbol);
    if (!text_equal(own_before, name_rust_hash(pair->after.item->symbol)))
        return false;
    SCOPED(arena_release) Arena scratch = {0};
    return text_equal(name_key(&scratch, was), name_key(&scratch, is));
}

static bool keeps_symbol(const ItemPair *pair) {
    return pair->before.item && pair->after.item &&
           text_equal(pair->before.item->symbol, pair->after.item->symbol);
}

static bool is_other_instance(const Comparison *comparison, const ItemPair *pair, uint32_t index) {
    const Text was = item_reference(pair->before.item, index);
    const Text is = item_reference(pair->after.item, index);
    const ItemPair *old = comparison_resolve(comparison, SIDE_BEFORE, pair->before, was);
    const ItemPair *new = comparison_resolve(comparison, SIDE_AFTER, pair->after, is);
    if (!old || !new)
        return is_other_foreign_instance(pair, was, is);
    if (old == new || !text_equal(old->before.item->key, new->after.item->key))
        return false;
    /* Two variables are two things, however alike. */
    const bool are_variables = old->before.item->kind == ITEM_GLOBAL && name_rust_hash(was).length;
    if (are_variables && keeps_symbol(old) && keeps_symbol(new))
        return true;
    return old->reach[SIDE_BEFORE] != new->reach[SIDE_AFTER];
}

bool pair_names_other_instance(const Comparison *comparison, const ItemPair *pair) {
    for (uint32_t i = 0; i < comparable_count(pair); i++)
        if (is_other_instance(comparison, pair, i))
            return true;
    return false;
}

static void spell_out_symbol(Arena *arena, Listing *listing, Text symbol, Side side) {
    Word *words = ARENA_ARRAY(arena, Word, listing->word_count);
    for (uint32_t i = 0; i < listing->word_count; i++) {
        words[i] = listing->words[i];
        if (!text_equal(words[i].symbol, symbol))
            continue;
        words[i].identity = hash_of(symbol, side);
        if (words[i].original.length)
            words[i].text = words[i].original;
    }
    listing->words = words;
}

void pair_spell_out_instances(const Comparison *comparison, Arena *arena, const ItemPair *pair,
                              Listing *before, Listing *after) {
    for (uint32_t i = 0; i < comparable_count(pair); i++) {
        if (!is_other_instance(comparison, pair, i))
            continue;
        spell_out_symbol(arena, before, item_reference(pair->before.item, i), SIDE_BEFORE);
        spell_out_symbol(arena, after, item_reference(pair->after.item, i), SIDE_AFTER);
    }
}
