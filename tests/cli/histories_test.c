/* histories_test.c: random histories of a small project, judged by irlens and by a plain model.
 *
 * The project has three modules, each with one function and one case. Commits bring regressions and
 * fixes, rename modules and cases, and change a case's input. Builds lose modules, cases, shards
 * and configurations, are skipped or repeated, and get accepted. Every other history is in git,
 * with branches, merges and amended commits.
 *
 * HISTORIES=10000 runs that many; FIRST_HISTORY is the seed of the first. A failure prints its seed
 * and its history. */
#include "tests/support/support.h"

#include <stdlib.h>

#include "engine/base/files.h"

enum { MODULES = 3, MOST_COMMITS = 10, GOOD_ROUNDS = 50, DEFAULT_HISTORIES = 16 };

/* What a module does. All zero is how it starts. */
typedef struct {
    uint32_t addend;   /* each wrong result has its own */
    uint32_t slowness; /* each one triples the steps */
    bool traps, is_unsupported;
} Behaviour;

typedef struct {
    Behaviour behaviour;
    uint32_t module_name, case_name, argument, comment; /* harmless to change */
} Module;

/* What the model knows of a module on the builds that led to a commit, by first parents. */
typedef struct {
    Behaviour compared;  /* when its case last ran to its end */
    bool has_failed;     /* it has had a new error since its case last ran to its end */
    bool was_edited;     /* its behaviour has changed since then, if only for a while */
    bool lost_its_input; /* its case got other inputs while it was regressed */
    bool is_absent;      /* the build has no run of its case */
} Knowledge;

typedef struct {
    const char *name;
    int parent;
    int64_t author_time;
    Module modules[MODULES];
    Knowledge known[MODULES];
    bool has_regressed_ever; /* in any ancestor */
} Commit;

enum { MAIN, FEATURE, BRANCHES };

typedef struct {
    uint64_t random;
    uint32_t seed;
    bool in_git, has_configs;
    const char *folder, *story;
    Commit commits[2 * MOST_COMMITS];
    int count, tips[BRANCHES];
    uint32_t addends, builds;
    /* An acceptance holds on every branch. */
    bool accepted_addends[MODULES][4 * MOST_COMMITS], was_accepted[MODULES];
    bool was_given_up[MODULES]; /* the loss of its case was accepted */
    uint32_t accepted_slowness[MODULES];
} History;

static const char *const branch_names[BRANCHES] = {"main", "feature"};

static uint32_t roll(History *history, uint32_t limit) {
    return test_random(&history->random, limit);
}

#define TELL(history, ...)                                                                         \
    ((history)->story = test_format("%s  %s\n", (history)->story, test_format(__VA_ARGS__)))

/* The story is too long for a message of cmocka's. */
static void require(const History *history, bool condition, const char *what) {
    if (condition)
        return;
    fputs(history->story, stderr);
    fail_msg("history %u: %s", history->seed, what);
}

/* ---- Commits */

static bool behaves_alike(Behaviour left, Behaviour right) {
    return left.addend == right.addend && left.slowness == right.slowness &&
           left.traps == right.traps && left.is_unsupported == right.is_unsupported;
}

static bool is_regressed(Behaviour behaviour) { return !behaves_alike(behaviour, (Behaviour){0}); }

static void regress(History *history, Behaviour *behaviour) {
    switch (roll(history, 6)) {
    case 0: behaviour->traps = true; break;
    case 1: behaviour->is_unsupported = true; break;
    case 2:
    case 3: behaviour->slowness = LESSER(behaviour->slowness + 1, 4); break;
    default: behaviour->addend = ++history->addends;
    }
}

static void edit(History *history, Commit *commit, bool may_regress) {
    Module *module = &commit->modules[roll(history, MODULES)];
    switch (roll(history, may_regress ? 10 : 4)) {
    case 0: module->module_name++; break;
    case 1: module->case_name++; break;
    case 2: module->argument++; break;
    case 3: module->comment++; break;
    case 4: module->behaviour = (Behaviour){0}; break;
    case 5: module->behaviour.traps = module->behaviour.is_unsupported = false; break;
    default: regress(history, &module->behaviour);
    }
}

static void name_commit(History *history, Commit *commit, int branch, const Commit *merged) {
    if (!history->in_git) {
        commit->name = test_format("night-%d", history->count);
        return;
    }
    const char *parents =
        commit->parent < 0 ? "" : test_format("parent %s\n", history->commits[commit->parent].name);
    if (merged)
        parents = test_format("%sparent %s\n", parents, merged->name);
    const char *object =
        test_format("tree 4b825dc642cb6eb9a060e54bf8d69288fbee4904\n%s"
                    "author a <a@example.invalid> %lld +0000\n"
                    "committer a <a@example.invalid> %d +0000\n\nedit\n",
                    parents, (long long)commit->author_time, 1700000000 + 60 * history->count);
    const Ran ran =
        test_run(history->folder, object,
                 (const char *[]){"git", "hash-object", "-t", "commit", "-w", "--stdin", NULL});
    assert_status(ran, 0);
    commit->name = test_format("%.40s", ran.output);
    test_write(history->folder, test_format(".git/refs/heads/%s", branch_names[branch]),
               ran.output);
    test_write(history->folder, ".git/HEAD",
               test_format("ref: refs/heads/%s\n", branch_names[branch]));
}

/* A copy of `like`, as a child of `parent`. */
static Commit *start_commit(History *history, int parent, const Commit *like) {
    Commit *commit = &history->commits[history->count];
    *commit = *like;
    commit->parent = parent;
    commit->author_time = 1700000000 + 60 * history->count;
    if (parent >= 0)
        memcpy(commit->known, history->commits[parent].known, sizeof commit->known);
    return commit;
}

static void finish_commit(History *history, Commit *commit, int branch, const Commit *merged) {
    name_commit(history, commit, branch, merged);
    history->tips[branch] = history->count++;
    const char *line =
        test_format("%.10s on %s%s:", commit->name, branch_names[branch], merged ? " (merge)" : "");
    for (int i = 0; i < MODULES; i++) {
        const Module *module = &commit->modules[i];
        const Behaviour *behaviour = &module->behaviour;
        commit->has_regressed_ever |= is_regressed(*behaviour);
        line = test_format("%s  m%d_%u/c%u(%u) +%u x%u%s%s", line, i, module->module_name,
                           module->case_name, module->argument, behaviour->addend,
                           behaviour->slowness, behaviour->traps ? " traps" : "",
                           behaviour->is_unsupported ? " unsupported" : "");
    }
    TELL(history, "%s", line);
}

/* ---- Builds */

typedef enum { WHOLE, NO_MODULE, NO_CASE, CUT_SHORT } Damage;

static const char *module_text(int index, const Module *module) {
    const Behaviour *behaviour = &module->behaviour;
    uint32_t rounds = GOOD_ROUNDS;
    for (uint32_t i = 0; i < behaviour->slowness; i++)
        rounds *= 3;
    return test_format(
        "; %u\ndeclare void @elsewhere()\ndefine i32 @f%d(i32 %%x) {\nentry:\n%s%s"
        "  br label %%loop\nloop:\n  %%round = phi i32 [0, %%entry], [%%next, %%loop]\n"
        "  %%next = add i32 %%round, 1\n  %%again = icmp slt i32 %%next, %u\n"
        "  br i1 %%again, label %%loop, label %%done\n"
        "done:\n  %%result = add i32 %%x, %u\n  ret i32 %%result\n}\n",
        module->comment, index, behaviour->traps ? "  store i32 1, ptr null\n" : "",
        behaviour->is_unsupported ? "  call void @elsewhere()\n" : "", rounds,
        100 * index + behaviour->addend);
}

static void write_module(const char *folder, int index, const Module *module, Damage damage) {
    if (damage == NO_MODULE)
        return;
    const char *name = test_format("m%d_%u", index, module->module_name);
    const char *text = module_text(index, module);
    test_write(folder, test_format("%s.ll", name),
               damage == CUT_SHORT ? test_format("%.90s", text) : text);
    if (damage != NO_CASE)
        test_write(
            folder, test_format("%s.inputs.json", name),
            test_format(
                "{\"cases\": [{\"name\": \"c%d_%u\", \"function\": \"f%d\", \"args\": [%u]}]}",
                index, module->case_name, index, 1000 * module->argument));
}

/* option and value may be NULL. */
static void ingest(History *history, const Commit *commit, const char *folder, const char *store,
                   const char *option, const char *value) {
    const char *words[12] = {test_irlens(), "ingest", folder, "-j1", "--db", store};
    size_t count = 6;
    if (!history->in_git) {
        words[count++] = "--commit";
        words[count++] = commit->name;
    }
    words[count++] = option;
    words[count++] = value;
    const Ran ran = test_run(history->folder, NULL, words);
    require(history, ran.status == 0 || strstr(ran.messages, ".ll:"), ran.messages);
}

/* Each job starts with no store of its own. */
static void ingest_shards(History *history, const Commit *commit, const char *folder, int count) {
    const char *stores[2] = {NULL};
    for (int i = 0; i < count; i++) {
        stores[i] = test_format("%s-%d.db", folder, i);
        ingest(history, commit, folder, stores[i], "--shard", test_format("%d/2", i + 1));
    }
    const Ran ran = IRLENS_IN(history->folder, "merge", stores[0], stores[1]);
    require(history, ran.status < 2, ran.messages);
}

/* ---- The model */

/* Whether a list of the report has an error about a module's case. */
static bool has_error(const json_t *findings, int module) {
    const char *prefix = test_format("c%d_", module);
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        if (has_error(json_object_get(finding, "folded"), module))
            return true;
        if (strcmp(test_json_at(finding, "severity"), "error") == 0 &&
            strncmp(test_json_at(finding, "case"), prefix, strlen(prefix)) == 0)
            return true;
    }
    return false;
}

/* Empty if the build has no run of the module's case. */
static const char *outcome_of(const json_t *report, int module) {
    const json_t *runs = json_object_get(report, "runs");
    for (size_t i = 0; i < json_array_size(runs); i++)
        if (test_json_at(json_array_get(runs, i), "case")[1] == '0' + module)
            return test_json_at(json_array_get(runs, i), "outcome");
    return "";
}

static bool has_wrong_result(const History *history, int module, Behaviour behaviour) {
    return behaviour.addend && !history->accepted_addends[module][behaviour.addend];
}

static bool is_too_slow(const History *history, int module, Behaviour behaviour) {
    return behaviour.slowness > history->accepted_slowness[module];
}

static void judge_module(History *history, const Commit *commit, const json_t *report, int index,
                         bool lacks_shard, Knowledge *known) {
    const Behaviour now = commit->modules[index].behaviour;
    const bool is_new = has_error(json_object_get(report, "findings"), index);
    const bool is_open = has_error(json_object_get(report, "open"), index);
    const char *outcome = outcome_of(report, index);
    const char *name = test_format("module %d", index);
    known->is_absent = !*outcome;
    /* With another module, name and input, a case that was given up is a new one. */
    const Module *module = &commit->modules[index];
    if (history->was_given_up[index] && module->module_name && module->case_name &&
        module->argument)
        return;
    known->has_failed |= is_new;
    known->was_edited |= !behaves_alike(now, known->compared);
    /* When a case gets its old inputs back, their regression is confirmed anew. */
    const bool has_cause = known->was_edited || (known->lost_its_input && is_regressed(now));
    require(history, !is_new || has_cause, test_format("%s fails with no cause", name));
    /* What a case lacks may be in the missing shard, and the gate fails for that anyway. */
    if (*outcome && strcmp(outcome, "returned") != 0 && !history->was_accepted[index] &&
        !lacks_shard)
        require(history, is_new || is_open, test_format("%s is %s, and passes", name, outcome));
    if (strcmp(outcome, "returned") != 0)
        return;

    const bool is_wrong = has_wrong_result(history, index, now),
               is_slow = is_too_slow(history, index, now);
    /* A case has one open finding for a rule, and one about its new inputs knows no older cost. */
    if (is_wrong || (is_slow && !known->lost_its_input))
        require(history, is_new || is_open, test_format("%s is regressed, with no error", name));
    const bool got_worse = (is_wrong && now.addend != known->compared.addend) ||
                           (is_slow && now.slowness > known->compared.slowness);
    if (got_worse)
        require(history, known->has_failed, test_format("%s got worse, and never failed", name));
    if (!is_regressed(now) && !history->was_accepted[index] && !known->lost_its_input)
        require(history, !is_new && !is_open, test_format("%s is fixed, and has an error", name));
    known->compared = now;
    known->has_failed = known->was_edited = false;
}

static void accept_all(History *history, const Commit *commit) {
    TELL(history, "accepted");
    const Ran ran = IRLENS_IN(history->folder, "accept", "--all", "--reason", "intended");
    require(history, ran.status == 0, ran.messages);
    for (int i = 0; i < MODULES; i++) {
        history->was_given_up[i] |= commit->known[i].is_absent;
        /* The errors may be about any state that the module has had. */
        for (const Commit *at = commit; at;
             at = at->parent < 0 ? NULL : &history->commits[at->parent]) {
            const Behaviour behaviour = at->modules[i].behaviour;
            history->was_accepted[i] |= is_regressed(behaviour);
            history->accepted_addends[i][behaviour.addend] = true;
            history->accepted_slowness[i] =
                GREATER(history->accepted_slowness[i], behaviour.slowness);
        }
    }
}

/* Returns whether the gate passes. */
static bool judge(History *history, Commit *commit, bool lacks_shard) {
    const Ran ran = IRLENS_IN(history->folder, "check", "--format", "json", "-j1");
    require(history, ran.status < 2, ran.messages);
    json_t *report = json_loads(ran.output, 0, NULL);
    TELL(history, "  %s", test_json_at(report, "verdict"));
    require(history, strcmp(test_json_at(report, "commit"), commit->name) == 0,
            "another commit is judged");
    require(history, !lacks_shard || ran.status == 1, "a missing shard passes");
    require(history, ran.status == 0 || lacks_shard || commit->has_regressed_ever,
            "a history with no regression fails");
    for (int i = 0; i < MODULES; i++) {
        if (commit->parent >= 0)
            commit->known[i] = history->commits[commit->parent].known[i];
        commit->known[i].lost_its_input |=
            commit->has_regressed_ever && commit->modules[i].argument > 0;
        judge_module(history, commit, report, i, lacks_shard, &commit->known[i]);
    }
    json_decref(report);
    return ran.status == 0;
}

static bool build(History *history, Commit *commit, bool may_have_gaps) {
    const char *folder = test_format("build-%u", history->builds++);
    const char *path = test_format("%s/%s", history->folder, folder);
    /* With configurations, the last module has one of its own. */
    const char *other_folder = history->has_configs ? test_format("%s-arm", folder) : folder;
    static const char *const damages[] = {"whole", "no module", "no case", "cut short"};
    const int damaged = may_have_gaps && roll(history, 3) == 0 ? (int)roll(history, MODULES) : -1;
    const Damage damage = damaged < 0 ? WHOLE : (Damage)(1 + roll(history, 3));
    for (int i = 0; i < MODULES; i++)
        write_module(i == MODULES - 1 ? test_format("%s/%s", history->folder, other_folder) : path,
                     i, &commit->modules[i], i == damaged ? damage : WHOLE);
    const int shards = may_have_gaps && !history->has_configs && roll(history, 6) == 0
                           ? 1 + (int)roll(history, 2)
                           : 0;
    TELL(history, "built: module %d %s, %d of 2 shards", damaged, damages[damage], shards);
    if (shards) {
        ingest_shards(history, commit, folder, shards);
    } else if (history->has_configs) {
        ingest(history, commit, folder, "irlens.db", "--config", "x86");
        if (damaged != MODULES - 1 || damage != NO_MODULE)
            ingest(history, commit, other_folder, "irlens.db", "--config", "arm");
    } else {
        ingest(history, commit, folder, "irlens.db", NULL, NULL);
    }
    return judge(history, commit, shards == 1);
}

/* ---- Histories */

static Commit *merge(History *history) {
    const Commit *feature = &history->commits[history->tips[FEATURE]];
    Commit *commit =
        start_commit(history, history->tips[MAIN], &history->commits[history->tips[MAIN]]);
    for (int i = 0; i < MODULES; i++)
        if (roll(history, 3))
            commit->modules[i] = feature->modules[i];
    commit->has_regressed_ever |= feature->has_regressed_ever;
    finish_commit(history, commit, MAIN, feature);
    history->tips[FEATURE] = -1;
    return commit;
}

static Commit *commit_edits(History *history, int branch, bool may_regress) {
    const int parent = history->tips[history->tips[branch] < 0 ? MAIN : branch];
    Commit *commit = start_commit(history, parent, &history->commits[parent]);
    for (uint32_t count = 1 + roll(history, 3); count > 0; count--)
        edit(history, commit, may_regress);
    finish_commit(history, commit, branch, NULL);
    return commit;
}

static Commit *amend(History *history, int branch) {
    const Commit *old = &history->commits[history->tips[branch]];
    Commit *commit = start_commit(history, old->parent, old);
    commit->author_time = old->author_time;
    commit->modules[0].comment++;
    TELL(history, "amended");
    finish_commit(history, commit, branch, NULL);
    return commit;
}

static void add_commit(History *history, bool may_regress) {
    const bool merges = history->tips[FEATURE] >= 0 && roll(history, 3) == 0;
    const int branch = history->in_git && !merges && roll(history, 5) < 2 ? FEATURE : MAIN;
    Commit *commit = merges ? merge(history) : commit_edits(history, branch, may_regress);
    if (roll(history, 8) == 0)
        return; /* nobody builds it */
    if (build(history, commit, true))
        return;
    switch (roll(history, 6)) {
    case 0: accept_all(history, commit); break;
    case 1: build(history, commit, false); break;
    case 2:
        if (history->in_git)
            build(history, amend(history, branch), false);
        break;
    default: break;
    }
}

static void run_history(const char *top, uint32_t seed) {
    History history = {.random = seed * UINT64_C(0x9e3779b97f4a7c15) + 1,
                       .seed = seed,
                       .in_git = seed % 2,
                       .has_configs = seed % 5 == 0,
                       .folder = test_format("%s/%u", top, seed),
                       .story = "",
                       .tips = {-1, -1}};
    test_write(history.folder, "README", "");
    if (history.in_git)
        assert_status(RUN_IN(history.folder, "git", "init", "-q", "--template="), 0);
    Commit *root = start_commit(&history, -1, &(Commit){0});
    finish_commit(&history, root, MAIN, NULL);
    build(&history, root, false);
    const bool may_regress = roll(&history, 4) > 0;
    for (uint32_t count = 3 + roll(&history, MOST_COMMITS - 4); count > 0; count--)
        add_commit(&history, may_regress);
    const char *folder = history.folder;
    folder_discard(&folder);
}

static uint32_t setting(const char *name, uint32_t otherwise) {
    const char *value = getenv(name);
    return value ? (uint32_t)strtoul(value, NULL, 10) : otherwise;
}

static void test_histories(void **state) {
    (void)state;
    const char *top = test_folder();
    const uint32_t first = setting("FIRST_HISTORY", 0);
    const uint32_t count = setting("HISTORIES", DEFAULT_HISTORIES);
    for (uint32_t i = 0; i < count; i++)
        run_history(top, first + i);
}

/* Seeds of rare histories, beyond the first few. */
static void test_rare_histories(void **state) {
    (void)state;
    static const uint32_t seeds[] = {782, 916, 1028, 1311, 5136, 5203, 6453, 8935, 9186};
    const char *top = test_folder();
    for (size_t i = 0; i < COUNT_OF(seeds) && !getenv("HISTORIES"); i++)
        run_history(top, seeds[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_histories),
                                       cmocka_unit_test(test_rare_histories)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
