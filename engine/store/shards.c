/* shards.c: a shard is known to be stored by the files that it holds. */
#include "engine/store/shards.h"

#include "engine/base/table.h"
#include "engine/store/read.h"

static Text shard_name(Arena *arena, Text config, uint64_t shard, uint64_t count) {
    return arena_format(arena, "%.*s%s%llu/%llu", TEXT_FORMAT(config), config.length ? " " : "",
                        (unsigned long long)shard, (unsigned long long)count);
}

/* False for a part that is no shard. */
static bool read_shard(Text spelling, uint64_t *shard, uint64_t *count) {
    Text first;
    return text_split(&spelling, '/', &first) && text_to_unsigned(first, shard) &&
           text_to_unsigned(spelling, count);
}

bool store_missing_shards(Store *store, Arena *arena, CommitId commit, TextVector *missing,
                          Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    ArchivedFileList files = {0};
    if (!store_list_archive_by_part(store, &scratch, commit, &files, error))
        return false;
    Interner known = {0};
    VECTOR(CommitPart) parts = {0};
    uint64_t shard, count;
    for (uint32_t i = 0; i < files.count; i++) {
        const CommitPart *part = &files.items[i].part;
        if (read_shard(part->shard, &shard, &count) &&
            interner_add(&scratch, &known, shard_name(&scratch, part->config, shard, count)) ==
                parts.count)
            VECTOR_PUSH(&scratch, &parts, *part);
    }
    for (uint32_t i = 0; i < parts.count; i++) {
        read_shard(parts.items[i].shard, &shard, &count);
        for (shard = 1; shard <= count; shard++) {
            const Text name = shard_name(&scratch, parts.items[i].config, shard, count);
            const uint32_t before = known.texts.count;
            if (interner_add(&scratch, &known, name) == before)
                VECTOR_PUSH(arena, missing, arena_copy_text(arena, name));
        }
    }
    return true;
}
