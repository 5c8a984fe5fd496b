/* meant_commit.c: the stored commit that a user names, or means by naming none. */
#include "engine/ingest/bases.h"

/* What is stored of git's commit: its clean or its dirty tree, the preferred one if both are. */
static const StoredCommit *find_tree(const Lineage *lineage, Text hash, bool prefers_dirty) {
    const StoredCommit *clean = lineage_find_hash(lineage, hash);
    const StoredCommit *dirty = lineage_find_dirty(lineage, hash);
    if (dirty && (prefers_dirty || !clean))
        return dirty;
    return clean;
}

/* Whether a commit with a name of the user's was ingested from this checkout. */
static bool was_made_from(const StoredCommit *commit, const GitCommit *head) {
    if (!head->hash.length)
        return false;
    if (!commit->subject.length && text_equal(commit->parents, head->hash))
        return true;
    return commit->time == head->time && text_equal(commit->parents, head->parents) &&
           text_equal(commit->subject, head->subject);
}

/* Separated by blanks. */
static Text list_hashes(Arena *arena, const Lineage *lineage) {
    SCOPED(buffer_release) Buffer hashes = {0};
    for (uint32_t i = 0; i < lineage->commits.count; i++) {
        const Text hash = commit_hash(&lineage->commits.items[i]);
        if (hash.length)
            buffer_format(&hashes, "%.*s ", TEXT_FORMAT(hash));
    }
    return buffer_finish(&hashes, arena);
}

/* *commit is the newest, and stays so only where nothing else can be meant. */
static bool require_at_hand(Arena *arena, Store *store, const char *repository,
                            StoredCommit *commit, Error *error) {
    Lineage lineage;
    if (!lineage_load(arena, store, &lineage, error))
        return false;
    if (!lineage.hash_lengths)
        return true;
    GitCommit head;
    if (!git_describe(arena, repository, NULL, &head, error))
        return false;
    const CiJob job = ci_job(arena);
    /* An ingest goes by HEAD, also in a job that checked out another commit than its own. */
    const Text hash = head.hash.length ? head.hash : job.commit;
    const Text newest = commit_hash(commit);
    if (!hash.length || (!newest.length && was_made_from(commit, &head)))
        return true;
    /* A folder outside git was ingested last, and no job says that another commit is meant. */
    if (!newest.length && !commit_is_from_git(commit) && !job.commit.length)
        return true;
    /* A job that only gives the verdict has not the files that the build modified. */
    const bool is_dirty = head.modified.count > 0;
    if (hashes_match(newest, job.commit) && !is_dirty)
        return true;
    const StoredCommit *found = find_tree(&lineage, hash, is_dirty);
    if (found) {
        *commit = *found;
        return true;
    }
    const Text hashes = list_hashes(arena, &lineage);
    bool foreign = !hashes.length;
    if (!foreign && !job.commit.length &&
        !git_is_foreign_to(arena, repository, hashes, &foreign, error))
        return false;
    if (foreign)
        return true;
    return error_in_file(error, store_path(store),
                         "%s, %.12s, is not stored; `irlens run` stores it, and --commit names "
                         "another, such as the newest, %s",
                         head.hash.length ? "git's HEAD" : "this job's commit", hash.bytes,
                         commit->name.bytes);
}

bool commit_require(Arena *arena, Store *store, const char *repository, const char *name,
                    StoredCommit *commit, Error *error) {
    if (!name) {
        if (!store_require_commit(store, arena, NULL, commit, error))
            return false;
        return require_at_hand(arena, store, repository, commit, error);
    }
    if (!store_resolve_commit(store, arena, text_of(name), commit, error))
        return false;
    if (commit->id)
        return true;
    Text hash;
    if (!git_resolve(arena, repository, name, &hash, error))
        return false;
    if (!hash.length)
        hash = text_of(name);
    Lineage lineage;
    if (!lineage_load(arena, store, &lineage, error))
        return false;
    const StoredCommit *found =
        hash.length >= GIT_FULL_HASH ? find_tree(&lineage, hash, false) : NULL;
    if (!found || commit_is_edited_tree(found))
        return store_require_commit(store, arena, hash.bytes, commit, error);
    *commit = *found;
    return true;
}
