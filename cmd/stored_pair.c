/* stored_pair.c: from two names to a verdict. */
#include "cmd/stored_pair.h"

#include "engine/ingest/bases.h"

bool stored_pair_load(Arena *arena, Store *store, const char *commit, const char *base,
                      const WorkOptions *options, Verdict *verdict, Error *error) {
    StoredCommit found, named;
    if (!commit_require(arena, store, ".", commit, &found, error) ||
        (base && !commit_require(arena, store, ".", base, &named, error)))
        return false;
    const Text against = base ? named.name : found.base;
    return ingest_prepare_pair(store, found.name, against, options, error) &&
           verdict_load(arena, store, found.name, against, verdict, error);
}
