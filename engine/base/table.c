/* table.c: open addressing with linear probing, at most half full. */
#include "engine/base/table.h"

#define XXH_INLINE_ALL /* keys are short, so the call would cost as much as the hash */
#include <xxhash.h>

/* An interner's slot is 0, or a text's hash above its number + 1. */
static uint32_t hash_text(Text text) { return (uint32_t)XXH3_64bits(text.bytes, text.length); }

static uint64_t *find_text(const Interner *interner, Text text, uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        uint64_t *slot = &interner->slots[at & (interner->slot_count - 1)];
        if (!*slot ||
            (*slot >> 32 == hash && text_equal(interner->texts.items[(uint32_t)*slot - 1], text)))
            return slot;
    }
}

static void grow_interner(Arena *arena, Interner *interner) {
    const uint32_t count = interner->slot_count ? interner->slot_count * 4 : 32;
    if (!count) /* it wrapped around */
        out_of_memory();
    uint64_t *slots = ARENA_ARRAY(arena, uint64_t, count);
    for (uint32_t old = 0; old < interner->slot_count; old++) {
        if (!interner->slots[old])
            continue;
        uint32_t at = (uint32_t)(interner->slots[old] >> 32);
        while (slots[at & (count - 1)])
            at++;
        slots[at & (count - 1)] = interner->slots[old];
    }
    interner->slots = slots;
    interner->slot_count = count;
}

static uint32_t add_text(Arena *arena, Interner *interner, Text text, bool copy) {
    if (interner->texts.count >= interner->slot_count / 2)
        grow_interner(arena, interner);
    const uint32_t hash = hash_text(text);
    uint64_t *slot = find_text(interner, text, hash);
    if (!*slot) {
        const Text kept = copy ? arena_copy_text(arena, text) : text;
        VECTOR_PUSH(arena, &interner->texts, kept);
        *slot = (uint64_t)hash << 32 | interner->texts.count;
    }
    return (uint32_t)*slot - 1;
}

uint32_t interner_add(Arena *arena, Interner *interner, Text text) {
    return add_text(arena, interner, text, false);
}

uint32_t interner_add_copy(Arena *arena, Interner *interner, Text text) {
    return add_text(arena, interner, text, true);
}

uint32_t interner_find(const Interner *interner, Text text) {
    return interner->slot_count ? (uint32_t)*find_text(interner, text, hash_text(text)) - 1
                                : TABLE_NONE;
}

struct HandleMapSlot {
    uint64_t key;
    uint32_t successor; /* the handle + 1, so that a zeroed slot is empty */
};

static struct HandleMapSlot *find_key(const HandleMap *map, uint64_t key) {
    for (uint32_t at = (uint32_t)((key ^ key >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 32);; at++) {
        struct HandleMapSlot *slot = &map->slots[at & (map->slot_count - 1)];
        if (!slot->successor || slot->key == key)
            return slot;
    }
}

void handle_map_set(Arena *arena, HandleMap *map, uint64_t key, uint32_t handle) {
    if (map->count >= map->slot_count / 2) {
        HandleMap grown = {.count = map->count,
                           .slot_count = map->slot_count ? map->slot_count * 2 : 32};
        if (!grown.slot_count) /* it wrapped around */
            out_of_memory();
        grown.slots = ARENA_ARRAY(arena, struct HandleMapSlot, grown.slot_count);
        for (uint32_t i = 0; i < map->slot_count; i++)
            if (map->slots[i].successor)
                *find_key(&grown, map->slots[i].key) = map->slots[i];
        *map = grown;
    }
    struct HandleMapSlot *slot = find_key(map, key);
    map->count += !slot->successor;
    *slot = (struct HandleMapSlot){key, handle + 1};
}

uint32_t handle_map_get(const HandleMap *map, uint64_t key) {
    return map->slot_count ? find_key(map, key)->successor - 1 : TABLE_NONE;
}
