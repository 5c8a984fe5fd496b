/* merge_base.c: asks git for the merge base, and the store for its tests. */
#include "engine/ingest/testing/merge_base.h"

#include "engine/project/git.h"
#include "engine/store/read.h"

static bool has_tests(Store *store, const TestingRequest *request, Text name, bool *stored,
                      Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    StoredCommit commit;
    if (!store_find_commit(store, &arena, name, &commit, error))
        return false;
    StoredRunList runs = {0};
    if (commit.id != NO_COMMIT && !store_load_runs(store, &arena, commit.id, &runs, error))
        return false;
    const IngestRequest *ingest = &request->ingest;
    const Text shard = ingest->shard_count
                           ? arena_format(&arena, "%u/%u", ingest->shard, ingest->shard_count)
                           : TEXT("");
    for (uint32_t i = 0; i < runs.count; i++) {
        const StoredRun *run = &runs.items[i];
        const bool is_of_share =
            !run->part.shard.length || !shard.length || text_equal(run->part.shard, shard);
        if (run_is_test(&run->summary) && text_equal(run->part.config, text_of(ingest->config)) &&
            is_of_share)
            *stored = true;
    }
    return true;
}

static bool find_stored(Arena *arena, Store *store, const char *name, MergeBase *base,
                        Error *error) {
    StoredCommit commit = {0};
    if (store && !store_resolve_commit(store, arena, text_of(name), &commit, error))
        return false;
    if (commit.id == NO_COMMIT)
        return error_set(
            error,
            "neither git nor the store has a commit '%s'; in a shallow clone, fetch it first",
            name);
    *base = (MergeBase){.name = commit.name, .is_stored = true};
    return true;
}

bool merge_base_find(Arena *arena, Store *store, const TestingRequest *request, MergeBase *base,
                     Error *error) {
    *base = (MergeBase){0};
    const char *name = request->ingest.base;
    Text hash;
    if (!git_resolve(arena, request->project, name, &hash, error))
        return false;
    if (!hash.length)
        return find_stored(arena, store, name, base, error);
    if (!git_merge_base(arena, request->project, hash, &base->name, error))
        return false;
    if (!base->name.length)
        return error_set(
            error,
            "git finds no merge base of HEAD and '%s'; in a shallow clone, fetch more history",
            name);
    GitCommit head;
    if (!git_describe(arena, request->project, NULL, &head, error))
        return false;
    if (text_equal(base->name, head.hash) && head.modified.count == 0) {
        base->name = TEXT("");
        return true;
    }
    return !store || has_tests(store, request, base->name, &base->is_stored, error);
}
