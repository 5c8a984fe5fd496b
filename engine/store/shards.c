/* shards.c: a shard is stored if its build is, even if its share held no file. */
#include "engine/store/shards.h"

#include "engine/store/builds.h"

static Text shard_name(Arena *arena, Text config, Text shard) {
    return arena_format(arena, "%.*s%s%.*s", TEXT_FORMAT(config), config.length ? " " : "",
                        TEXT_FORMAT(shard));
}

/* Adds the other shards of the part's build to known, and lists those that are new there. */
static void list_unknown(Arena *arena, const CommitPart *part, Interner *known,
                         TextVector *missing) {
    const unsigned long long count = part_shard_count(part);
    for (unsigned long long i = 1; i <= count && missing->count < MISSING_SHARD_LIMIT; i++) {
        const Text name =
            shard_name(arena, part->config, arena_format(arena, "%llu/%llu", i, count));
        const uint32_t before = known->texts.count;
        if (interner_add(arena, known, name) == before)
            VECTOR_PUSH(arena, missing, name);
    }
}

bool store_missing_shards(Store *store, Arena *arena, CommitId commit, TextVector *missing,
                          Error *error) {
    BuildList builds;
    if (!builds_load(store, arena, commit, &builds, error))
        return false;
    Interner known = {0};
    for (uint32_t i = 0; i < builds.count; i++) {
        const CommitPart *part = &builds.items[i].part;
        if (!builds.items[i].replaced)
            interner_add(arena, &known, shard_name(arena, part->config, part->shard));
    }
    HandleMap listed = {0}; /* by config and number of shards */
    for (uint32_t i = 0; i < builds.count; i++) {
        const CommitPart *part = &builds.items[i].part;
        const uint64_t key = hash_of(part->config, part_shard_count(part));
        if (builds.items[i].replaced || handle_map_get(&listed, key) != TABLE_NONE)
            continue;
        handle_map_set(arena, &listed, key, i);
        list_unknown(arena, part, &known, missing);
    }
    return true;
}

Text shards_describe(Arena *arena, const TextVector *shards) {
    enum { MOST_NAMED = 4 };
    SCOPED(buffer_release) Buffer text = {0};
    buffer_format(&text, "shard%s", plural_ending(shards->count));
    for (uint32_t i = 0; i < shards->count && i < MOST_NAMED; i++) {
        if (i > 0)
            buffer_add_string(&text, i + 1 == shards->count ? " and" : ",");
        buffer_format(&text, " %.*s", TEXT_FORMAT(shards->items[i]));
    }
    if (shards->count > MOST_NAMED)
        buffer_format(&text, " and %u more", shards->count - MOST_NAMED);
    return buffer_finish(&text, arena);
}
