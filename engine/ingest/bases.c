/* bases.c: choosing a base. An ancestor is best. A shallow clone or a missing repository hides
 * ancestors, and then the base is guessed from the branches and times of the stored commits. */
#include "engine/ingest/bases.h"

enum { FIRST_BATCH = 256, BATCH_GROWTH = 4 };

typedef struct {
    Arena *arena;
    const Lineage *lineage;
    const BaseSearch *search;
    const StoredCommit *commit;
    BaseChoice *choice;
    Error *error;
    Text hash; /* the commit's, or that of the tree which it edits; empty if its name is no hash */
    Text target;   /* the branch that the commit's branch starts from, if that has stored commits */
    bool is_topic; /* its branch is one that people rewrite */
    Interner ancestors;        /* the hashes that are known to lead to it */
    BaseChoice spare;          /* doubtful, but free of errors; for when nothing better turns up */
    bool edits_were_committed; /* the files that are modified now changed in the commits passed */
} Chooser;

static bool is_of_job(const Chooser *chooser) {
    const CiJob *job = chooser->search->job;
    if (chooser->search->checkout->hash.length)
        return true;
    return hashes_match(job->commit, chooser->hash);
}

static bool has_branch(const Lineage *lineage, Text branch) {
    for (uint32_t i = lineage->commits.count; branch.length && i-- > 0;)
        if (text_equal(lineage->commits.items[i].branch, branch))
            return true;
    return false;
}

static bool find_target(Chooser *chooser) {
    const BaseSearch *search = chooser->search;
    const Text own = chooser->commit->branch;
    const CiJob job = is_of_job(chooser) ? *search->job : (CiJob){0};
    if (!own.length && !commit_is_from_git(chooser->commit)) {
        chooser->target = search->base_branch;
        return true;
    }
    Text origin;
    if (!git_default_branch(chooser->arena, search->repository, &origin, chooser->error))
        return false;
    /* A clone of one branch may call that branch origin's HEAD. */
    if (text_equal(origin, own))
        origin = TEXT("");
    const Text names[] = {
        job.target_branch, search->base_branch, search->job->default_branch, origin,
        TEXT("main"),      TEXT("master")};
    bool is_trunk = false;
    for (size_t i = 0; i < COUNT_OF(names) && !chooser->target.length; i++) {
        if (own.length && text_equal(names[i], own))
            is_trunk = true;
        else if (has_branch(chooser->lineage, names[i]))
            chooser->target = names[i];
    }
    const bool is_request = job.target_branch.length > 0;
    chooser->is_topic = is_request || job.forced || (chooser->target.length && !is_trunk);
    return true;
}

static bool would_close_circle(const Chooser *chooser, const StoredCommit *candidate) {
    const Text name = chooser->commit->name;
    return text_equal(candidate->name, name) || lineage_rests_on(chooser->lineage, candidate, name);
}

static void choose(Chooser *chooser, const StoredCommit *base, Text reason, bool is_nearest) {
    *chooser->choice = (BaseChoice){.base = base, .reason = reason, .is_nearest = is_nearest};
}

static bool keep_as_spare(Chooser *chooser, const StoredCommit *candidate, Text reason) {
    if (chooser->spare.base || would_close_circle(chooser, candidate))
        return true;
    SCOPED(arena_release) Arena scratch = {0};
    FindingList errors;
    if (!lineage_load_errors(chooser->lineage, &scratch, candidate, &errors, chooser->error))
        return false;
    if (!errors.count)
        chooser->spare = (BaseChoice){.base = candidate, .reason = reason};
    return true;
}

/* A build modifies the same files each time, and nobody commits what it wrote. So an edited tree
 * stands for its commit if just those files are modified now, and no commit since changed them. */
static bool was_edited_by_build(Chooser *chooser, const StoredCommit *tree, bool *by_build) {
    *by_build = false;
    if (!commit_is_edited_tree(chooser->commit) || chooser->edits_were_committed)
        return true;
    if (!text_equal(tree->subject, chooser->commit->subject))
        return true;
    SCOPED(arena_release) Arena scratch = {0};
    TextVector changed;
    if (!git_changed_files(&scratch, chooser->search->repository, tree->parents, chooser->hash,
                           &changed, chooser->error))
        return false;
    const TextVector *modified = &chooser->search->checkout->modified;
    Interner paths = {0};
    for (uint32_t i = 0; i < modified->count; i++)
        interner_add(&scratch, &paths, modified->items[i]);
    for (uint32_t i = 0; i < changed.count; i++)
        if (interner_find(&paths, changed.items[i]) != TABLE_NONE)
            chooser->edits_were_committed = true;
    *by_build = !chooser->edits_were_committed;
    return true;
}

/* What is stored of git's commit `hash`, other than a developer's experiment; or NULL. */
static bool find_build(Chooser *chooser, Text hash, const StoredCommit **build) {
    interner_add(chooser->arena, &chooser->ancestors, hash);
    *build = lineage_find_hash(chooser->lineage, hash);
    if (!*build)
        *build = lineage_find_dirty(chooser->lineage, hash);
    if (*build && text_equal((*build)->name, chooser->commit->name))
        *build = NULL;
    if (!*build || !commit_is_edited_tree(*build))
        return true;
    const StoredCommit *tree = *build;
    bool by_build;
    if (!was_edited_by_build(chooser, tree, &by_build))
        return false;
    if (by_build)
        return true;
    *build = NULL;
    return keep_as_spare(chooser, tree, TEXT("the nearest stored ancestor, with modified files"));
}

/* Chooses the first of the hashes that is stored: on `branch`, unless that is empty. */
static bool choose_among(Chooser *chooser, Text hashes, Text branch) {
    for (Text hash; text_split(&hashes, '\n', &hash);) {
        const StoredCommit *build;
        if (!find_build(chooser, hash, &build))
            return false;
        if (!build || (branch.length && !text_equal(build->branch, branch)))
            continue;
        if (would_close_circle(chooser, build))
            continue;
        choose(chooser, build, TEXT("the nearest stored ancestor"), true);
        break;
    }
    return true;
}

/* Git is asked for ever longer stretches, so the time goes with the distance to the base. */
static bool follow_first_parents(Chooser *chooser) {
    Text next = commit_first_parent(chooser->commit);
    for (uint32_t count = FIRST_BATCH; next.length; count *= BATCH_GROWTH) {
        if (!choose_among(chooser, next, TEXT("")))
            return false;
        if (chooser->choice->base)
            return true;
        Text hashes;
        if (!git_first_parents(chooser->arena, chooser->search->repository, next, count, &hashes,
                               &next, chooser->error))
            return false;
        if (!choose_among(chooser, hashes, TEXT("")))
            return false;
        if (chooser->choice->base)
            return true;
    }
    return true;
}

/* The ancestors through all parents, a line each; only those after `after`, unless it is empty. */
static bool list_ancestors(const Chooser *chooser, Text after, Text *hashes) {
    return git_ancestors(chooser->arena, chooser->search->repository, chooser->commit->parents,
                         after, hashes, chooser->error);
}

/* A topic that merged its target in, or a `git pull`, reaches later commits of the main line
 * through a second parent. What those changed was judged there, and is not this commit's doing. */
static bool follow_main_line(Chooser *chooser) {
    const Text line = chooser->is_topic ? chooser->target : chooser->commit->branch;
    const StoredCommit *found = chooser->choice->base;
    if (!line.length || (found && !text_equal(found->branch, line)))
        return true;
    Text hashes;
    if (!list_ancestors(chooser, found ? commit_hash(found) : TEXT(""), &hashes))
        return false;
    return choose_among(chooser, hashes, line);
}

static bool find_ancestor(Chooser *chooser) {
    if (!chooser->lineage->hash_lengths || !chooser->commit->parents.length)
        return true;
    if (!follow_first_parents(chooser))
        return false;
    const StoredCommit *found = chooser->choice->base;
    if (found && hashes_match(commit_hash(found), chooser->commit->parents)) {
        if (commit_is_edited_tree(chooser->commit))
            chooser->choice->reason = TEXT("HEAD, which this working tree changes");
        /* A lone parent leaves nothing nearer. */
        if (!text_contains(chooser->commit->parents, " "))
            return true;
    }
    if (!follow_main_line(chooser))
        return false;
    if (chooser->choice->base || !is_of_job(chooser))
        return true;
    return choose_among(chooser, chooser->search->job->fork_point, TEXT(""));
}

static bool has_parent(const StoredCommit *commit, Text hash) {
    Text parents = commit->parents;
    for (Text parent; text_split(&parents, ' ', &parent);)
        if (hashes_match(parent, hash))
            return true;
    return false;
}

/* Whether the candidate is known to be this commit under another name, or to come after it. */
static bool is_same_or_later(const Chooser *chooser, const StoredCommit *candidate, bool *later) {
    *later = true;
    const Text hash = commit_hash(candidate);
    if (would_close_circle(chooser, candidate) || hashes_match(hash, chooser->hash))
        return true;
    const StoredCommit *earlier = candidate;
    for (uint32_t passed = 0; earlier && passed < chooser->lineage->commits.count; passed++) {
        if (has_parent(earlier, chooser->hash))
            return true;
        earlier = lineage_find(chooser->lineage, earlier->base);
    }
    Text between = {0};
    if (chooser->hash.length &&
        !git_ancestors(chooser->arena, chooser->search->repository, candidate->parents,
                       chooser->hash, &between, chooser->error))
        return false;
    *later = between.length > 0;
    return true;
}

/* Whether `other`, which was not met among the ancestors, branches off from them: as the commit
 * does that was amended, or the first of those that a forced push dropped. */
static bool is_abandoned(const Chooser *chooser, const StoredCommit *other) {
    const StoredCommit *commit = chooser->commit;
    if (commit_hash(other).length) {
        if (interner_find(&chooser->ancestors, commit_hash(other)) != TABLE_NONE)
            return false;
        return interner_find(&chooser->ancestors, commit_first_parent(other)) != TABLE_NONE;
    }
    /* Under a name of the user's, only another commit with the same parents gives itself away. */
    if (!other->subject.length || !commit->subject.length || commit_is_edited_tree(commit))
        return false;
    if (other->time == commit->time && text_equal(other->subject, commit->subject))
        return false;
    return text_equal(other->parents, commit->parents);
}

/* Whether the commit may be a new version of `other`, or of a series that held it. */
static bool may_replace(const Chooser *chooser, const StoredCommit *other) {
    const StoredCommit *commit = chooser->commit;
    if (is_abandoned(chooser, other))
        return true;
    if (!chooser->hash.length || !commit_hash(other).length)
        return false;
    if (chooser->is_topic && text_equal(other->branch, commit->branch))
        return true;
    /* Rebasing keeps a commit's subject and the time at which it was written. */
    if (!commit->subject.length || commit_is_edited_tree(commit))
        return false;
    return text_equal(other->subject, commit->subject) &&
           chooser->search->checkout->author_time <= other->time;
}

/* Whether the candidate has an error that an earlier attempt at this commit may have brought. */
static bool is_failed_attempt(const Chooser *chooser, const StoredCommit *candidate, bool *failed) {
    *failed = false;
    if (!commit_is_from_git(chooser->commit) && !chooser->hash.length)
        return true;
    SCOPED(arena_release) Arena scratch = {0};
    FindingList errors;
    if (!lineage_load_errors(chooser->lineage, &scratch, candidate, &errors, chooser->error))
        return false;
    for (uint32_t i = 0; i < errors.count && !*failed; i++) {
        const Text since = errors.items[i].since;
        const StoredCommit *origin =
            since.length ? lineage_find(chooser->lineage, since) : candidate;
        *failed = origin && may_replace(chooser, origin);
    }
    return true;
}

/* Chooses a commit that is not known to be an ancestor, unless something speaks against it. */
static bool consider(Chooser *chooser, const StoredCommit *candidate, Text reason) {
    bool unfit;
    if (!is_same_or_later(chooser, candidate, &unfit))
        return false;
    if (unfit)
        return true;
    if (commit_is_edited_tree(candidate)) {
        bool by_build;
        if (!was_edited_by_build(chooser, candidate, &by_build))
            return false;
        if (!by_build)
            return keep_as_spare(chooser, candidate, reason);
    }
    if (!is_failed_attempt(chooser, candidate, &unfit))
        return false;
    if (unfit)
        return true;
    if (!is_abandoned(chooser, candidate))
        choose(chooser, candidate, reason, false);
    else if (!chooser->spare.base)
        chooser->spare = (BaseChoice){.base = candidate, .reason = reason};
    return true;
}

/* Whether `other` came first: by git's times where both have one, else in the store. */
static bool came_before(const StoredCommit *other, const StoredCommit *commit, CommitId id) {
    const bool are_dated = other->subject.length && commit->subject.length &&
                           !commit_is_edited_tree(other) && !commit_is_edited_tree(commit);
    if (are_dated && other->time != commit->time)
        return other->time < commit->time;
    return id == NO_COMMIT || other->id < id;
}

static bool find_before_on(Chooser *chooser, Text branch) {
    const Lineage *lineage = chooser->lineage;
    const StoredCommit *commit = chooser->commit;
    const StoredCommit *stored = lineage_find(lineage, commit->name);
    const bool goes_by_time = chooser->hash.length && commit_is_from_git(commit);
    const Text reason = arena_format(chooser->arena, "the commit stored before it%s%.*s",
                                     branch.length ? " on " : "", TEXT_FORMAT(branch));
    for (uint32_t i = lineage->commits.count; !chooser->choice->base && i-- > 0;) {
        const StoredCommit *other = goes_by_time ? lineage->by_time[i] : &lineage->commits.items[i];
        if (!text_equal(other->branch, branch))
            continue;
        if (!came_before(other, commit, stored ? stored->id : NO_COMMIT))
            continue;
        if (!consider(chooser, other, reason))
            return false;
    }
    return true;
}

/* For a topic that is older than all that is stored of its target. */
static bool find_oldest_on_target(Chooser *chooser) {
    for (uint32_t i = 0; i < chooser->lineage->commits.count; i++) {
        const StoredCommit *other = chooser->lineage->by_time[i];
        if (text_equal(other->branch, chooser->target))
            return consider(chooser, other,
                            arena_format(chooser->arena, "the oldest stored commit on %.*s",
                                         TEXT_FORMAT(chooser->target)));
    }
    return true;
}

/* The last resort of a merge: a commit of the merged side that has no error to hide. */
static bool find_merged_ancestor(Chooser *chooser) {
    if (!chooser->lineage->hash_lengths || !chooser->commit->parents.length)
        return true;
    Text hashes;
    if (!list_ancestors(chooser, TEXT(""), &hashes))
        return false;
    for (Text hash; !chooser->spare.base && text_split(&hashes, '\n', &hash);) {
        const StoredCommit *build;
        if (!find_build(chooser, hash, &build))
            return false;
        if (build && !keep_as_spare(chooser, build, TEXT("a stored ancestor on the merged side")))
            return false;
    }
    return true;
}

static bool guess_by_branch(Chooser *chooser) {
    /* A pull request may have been rebased, or merged with a later commit of its target. */
    const bool is_request = is_of_job(chooser) && chooser->search->job->target_branch.length;
    if (is_request && chooser->target.length && !find_before_on(chooser, chooser->target))
        return false;
    if (!find_before_on(chooser, chooser->commit->branch))
        return false;
    if (is_request || !chooser->target.length)
        return true;
    return find_before_on(chooser, chooser->target);
}

bool base_choose(Arena *arena, const Lineage *lineage, const BaseSearch *search,
                 const StoredCommit *commit, BaseChoice *choice, Error *error) {
    *choice = (BaseChoice){.reason = TEXT("")};
    Chooser chooser = {.arena = arena,
                       .lineage = lineage,
                       .search = search,
                       .commit = commit,
                       .choice = choice,
                       .error = error,
                       .hash = commit_hash(commit)};
    if (hashes_match(commit->name, search->checkout->hash) && commit->name.length >= GIT_SHORT_HASH)
        chooser.hash = search->checkout->hash;
    if (!lineage->commits.count)
        return true;
    if (!find_target(&chooser))
        return false;
    if (!find_ancestor(&chooser))
        return false;
    /* An ancestor with modified files is still nearer than a guess. */
    if (!choice->base && !chooser.spare.base && !guess_by_branch(&chooser))
        return false;
    if (!choice->base && !chooser.spare.base && !find_merged_ancestor(&chooser))
        return false;
    if (!choice->base && chooser.spare.base)
        *choice = chooser.spare;
    if (!choice->base && chooser.is_topic && chooser.target.length)
        return find_oldest_on_target(&chooser);
    return true;
}
