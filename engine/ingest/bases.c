/* bases.c: choosing a base, for an ingest and after a merge alike. */
#include "engine/ingest/bases.h"

#include "engine/fileset/fileset.h"
#include "engine/project/git.h"
#include "engine/store/write.h"

bool commit_require(Arena *arena, Store *store, const char *repository, const char *name,
                    StoredCommit *commit, Error *error) {
    Text hash = {0};
    if (name && name[strspn(name, "0123456789abcdef")] &&
        (!store_find_commit(store, arena, text_of(name), commit, error) ||
         (!commit->id && !git_resolve(arena, repository, name, &hash, error))))
        return false;
    return store_require_commit(store, arena, hash.length ? hash.bytes : name, commit, error);
}

static bool find_hash(Arena *arena, Store *store, Text own, Text hash, StoredCommit *found,
                      Error *error) {
    if (text_equal(hash, own))
        return true;
    /* Whoever names commits by short hashes did so on earlier nights too. */
    const Text start = text_slice(hash, 0, own.length);
    return store_find_commit(store, arena, hash, found, error) &&
           (found->id || own.length < GIT_SHORT_HASH || own.length >= hash.length ||
            text_equal(start, own) || store_find_commit(store, arena, start, found, error));
}

static bool find_any(Arena *arena, Store *store, Text own, Text hashes, char separator,
                     StoredCommit *found, Error *error) {
    for (Text hash; !found->id && text_split(&hashes, separator, &hash);)
        if (!find_hash(arena, store, own, hash, found, error))
            return false;
    return true;
}

bool base_choose(Arena *arena, Store *store, const BaseSearch *search, StoredCommit *commit,
                 StoredCommit *base, Error *error) {
    *base = (StoredCommit){0};
    if (!find_any(arena, store, commit->name, commit->parents, ' ', base, error))
        return false;
    Text reason = base->id && search->dirty ? TEXT("HEAD, which this working tree changes")
                                            : TEXT("the nearest stored ancestor");
    Text ancestors;
    if (!base->id && commit->parents.length &&
        !(git_ancestors(arena, search->repository, commit->parents, &ancestors, error) &&
          find_any(arena, store, commit->name, ancestors, '\n', base, error)))
        return false;
    const Text branches[] = {commit->branch, search->base_branch};
    for (size_t i = 0; i < 1u + (search->base_branch.length > 0) && !base->id; i++) {
        reason = arena_format(arena, "the commit stored before it%s%.*s",
                              branches[i].length ? " on " : "", TEXT_FORMAT(branches[i]));
        if (!store_commit_before(store, arena, branches[i], commit->name, base, error))
            return false;
    }
    commit->base = base->name;
    commit->base_reason = base->id ? reason : TEXT("");
    return reason.bytes || error_memory(error);
}

/* Jobs finish in any order, so what was stored before a commit may descend from it. */
static bool seems_later(const StoredCommit *base, const StoredCommit *commit) {
    return text_equal(base->branch, commit->branch) &&
           !text_contains(commit->parents, base->name.bytes) &&
           (text_contains(base->parents, commit->name.bytes) ||
            (base->parents.length > 0 && base->time > commit->time));
}

static bool adopt(Arena *arena, Store *store, const char *base_branch, StoredCommit *commit,
                  Error *error) {
    FileSet inputs;
    if (!base_branch && !fileset_from_archive(arena, store, commit->id, &inputs, error))
        return false;
    const BaseSearch search = {".",
                               base_branch ? text_of(base_branch) : inputs.settings.base_branch,
                               text_ends_with(commit->name, "-dirty")};
    StoredCommit adopted = *commit, base;
    if (!base_choose(arena, store, &search, &adopted, &base, error))
        return false;
    if (!base.id || seems_later(&base, commit))
        return true;
    *commit = adopted;
    return store_set_base(store, commit, error);
}

bool bases_adopt(Arena *arena, Store *store, const char *base_branch, CommitList *merged,
                 Error *error) {
    for (uint32_t i = 0; i < merged->count; i++) {
        StoredCommit *commit = &merged->items[i];
        if (!store_commit_by_id(store, arena, commit->id, commit, error) ||
            (!commit->base.length && !adopt(arena, store, base_branch, commit, error)))
            return false;
    }
    return true;
}
