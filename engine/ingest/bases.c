/* bases.c: choosing a base, for an ingest and after a merge alike. */
#include "engine/ingest/bases.h"

#include "engine/fileset/fileset.h"
#include "engine/project/git.h"
#include "engine/store/write.h"

bool commit_require(Arena *arena, Store *store, const char *repository, const char *name,
                    StoredCommit *commit, Error *error) {
    const bool may_be_gits = name && name[strspn(name, "0123456789abcdef")];
    if (!may_be_gits)
        return store_require_commit(store, arena, name, commit, error);
    if (!store_find_commit(store, arena, text_of(name), commit, error))
        return false;
    Text hash = {0};
    if (!commit->id && !git_resolve(arena, repository, name, &hash, error))
        return false;
    return store_require_commit(store, arena, hash.length ? hash.bytes : name, commit, error);
}

static bool find_hash(Arena *arena, Store *store, Text own, Text hash, StoredCommit *found,
                      Error *error) {
    if (text_equal(hash, own))
        return true;
    if (!store_find_commit(store, arena, hash, found, error))
        return false;
    /* Whoever names commits by short hashes did so on earlier nights too. */
    const bool is_short = own.length >= GIT_SHORT_HASH && own.length < hash.length;
    const Text start = text_slice(hash, 0, own.length);
    if (found->id || !is_short || text_equal(start, own))
        return true;
    return store_find_commit(store, arena, start, found, error);
}

static bool find_any(Arena *arena, Store *store, Text own, Text hashes, char separator,
                     StoredCommit *found, Error *error) {
    for (Text hash; !found->id && text_split(&hashes, separator, &hash);)
        if (!find_hash(arena, store, own, hash, found, error))
            return false;
    return true;
}

static bool find_ancestor(Arena *arena, Store *store, const BaseSearch *search,
                          StoredCommit *commit, StoredCommit *base, Error *error) {
    if (!find_any(arena, store, commit->name, commit->parents, ' ', base, error))
        return false;
    const bool is_head = base->id && search->dirty;
    commit->base_reason = is_head ? TEXT("HEAD, which this working tree changes")
                                  : TEXT("the nearest stored ancestor");
    if (base->id || !commit->parents.length)
        return true;
    Text ancestors;
    if (!git_ancestors(arena, search->repository, commit->parents, &ancestors, error))
        return false;
    return find_any(arena, store, commit->name, ancestors, '\n', base, error);
}

static bool find_on_branch(Arena *arena, Store *store, Text branch, StoredCommit *commit,
                           StoredCommit *base, Error *error) {
    commit->base_reason = arena_format(arena, "the commit stored before it%s%.*s",
                                       branch.length ? " on " : "", TEXT_FORMAT(branch));
    return store_commit_before(store, arena, branch, commit->name, base, error);
}

bool base_choose(Arena *arena, Store *store, const BaseSearch *search, StoredCommit *commit,
                 StoredCommit *base, Error *error) {
    *base = (StoredCommit){0};
    if (!find_ancestor(arena, store, search, commit, base, error))
        return false;
    if (!base->id && !find_on_branch(arena, store, commit->branch, commit, base, error))
        return false;
    if (!base->id && search->base_branch.length &&
        !find_on_branch(arena, store, search->base_branch, commit, base, error))
        return false;
    commit->base = base->name;
    if (!base->id)
        commit->base_reason = TEXT("");
    return true;
}

/* Jobs finish in any order, so what was stored before a commit may descend from it. */
static bool seems_later(const StoredCommit *base, const StoredCommit *commit) {
    if (!text_equal(base->branch, commit->branch) ||
        text_contains(commit->parents, base->name.bytes))
        return false;
    if (text_contains(base->parents, commit->name.bytes))
        return true;
    return base->parents.length > 0 && base->time > commit->time;
}

static bool adopt(Arena *arena, Store *store, const char *base_branch, StoredCommit *commit,
                  Error *error) {
    BaseSearch search = {.repository = ".",
                         .base_branch = text_of(base_branch),
                         .dirty = text_ends_with(commit->name, "-dirty")};
    if (!base_branch) {
        FileSet set;
        if (!fileset_from_archive(arena, store, commit->id, &set, error))
            return false;
        search.base_branch = set.settings.base_branch;
    }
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
        if (!store_commit_by_id(store, arena, commit->id, commit, error))
            return false;
        if (!commit->base.length && !adopt(arena, store, base_branch, commit, error))
            return false;
    }
    return true;
}
