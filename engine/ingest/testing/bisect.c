/* bisect.c: a binary search that takes stored commits first, and steps over those that tell
 * nothing. */
#include "engine/ingest/testing/bisect.h"

#include "engine/compare/run_pairs.h"
#include "engine/ingest/testing/measure.h"
#include "engine/project/git.h"
#include "engine/store/read.h"

typedef struct {
    Text hash;
    bool is_stored, was_tried;
    Text obstacle; /* why it tells nothing; else empty */
    Outcome outcome;
    RunCosts costs;
} Candidate;

typedef struct {
    Arena *arena;
    Testing *testing;
    const BisectRequest *request;
    VECTOR(Candidate) chain;   /* from good to bad */
    const RunMeasure *measure; /* that rose; NULL if the test fails */
    Error *error;
} Search;

static bool resolve(const Search *search, const char *name, Text *hash) {
    if (!git_resolve(search->arena, search->testing->request->project, name, hash, search->error))
        return false;
    if (!hash->length)
        return error_set(search->error,
                         "git has no commit '%s'; a shallow clone must be fetched whole", name);
    return true;
}

static bool list_chain(Search *search) {
    Text good, bad, between;
    if (!resolve(search, search->request->good, &good) ||
        !resolve(search, search->request->bad, &bad))
        return false;
    if (!git_path_between(search->arena, search->testing->request->project, good, bad, &between,
                          search->error))
        return false;
    if (!between.length)
        return error_set(search->error, "'%s' does not come before '%s'", search->request->good,
                         search->request->bad);
    VECTOR_PUSH(search->arena, &search->chain, (Candidate){.hash = good});
    for (Text hash; text_split(&between, '\n', &hash);)
        VECTOR_PUSH(search->arena, &search->chain,
                    (Candidate){.hash = arena_copy_text(search->arena, hash)});
    return true;
}

static void take_run(Candidate *candidate, const RunSummary *run) {
    candidate->was_tried = true;
    candidate->outcome = run->outcome;
    candidate->costs = run->repeats.least;
    if (run->outcome == OUTCOME_SKIPPED)
        candidate->obstacle = TEXT("skips the test");
}

static bool look_up(const Search *search, Candidate *candidate) {
    Store *store = search->request->store;
    SCOPED(arena_release) Arena scratch = {0};
    StoredCommit commit;
    if (!store_find_commit(store, &scratch, candidate->hash, &commit, search->error))
        return false;
    StoredRunList runs = {0};
    if (commit.id != NO_COMMIT &&
        !store_load_runs(store, &scratch, commit.id, &runs, search->error))
        return false;
    const Digest identity =
        test_identity(text_of(search->testing->request->ingest.config), search->request->case_name);
    for (uint32_t i = 0; i < runs.count; i++) {
        if (digest_equal(runs.items[i].summary.input, identity)) {
            take_run(candidate, &runs.items[i].summary);
            candidate->is_stored = true;
        }
    }
    return true;
}

static bool try_candidate(const Search *search, Candidate *candidate) {
    if (candidate->was_tried)
        return true;
    candidate->was_tried = true;
    Error reason;
    if (!testing_build(search->testing, candidate->hash.bytes, &reason)) {
        candidate->obstacle = arena_format(search->arena, "cannot be built: %s", reason.message);
        return true;
    }
    if (search->testing->build.failure.length) {
        candidate->obstacle = TEXT("does not build");
        return true;
    }
    RunSummary run;
    if (!testing_measure(search->testing, search->request->case_name, &run, search->error))
        return false;
    if (run.case_name.length)
        take_run(candidate, &run);
    else
        candidate->obstacle = TEXT("has no such test");
    return true;
}

/* Where steps explain the rise at one end, they need not at a commit between. */
static bool costs_more(const Search *search, const RunMeasure *measure,
                       const Candidate *candidate) {
    for (const RunMeasure *like = run_measures; like < run_measures + RUN_MEASURE_COUNT; like++) {
        const bool is_like = like == measure || (search->measure && run_measure_is_of_time(like) &&
                                                 run_measure_is_of_time(measure));
        if (is_like && cost_change(search->request->settings, like, &search->chain.items[0].costs,
                                   &candidate->costs) == COST_RISEN)
            return true;
    }
    return false;
}

static Probe judge(const Search *search, const Candidate *candidate) {
    Probe probe = {.commit = candidate->hash,
                   .verdict = PROBE_SKIPPED,
                   .reason = candidate->obstacle,
                   .was_stored = candidate->is_stored};
    if (probe.reason.length)
        return probe;
    if (candidate->outcome == OUTCOME_FAILED) {
        /* A run that was cut short has no cost. */
        probe.verdict = search->measure ? PROBE_SKIPPED : PROBE_BAD;
        probe.reason = TEXT("fails");
        return probe;
    }
    probe.verdict = PROBE_GOOD;
    probe.reason = TEXT("passes");
    const RunMeasure *measure = search->measure;
    if (!measure)
        return probe;
    if (costs_more(search, measure, candidate))
        probe.verdict = PROBE_BAD;
    probe.reason =
        arena_format(search->arena, "%s %lld %s", measure->verb,
                     (long long)run_measure_cost(measure, &candidate->costs), measure->unit);
    return probe;
}

static ProbeVerdict tell(const Search *search, const Candidate *candidate) {
    const Probe probe = judge(search, candidate);
    search->request->tell(search->request->context, &probe);
    return probe.verdict;
}

/* The two ends decide whether a failure or a cost is looked for. */
static bool try_ends(Search *search) {
    const BisectRequest *request = search->request;
    Candidate *ends[SIDE_COUNT] = {&search->chain.items[0],
                                   &search->chain.items[search->chain.count - 1]};
    const char *const names[SIDE_COUNT] = {request->good, request->bad};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (!try_candidate(search, ends[side]))
            return false;
        if (ends[side]->obstacle.length)
            return error_set(search->error, "'%s' %s", names[side], ends[side]->obstacle.bytes);
    }
    if (ends[SIDE_BEFORE]->outcome == OUTCOME_FAILED)
        return error_set(search->error, "the test fails at '%s' too", request->good);
    for (size_t i = 0; ends[SIDE_AFTER]->outcome == OUTCOME_PASSED && !search->measure; i++) {
        if (i == RUN_MEASURE_COUNT)
            return error_set(search->error,
                             "the test passes at '%s', and costs no more than at '%s'",
                             request->bad, request->good);
        if (costs_more(search, &run_measures[i], ends[SIDE_AFTER]))
            search->measure = &run_measures[i];
    }
    tell(search, ends[SIDE_BEFORE]);
    tell(search, ends[SIDE_AFTER]);
    return true;
}

/* Between good and bad: a stored one if there is any, and else one to build, each as near the
 * middle as can be. 0 if all have been skipped. */
static uint32_t choose_next(const Search *search, const bool *skipped, uint32_t good,
                            uint32_t bad) {
    const uint32_t middle = good + (bad - good) / 2;
    uint32_t best = 0;
    uint64_t least = UINT64_MAX;
    for (uint32_t i = good + 1; i < bad; i++) {
        uint64_t price = GREATER(i, middle) - LESSER(i, middle);
        if (!search->chain.items[i].is_stored)
            price += UINT32_MAX;
        if (!skipped[i] && price < least) {
            best = i;
            least = price;
        }
    }
    return best;
}

bool bisect(Arena *arena, Testing *testing, const BisectRequest *request, Bisection *bisection,
            Error *error) {
    Search search = {.arena = arena, .testing = testing, .request = request, .error = error};
    if (!list_chain(&search))
        return false;
    for (uint32_t i = 0; request->store && i < search.chain.count; i++)
        if (!look_up(&search, &search.chain.items[i]))
            return false;
    if (!try_ends(&search))
        return false;
    bool *skipped = ARENA_ARRAY(arena, bool, search.chain.count);
    uint32_t good = 0, bad = search.chain.count - 1;
    for (uint32_t next; (next = choose_next(&search, skipped, good, bad)) != 0;) {
        if (!try_candidate(&search, &search.chain.items[next]))
            return false;
        switch (tell(&search, &search.chain.items[next])) {
        case PROBE_GOOD: good = next; break;
        case PROBE_BAD: bad = next; break;
        case PROBE_SKIPPED: skipped[next] = true; break;
        }
    }
    *bisection = (Bisection){.commit = search.chain.items[bad].hash};
    for (uint32_t i = good + 1; i < bad; i++)
        VECTOR_PUSH(arena, &bisection->skipped, search.chain.items[i].hash);
    GitCommit commit;
    if (!git_describe(arena, testing->request->project, bisection->commit.bytes, &commit, error))
        return false;
    bisection->subject = commit.subject;
    return true;
}
