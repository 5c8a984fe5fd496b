/* arrivals.c: better bases for stored commits, once others have arrived. */
#include "engine/fileset/fileset.h"
#include "engine/ingest/bases.h"
#include "engine/store/pairs.h"

typedef struct {
    Arena *arena;
    const Arrival *arrival;
    Lineage lineage;
    CiJob job;
    bool *arrived; /* by a commit's index in the lineage, as is the next */
    bool *rebased;
    Error *error;
} Arrivals;

static uint32_t index_of(const Arrivals *arrivals, const StoredCommit *commit) {
    return (uint32_t)(commit - arrivals->lineage.commits.items);
}

static bool has_arrived(const Arrivals *arrivals, const StoredCommit *commit) {
    return commit && arrivals->arrived[index_of(arrivals, commit)];
}

/* Whether `other` may not have been at hand when the commit's base was chosen. */
static bool is_news_to(const Arrivals *arrivals, const StoredCommit *commit,
                       const StoredCommit *other, const StoredCommit *base) {
    if (!other || other == commit || other == base)
        return false;
    if (has_arrived(arrivals, commit) != has_arrived(arrivals, other))
        return true;
    /* Merging into an empty store brings a whole archive, whose branches need no second look. */
    if (!has_arrived(arrivals, commit))
        return false;
    return text_equal(other->branch, commit->branch) || !base ||
           text_equal(other->branch, base->branch);
}

/* A test that asks no git: did anything arrive between the commit of that rank and its base? */
static bool may_have_better_base(const Arrivals *arrivals, uint32_t rank) {
    const Lineage *lineage = &arrivals->lineage;
    const StoredCommit *commit = lineage->by_time[rank];
    const StoredCommit *base = lineage_find(lineage, commit->base);
    if (commit->base_given)
        return false;
    if (!base && has_arrived(arrivals, commit))
        return true;
    if (!commit_is_from_git(commit))
        return false;
    const StoredCommit *parent = lineage_find_hash(lineage, commit_first_parent(commit));
    if (parent)
        return parent != base && (has_arrived(arrivals, parent) || has_arrived(arrivals, commit));
    /* Git can order the commits of one second, if it knows them by their names. */
    const bool is_hash = commit_hash(commit).length > 0;
    uint32_t end = rank + 1;
    while (is_hash && end < lineage->commits.count && lineage->by_time[end]->time == commit->time)
        end++;
    while (end-- > 0) {
        const StoredCommit *other = lineage->by_time[end];
        if ((base && other->time < base->time) || (other == base && !is_hash))
            break;
        if (commit_is_from_git(other) && is_news_to(arrivals, commit, other, base))
            return true;
    }
    return false;
}

static bool is_better(const Arrivals *arrivals, const StoredCommit *commit,
                      const BaseChoice *choice) {
    const StoredCommit *base = lineage_find(&arrivals->lineage, commit->base);
    if (!choice->base || choice->base == base)
        return false;
    if (!has_arrived(arrivals, commit) && !has_arrived(arrivals, choice->base))
        return false;
    if (!base || choice->is_nearest)
        return true;
    /* The first choice may have known more than this guess, which must only fill a gap. */
    if (!commit_hash(commit).length || !text_equal(choice->base->branch, commit->branch))
        return false;
    return lineage_rests_on(&arrivals->lineage, choice->base, base->name);
}

static bool reconsider(Arrivals *arrivals, StoredCommit *commit) {
    Store *store = arrivals->lineage.store;
    SCOPED(arena_release) Arena scratch = {0};
    BaseSearch search = {.repository = arrivals->arrival->repository,
                         .base_branch = text_of(arrivals->arrival->base_branch),
                         .checkout = &(GitCommit){.time = 0},
                         .job = &arrivals->job};
    if (!arrivals->arrival->base_branch) {
        FileSet set;
        if (!fileset_from_archive(&scratch, store, commit->id, &set, arrivals->error))
            return false;
        search.base_branch = set.settings.base_branch;
    }
    BaseChoice choice;
    if (!base_choose(&scratch, &arrivals->lineage, &search, commit, &choice, arrivals->error))
        return false;
    if (!is_better(arrivals, commit, &choice))
        return true;
    commit->base = choice.base->name;
    commit->base_reason = arena_copy_text(arrivals->arena, choice.reason);
    arrivals->rebased[index_of(arrivals, commit)] = true;
    return store_set_base(store, commit, arrivals->error);
}

static CommitPair pair_of(const Arrivals *arrivals, const StoredCommit *commit) {
    return (CommitPair){commit->id, lineage_find(&arrivals->lineage, commit->base)->id};
}

/* Of what the commits that rest on this one take over from its findings. */
static bool digest_findings(const Arrivals *arrivals, CommitPair pair, Digest *digest) {
    SCOPED(arena_release) Arena scratch = {0};
    FindingList findings;
    if (!store_load_findings(arrivals->lineage.store, &scratch, pair, &findings, arrivals->error))
        return false;
    *digest = (Digest){0};
    for (uint32_t i = 0; i < findings.count; i++) {
        *digest = digest_combine(*digest, digest_of(findings.items[i].id));
        *digest = digest_combine(*digest, digest_of(findings.items[i].since));
    }
    return true;
}

static bool warn_of_errors(const Arrivals *arrivals, const StoredCommit *commit) {
    FindingList errors;
    if (!lineage_load_errors(&arrivals->lineage, arrivals->arena, commit, &errors, arrivals->error))
        return false;
    for (uint32_t i = 0; i < errors.count; i++) {
        if (errors.items[i].since.length)
            continue;
        const Text message =
            arena_format(arrivals->arena,
                         "%s was stored before its base %s and has errors against it; see `irlens "
                         "check --commit %s`",
                         commit->name.bytes, commit->base.bytes, commit->name.bytes);
        VECTOR_PUSH(arrivals->arena, arrivals->arrival->warnings, (Problem){.message = message});
        break;
    }
    return true;
}

/* *changed: the commits that rest on it must be judged again too. */
static bool judge_again(const Arrivals *arrivals, const StoredCommit *commit, bool *changed) {
    const CommitPair pair = pair_of(arrivals, commit);
    Digest before, after;
    if (!digest_findings(arrivals, pair, &before))
        return false;
    if (!ingest_prepare_pair(arrivals->lineage.store, commit->name, commit->base,
                             arrivals->arrival->options, arrivals->error))
        return false;
    if (!digest_findings(arrivals, pair, &after))
        return false;
    const bool is_rebased = arrivals->rebased[index_of(arrivals, commit)];
    *changed = is_rebased || !digest_equal(before, after);
    if (!is_rebased || has_arrived(arrivals, commit) || !arrivals->arrival->warnings)
        return true;
    return warn_of_errors(arrivals, commit);
}

/* The indices of the commits that have a base, each after that base. */
static HandleVector order_by_bases(const Arrivals *arrivals) {
    const Lineage *lineage = &arrivals->lineage;
    bool *placed = ARENA_ARRAY(arrivals->arena, bool, lineage->commits.count);
    HandleVector order = {0}, pending = {0};
    for (uint32_t i = 0; i < lineage->commits.count; i++) {
        const StoredCommit *commit = &lineage->commits.items[i];
        while (!placed[index_of(arrivals, commit)]) {
            const uint32_t index = index_of(arrivals, commit);
            placed[index] = true;
            commit = lineage_find(lineage, commit->base);
            if (!commit)
                break;
            VECTOR_PUSH(arrivals->arena, &pending, index);
        }
        while (pending.count)
            VECTOR_PUSH(arrivals->arena, &order, pending.items[--pending.count]);
    }
    return order;
}

/* Findings are handed on from base to commit. So what has a new base, or rests on one of the
 * `causes`, is out of date, and is judged at once as far as findings change. The rest waits until
 * it is asked for. */
static bool renew_verdicts(const Arrivals *arrivals, const bool *causes) {
    const Lineage *lineage = &arrivals->lineage;
    bool *outdated = ARENA_ARRAY(arrivals->arena, bool, lineage->commits.count);
    bool *changed = ARENA_ARRAY(arrivals->arena, bool, lineage->commits.count);
    const HandleVector order = order_by_bases(arrivals);
    for (uint32_t i = 0; i < order.count; i++) {
        const uint32_t index = order.items[i];
        const StoredCommit *commit = &lineage->commits.items[index];
        const uint32_t base = index_of(arrivals, lineage_find(lineage, commit->base));
        const bool is_due = causes[base] || changed[base] || arrivals->rebased[index];
        outdated[index] = is_due || outdated[base];
        if (!outdated[index])
            continue;
        if (!store_outdate_pair(lineage->store, pair_of(arrivals, commit), arrivals->error))
            return false;
        if (is_due && !judge_again(arrivals, commit, &changed[index]))
            return false;
    }
    return true;
}

static bool arrivals_start(Arrivals *arrivals, Store *store) {
    if (!lineage_load(arrivals->arena, store, &arrivals->lineage, arrivals->error))
        return false;
    const uint32_t count = arrivals->lineage.commits.count;
    arrivals->arrived = ARENA_ARRAY(arrivals->arena, bool, count);
    arrivals->rebased = ARENA_ARRAY(arrivals->arena, bool, count);
    arrivals->job = ci_job(arrivals->arena);
    return true;
}

/* `settled` has chosen its base among all that is stored; it may be NULL. */
static bool arrivals_finish(Arrivals *arrivals, const StoredCommit *settled) {
    /* This comes first, since a choice depends on which commits have errors. */
    if (!renew_verdicts(arrivals, arrivals->arrived))
        return false;
    for (uint32_t rank = 0; rank < arrivals->lineage.commits.count; rank++) {
        StoredCommit *commit = arrivals->lineage.by_time[rank];
        if (commit == settled || !may_have_better_base(arrivals, rank))
            continue;
        if (!reconsider(arrivals, commit))
            return false;
    }
    return renew_verdicts(arrivals, arrivals->rebased);
}

bool bases_follow_ingest(Arena *arena, Store *store, const Arrival *arrival, Text name,
                         Error *error) {
    Arrivals arrivals = {.arena = arena, .arrival = arrival, .error = error};
    if (!arrivals_start(&arrivals, store))
        return false;
    const StoredCommit *commit = lineage_find(&arrivals.lineage, name);
    arrivals.arrived[index_of(&arrivals, commit)] = true;
    return arrivals_finish(&arrivals, commit);
}

bool bases_follow_merge(Arena *arena, Store *store, const Arrival *arrival, CommitList *merged,
                        Error *error) {
    Arrivals arrivals = {.arena = arena, .arrival = arrival, .error = error};
    if (!arrivals_start(&arrivals, store))
        return false;
    for (uint32_t i = 0; i < merged->count; i++) {
        const StoredCommit *commit = lineage_find(&arrivals.lineage, merged->items[i].name);
        arrivals.arrived[index_of(&arrivals, commit)] = true;
    }
    if (!arrivals_finish(&arrivals, NULL))
        return false;
    for (uint32_t i = 0; i < merged->count; i++)
        merged->items[i] = *lineage_find(&arrivals.lineage, merged->items[i].name);
    return true;
}
