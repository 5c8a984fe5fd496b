/* stored_pair.c: from two names to a verdict. */
#include "cmd/stored_pair.h"

#include "engine/ingest/bases.h"

bool stored_pair_load(Arena *arena, Store *store, const char *commit, const char *base,
                      const WorkOptions *options, Verdict *verdict, Error *error) {
    StoredCommit after;
    if (!commit_require(arena, store, ".", commit, &after, error))
        return false;
    Text base_name = after.base;
    if (base) {
        StoredCommit before;
        if (!commit_require(arena, store, ".", base, &before, error))
            return false;
        base_name = before.name;
    }
    if (!ingest_prepare_pair(store, after.name, base_name, options, error))
        return false;
    return verdict_load(arena, store, after.name, base_name, verdict, error);
}

bool stored_pairs_prepare(Store *store, const CommitList *commits, const WorkOptions *options,
                          Error *error) {
    for (uint32_t i = 0; i < commits->count; i++) {
        const StoredCommit *commit = &commits->items[i];
        if (!ingest_prepare_pair(store, commit->name, commit->base, options, error))
            return false;
    }
    return true;
}
