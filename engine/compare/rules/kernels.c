/* kernels.c: the rules on what a GPU kernel does with memory, barriers and precision.
 *
 * An edit may make the compiler unroll a loop, and reformatting may split a line. So a rule fires
 * only if both the statements of a kind and the source lines that have one become more. */
#include "engine/compare/rules/rules.h"

typedef bool GpuTest(const GpuFacts *facts);

static bool is_global(const GpuFacts *facts) { return facts->space == SPACE_GLOBAL; }
static bool is_shared(const GpuFacts *facts) { return facts->space == SPACE_SHARED; }
static bool is_thrifty(const GpuFacts *facts) {
    return facts->cost && !gpu_access_is_wasteful(facts);
}
static bool is_uncosted(const GpuFacts *facts) { return !facts->cost; }
static bool is_vector(const GpuFacts *facts) { return facts->is_vector; }
static bool is_scalar(const GpuFacts *facts) { return !facts->is_vector; }
static bool is_read_only(const GpuFacts *facts) { return facts->caching == CACHING_READ_ONLY; }
static bool is_plain(const GpuFacts *facts) { return facts->caching == CACHING_PLAIN; }
static bool is_unordered(const GpuFacts *facts) { return facts->is_unordered; }
static bool is_local(const GpuFacts *facts) { return facts->space == SPACE_LOCAL; }
static bool is_interleaved(const GpuFacts *facts) { return facts->split == SPLIT_INTERLEAVED; }

/* Which statements count. Each part may be left out. */
typedef struct {
    GpuOperation operation;
    GpuTest *place, *quality;
} Kind;

/* Those that each rule warns of. printf only writes to local memory, so there the loads count. */
static const Kind unwelcome[RULE_COUNT] = {
    [RULE_BARRIER_LOST] = {.quality = is_unordered},
    [RULE_VECTOR_ACCESS_LOST] = {.place = is_global, .quality = is_scalar},
    [RULE_READ_ONLY_LOST] = {GPU_LOAD, is_global, is_plain},
    [RULE_UNCOALESCED] = {.place = is_global, .quality = gpu_access_is_wasteful},
    [RULE_BANK_CONFLICTS_UP] = {.place = is_shared, .quality = gpu_access_is_wasteful},
    [RULE_DIVERGENCE_UP] = {.quality = is_interleaved},
    [RULE_DOUBLE_PRECISION_NEW] = {GPU_DOUBLE},
    [RULE_ATOMICS_NEW] = {GPU_ATOMIC},
    [RULE_LOCAL_MEMORY_NEW] = {GPU_LOAD, is_local},
};

static Kind with_quality(Kind kind, GpuTest *quality) {
    kind.quality = quality;
    return kind;
}

/* NULL unless the statement is of that kind. statement may be NO_STATEMENT. */
static const GpuFacts *facts_if(const LoadedCode *code, StatementId statement, Kind kind) {
    if (statement >= code->annotations.statement_count)
        return NULL;
    const GpuFacts *facts = code->annotations.statements[statement].gpu;
    if (!facts || (kind.operation && facts->operation != kind.operation))
        return NULL;
    if ((kind.place && !kind.place(facts)) || (kind.quality && !kind.quality(facts)))
        return NULL;
    return facts;
}

typedef struct {
    int64_t statements, lines;
    int64_t excess;    /* sectors or turns beyond the fewest, over all of them */
    StatementId worst; /* the first that wastes most; or NO_STATEMENT */
    unsigned widest;
} Tally;

static double waste_of(const GpuFacts *facts) {
    return facts->least_cost ? (double)facts->cost / facts->least_cost : 0;
}

static Tally tally(const LoadedCode *code, Kind kind) {
    SCOPED(arena_release) Arena arena = {0};
    const Listing *listing = &code->listing;
    Tally found = {.worst = NO_STATEMENT};
    HandleMap lines = {0};
    double most = -1;
    for (StatementId id = 0; id < code->annotations.statement_count; id++) {
        const GpuFacts *facts = facts_if(code, id, kind);
        if (!facts)
            continue;
        const uint32_t at = statement_place_in_own_file(listing, id);
        const Place place = at == NO_PLACE ? (Place){0} : listing->places[at];
        const Text file = at == NO_PLACE ? TEXT("") : listing->scopes[place.scope].file;
        handle_map_set(&arena, &lines, hash_of(file, place.line), 0);
        found.statements++;
        found.excess += facts->cost - facts->least_cost;
        found.widest = GREATER(found.widest, facts->width);
        if (waste_of(facts) > most) {
            most = waste_of(facts);
            found.worst = id;
        }
    }
    found.lines = lines.count;
    return found;
}

typedef struct {
    Tally before, after;
} Tallies;

static Tallies tally_both(const JudgedFunction *function, Kind kind) {
    return (Tallies){tally(&function->before, kind), tally(&function->after, kind)};
}

static int64_t gain(Tallies both) { return both.after.statements - both.before.statements; }
static bool rose(Tallies both) { return gain(both) > 0 && both.after.lines > both.before.lines; }
static bool fell(Tallies both) { return gain(both) < 0 && both.after.lines < both.before.lines; }

/* The figure by which a finding stands. */
static int64_t weight_of(RuleId rule, const LoadedCode *code) {
    const Tally found = tally(code, unwelcome[rule]);
    return rule == RULE_UNCOALESCED || rule == RULE_BANK_CONFLICTS_UP ? found.excess
                                                                      : found.statements;
}

/* Only a function that both sides have analysed can have got worse. */
static bool is_comparable(const JudgedFunction *function) {
    return function->before.annotations.has_divergence &&
           function->after.annotations.has_divergence;
}

/* The first statement of that kind which was not one before; failing that, the worst. */
static StatementId find_new(JudgedFunction *function, Kind kind) {
    function_find_partners(function);
    for (StatementId id = 0; id < function->after.annotations.statement_count; id++)
        if (facts_if(&function->after, id, kind) &&
            !facts_if(&function->before, function->partners[id], kind))
            return id;
    return tally(&function->after, kind).worst;
}

static Draft draft_at(Judge *judge, RuleId rule, const JudgedFunction *function,
                      StatementId statement) {
    Draft draft = draft_about_function(judge, rule, function->pair->after);
    const Listing *listing = &function->after.listing;
    draft_locate(judge, &draft, listing, statement);
    if (statement != NO_STATEMENT)
        draft_place(judge, &draft, listing, statement_place_in_own_file(listing, statement));
    draft_figures(judge, &draft, weight_of(rule, &function->before),
                  weight_of(rule, &function->after));
    return draft;
}

static const char *operation_name(GpuOperation operation) {
    if (operation == GPU_ATOMIC)
        return "atomic";
    return operation == GPU_LOAD ? "load" : "store";
}

/* ---- Coalescing and bank conflicts */

static const char *spell(Judge *judge, const GpuFacts *facts) {
    SCOPED(buffer_release) Buffer text = {0};
    gpu_facts_spell(facts, &text);
    return buffer_finish(&text, judge->arena).bytes;
}

/* One that was thrifty is wasteful now. A new access, or one that was not known, is not that. */
static bool has_turned_wasteful(const JudgedFunction *function, Kind wasteful) {
    const Tallies bad = tally_both(function, wasteful),
                  all = tally_both(function, with_quality(wasteful, NULL));
    const Tallies good = tally_both(function, with_quality(wasteful, is_thrifty));
    const Tallies unknown = tally_both(function, with_quality(wasteful, is_uncosted));
    if (!rose(bad) || !good.before.statements || gain(bad) + gain(unknown) <= 0)
        return false;
    return gain(good) < 0 || all.after.lines <= all.before.lines;
}

static void report_waste(Judge *judge, RuleId rule, const JudgedFunction *function,
                         StatementId statement, const GpuFacts *was) {
    const GpuFacts *now = function->after.annotations.statements[statement].gpu;
    Draft draft = draft_at(judge, rule, function, statement);
    draft.finding.before = arena_format(judge->arena, "%u", was->cost);
    draft.finding.after = arena_format(judge->arena, "%u", now->cost);
    draft_explain(judge, &draft, "It is %s: %s. Before: %s.",
                  statement_cite(judge, &function->after.listing, statement), spell(judge, now),
                  spell(judge, was));
    const char *effect = "has more bank conflicts in shared memory";
    if (rule == RULE_UNCOALESCED)
        effect = gpu_access_is_wasteful(was) ? "is coalesced even less" : "is no longer coalesced";
    draft_submit(judge, &draft, "%s %s in %s %s.", now->operation == GPU_ATOMIC ? "An" : "A",
                 operation_name(now->operation), BRIEF(judge, draft.finding.display), effect);
}

/* Returns whether it reported. */
static bool check_waste_of(Judge *judge, RuleId rule, JudgedFunction *function, Kind wasteful) {
    const LoadedCode *before = &function->before, *after = &function->after;
    if (has_turned_wasteful(function, wasteful)) {
        const Kind thrifty = with_quality(wasteful, is_thrifty);
        const StatementId statement = find_new(function, wasteful);
        const GpuFacts *was = facts_if(before, function->partners[statement], thrifty);
        report_waste(judge, rule, function, statement,
                     was ? was : facts_if(before, tally(before, thrifty).worst, thrifty));
        return true;
    }
    const Tallies bad = tally_both(function, wasteful);
    const GpuFacts *was = facts_if(before, bad.before.worst, wasteful),
                   *now = facts_if(after, bad.after.worst, wasteful);
    if (!was || !now || rose(bad) || waste_of(now) < 1.5 * waste_of(was) ||
        bad.after.excess <= bad.before.excess)
        return false;
    report_waste(judge, rule, function, bad.after.worst, was);
    return true;
}

bool check_waste(Judge *judge, RuleId rule, JudgedFunction *function) {
    Kind kind = unwelcome[rule];
    for (kind.operation = GPU_LOAD; is_comparable(function) && kind.operation <= GPU_ATOMIC;
         kind.operation++)
        if (check_waste_of(judge, rule, function, kind))
            break;
    return true;
}

/* ---- What is lost */

bool check_vector_accesses(Judge *judge, RuleId rule, JudgedFunction *function) {
    Kind scalar = unwelcome[rule];
    for (scalar.operation = GPU_LOAD; is_comparable(function) && scalar.operation <= GPU_STORE;
         scalar.operation++) {
        const Tallies vectors = tally_both(function, with_quality(scalar, is_vector));
        const Tallies all = tally_both(function, with_quality(scalar, NULL));
        /* One access of a wide integer serves as well as a vector. */
        const bool is_narrower = all.after.widest < vectors.before.widest;
        if (gain(all) <= 0 && !is_narrower)
            continue;
        if (!fell(vectors) || gain(tally_both(function, scalar)) <= 0)
            continue;
        const StatementId statement = find_new(function, scalar);
        Draft draft = draft_at(judge, rule, function, statement);
        draft_explain(judge, &draft, "It is now %s, of %u bytes; the vectors had up to %u.",
                      statement_cite(judge, &function->after.listing, statement),
                      facts_if(&function->after, statement, scalar)->width, vectors.before.widest);
        draft_submit(judge, &draft, "A vector %s in %s is now scalar (vector %ss: %s, was %s).",
                     operation_name(scalar.operation), BRIEF(judge, draft.finding.display),
                     operation_name(scalar.operation), phrase_count(vectors.after.statements).text,
                     phrase_count(vectors.before.statements).text);
        break;
    }
    return true;
}

bool check_read_only_loads(Judge *judge, RuleId rule, JudgedFunction *function) {
    const Tallies read_only = tally_both(function, with_quality(unwelcome[rule], is_read_only));
    if (!is_comparable(function) || !fell(read_only) ||
        gain(tally_both(function, unwelcome[rule])) <= 0)
        return true;
    const StatementId statement = find_new(function, unwelcome[rule]);
    Draft draft = draft_at(judge, rule, function, statement);
    draft_explain(judge, &draft,
                  "It is %s. The compiler no longer knows that nothing writes there, which `const` "
                  "and `__restrict__` tell it.",
                  statement_cite(judge, &function->after.listing, statement));
    draft_submit(judge, &draft, "A load in %s is no longer read-only (such loads: %s, was %s).",
                 BRIEF(judge, draft.finding.display), phrase_count(read_only.after.statements).text,
                 phrase_count(read_only.before.statements).text);
    return true;
}

bool check_lost_barriers(Judge *judge, RuleId rule, JudgedFunction *function) {
    const Tallies barriers = tally_both(function, (Kind){GPU_BARRIER});
    const bool may_have_moved = barriers.before.statements && gain(barriers) == 0 &&
                                gain(tally_both(function, (Kind){.place = is_shared})) == 0;
    if (!is_comparable(function) || (gain(barriers) >= 0 && !may_have_moved) ||
        gain(tally_both(function, unwelcome[rule])) <= 0)
        return true;
    const StatementId statement = find_new(function, unwelcome[rule]);
    const bool writes = facts_if(&function->after, statement, (Kind){GPU_STORE}) != NULL;
    Draft draft = draft_at(judge, rule, function, statement);
    draft_explain(judge, &draft, "%s may now %s.",
                  statement_cite(judge, &function->after.listing, statement),
                  writes ? "overwrite what another thread has yet to read"
                         : "read before another thread has written");
    draft_submit(judge, &draft,
                 "No barrier is left in %s between a write and a read of shared memory (barriers: "
                 "%s, was %s).",
                 BRIEF(judge, draft.finding.display), phrase_count(barriers.after.statements).text,
                 phrase_count(barriers.before.statements).text);
    return true;
}

/* ---- What is new */

/* A kernel that is meant to compute in double precision may do more of it. */
static bool is_news(RuleId rule, const JudgedFunction *function, Tallies both) {
    if (!rose(both))
        return false;
    if (rule == RULE_DOUBLE_PRECISION_NEW && both.before.statements)
        return rose(tally_both(function, (Kind){GPU_WIDENING}));
    return rule != RULE_LOCAL_MEMORY_NEW || !both.before.statements;
}

bool check_new_work(Judge *judge, RuleId rule, JudgedFunction *function) {
    static const struct {
        const char *does, *counted, *advice;
    } words[RULE_COUNT] = {
        [RULE_DIVERGENCE_UP] = {"has a new branch at which neighbouring lanes part",
                                "such branches", ""},
        [RULE_DOUBLE_PRECISION_NEW] = {"has new arithmetic in double precision", "such operations",
                                       " A constant without its `f` is enough for that."},
        [RULE_ATOMICS_NEW] = {"has a new atomic operation", "atomics", ""},
        [RULE_LOCAL_MEMORY_NEW] =
            {"now keeps data in local memory", "loads from it",
             " An array leaves the registers when an index into it is not a constant."},
    };
    const Tallies both = tally_both(function, unwelcome[rule]);
    if (!is_comparable(function) || !is_news(rule, function, both))
        return true;
    const StatementId statement = find_new(function, unwelcome[rule]);
    const GpuFacts *facts = facts_if(&function->after, statement, unwelcome[rule]);
    Draft draft = draft_at(judge, rule, function, statement);
    draft.finding.subject = TEXT(KERNEL_SUBJECT);
    draft_explain(judge, &draft, "The first is %s.%s",
                  statement_cite(judge, &function->after.listing, statement), words[rule].advice);
    if (rule == RULE_ATOMICS_NEW && facts->spread == SPREAD_UNIFORM)
        draft_explain(judge, &draft, "All its lanes go to one address.");
    draft_submit(judge, &draft, "%s %s (%s: %s, was %s).", BRIEF(judge, draft.finding.display),
                 words[rule].does, words[rule].counted, phrase_count(both.after.statements).text,
                 phrase_count(both.before.statements).text);
    return true;
}

bool kernel_finding_stands(Judge *judge, RuleId rule, OpenFinding *open) {
    const ItemPair *pair = finding_function(judge, &open->finding);
    SCOPED(arena_release) Arena arena = {0};
    LoadedCode code;
    if (!code_load(judge, &arena, SIDE_AFTER, pair ? pair->after : (ItemRef){0}, &code))
        return false;
    open->stands = weight_of(rule, &code) > open->finding.baseline;
    return true;
}
